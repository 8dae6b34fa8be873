"""The errors that a user can fix. Each message is one line with the place, cause and remedy."""


class SemprojError(Exception):
    """The base class of all errors that a user can fix."""


class InputError(SemprojError):
    """A file or an option cannot be used as given."""


class ResourceError(SemprojError):
    """A model, corpus, wordnet or extra is missing and cannot be downloaded."""


class ModelRefusedError(ResourceError):
    """The hub answered that it will not serve a model."""


class RunError(SemprojError):
    """A run folder is missing, busy, damaged or holds other work."""


class SemprojWarning(UserWarning):
    """A result is not what the user would assume, or a file of theirs was moved."""
