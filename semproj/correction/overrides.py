"""A speaker's judgements, which take the place of the rules' verdicts."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from semproj.records import Sentence, Tag, Verdict
from semproj.wordnets.princeton import WordNet

RULE = "override"


class Override(Struct):
    """It holds only for the words that were judged, in the translation that was judged."""

    translation: str
    span: tuple[int, int]
    synsets: list[str]
    """Empty to reject the tag."""


def span_of(sentence: Sentence, tag: Tag) -> tuple[int, int]:
    return sentence.words[tag.start].start, sentence.words[tag.end - 1].end


def apply_overrides(
    sentences: Iterable[Sentence], overrides: Mapping[str, Override], english: WordNet
) -> int:
    applied = 0
    for sentence in sentences if overrides else ():
        for tag in sentence.word_tags():
            found = overrides.get(tag.id)
            place = (sentence.translation, span_of(sentence, tag))
            if found and (found.translation, found.span) == place:
                _apply(tag, found.synsets, english)
                applied += 1
    return applied


def _apply(tag: Tag, synsets: list[str], english: WordNet) -> None:
    lemma = tag.english_lemma
    opinion = tag.verdict.opinion if tag.verdict else ""
    tag.origin, tag.confidence = "override", float(bool(synsets))
    if set(synsets) == {sense.synset for sense in tag.senses}:
        tag.verdict = Verdict("kept", RULE, opinion=opinion)
    else:
        senses = [english.sense_in(synset, lemma) for synset in synsets]
        tag.verdict = Verdict("moved" if senses else "rejected", RULE, senses, opinion)
