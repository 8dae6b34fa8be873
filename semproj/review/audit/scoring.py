"""Score a judge's answers: precision, and for corrections Mallik and Kondrak's four outcomes."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from semproj.review.audit.items import Item
from semproj.system.significance import mcnemar, percent, wilson_interval

Judgement = tuple[Item, list[str]]
"""An item and the synsets that the judge chose."""
ALL = "all"
_BANDS = ((0.9, "0.9 and over"), (0.75, "0.75 to 0.9"), (0.5, "0.5 to 0.75"), (0.0, "under 0.5"))


@dataclass
class Outcomes:
    original_right: int
    correction_right: int
    both: int
    neither: int
    p_value: float
    """McNemar's exact test of `original_right` against `correction_right`."""


@dataclass
class Precision:
    judged: int
    right: int
    precision: float
    interval: tuple[float, float]
    """The 95% Wilson interval."""


def is_right(item: Item, chosen: Sequence[str]) -> bool:
    """Return whether the judge chose our sense or, for a rejected tag, avoided the old one."""
    if item.ours:
        return not set(chosen).isdisjoint(item.ours)
    return set(chosen).isdisjoint(item.old)


def _groups(
    judgements: Sequence[Judgement], name: Callable[[Item], str | None]
) -> dict[str, list[Judgement]]:
    groups = defaultdict(list)
    for judgement in judgements:
        if group := name(judgement[0]):
            groups[group].append(judgement)
    return dict(sorted(groups.items()))


def outcomes_by_rule(judgements: Sequence[Judgement]) -> dict[str, Outcomes]:
    outcomes = {}
    for rule, members in (_groups(judgements, lambda item: item.rule) | {ALL: judgements}).items():
        counts = Counter(
            (not set(chosen).isdisjoint(item.old), is_right(item, chosen))
            for item, chosen in members
        )
        original, correction = counts[True, False], counts[False, True]
        p_value = mcnemar(original, correction).p_value
        outcomes[rule] = Outcomes(
            original, correction, counts[True, True], counts[False, False], p_value
        )
    return outcomes


def precision_by_group(judgements: Sequence[Judgement]) -> dict[str, Precision]:
    def band(item: Item) -> str | None:
        if item.confidence is None:
            return None
        return next(f"confidence {name}" for floor, name in _BANDS if item.confidence >= floor)

    groups = (
        {ALL: judgements} | _groups(judgements, lambda item: item.pos) | _groups(judgements, band)
    )
    return {name: precision_of(members) for name, members in groups.items()}


def precision_of(judgements: Sequence[Judgement]) -> Precision:
    right = sum(is_right(*judgement) for judgement in judgements)
    return Precision(
        len(judgements),
        right,
        percent(right, len(judgements)),
        wilson_interval(right, len(judgements)),
    )
