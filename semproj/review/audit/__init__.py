"""The `audit` command: a speaker judges a sample of tags without knowing which sense is ours."""
