"""Keep test sentences, and their translations, out of the training data."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from semproj.records import Sentence
from semproj.tagging.corpus import token_words
from semproj.tagging.examples import Examples
from semproj.text.languages import Language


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


def without_test(
    corpus: Sequence[Sentence], test: Sequence[Sentence], language: Language
) -> list[Sentence]:
    is_shared = _in_test(_identities(corpus, language), test, language)
    return [sentence for sentence, shared in zip(corpus, is_shared, strict=True) if not shared]


def examples_in_test(examples: Examples, test: Sequence[Sentence], language: Language) -> set[str]:
    """Return the ids of the English examples that are test sentences, or their originals."""
    synsets = defaultdict(set)
    for synset, places in examples.places.items():
        for number, _ in places:
            synsets[number].add(synset)
    corpus = [
        _Identity(name, fingerprint(text.words), synsets[number])
        for number, (name, text) in enumerate(zip(examples.ids, examples.texts, strict=True))
    ]
    is_shared = _in_test(corpus, test, language)
    return {identity.id for identity, shared in zip(corpus, is_shared, strict=True) if shared}


def _in_test(corpus: list[_Identity], test: Sequence[Sentence], language: Language) -> list[bool]:
    """Return for each sentence whether it has the words or the id of a test sentence.

    Unrelated corpora use the same ids. So a document's ids count only if most of its sentences
    also share a sense with the test sentence of that id.
    """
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
    return [identity.id in ids or identity.fingerprint in texts for identity in corpus]


def _identities(sentences: Iterable[Sentence], language: Language) -> list[_Identity]:
    return [
        _Identity(
            sentence.id,
            fingerprint(token_words(sentence, language)),
            {sense.synset for token in sentence.tokens for sense in token.meanings},
        )
        for sentence in sentences
    ]
