"""A language's words, for projection and the tagger alike."""
