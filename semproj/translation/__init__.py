"""From English sentences to checked translations."""
