"""Convert between Penn Treebank tags and the coarse parts of speech of WSD corpora."""

from semproj.records import CLOSED_CLASSES, OTHER, PROPER, PUNCTUATION

PENN = {"NOUN": "NN", "VERB": "VB", "ADJ": "JJ", "ADV": "RB"}
_COARSE = (
    {penn: pos for pos, penn in PENN.items()}
    | {pos: pos for pos in PENN}
    | {"N": "NOUN", "V": "VERB", "J": "ADJ", "A": "ADJ", "R": "ADV", "PROPN": "NOUN"}
    | {"NP": "NOUN", ".": PUNCTUATION, "PUNCT": PUNCTUATION}
)
_CLOSED = {"IN": "ADP", "TO": "PART", "MD": "AUX", "DT": "DET", "CC": "CCONJ", "PR": "PRON"}


def universal_pos(tag: str) -> str:
    """Return the tag of Universal Dependencies for one of those, Penn's or WordNet's."""
    tag = {"S": "A", "NNP": PROPER, "NNPS": PROPER}.get(tag.upper(), tag.upper())
    if tag in (*CLOSED_CLASSES, PROPER, "NUM", "INTJ"):
        return tag
    return _CLOSED.get(tag[:2] * (len(tag) < 5)) or coarse_pos(tag * (len(tag) < 5))


def coarse_pos(tag: str) -> str:
    tag = tag.strip().upper()
    return _COARSE.get(tag) or _COARSE.get(tag[:2], OTHER)
