"""Convert between Penn Treebank tags and the coarse parts of speech of WSD corpora."""

from semproj.records import OTHER, PUNCTUATION

PENN = {"NOUN": "NN", "VERB": "VB", "ADJ": "JJ", "ADV": "RB"}
_COARSE = (
    {penn: pos for pos, penn in PENN.items()}
    | {pos: pos for pos in PENN}
    | {"N": "NOUN", "V": "VERB", "J": "ADJ", "A": "ADJ", "R": "ADV", "PROPN": "NOUN"}
    | {"NP": "NOUN", ".": PUNCTUATION, "PUNCT": PUNCTUATION}
)


def coarse_pos(tag: str) -> str:
    tag = tag.strip().upper()
    return _COARSE.get(tag) or _COARSE.get(tag[:2], OTHER)
