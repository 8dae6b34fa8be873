"""How far the wordnet bears out a translation, for choosing among several."""

from functools import lru_cache

from semproj.records import Sentence
from semproj.text.languages import Language
from semproj.text.lemmas import Lemmatiser
from semproj.text.tokenise import tokenise
from semproj.translation.translator import Attestation
from semproj.wordnets.omw import load_target_wordnet


@lru_cache(1)
def load_attestation(language: Language, edition: str) -> Attestation:
    wordnet = load_target_wordnet(language, edition=edition)
    lemmatiser = Lemmatiser(language)

    def attestation(sentence: Sentence, translation: str) -> tuple[int, int]:
        lemmas = {lemmatiser.lemma(word.text) for word in tokenise(translation, language)}
        written = {synset for lemma in lemmas for synset in wordnet.synsets(lemma)}
        tags = [{sense.synset for sense in token.meanings} for token in sentence.tokens]
        possible = [synsets for synsets in tags if any(map(wordnet.words, synsets))]
        return sum(not written.isdisjoint(synsets) for synsets in possible), len(possible)

    return attestation
