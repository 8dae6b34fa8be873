"""Significance tests and confidence intervals. SciPy is slow to import, so that waits until use."""

from dataclasses import dataclass


@dataclass
class Comparison:
    """The numbers of cases that only the first or only the second system gets right."""

    only_first: int
    only_second: int
    p_value: float
    """McNemar's exact test, two-sided."""


def percent(part: float, whole: float) -> float:
    return round(100 * part / whole, 2) if whole else 0.0


def mcnemar(only_first: int, only_second: int) -> Comparison:
    from scipy import stats

    differing = only_first + only_second
    p_value = stats.binomtest(only_first, differing).pvalue if differing else 1.0
    return Comparison(only_first, only_second, float(p_value))


def wilson_interval(right: int, total: int) -> tuple[float, float]:
    """Return the 95% Wilson interval of `right / total`, in percent."""
    from scipy import stats

    low, high = stats.binomtest(right, total).proportion_ci(method="wilson")
    return percent(float(low), 1), percent(float(high), 1)
