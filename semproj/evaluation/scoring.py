"""Check a gold key, and score answers against it by the rules of the standard WSD scorer."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from semproj.errors import InputError
from semproj.formats import raganato
from semproj.runs.output import Output
from semproj.system.progress import warn
from semproj.system.reading import require_file
from semproj.system.significance import Comparison, mcnemar, percent
from semproj.tagging.evidence import Answer
from semproj.wordnets.labels import offset_label

Answers = Mapping[str, Collection[str]]
"""Synsets by instance id. An instance that is absent or empty is unanswered."""


def check_gold(keys: Sequence[Sequence[str]], path: Path) -> None:
    outside = sum(not synsets for synsets in keys)
    if outside == len(keys):
        raise InputError(f"{path}: no instance has a key in WordNet 3.0. Check its key file.")
    if outside:
        warn(f"{outside:,} gold keys are outside WordNet 3.0. They count as wrong.")


def select_documents(names: Sequence[str], wanted: str | None) -> set[str]:
    """Return the documents in `wanted`, such as `d001,d006-d013`, or all if it is empty."""
    order = list(dict.fromkeys(names))
    if not wanted:
        return set(order)
    chosen = set()
    for part in wanted.replace("–", "-").replace(" ", "").split(","):
        cuts = ((part[:at], part[at + 1 :]) for at, sign in enumerate(part) if sign == "-")
        ranges = (ends for ends in [(part, part), *cuts] if set(ends) <= set(order))
        first, last = next(ranges, (None, None))
        if not (first and last) or order.index(first) > order.index(last):
            raise InputError(
                f"--documents: {part!r} is not in the test set. Give names or ranges between "
                f"{order[0]} and {order[-1]}."
            )
        chosen.update(order[order.index(first) : order.index(last) + 1])
    return chosen


def prediction_file(
    path: Path | None, overwrite: bool, gold: Sequence[Path], others: Iterable[Path | str | None]
) -> Output | None:
    """Return the output for `--predictions`, which may not be a gold file, its key or an input."""
    if path is None:
        return None
    keys = [raganato.key_file(require_file(file)) for file in gold]
    return Output(path, overwrite=overwrite, inputs=[*gold, *keys, *others])


def write_predictions(answers: Answers, gold: Answers, output: Output) -> None:
    with output.text() as file:
        for instance in gold:
            if answers.get(instance):
                file.write(f"{instance} {' '.join(map(offset_label, answers[instance]))}\n")


@dataclass
class F1Score:
    instances: int
    answered: int
    precision: float
    recall: float
    f1: float
    f1_interval: tuple[float, float]
    """The 95% bootstrap interval, from resampling the instances."""


def credit(answer: Collection[str], gold: Collection[str]) -> float:
    """Return the share of the answer's senses that are among the gold senses."""
    return len(set(answer) & set(gold)) / len(set(answer)) if answer else 0.0


def score(answers: Answers, gold: Answers) -> F1Score:
    from scipy import stats  # it takes most of a second to import

    earned = np.array([credit(answers.get(key, ()), senses) for key, senses in gold.items()])
    answered = np.array([bool(answers.get(key)) for key in gold], float)
    right, given = float(earned.sum()), int(answered.sum())
    f1 = percent(2 * right, given + len(gold))
    interval = (f1, f1)
    if len(gold) > 1:
        resampled = stats.bootstrap(
            (earned, answered),
            lambda e, a, axis: 200 * e.sum(axis) / (a.sum(axis) + len(gold)),
            paired=True,
            n_resamples=2000,
            batch=100,
            method="percentile",
            rng=np.random.default_rng(0),
        ).confidence_interval
        interval = (round(float(resampled.low), 2), round(float(resampled.high), 2))
    return F1Score(len(gold), given, percent(right, given), percent(right, len(gold)), f1, interval)


def compare(first: Answers, second: Answers, gold: Answers) -> Comparison:
    """Return McNemar's test on the instances where one system earns more credit than the other."""
    margins: Sequence[float] = [
        credit(first.get(key, ()), senses) - credit(second.get(key, ()), senses)
        for key, senses in gold.items()
    ]
    return mcnemar(sum(margin > 0 for margin in margins), sum(margin < 0 for margin in margins))


@dataclass
class Calibration:
    confident_half: float
    """The percentage of right answers among the more confident half."""
    error: float
    """The mean gap between confidence and accuracy, over ten bins of equal width."""


def calibration(guesses: Mapping[str, Answer], gold: Answers) -> Calibration | None:
    """Return how well confidence predicts a right answer, or None if nothing was answered."""
    marks = [
        (guess.confidence, guess.synset in gold[key])
        for key, guess in guesses.items()
        if key in gold
    ]
    if not marks:
        return None
    confidence, right = np.array(sorted(marks, key=lambda mark: -mark[0])).T
    half = right[: (len(right) + 1) // 2]
    gaps = np.bincount(np.minimum(10 * confidence, 9).astype(int), confidence - right)
    return Calibration(
        percent(float(half.sum()), len(half)), round(float(np.abs(gaps).sum()) / len(right), 3)
    )
