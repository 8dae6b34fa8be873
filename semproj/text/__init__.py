"""Languages, words and lemmas."""
