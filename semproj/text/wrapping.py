"""Tell which lines of a text are the hard-wrapped pieces of one paragraph."""

from collections.abc import Iterable, Iterator

import regex

_ENDS = regex.compile(r"[\p{Sentence_Terminal}…:][\p{Pe}\p{Pf}\p{Pi}\"'\s]*$")
_ITEM = regex.compile(r"\s*(?:$|[-*•#>|]+\s|\d+[.)]\s|```)")
_FULL_LINE = range(45, 160)
_MOST_LINES = 200


def paragraphs(lines: Iterable[str]) -> Iterator[list[str]]:
    """Yield the lines in groups: those that a sentence or a block of code runs across, or one.

    A group must end like a sentence, so that a list with no punctuation stays a list.
    """
    waiting: list[str] = []
    in_code = False
    for line in lines:
        if waiting and (len(waiting) > _MOST_LINES or not (in_code or _goes_on(waiting[-1], line))):
            yield from ([each] for each in waiting)
            waiting, in_code = [], False
        waiting.append(line)
        is_fence = line.lstrip().startswith("```") and line.count("```") == 1
        in_code ^= is_fence
        if not in_code and (is_fence or not line.strip() or _ENDS.search(line[-20:])):
            yield waiting
            waiting = []
    yield from ([each] for each in waiting)


def _goes_on(line: str, following: str) -> bool:
    starts_small = following.lstrip()[:1].islower()
    return not _ITEM.match(following) and (starts_small or len(line) in _FULL_LINE)
