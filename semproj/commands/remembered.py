"""Resolve one option: if it is not given it keeps the run's value, and `default` resets it."""

from collections.abc import Sequence
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import asdict, replace

T = TypeVar("T")
S = TypeVar("S", bound=Struct)
DEFAULT, NONE = "default", "none"


def is_reset(value: object) -> bool:
    """Return whether the user typed `default` or `none` in place of a file or a name."""
    return str(value).lower() in (DEFAULT, NONE)


def is_set(value: object) -> bool:
    """Return whether the user gave a file or a name, rather than nothing, `default` or `none`."""
    return bool(value) and not is_reset(value)


def is_default(names: Sequence[str]) -> bool:
    """Return whether a list of files is just `default`. For a wordnet, `none` is a choice."""
    return [str(name).lower() for name in names] == [DEFAULT]


def resolve(given: T | None, remembered: T | None, default: T) -> T:
    """Return the value that an option has, from what was typed and what the run holds."""
    if given is None:
        return default if remembered is None else remembered
    return default if is_reset(given) else given


def resolve_fields(given: object, remembered: S, defaults: S) -> S:
    """Return a record with `resolve` of each field, from the option of the same name."""
    values = {
        name: resolve(getattr(given, name), getattr(remembered, name), default)
        for name, default in asdict(defaults).items()
    }
    return replace(defaults, **values)
