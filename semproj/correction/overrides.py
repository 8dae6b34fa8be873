"""A speaker's judgements on single tags, which take the place of the rules' verdicts."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from msgspec import Struct

from semproj.records import Sentence, Tag, Verdict
from semproj.text.normal import lookup_key
from semproj.wordnets.princeton import WordNet

RULE = "override"


class Override(Struct, omit_defaults=True):
    """The senses that a speaker gave the characters `span` of a translation."""

    translation: str
    span: tuple[int, int]
    synsets: list[str]
    """Empty to reject the tag."""
    audit: str = ""
    """The audit that it came from. Applying that audit again replaces all its judgements."""


def span_of(sentence: Sentence, tag: Tag) -> tuple[int, int]:
    return sentence.words[tag.start].start, sentence.words[tag.end - 1].end


def apply_overrides(
    sentences: Iterable[Sentence], overrides: Mapping[str, Override], english: WordNet
) -> int:
    """Apply each judgement whose word is still there, and return how many those are."""
    by_sentence: dict[str, list[str]] = defaultdict(list)
    for tag_id in overrides:
        by_sentence[tag_id.rpartition(".")[0]].append(tag_id)
    applied = 0
    for sentence in sentences:
        # Judgements made on the current translation are applied last, so that they win.
        tag_ids = by_sentence.get(sentence.id, [])
        for tag_id in sorted(
            tag_ids, key=lambda i: overrides[i].translation == sentence.translation
        ):
            if tag := _judged_tag(sentence, tag_id, overrides[tag_id]):
                _apply(tag, overrides[tag_id].synsets, english)
                applied += 1
    return applied


def _judged_tag(sentence: Sentence, tag_id: str, override: Override) -> Tag | None:
    """Return the tag that was judged. In a new translation, its word must be the same."""
    tags = list(sentence.word_tags())
    if override.translation == sentence.translation:
        tags = [tag for tag in tags if span_of(sentence, tag) == override.span]
    else:
        word = lookup_key(override.translation[slice(*override.span)])
        tags = [tag for tag in tags if lookup_key(sentence.surface(tag)) == word]
    if _is_filled(tag_id):  # its id is its position, which a new translation shifts
        return tags[0] if len(tags) == 1 and tags[0].source is None else None
    return next((tag for tag in tags if tag.id == tag_id), None)


def _is_filled(tag_id: str) -> bool:
    return tag_id.rpartition(".")[2].startswith("f")


def _apply(tag: Tag, synsets: list[str], english: WordNet) -> None:
    lemma = tag.english_lemma
    opinion = tag.verdict.opinion if tag.verdict else ""
    tag.origin, tag.confidence = "override", float(bool(synsets))
    if set(synsets) == {sense.synset for sense in tag.senses}:
        tag.verdict = Verdict("kept", RULE, opinion=opinion)
    else:
        senses = [english.sense_in(synset, lemma) for synset in synsets]
        tag.verdict = Verdict("moved" if senses else "rejected", RULE, senses, opinion)
