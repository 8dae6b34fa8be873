"""Russian: lemmas by pymorphy3, whose dictionary knows each form's part of speech."""

from functools import cache
from typing import Any

library = "pymorphy3"
_TAGS = {
    "NOUN": ("NOUN",),
    "VERB": ("VERB", "INFN", "PRTS", "PRTF", "GRND"),
    "ADJ": ("ADJF", "ADJS", "COMP"),
    "ADV": ("ADVB", "PRED"),
}
_NAMES = {"Name", "Surn", "Patr", "Geox", "Abbr", "Arch"}


def analyse(word: str, pos: str) -> list[str]:
    """Return the lemmas with this part of speech, or else all, the likeliest first."""
    readings = _analyser().parse(word) if _analyser().word_is_known(word) else []
    readings.sort(key=lambda reading: bool(_NAMES & reading.tag.grammemes))
    fitting = [reading for reading in readings if reading.tag.POS in _TAGS.get(pos, ())]
    return [_lemma(reading, pos) for reading in fitting or readings]


def _lemma(reading: Any, pos: str) -> str:
    """A participle that serves as a noun or an adjective is not filed under its verb."""
    if pos in ("NOUN", "ADJ") and reading.tag.POS in ("PRTF", "PRTS"):
        return (reading.inflect({"PRTF", "nomn", "sing", "masc"}) or reading).word
    return reading.normal_form


@cache
def _analyser() -> Any:
    import pymorphy3

    return pymorphy3.MorphAnalyzer()
