"""Keep test sentences, and their translations, out of the training data."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from semproj.inference.weights import load_arrays
from semproj.records import Sentence
from semproj.text.english import english_words, set_english
from semproj.text.languages import Language


def token_words(sentence: Sentence, language: Language) -> list[str]:
    """Return one string for each token of a tagged corpus, as the encoder should read it."""
    if language.code != "en":
        return [token.text.replace("_", " ") for token in sentence.tokens]
    if not sentence.english:
        set_english(sentence)
    return english_words(sentence)


class _Identity(NamedTuple):
    """The three things by which a test sentence is recognised."""

    id: str
    fingerprint: int
    synsets: set[str]


def fingerprint(words: Iterable[str]) -> int:
    """Return a hash of the words that is the same however they are split or joined."""
    letters = "".join("".join(words).replace("_", "").split()).casefold()
    return int.from_bytes(hashlib.blake2b(letters.encode(), digest_size=8).digest())


def fingerprints(sentences: Iterable[Sentence], language: Language) -> set[int]:
    """Return the fingerprints of those sentences that have a sense."""
    return {
        identity.fingerprint for identity in _identities(sentences, language) if identity.synsets
    }


def count_seen_by_model(test: Sequence[Sentence], language: Language) -> int:
    """Return how many test sentences the sense model was trained on, or on whose originals."""
    seen = set(load_arrays("seen")["fingerprints"].tolist())
    scored = (identity for identity in _identities(test, language) if identity.synsets)
    return sum(own.fingerprint in seen or fingerprint([own.id]) in seen for own in scored)


def without_test(
    sentences: Sequence[Sentence], test: Sequence[Sentence], language: Language
) -> list[Sentence]:
    """Return the sentences that have neither the words nor the id of a test sentence.

    Unrelated corpora use the same ids. So a document's ids count only if most of its sentences
    also share a sense with the test sentence of that id.
    """
    corpus = _identities(sentences, language)
    scored = {identity.id: identity for identity in _identities(test, language) if identity.synsets}
    texts = {identity.fingerprint for identity in scored.values()}
    agreeing = {k.id for k in corpus if k.id in scored and scored[k.id].synsets & k.synsets}
    documents = defaultdict(set)
    for sentence in test:
        if sentence.id in scored:
            documents[sentence.document.name].add(sentence.id)
    ids = {
        name
        for members in documents.values()
        if 2 * len(members & agreeing) > len(members)
        for name in members
    }
    pairs = zip(sentences, corpus, strict=True)
    return [sentence for sentence, k in pairs if k.id not in ids and k.fingerprint not in texts]


def _identities(sentences: Iterable[Sentence], language: Language) -> list[_Identity]:
    return [
        _Identity(
            sentence.id,
            fingerprint(token_words(sentence, language)),
            {sense.synset for token in sentence.tokens for sense in token.meanings},
        )
        for sentence in sentences
    ]
