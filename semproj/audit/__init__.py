"""Blind judging of a sample of tags."""
