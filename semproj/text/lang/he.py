"""Hebrew: the wordnet writes vowel points where running text writes extra letters."""

import re

_POINT = re.compile("[\u05b0-\u05bd\u05c1\u05c2]")
_HOLAM_OR_QUBUTS = re.compile("(?<!ו)[\u05b9\u05bb](?![\u05bc\u05c1\u05c2]*[וא])")
_HIRIQ_BEFORE_DAGESH = re.compile("\u05b4(?=[\u05bc\u05c1\u05c2]*[א-טכ-ת][\u05b0-\u05bb]?\u05bc)")


def spellings(lemma: str, _synset: str) -> list[str]:
    """Return the lemma in full spelling: `שֻׁלְחָן` is written `שולחן`."""
    with_vav = _HOLAM_OR_QUBUTS.sub("ו", lemma)
    return [_POINT.sub("", full) for full in (with_vav, _HIRIQ_BEFORE_DAGESH.sub("י", with_vav))]
