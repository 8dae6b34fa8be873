"""MWN (Mallik and Kondrak): resolve a disagreement between aligned senses with a wordnet."""

from collections.abc import Set
from typing import Literal

Side = Literal["source", "target"]


def side_to_correct(source: str, target: str, shared: Set[str]) -> Side | None:
    """Return the side that should take the other's synset, or None to change nothing.

    `shared` holds the synsets that contain both words. A side is corrected when its synset is not
    among them and the other side's is.
    """
    if source in shared and target not in shared:
        return "target"
    if target in shared and source not in shared:
        return "source"
    return None
