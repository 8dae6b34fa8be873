"""Options in, one call, a summary out."""
