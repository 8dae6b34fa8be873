"""The scripts that make `models/`. Run each from the project's root: `python -m training.NAME`."""
