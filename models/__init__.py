"""The model catalogue and the fitted weights."""
