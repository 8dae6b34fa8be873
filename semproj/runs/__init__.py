"""The run folder, its stages and shards, and the workers that make them."""
