"""Each stage of a run: one of the five steps, applied shard by shard."""
