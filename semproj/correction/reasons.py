"""Name the evidence that did the most to have a tag rejected."""

from semproj.correction.features import Features
from semproj.inference.weights import load_weights

OTHER_PART_OF_SPEECH, ANOTHER_SENSE = "other part of speech", "another sense"
OF_A_WRONG_WORD = ("poor fit", ANOTHER_SENSE, "unattested sense", "rare pair")
"""The reasons that another translation may remove."""
_EVIDENCE = {
    "poor fit": ("fit", "fit alone", "better fit"),
    ANOTHER_SENSE: ("rival's lead", "rival's lead alone"),
    "unattested sense": (
        "silence", "silence on a known word", "silence on a known synset",
        "listed for the English word", "listed for a synonym", "listed in a related synset",
    ),
    "rare pair": (
        "documents, unattested", "share of the lemma", "share of the synset",
        "share of the English word",
    ),
    "not a word": ("in no dictionary",),
    "part of the translation": ("partial", "English multiword on one word"),
    OTHER_PART_OF_SPEECH: (
        "part of speech in the wordnet", "other part of speech", "encoder's part of speech",
    ),
}  # fmt: skip


def main_reason(features: Features, of_free_translation: Features | None) -> str:
    """Return the kind of evidence that lowers the odds most, against a usual right tag's."""
    weights = load_weights("confidence")
    kept, usual = weights["kept"], weights["usual"]

    def effect(name: str) -> float:
        name = f"{name}, attested" if f"{name}, attested" in features else name
        return kept[name] * (features[name] - usual[name]) if name in features else 0

    effects = {reason: sum(map(effect, names)) for reason, names in _EVIDENCE.items()}
    if own := of_free_translation:  # its model takes those odds as one feature among others
        free = weights["free"]
        effects = {
            reason: free["odds"] * effects[reason]
            + sum(free[n] * own[n] for n in names if n in own)
            for reason, names in _EVIDENCE.items()
        }
    return min(effects, key=effects.__getitem__)
