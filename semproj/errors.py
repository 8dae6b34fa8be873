"""The errors that a user can mend. Each message is one line: place, cause and remedy."""


class SemprojError(Exception):
    """Something that the user can put right."""


class InputError(SemprojError):
    """A file or an option cannot be used as given."""


class ResourceError(SemprojError):
    """A model, corpus, wordnet or extra cannot be had."""


class ModelRefusedError(ResourceError):
    """The hub answered that it will not serve a model."""


class RunError(SemprojError):
    """A run folder is missing, busy, damaged or holds other work."""
