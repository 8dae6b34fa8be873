"""Give senses to words that projection left without one."""

from collections.abc import Iterator
from typing import NamedTuple

from semproj.correction.features import Context, fill_features
from semproj.projection.confidence import probability
from semproj.projection.lexicon import CONTENT, Lexicon
from semproj.records import DAMAGE, LETTER_OF_POS, Evidence, Sense, Sentence, Tag

AS_PRECISE_AS_PROJECTION = 0.85


class Gap(NamedTuple):
    position: int
    synset: str
    features: dict[str, float]


def untagged_positions(sentence: Sentence, lexicon: Lexicon) -> list[int]:
    """Whole content words of a usable translation that no tag covers, not even a rejected one."""
    if set(sentence.flags) - {"unk", "short", "long"}:
        return []
    covered = {position for tag in sentence.tags for position in range(tag.start, tag.end)}
    # Part of a name or of a multiword does not mean what it would alone.
    tokens = sentence.tokens
    covered.update(
        link.target
        for link in sentence.links
        if (token := tokens[link.source]).attrs.get("pos", "").startswith("NNP")
        or token.name
        or ("_" in token.text and "_" not in sentence.words[link.target].lemma)
    )
    return [
        position
        for position, word in enumerate(sentence.words)
        if position not in covered
        and DAMAGE not in word.text
        and lexicon.word_class(word.text) == CONTENT
    ]


def single_sense_gaps(sentence: Sentence, context: Context) -> Iterator[Gap]:
    """Untagged words that have one sense in the wordnet, and no other in the run."""
    for position in untagged_positions(sentence, context.lexicon):
        word = sentence.words[position]
        synsets = context.lexicon.wordnet.synsets(word.lemma)
        if len(synsets) != 1:
            continue
        (synset,) = synsets
        seen = context.others.senses(word.lemma)
        if LETTER_OF_POS.get(word.pos, "n") == synset[-1] and seen.get(synset, 0) >= 0.8 * sum(
            seen.values()
        ):
            yield Gap(position, synset, fill_features(synset, context))


def fill_single_senses(sentence: Sentence, context: Context) -> None:
    for gap in list(single_sense_gaps(sentence, context)):
        confidence = probability("filled", gap.features)
        if confidence >= AS_PRECISE_AS_PROJECTION:
            add_filled(
                sentence, gap.position, context.english.sense_in(gap.synset), confidence, True
            )


def add_filled(
    sentence: Sentence, position: int, sense: Sense, confidence: float, attested: bool
) -> None:
    lemma = sentence.words[position].lemma
    tag_id, evidence = f"{sentence.id}.f{position:03}", Evidence(attested=attested)
    sentence.tags.append(
        Tag(tag_id, "filled", None, [sense], position, position + 1, lemma, evidence, confidence)
    )
    sentence.tags.sort(key=lambda tag: tag.start)
