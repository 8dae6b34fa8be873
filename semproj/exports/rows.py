"""A sentence as a row of plain values, for JSON Lines and Parquet.

No value is ever null, so that Arrow infers one schema from any part of a file.
"""

from collections import Counter
from collections.abc import Iterable
from functools import partial

import msgspec
from msgspec import Struct

from semproj.exports.request import ExportRequest
from semproj.exports.selection import Selection
from semproj.formats.units import marks_of, units
from semproj.records import POS_OF_LETTER, Sentence, Tag
from semproj.wordnets.labels import offset_label
from semproj.wordnets.princeton import WordNet


class TagRow(Struct, gc=False):
    id: str
    token: int
    start: int
    end: int
    form: str
    lemma: str
    pos: str
    synset: str
    key: str
    ili: str
    synsets: list[str]
    english: str
    english_start: int
    english_end: int
    english_synset: str
    confidence: float
    verdict: str
    reason: str
    origin: str
    attested: bool
    hinted: bool
    automatic: bool
    guessed_lemma: bool


class SentenceRow(Struct):
    id: str
    document: str
    english: str
    text: str
    tokens: list[str]
    lemmas: list[str]
    pos: list[str]
    senses: list[str]
    confidence: list[float]
    origin: list[str]
    tags: list[TagRow]


FIELDS = {
    "id, document": "The sentence and its document, as in the English corpus",
    "english, text": "The English sentence and its translation",
    "tokens, lemmas, pos": "The words of `text`. A tagged multiword is one token, joined with `_`",
    "senses, confidence, origin": "One value for each token; empty or 0 if it has no tag",
    "tags": "One record for each tag, with the fields below",
}
TAG_FIELDS = {
    "id, token": "The tag's id, and the position of its first word in `tokens`",
    "start, end, form": "`text[start:end]` is `form`. Offsets count Unicode code points",
    "lemma, pos": "The lemma, and `NOUN`, `VERB`, `ADJ` or `ADV`",
    "synset, key, ili": "The sense as a WordNet 3.0 offset, a sense key and an interlingual id",
    "synsets": "All the tag's synsets: the English corpus gives a few words two",
    "english, english_start, english_end": "The English word and its offsets; -1 if it has none",
    "english_synset": "That word's synset, which differs from `synset` if the tag was moved",
    "confidence": "The estimated probability that the tag is right",
    "verdict, reason": "`kept`, `moved` or `rejected`, and the rule that decided it, if one did",
    "origin": "`projected`, `filled` (it has no English tag) or `override` (a speaker judged it)",
    "attested": "The language's wordnet, or a reviewer, gives this lemma this sense",
    "hinted": "The translator was offered this word by the wordnet, or steered to it",
    "automatic": "The English sense was given by a tagger, not by the corpus's annotators",
    "guessed_lemma": "The lemma comes from rules that the run learnt, not from a dictionary",
}


def row_of(sentence: Sentence, selection: Selection, keep_rejected: bool) -> SentenceRow:
    wordnet = selection.wordnet
    token_units = list(units(sentence, selection.min_confidence))
    tags = [unit.tag if unit.token.meanings else None for unit in token_units]
    listed = [(position, tag) for position, tag in enumerate(tags) if tag]
    if keep_rejected:
        token_of = {
            word: position for position, unit in enumerate(token_units) for word in unit.words
        }
        listed += [(token_of[tag.start], tag) for tag in sentence.word_tags() if not tag.current]
        listed.sort(key=lambda pair: pair[0])
    return SentenceRow(
        id=sentence.id,
        document=sentence.document.name,
        english=sentence.english,
        text=sentence.translation,
        tokens=[unit.token.text for unit in token_units],
        lemmas=[unit.token.lemma for unit in token_units],
        pos=[unit.token.pos for unit in token_units],
        senses=[
            " ".join(offset_label(s.synset) for s in unit.token.meanings) for unit in token_units
        ],
        confidence=[tag.confidence if tag else 0.0 for tag in tags],
        origin=[tag.origin if tag else "" for tag in tags],
        tags=[_tag_row(sentence, tag, position, wordnet) for position, tag in listed],
    )


def _tag_row(sentence: Sentence, tag: Tag, token: int, wordnet: WordNet) -> TagRow:
    senses = tag.current or tag.senses
    span = (-1, -1) if tag.source is None else sentence.tokens[tag.source].span
    return TagRow(
        id=tag.id,
        token=token,
        start=sentence.words[tag.start].start,
        end=sentence.words[tag.end - 1].end,
        form=sentence.surface(tag),
        lemma=tag.lemma,
        pos=POS_OF_LETTER[senses[0].synset[-1]],
        synset=senses[0].synset,
        key=senses[0].key,
        ili=wordnet.ili(senses[0].synset),
        synsets=[sense.synset for sense in senses],
        english=sentence.english[slice(*span)],
        english_start=span[0],
        english_end=span[1],
        english_synset="" if tag.source is None else tag.senses[0].synset,
        confidence=tag.confidence,
        verdict=tag.outcome,
        reason=tag.verdict.rule if tag.verdict else "",
        origin=tag.origin,
        attested=tag.evidence.attested,
        hinted=tag.evidence.hinted,
        automatic="automatic" in marks_of(sentence, tag),
        guessed_lemma=tag.evidence.guessed_lemma,
    )


def count_tags(row: SentenceRow) -> int:
    return len(row.senses) - row.senses.count("")


def write_jsonl(request: ExportRequest) -> Counter[str]:
    selection, counts = request.selection, Counter[str]()
    task = partial(_json_lines, selection, request.options.keep_rejected)
    with request.output.scratch() as scratch, scratch.open("xb") as file:
        for lines, shard_counts in selection.map_shards(task, request.workers):
            file.write(lines)
            counts.update(shard_counts)
    return counts


def _json_lines(
    selection: Selection, keep_rejected: bool, sentences: Iterable[Sentence]
) -> tuple[bytes, Counter[str]]:
    lines, tags = [], 0
    for sentence in sentences:
        row = row_of(sentence, selection, keep_rejected)
        lines.append(msgspec.json.encode(row) + b"\n")
        tags += count_tags(row)
    return b"".join(lines), Counter(sentences=len(lines), tags=tags)
