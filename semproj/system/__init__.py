"""Plumbing that knows nothing of senses: files, tables, the cache, limits and progress."""
