"""The order of stages, their shards and their workers."""
