"""Fetching, converting and running the neural models."""
