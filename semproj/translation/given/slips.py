"""Find where translations stop lining up with their English, by length alone, in any language."""

from collections.abc import Sequence

import numpy as np

_REACH = 8
_SPREAD = 0.25
"""The usual deviation of the log ratio of a translation's length to its source's."""
_WORST = 4.5
_SHIFT = 12.0
_NO_LINE = 2


def first_slip(english: Sequence[str], lines: Sequence[str]) -> int | None:
    """Return the first sentence that fits a neighbouring line better than its own, if any.

    A Viterbi search finds each sentence's likeliest offset. A slip that lasts only a line or two
    does not show in the lengths, and is left to the aligner.
    """
    if not lines:
        return None
    source = np.log([len(text) + 10.0 for text in english])
    target = np.log([len(text) + 10.0 for text in lines])
    target += np.median(source) - np.median(target)
    offsets = np.arange(-_REACH, _REACH + 1)
    shifts = _SHIFT * (offsets[:, None] != offsets) + 0.5 * np.abs(offsets[:, None] - offsets)
    # Where the counts differ, some line is known to be wrong, and a shift needs less proof.
    shifts *= 1 if len(source) == len(target) else 0.5
    totals = shifts[_REACH]
    steps = np.zeros((len(source), len(offsets)), np.int8)
    for index, length in enumerate(source):
        at = index + offsets
        misfit = ((target[at.clip(0, len(target) - 1)] - length) / _SPREAD) ** 2 / 2
        misfit = np.where((at >= 0) & (at < len(target)), misfit.clip(max=_WORST), _NO_LINE)
        ways = totals + shifts
        steps[index], totals = ways.argmin(axis=1), ways.min(axis=1) + misfit
    surplus = len(target) - len(source)
    if abs(surplus) <= _REACH:
        totals = totals + shifts[_REACH + surplus]
    state, slip = int(totals.argmin()), None
    for index in reversed(range(len(source))):
        slip = index if state != _REACH else slip
        state = int(steps[index, state])
    return slip
