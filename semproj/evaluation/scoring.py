"""Score answers by the rules of the standard WSD scorer, with intervals and significance tests."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from semproj.system.significance import Comparison, mcnemar, percent

Answers = Mapping[str, Collection[str]]
"""Synsets by instance id. An instance that is absent or empty is unanswered."""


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


def calibration(guesses: Mapping[str, tuple[str, float]], gold: Answers) -> Calibration | None:
    """Return how well confidence predicts a right answer, or None if nothing was answered."""
    marks = [
        (confidence, synset in gold[key])
        for key, (synset, confidence) in guesses.items()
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
