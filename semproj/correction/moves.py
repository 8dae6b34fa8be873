"""The rules that propose another sense for a tag. The English tags are never changed."""

from collections.abc import Mapping
from typing import NamedTuple

from semproj.correction import bp, mwn
from semproj.correction.features import Context
from semproj.correction.survey import Opinion
from semproj.records import Sentence, Tag

MWN, BP, PART_OF_SPEECH = "mwn", "bp", "part of speech"
_DERIVED = frozenset({"+", "\\", "<"})
"""WordNet's pointers for derivation, pertainyms and participles."""


class Move(NamedTuple):
    rule: str
    synset: str
    lemma: str


def proposals(
    sentence: Sentence, tag: Tag, opinion: Opinion, mapping: Mapping[str, bp.Edge], context: Context
) -> list[Move]:
    """Return the sense that each rule proposes for an unattested tag, MWN and BP first."""
    if tag.evidence.attested or len(tag.senses) > 1:
        return []
    projected, listed = tag.senses[0].synset, context.lexicon.wordnet.synsets(tag.lemma)
    shared = listed.intersection(context.english.synsets(tag.english_lemma))
    moves = []
    if mwn.side_to_correct(projected, opinion.synset, shared) == "source":
        moves.append(Move(MWN, opinion.synset, tag.lemma))
    if mapped := bp.corrected_target(projected, projected, listed, mapping):
        moves.append(Move(BP, mapped, tag.lemma))
    if tag.end == tag.start + 1:
        moves += derived_senses(sentence.words[tag.start].text, projected, context)
    return moves


def derived_senses(form: str, synset: str, context: Context) -> list[Move]:
    """Return the word's senses, of another part of speech, that are derived from `synset`."""
    english, wordnet = context.english, context.lexicon.wordnet
    derived = english.related(synset, _DERIVED)
    return [
        Move(PART_OF_SPEECH, other, lemma)
        for letter, lemma in context.dictionaries.readings(form).items()
        for other in sorted(wordnet.synsets(lemma))
        if other[-1] == letter != synset[-1]
        # A pertainym points one way only: from the adverb to the adjective to the noun.
        and (other in derived or synset in english.related(other, _DERIVED))
    ]
