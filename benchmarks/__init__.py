"""The scripts behind docs/results.md. Run each from the root: `python -m benchmarks.NAME`."""

import training.gold  # noqa: F401  (it sets NLTK_DATA, before anything reads it)
