"""MWN (Mallik and Kondrak): settle two aligned senses with a multilingual wordnet."""

from collections.abc import Set
from typing import Literal

Side = Literal["source", "target"]


def side_to_correct(source: str, target: str, shared: Set[str]) -> Side | None:
    """Given both synsets and those that hold both words: which side takes the other's."""
    if source in shared and target not in shared:
        return "target"
    if target in shared and source not in shared:
        return "source"
    return None
