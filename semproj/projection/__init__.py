"""Carry the senses of English words along word links to the translation.

`projector.project_sentence` is the entry point. It corrects links with the wordnet (`relinking`),
lists the places where each sense could go (`placement`, `multiwords`), and gives each word
of the translation at most one tag.
"""
