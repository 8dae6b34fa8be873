"""The `export`, `review` and `train` commands, which turn a run into files for other tools."""
