"""The bundled sample and the word lists of each language."""
