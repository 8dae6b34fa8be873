"""BP (Mallik and Kondrak): learn a one-to-one map of synsets from a bitext, and apply it."""

from collections import Counter
from collections.abc import Mapping, Set
from typing import NamedTuple

from semproj.errors import InputError

ALPHA = 0.8
Weights = Counter[tuple[str, str]]
"""How often each source synset is linked with each target synset."""


class Edge(NamedTuple):
    """A source synset's counterpart, with the links between the two and the total of each."""

    target: str
    weight: int
    source_weight: int
    target_weight: int


def check_alpha(alpha: float) -> None:
    if not 0.5 < alpha < 1:
        raise InputError(
            f"--alpha is {alpha}. Give more than 0.5, so that a synset has at most one "
            "counterpart, and less than 1."
        )


def synset_mapping(weights: Weights, alpha: float = ALPHA) -> dict[str, Edge]:
    """Return, by source synset, the edges with more than `alpha` of the weight at both ends."""
    sources: Counter[str] = Counter()
    targets: Counter[str] = Counter()
    for (source, target), weight in weights.items():
        sources[source] += weight
        targets[target] += weight
    return {
        source: Edge(target, weight, sources[source], targets[target])
        for (source, target), weight in sorted(weights.items())
        if weight / sources[source] > alpha and weight / targets[target] > alpha
    }


def corrected_target(
    source: str, target: str, target_word_synsets: Set[str], mapping: Mapping[str, Edge]
) -> str | None:
    """Return the source synset's counterpart, if it is another sense of the target word."""
    edge = mapping.get(source)
    if edge and edge.target != target and edge.target in target_word_synsets:
        return edge.target
    return None
