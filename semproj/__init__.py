"""Make a sense-annotated corpus and a sense tagger for any language. See `semproj.api`."""

__version__ = "0.3.0"
