"""Cut a text into pieces that a model can translate separately."""

import itertools
import re
from collections.abc import Callable

from semproj.text.english import is_english_function_word
from semproj.text.languages import find_language
from semproj.text.sentences import sentence_spans

_ENCLOSING = re.compile(r"""["“”«»‘()\[\]]|(?<!\w)['’]|['’](?!\w)""")
_WORD = re.compile(r"\w+(?![\w.])")
_MAYBE_ABBREVIATED = re.compile(r"\b([a-z]|[A-Z]\w{0,3})\.$")
_BREAKS = [
    re.compile(p) for p in (r"""[.?!;:]["')]* (?![A-Z]\w)|[;:] | - """, r"""[,"] """, r" ", r".")
]


def split_sentences(text: str) -> list[str]:
    """Return the sentences of a text. Given two at once, a model tends to drop the second."""
    bare = _ENCLOSING.sub(" ", text)  # the splitter would leave a whole quotation uncut
    cuts = [0]
    for (start, end), (_, next_end) in itertools.pairwise(
        sentence_spans(bare, find_language("en"), shortest=1)
    ):
        before = bare[start:end].rstrip()
        space = text.find(" ", start + len(before), end)
        if space > 0 and _is_sure_end(before, bare[end:next_end].lstrip()):
            cuts.append(space)
    return [text[start:end].strip() for start, end in itertools.pairwise([*cuts, len(text)])]


def _is_sure_end(before: str, after: str) -> bool:
    """Return False for the splitter's cuts in `"Why"? he asked`, `5 mg. daily` or `Atty. Gen.`."""
    if not (before.endswith((".", "?", "!")) and after[:1].isupper()):
        return False
    if _MAYBE_ABBREVIATED.search(before):
        return bool((word := _WORD.match(after)) and is_english_function_word(word[0]))
    return True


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
