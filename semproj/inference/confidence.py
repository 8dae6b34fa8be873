"""Logistic models whose weights `benchmarks/fit_confidence.py` fits on the tuning data."""

import json
import math
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from operator import mul

from semproj.records import Evidence

Features = Mapping[str, float]


@cache
def weights() -> dict[str, dict[str, float]]:
    return json.loads(files("semproj.models").joinpath("confidence.json").read_bytes())


def log_odds(model: str, features: Features) -> float:
    """Return the score that the named model gives to the features."""
    weight_of = weights()[model].__getitem__
    return weight_of("bias") + sum(map(mul, map(weight_of, features), features.values()))


def probability(model: str, features: Features) -> float:
    return round(1 / (1 + math.exp(-log_odds(model, features))), 3)


def link_features(evidence: Evidence) -> dict[str, float]:
    """Return the features of a tag that has been projected but not yet corrected."""
    return {
        "similarity": evidence.similarity,
        "attested": evidence.attested,
        "partial": evidence.partial,
    }
