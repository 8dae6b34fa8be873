"""The second opinion: a sense for a target word, given without sight of its English tag."""

from semproj.correction.evidence import OtherDocuments
from semproj.wordnets.princeton import WordNet
from semproj.wordnets.target import TargetWordnet

_UNATTESTED_WEIGHT = 0.3


def second_opinion(
    lemma: str, others: OtherDocuments, wordnet: TargetWordnet, english: WordNet
) -> str:
    """The sense that most other documents give the lemma, those in the wordnet counting more.

    Ties go to the synset that is commoner in English. Empty if the lemma is unknown.
    """
    seen, listed = others.senses(lemma), wordnet.synsets(lemma)

    def merit(synset: str) -> tuple[float, int, str]:
        documents = seen.get(synset, 0)
        weight = documents + 0.5 if synset in listed else documents * _UNATTESTED_WEIGHT
        return weight, english.frequency(synset), synset

    return max(listed | seen.keys(), key=merit, default="")
