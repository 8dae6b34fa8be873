"""Read the user's own translations, and pair them with the corpus's sentences."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from semproj.errors import InputError
from semproj.system import limits
from semproj.system.progress import warn
from semproj.text.languages import Language
from semproj.text.normal import clean
from semproj.translation.backends.protocol import Reply
from semproj.translation.chatter import answer_in
from semproj.translation.checks import is_decoded_twice
from semproj.translation.cleaning import cleaned
from semproj.translation.given.entries import ASIDE, FileEntry, Source
from semproj.translation.given.shapes import read_entries

_DECODED_TWICE = 0.2
"""Up to this share of the lines that are not ASCII, each is flagged and the file is accepted."""
_REACH = 8
_SPREAD = 0.25
"""The usual deviation of the log ratio of a translation's length to its source's."""
_WORST = 4.5
_SHIFT = 12.0
_NO_LINE = 2

_Paired = dict[int, FileEntry]


def read_translations(
    path: Path, source: Source, language: Language, *, trusted: bool = False
) -> dict[str, Reply]:
    """Return the file's texts by sentence id. With `trusted`, their look is not checked."""
    every = read_entries(path, source, language)
    entries = [entry for entry in every if entry.flag != ASIDE]
    for entry in entries:
        limits.check_sentence(entry.text, f"{path}, {entry.place}")
    if any(entry.id for entry in entries):
        paired = _by_id(path, entries, source)
    elif any(entry.english for entry in entries):
        paired = _by_english(path, entries, source)
    else:
        paired = _by_position(path, entries, source)
    paired = {i: paired[i] for i in sorted(paired) if clean(paired[i].text) or paired[i].flag}
    if not trusted:
        _check_encoding(path, entries)
    _check_texts(path, paired, source, language, trusted)
    used = set(paired.values())
    if unused := [entry for entry in every if entry not in used and clean(entry.text)]:
        warn(
            f"{path}: passed over {len(unused):,} of its lines, which no sentence of this run "
            f"takes. The first is {unused[0].place}: {unused[0].text[:60]!r}."
        )
    return {
        source.ids[index]: Reply(e.text, e.flag, None, e.is_batch, e.label, e.words)
        for index, e in paired.items()
    }


def _check_encoding(path: Path, entries: list[FileEntry]) -> None:
    beyond_ascii = [entry for entry in entries if not entry.text.isascii()]
    damaged = [entry for entry in beyond_ascii if is_decoded_twice(entry.text)]
    if len(damaged) > _DECODED_TWICE * len(beyond_ascii):
        raise InputError(
            f"{path}, {damaged[0].place}: the text was decoded twice, here and in "
            f"{len(damaged) - 1:,} more ({clean(damaged[0].text)[:50]!r}). Open the original as "
            "UTF-8 and save it again."
        )


def _by_id(path: Path, entries: list[FileEntry], source: Source) -> _Paired:
    paired: _Paired = {}
    for entry in entries:
        index = source.index_of(entry.id)
        if index is None and source.is_part and source.may_have(entry.id):
            continue
        if index is None:
            raise InputError(
                f"{path}, {entry.place}: the corpus has no sentence {entry.id[:60]!r}. "
                "Check the id and --corpus."
            )
        if index in paired:
            raise InputError(
                f"{path}, {entry.place}: {entry.id} is also at {paired[index].place}. Keep one."
            )
        if (others := source.with_english(entry.english)) and index not in others:
            raise InputError(
                f"{path}, {entry.place}: the English beside {entry.id} is that of "
                f"{source.ids[others[0]]}. Look for a column that was sorted or shifted alone."
            )
        paired[index] = entry
    return paired


def _by_english(path: Path, entries: list[FileEntry], source: Source) -> _Paired:
    """A sentence that the corpus repeats takes its rows in order, and then the last one again."""
    paired: _Paired = {}
    used: Counter[int] = Counter()
    for entry in entries:
        indices = source.with_english(entry.english)
        if not indices and not source.is_part:
            raise InputError(
                f"{path}, {entry.place}: the corpus has no sentence {entry.english[:60]!r}. "
                "Restore the English as it was exported, or check --corpus."
            )
        if indices and entry.text:
            paired |= dict.fromkeys(indices[used[indices[0]] :], entry)
            used[indices[0]] += 1
    return paired


def _by_position(path: Path, entries: list[FileEntry], source: Source) -> _Paired:
    if entries and len(entries) != len(source):
        slip = _first_slip(source.english, [clean(entry.text) for entry in entries])
        index = min(len(entries), len(source)) if slip is None else slip
        place = entries[index].place if index < len(entries) else f"line {index + 1}"
        raise InputError(
            f"{path}, near {place}: the lines stop pairing up here. The file has "
            f"{len(entries):,} lines and the corpus {len(source):,} sentences. Look for a title, "
            "or a line that is missing, split or joined; a partial translation needs ids."
        )
    return dict(enumerate(entries))


def _check_texts(
    path: Path, paired: _Paired, source: Source, language: Language, trusted: bool
) -> None:
    if not paired:
        raise InputError(f"{path}: it holds no translation. Check the file.")
    indices = list(paired)
    english = [source.english[index] for index in indices]
    texts = [cleaned(answer_in(paired[i].text), source.english[i], language)[0] for i in indices]
    if sum(a == b for a, b in zip(english, texts, strict=True)) > 0.9 * len(texts):
        raise InputError(f"{path}: its text is still the English. Give the translated file.")
    slip = None if trusted else _first_slip(english, texts)
    if slip is not None:
        raise InputError(
            f"{path}, near {paired[indices[slip]].place}: from here the lines have slipped against "
            f"the English ({source.ids[indices[slip]]}: {english[slip][:50]!r}). Look for one that "
            "is missing, split or joined."
        )


def _first_slip(english: Sequence[str], lines: Sequence[str]) -> int | None:
    """Return the first sentence that fits a neighbouring line better than its own, by length alone.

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
