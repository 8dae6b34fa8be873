"""The sense tagger: plain text in, and a WordNet sense for each content word out."""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from threadpoolctl import ThreadpoolController

from semproj.errors import InputError
from semproj.inference.catalogue import encoder_knows
from semproj.inference.encoder import Encoded, load_encoder
from semproj.inference.machine import Machine
from semproj.lexicon.lexicon import Lexicon
from semproj.records import POS_OF_LETTER, Word
from semproj.tagging.candidates import Vocabulary
from semproj.tagging.corpus import SenseCounts
from semproj.tagging.evidence import (
    BLIND,
    CLOSED,
    OPEN,
    Answer,
    Fusion,
    Passage,
    Question,
    SenseEvidence,
    fusion_weights,
    gather_evidence,
)
from semproj.tagging.finder import Finder
from semproj.tagging.reading import can_read
from semproj.tagging.search import nearest_rows
from semproj.text.sentences import split_sentences
from semproj.wordnets.princeton import load_wordnet

CONTEXTS = ("passage", "line")
MIN_CONFIDENCE = 0.3
"""Below this, a word is by default left untagged, and a multiword gives its words back."""
PASSAGE_WORDS = 1000
_BATCH_WORDS = 8000


class SenseTag(Struct, frozen=True, gc=False):
    start: int
    end: int
    """Offsets in characters, into the text as it was given."""
    form: str
    lemma: str
    pos: str
    synset: str
    key: str
    """The sense key of the synset's first English lemma, or of the word itself in English."""
    confidence: float


class TaggedText(Struct):
    text: str
    tags: list[SenseTag] = []
    sentences: list[list[Word]] = []
    """Each sentence's words, with their offsets."""


class TagOptions(NamedTuple):
    context: str = "passage"
    min_confidence: float = MIN_CONFIDENCE
    names: bool = False
    guess: bool = True


class _Segment(NamedTuple):
    """One sentence of a text. A segment with no words marks the end of the text."""

    text: TaggedText
    words: list[Word]


class Tagger:
    """Weighs the sense model, the language's wordnet and what a corpus has taught it."""

    def __init__(
        self, lexicon: Lexicon, edition: str, corpus: SenseCounts, machine: Machine
    ) -> None:
        """`edition` names the English WordNet."""
        self.language, self.lexicon, self.corpus = lexicon.language, lexicon, corpus
        self.edition, self.english, self.machine = edition, load_wordnet(edition), machine
        self.vocabulary = Vocabulary(lexicon, self.english, corpus)

    @cached_property
    def kind(self) -> str:
        """How it chooses in plain text: OPEN, CLOSED or BLIND."""
        if not (encoder_knows(self.language) or can_read(self.lexicon, self.corpus, self.machine)):
            return BLIND
        # WordNet lists every sense of an English word, and the sample's has few synsets.
        return CLOSED if self.vocabulary.is_english or not self.english.is_whole else OPEN

    @cached_property
    def finder(self) -> Finder:
        return Finder(self.vocabulary, is_blind=self.kind == BLIND)

    def tag(
        self,
        texts: Iterable[str] | str,
        *,
        context: str = "passage",
        min_confidence: float = MIN_CONFIDENCE,
        names: bool = False,
        guess: bool = True,
    ) -> list[TaggedText]:
        """Return each text with its tags. One string counts as one text.

        Neighbouring texts are each other's context, up to an empty one; with `context="line"`
        each stands alone. With `names`, a name that the wordnet lists is tagged as well. Without
        `guess`, a word gets only a sense that the wordnet or the corpus has for it.
        """
        texts = [texts] if isinstance(texts, str) else texts
        return list(self.stream(texts, TagOptions(context, min_confidence, names, guess)))

    def stream(
        self, texts: Iterable[str], settings: TagOptions, *, at_once: bool = False
    ) -> Iterator[TaggedText]:
        """Yield what `tag` returns, holding only a few thousand words in memory.

        With `at_once`, each passage is answered before the next is read, as for a person typing.
        """
        for segments, passage in self.passages(texts, settings, at_once=at_once):
            sentences = [segment for segment in segments if segment.words]
            answers = self.answers(passage, fusion_weights()[self.kind], guess=settings.guess)
            for question, answer in _without_overlaps(passage.questions, answers):
                if answer.confidence >= settings.min_confidence:
                    segment = sentences[question.sentence]
                    segment.text.tags.append(self._sense_tag(segment, question, answer))
            yield from (segment.text for segment in segments if not segment.words)

    @property
    def weights_among_given(self) -> Fusion:
        """The weights for choosing among senses that the caller gives."""
        return fusion_weights()[BLIND if self.kind == BLIND else CLOSED]

    def answers(self, passage: Passage, weights: Fusion, *, guess: bool = True) -> list[Answer]:
        return weights.answers(self.evidence(passage), guess=guess) if passage.questions else []

    def evidence(self, passage: Passage) -> SenseEvidence:
        with _blas().limit(limits=1):  # its idle threads would spin on the encoder's cores
            return gather_evidence(passage, self.vocabulary)

    def warmed_up(self) -> "Tagger":
        """Build the indexes that the first sentence needs. Call it while the encoder loads."""
        for words in split_sentences("a word", self.language):
            self.finder.look_up(words)
        return self

    def gloss(self, synset: str) -> str:
        """Return the synset's English lemmas and definition."""
        entry = self.english[synset]
        return f"{', '.join(entry.lemmas[:3]).replace('_', ' ')}: {entry.gloss}"

    def passages(
        self, texts: Iterable[str], settings: TagOptions, *, at_once: bool = False
    ) -> Iterator[tuple[list[_Segment], Passage]]:
        """Split and encode the texts, and find the words that take a sense."""
        if settings.context not in CONTEXTS:
            raise InputError(f"Unknown context {settings.context!r}. Give passage or line.")
        batches = _batches(self._cut(texts, settings.context), 0 if at_once else _BATCH_WORDS)
        for batch, encoded in self._encoded(batches, ahead=not at_once):
            remaining = iter(encoded)
            with _blas().limit(limits=1):
                passages = [
                    self.finder.passage(
                        [(segment.words, next(remaining)) for segment in segments if segment.words],
                        settings.names,
                        settings.guess and self.kind == OPEN,
                    )
                    for segments in batch
                ]
                if self.kind == OPEN:
                    passages = self._with_unlisted(passages)
            yield from zip(batch, passages, strict=True)

    def _with_unlisted(self, passages: list[Passage]) -> list[Passage]:
        """Give each single word its likeliest synsets from the whole table, in one search."""
        asked = [(q, p.topics[q.sentence]) for p in passages for q in p.questions if q.is_single]
        if not asked:
            return passages
        queries = np.array([question.query + topic for question, topic in asked])
        classes = np.array([question.classes for question, _ in asked])
        found = iter(nearest_rows(queries, classes))

        def widened(question: Question) -> Question:
            if not question.is_single:
                return question
            settled = self.vocabulary.settled(question.choices)
            return question._replace(unlisted=[row for row in next(found) if row not in settled])

        return [
            Passage(topics, [q for q in map(widened, questions) if q.unlisted or q.choices.rows])
            for topics, questions in passages
        ]

    def _cut(self, texts: Iterable[str], context: str) -> Iterator[list[_Segment]]:
        segments: list[_Segment] = []
        size = 0
        for text in map(TaggedText, texts):
            for words in split_sentences(text.text, self.language):
                if size >= PASSAGE_WORDS:
                    yield segments
                    segments, size = [], 0
                text.sentences.append(words)
                segments.append(_Segment(text, words))
                size += len(words)
            segments.append(_Segment(text, []))
            if context == "line" or not text.sentences:
                yield segments
                segments, size = [], 0
        if segments:
            yield segments

    def _encoded(
        self, batches: Iterable[list[list[_Segment]]], ahead: bool
    ) -> Iterator[tuple[list[list[_Segment]], list[Encoded]]]:
        """With `ahead`, the encoder works on the next batch while this one is being tagged."""

        def encode(batch: list[list[_Segment]]) -> tuple[list[list[_Segment]], list[Encoded]]:
            words = [[w.text for w in p.words] for segments in batch for p in segments if p.words]
            return batch, load_encoder(self.machine).encode(words)

        with ThreadPoolExecutor(1) as pool:
            waiting = []
            for batch in batches:
                waiting.append(pool.submit(encode, batch))
                if len(waiting) > ahead:
                    yield waiting.pop(0).result()
            yield from (future.result() for future in waiting)

    def _sense_tag(self, segment: _Segment, question: Question, answer: Answer) -> SenseTag:
        synset = answer.synset
        lemma = self.vocabulary.lemma_in(question.choices, synset)
        start, end = segment.words[question.span[0]].start, segment.words[question.span[1] - 1].end
        return SenseTag(
            start,
            end,
            segment.text.text[start:end],
            lemma,
            POS_OF_LETTER[synset[-1]],
            synset,
            self.english.sense_in(synset, lemma if self.vocabulary.is_english else "").key,
            round(answer.confidence, 3),
        )


def _batches(passages: Iterable[list[_Segment]], size: int) -> Iterator[list[list[_Segment]]]:
    batch, words = [], 0
    for segments in passages:
        batch.append(segments)
        words += sum(len(segment.words) or 1 for segment in segments)
        if words >= size:
            yield batch
            batch, words = [], 0
    if batch:
        yield batch


def _without_overlaps(
    questions: Sequence[Question], answers: Sequence[Answer]
) -> list[tuple[Question, Answer]]:
    """Return the answers in the text's order. A likely multiword takes the place of its words."""

    def precedence(pair: tuple[Question, Answer]) -> tuple[int, float]:
        (start, end), confidence = pair[0].span, pair[1].confidence
        is_unlikely = end - start > 1 and confidence < MIN_CONFIDENCE
        return 0 if is_unlikely else start - end, -confidence

    taken: set[tuple[int, int]] = set()
    kept = []
    pairs = zip(questions, answers, strict=True)
    for question, answer in sorted(pairs, key=precedence):
        places = [(question.sentence, index) for index in range(*question.span)]
        if taken.isdisjoint(places):
            taken.update(places)
            kept.append((question, answer))
    return sorted(kept, key=lambda pair: (pair[0].sentence, pair[0].span))


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
