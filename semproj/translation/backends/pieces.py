"""Cut a text into pieces that a model can translate separately."""

import itertools
import re
from collections.abc import Callable

# Four lower-case letters before the stop keep "Mr. Smith" and "etc. The" whole.
_SENTENCE_END = re.compile(r"""(?<=[a-z]{4})\.["')]* (?=["(]*[A-Z])|[?!]["')]* (?=["(]*[A-Z])""")
_BREAKS = [
    re.compile(p) for p in (r"""[.?!;:]["')]* (?![A-Z]\w)|[;:] | - """, r"""[,"] """, r" ", r".")
]


def split_sentences(text: str) -> list[str]:
    """Return the sentences of a text. Given two at once, a model tends to drop the second."""
    cuts = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    return [text[start:end].strip() for start, end in itertools.pairwise(cuts)]


def halve(text: str, *, anywhere: bool = False) -> list[str]:
    """Cut a text at the strongest break near its middle: between clauses, unless `anywhere`."""
    for pattern in _BREAKS if anywhere else _BREAKS[:2]:
        ends = (match.end() for match in pattern.finditer(text))
        cuts = [end for end in ends if 0.15 * len(text) < end < 0.85 * len(text)]
        if cuts:
            cut = min(cuts, key=lambda end: abs(2 * end - len(text)))
            return [text[:cut].strip(), text[cut:].strip()]
    return [text]


def fit(text: str, fits: Callable[[str], bool]) -> list[str]:
    """Halve a text again and again, until every piece fits."""
    halves = [text] if fits(text) else halve(text, anywhere=True)
    return halves if len(halves) == 1 else [piece for half in halves for piece in fit(half, fits)]
