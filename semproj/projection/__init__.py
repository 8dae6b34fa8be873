"""Carrying senses along word links."""
