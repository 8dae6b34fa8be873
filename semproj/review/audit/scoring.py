"""Score judges' answers: precision, Mallik and Kondrak's four outcomes, and agreement."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass

from semproj.review.audit.items import Item, Key
from semproj.system.significance import mcnemar, percent, wilson_interval

Judgement = tuple[Item, list[str]]
"""An item and the synsets that the judge chose."""
ALL = "all"
_BANDS = ((0.9, "0.9 and over"), (0.75, "0.75 to 0.9"), (0.5, "0.5 to 0.75"), (0.0, "under 0.5"))
Answers = dict[str, list[str]]
"""For each item, the synsets that one judge chose."""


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
    return share_of(sum(is_right(*judgement) for judgement in judgements), len(judgements))


def share_of(right: int, judged: int) -> Precision:
    return Precision(judged, right, percent(right, judged), wilson_interval(right, judged))


@dataclass
class Difference:
    item: str
    sentence: str
    glosses: list[str]
    answers: dict[str, str]
    """Each judge's answer: the numbers of the chosen glosses, or `neither`."""


@dataclass
class Agreement:
    items: int
    """The number of items that two or more judges answered."""
    alpha: float | None
    """Krippendorff's α on whether the tag is right. None if all the judgements are the same."""
    alpha_of_answers: float | None
    """Krippendorff's α on exactly which senses were chosen."""
    differences: list[Difference]


def majority(key: Key, sheets: Sequence[Answers], *, ties: bool = True) -> list[Judgement]:
    """Return one answer for each item: the commonest among the judges in the majority.

    The judges are divided by whether they find the tag right, and a tie counts as wrong.
    If `ties` is false, the items on which the judges are evenly split are left out.
    """
    judgements = []
    for name, item in key.items.items():
        answers = [tuple(sheet[name]) for sheet in sheets if name in sheet]
        right = [answer for answer in answers if is_right(item, answer)]
        wrong = [answer for answer in answers if answer not in right]
        if answers and (ties or len(right) != len(wrong)):
            side = right if len(right) > len(wrong) else wrong
            judgements.append((item, list(Counter(side).most_common(1)[0][0])))
    return judgements


def measure_agreement(key: Key, sheets: Mapping[str, Answers]) -> Agreement:
    by_item = {
        name: {judge: sheet[name] for judge, sheet in sheets.items() if name in sheet}
        for name in key.items
    }
    shared = {name: by_judge for name, by_judge in by_item.items() if len(by_judge) > 1}
    verdicts = {
        name: {judge: is_right(key.items[name], chosen) for judge, chosen in by_judge.items()}
        for name, by_judge in shared.items()
    }
    answers = {
        name: {judge: _as_typed(key.items[name], chosen) for judge, chosen in by_judge.items()}
        for name, by_judge in shared.items()
    }
    differences = [
        Difference(name, item.marked_text, list(item.options.values()), answers[name])
        for name, item in key.items.items()
        if len(set(answers.get(name, {}).values())) > 1
    ]
    return Agreement(len(shared), alpha(verdicts), alpha(answers), differences)


def _as_typed(item: Item, chosen: list[str]) -> str:
    numbers = (str(number) for number, synset in enumerate(item.options, 1) if synset in chosen)
    return " ".join(numbers) or "".join(chosen) or "neither"


def alpha(labels: Mapping[str, Mapping[str, Hashable]]) -> float | None:
    """Return Krippendorff's α for nominal labels, given by item and then by judge."""
    from nltk.metrics.agreement import AnnotationTask

    data = [
        (judge, item, label)
        for item, by_judge in labels.items()
        for judge, label in by_judge.items()
    ]
    if len({label for _, _, label in data}) < 2:
        return None
    return round(AnnotationTask(data).alpha(), 3)
