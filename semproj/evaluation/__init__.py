"""Scores for taggers, projection and alignment."""
