"""Polish: lemmas by Morfeusz, whose dictionary knows each form's part of speech."""

import threading
from functools import cache
from typing import Any

library = "morfeusz2"
_TAGS = {
    "NOUN": ("subst", "depr"),
    "VERB": ("fin", "praet", "inf", "imps", "pcon", "pant", "ppas", "pact", "bedzie", "ger"),
    "ADJ": ("adj",),
    "ADV": ("adv", "part"),
}
_analysing = threading.Lock()


def analyse(word: str, pos: str) -> list[str]:
    """Return the lemmas with this part of speech, or else all. Archaic readings are left out."""
    with _analysing:
        segments = _analyser().analyse(word)
    readings = [
        (lemma.partition(":")[0], tag.partition(":")[0], "".join(labels))
        for start, _, (form, lemma, tag, _, labels) in segments
        if start == 0 and tag not in ("ign", "interp") and 2 * len(form) > len(word)
    ]
    usual = [reading for reading in readings if not reading[2]] or readings
    for group in (usual, readings):
        if fitting := [lemma for lemma, tag, _ in group if tag.startswith(_TAGS.get(pos, ""))]:
            return fitting
    return [lemma for lemma, tag, _ in usual if tag != "brev" and pos != "ADJ"]


@cache
def _analyser() -> Any:
    import morfeusz2

    return morfeusz2.Morfeusz(generate=False)
