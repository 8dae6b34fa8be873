"""Make a sense-annotated corpus for any language by translating SemCor. See `semproj.api`."""

__version__ = "0.1.0"
