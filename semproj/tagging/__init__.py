"""Sense taggers that learn from a tagged corpus."""
