"""What is published from a run: its formats, its wordnet entries and their data cards."""
