"""Check that the optional packages which a feature needs are installed."""

from importlib.util import find_spec

from semproj.errors import ResourceError


def require_extra(extra: str, *modules: str, needed_for: str) -> None:
    """Raise an error with the install command, unless all of the extra's `modules` are installed.

    Nothing is imported, so a command can check before it starts any long work.
    """
    if not all(map(find_spec, modules)):
        raise ResourceError(
            f"{needed_for} needs semproj's `{extra}` extra. "
            f'Install it with: pip install "semproj[{extra}]"'
        )
