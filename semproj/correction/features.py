"""The evidence on a tag or a move, as numbers for the fitted models."""

import math
from typing import NamedTuple

from semproj.correction.evidence import OtherDocuments
from semproj.projection.confidence import link_features
from semproj.projection.lexicon import Lexicon
from semproj.records import Tag
from semproj.text.normal import lookup_key
from semproj.wordnets.princeton import WordNet

CORPUS_DOCUMENTS = 2
"""This many other documents attest a pair as well as a wordnet does, if it is no stray."""
_CORPUS_SHARE = 0.02
_ALIKE = 0.88
_SAME_MEANING = 0.52
"""Above this similarity, an unusual translation is a free one and not a wrong link."""


class Context(NamedTuple):
    lexicon: Lexicon
    english: WordNet
    others: OtherDocuments


def support(tag: Tag, others: OtherDocuments) -> int:
    seen = others.senses(tag.lemma)
    return max(seen.get(sense.synset, 0) for sense in tag.senses)


def keep_features(tag: Tag, context: Context) -> dict[str, float]:
    wordnet, others = context.lexicon.wordnet, context.others
    synset = tag.senses[0].synset
    documents, lemmas = support(tag, others), others.lemmas(synset)
    by_corpus = documents >= max(CORPUS_DOCUMENTS, _CORPUS_SHARE * sum(lemmas.values()))
    is_verbatim = not tag.lemma.islower() and lookup_key(tag.lemma) == tag.english_lemma  # 60, Iowa
    silent = not (tag.evidence.attested or by_corpus or is_verbatim)
    # The fuller the wordnet, the more its silence says, except of two words that are all but one.
    silence = silent * others.completeness[synset[-1]] ** 4 * (tag.evidence.similarity < _ALIKE)
    listed = wordnet.synsets(tag.lemma)
    has_word = wordnet.has_word(tag.lemma, synset[-1])
    return link_features(tag.evidence) | {
        "attested": not silent,
        "silence": silence,
        "silence on a known word": silence * has_word,
        "silence on a known synset": silence * bool(wordnet.words(synset)),
        "other part of speech": silent and bool(listed) and not has_word,
        "stray": silent * _strayness(tag, others) * (tag.evidence.similarity < _SAME_MEANING),
    }


def _strayness(tag: Tag, others: OtherDocuments) -> float:
    """Near 1 for two words that are both common, yet never translate each other elsewhere."""
    translations = others.translations(tag.lemma)
    if tag.english_lemma in translations:
        return 0.0
    counts = (translations, others.lemmas(tag.senses[0].synset))
    return math.prod(sum(row.values()) / (sum(row.values()) + len(row) + 1) for row in counts)


def move_features(tag: Tag, synset: str, context: Context) -> dict[str, float]:
    wordnet, english = context.lexicon.wordnet, context.english
    old = tag.senses[0].synset
    shared = wordnet.synsets(tag.lemma) & set(english.synsets(tag.english_lemma))
    return {
        "completeness": context.others.completeness[old[-1]],
        "only shared": shared == {synset},
        "only sense": len(wordnet.synsets(tag.lemma)) == 1,
        "related": synset in english.related(old),
        "seen elsewhere": lookup_key(tag.lemma) in context.others.lemmas(synset),
    }
