"""Check the options of `translate`, `project`, `correct` and `run`, and resolve them.

An option that is not given keeps the value that the run has. What comes out is each stage's typed
settings, which are all that `pipeline` sees.
"""
