"""Split plain text into sentences and words that point back into the text as it was given."""

from collections.abc import Iterator
from itertools import pairwise

import regex
import sentencex
from msgspec.structs import replace

from semproj.records import Word
from semproj.text.languages import Language
from semproj.text.normal import normalise
from semproj.text.tokenise import tokenise
from semproj.text.wrapping import paragraphs

_SHORTEST = 12  # characters: a shorter piece, such as `M.`, stays with the next
_LONGEST = 1500  # characters: a longer sentence is cut, to fit the encoder's window
_AT_ONCE = 50_000  # characters
# A terminal's colour code is dropped whole, and so is a hyphen that ends a line inside a word.
_CLUSTER = regex.compile(r"(\x1b\[[\d;]*m|(?<=\p{Ll})-\r?\n(?=\p{Ll}))|\X")
_UP_TO_LAST_SPACE = regex.compile(r"(?s).+\s")


def split_sentences(text: str, language: Language) -> Iterator[list[Word]]:
    """Yield each sentence's words. Their text is normalised, but their offsets are in `text`."""
    offset = 0
    for lines in paragraphs(text.split("\n")):
        flat = " ".join(lines).replace("\r", " ")
        for start, end in sentence_spans(flat, language):
            if words := _words(text[offset + start : offset + end], offset + start, language):
                yield words
        offset += len(flat) + 1


def sentence_spans(
    text: str, language: Language, shortest: int = _SHORTEST
) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each sentence. The spaces after a sentence belong to it."""
    for left, right in _cut(text, 0, len(text), _AT_ONCE):
        cuts = [left]
        for found in sentencex.get_sentence_boundaries(language.code, text[left:right])[:-1]:
            if left + found["end_index"] - cuts[-1] >= shortest:
                cuts.append(left + found["end_index"])
        for start, end in pairwise([*cuts, right]):
            yield from _cut(text, start, end, _LONGEST)


def _cut(text: str, start: int, end: int, size: int) -> Iterator[tuple[int, int]]:
    """Yield spans of at most `size` characters, which end at a space where there is one."""
    while end - start > size:
        match = _UP_TO_LAST_SPACE.match(text, start, start + size)
        stop = match.end() if match else start + size
        yield start, stop
        start = stop
    yield start, end


def _words(text: str, offset: int, language: Language) -> list[Word]:
    if normalise(text, language) == text.rstrip(" "):
        words = tokenise(text.rstrip(" "), language)
        return [replace(word, start=offset + word.start, end=offset + word.end) for word in words]
    # Normalising changes lengths, so each character remembers the cluster that it came from.
    parts, sources = [], []
    for cluster in _CLUSTER.finditer(text):
        is_space = cluster[0].isspace() or cluster[0] == "\u200b"
        parts.append(" " if is_space else normalise(cluster[0] * (not cluster[1]), language))
        sources += [cluster] * len(parts[-1])
    return [
        replace(w, start=offset + sources[w.start].start(), end=offset + sources[w.end - 1].end())
        for w in tokenise("".join(parts), language)
    ]
