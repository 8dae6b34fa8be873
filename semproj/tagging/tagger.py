"""The sense tagger: text or words in, and a WordNet sense for each content word out."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property, lru_cache
from typing import Any

import msgspec
import numpy as np
from threadpoolctl import ThreadpoolController

from semproj.errors import InputError
from semproj.formats.pos import universal_pos
from semproj.inference.catalogue import encoder_knows
from semproj.inference.machine import Machine
from semproj.lexicon.lexicon import Lexicon
from semproj.records import LETTER_OF_POS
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
from semproj.tagging.one_word import locate, synsets_of
from semproj.tagging.passages import Segment, Sentences, cut, encode, encoded_batches
from semproj.tagging.reading import can_read
from semproj.tagging.search import nearest_rows
from semproj.tagging.tags import RankedSense, TagMaker
from semproj.tagging.texts import MIN_CONFIDENCE, TaggedText, TagOptions, Text, text_of
from semproj.wordnets.princeton import load_wordnet


class Tagger:
    """Weighs the sense model, the language's wordnet and what a corpus has taught it."""

    def __init__(
        self, lexicon: Lexicon, edition: str, corpus: SenseCounts, machine: Machine
    ) -> None:
        """`edition` names the English WordNet."""
        self.language, self.lexicon, self.corpus = lexicon.language, lexicon, corpus
        self.edition, self.english, self.machine = edition, load_wordnet(edition), machine
        self.vocabulary = Vocabulary(lexicon, self.english, corpus)
        self._maker = TagMaker(self.vocabulary, self.english)
        self._last_passage: tuple[list[Segment], Sentences, Passage] | None = None
        self._last_text = lru_cache(1)(lambda text: text_of(text, self.language))

    @cached_property
    def kind(self) -> str:
        """How it chooses in plain text: OPEN, CLOSED or BLIND."""
        if not (encoder_knows(self.language) or can_read(self.lexicon, self.corpus, self.machine)):
            return BLIND
        # WordNet lists every sense of an English word, and the sample's has few synsets.
        return CLOSED if self.vocabulary.is_english or not self.english.is_whole else OPEN

    @cached_property
    def finder(self) -> Finder:
        return Finder(self.vocabulary, self.machine, is_blind=self.kind == BLIND)

    def tag(
        self,
        texts: Iterable[Text | TaggedText] | str,
        *,
        context: str = "line",
        min_confidence: float = MIN_CONFIDENCE,
        names: bool = False,
        guess: bool = True,
        top: int = 0,
        details: bool = False,
        explain: bool = False,
    ) -> list[TaggedText]:
        """Return each text with its tags. A text is a string or a list of tokens.

        Each stands alone. With `context="passage"`, neighbours are each other's context, up to an
        empty one. With `names`, a name that the wordnet lists is tagged as well. Without `guess`, a
        word gets only a sense that the wordnet or the corpus has for it. `top` adds a ranking to
        each tag, `details` a gloss, ILI id and synonyms, and `explain` fills `untagged`.
        """
        if isinstance(texts, Mapping) or hasattr(texts, "columns"):
            raise InputError('Give the texts themselves, such as the column table["text"].')
        is_one = isinstance(texts, str | bytes) or not isinstance(texts, Iterable)
        each: Iterable[Any] = [texts] if is_one else texts
        settings = TagOptions(context, min_confidence, names, guess, top, details, explain)
        return list(self.stream(each, settings))

    def records(self, texts: Iterable[Text] | str, **options: Any) -> list[dict[str, Any]]:
        """Return a dictionary for each tag. `row` counts the texts from 0. Options are `tag`'s."""
        tagged = enumerate(self.tag(texts, **options))
        return [{"row": row} | msgspec.to_builtins(tag) for row, own in tagged for tag in own.tags]

    def senses(
        self,
        text: Text | TaggedText,
        word: str | tuple[int, int],
        candidates: Iterable[Any] | None = None,
        *,
        pos: str | None = None,
        top: int | None = None,
    ) -> list[RankedSense]:
        """Return the senses of one word in its text, the likeliest first.

        `word` is a string, or a start and an end: in characters, or in tokens if `text` is a list.
        The choice is among `candidates` if they are given, and in the part of speech `pos`.
        """
        whole = self._last_text(text) if isinstance(text, str) else text_of(text, self.language)
        if (letter := LETTER_OF_POS.get(universal_pos(pos)) if pos else "") is None:
            raise InputError(f"Unknown part of speech {pos!r}. Give NOUN, VERB, ADJ or ADV.")
        passage = self._around(whole, *locate(whole, word, self.lexicon), letter)
        weights, asked = fusion_weights()[self.kind], passage.questions[-1]
        if candidates is not None:
            synsets = [s for s in synsets_of(candidates, self.english) if s.endswith(letter)]
            choices = self.vocabulary.among(asked.choices, synsets)
            weights, asked = self.weights_among_given, asked._replace(choices=choices)
        elif self.kind == OPEN:
            (widened,) = self._with_unlisted([Passage(passage.topics, [asked])])
            asked = next(iter(widened.questions), asked)
        if not (asked.choices.rows or asked.unlisted):
            return []
        answer = self.answers(Passage(passage.topics, [*passage.questions[:-1], asked]), weights)[
            -1
        ]
        return self._maker.ranked(asked, answer, len(answer.rows) if top is None else top)

    def _around(self, text: TaggedText, start: int, end: int, letter: str) -> Passage:
        """Return the passage that has these characters, with the question on them last."""
        for segments in cut([text], "line"):
            for number, (_, words) in enumerate(segments):
                if inside := [at for at, w in enumerate(words) if w.start < end and start < w.end]:
                    span = inside[0], inside[-1] + 1
                    sentences, (topics, questions, _) = self._read(segments)
                    asked = self.finder.about(sentences[number], number, span, letter)
                    others = (question for question in questions if question[:2] != asked[:2])
                    return Passage(topics, [*others, asked])
        raise InputError(f"There is no word at ({start}, {end}).")

    def _read(self, segments: list[Segment]) -> tuple[Sentences, Passage]:
        """The last passage is kept, since a caller tends to ask about each of its words."""
        last = self._last_passage
        if not last or last[0] != segments:
            (sentences,) = encode([segments], self.machine)
            with _blas().limit(limits=1):
                (passage,) = self.finder.passages([sentences], names=False, guess=False)
            self._last_passage = last = segments, sentences, passage
        return last[1:]

    def stream(
        self,
        texts: Iterable[Text | TaggedText],
        settings: TagOptions,
        has_more: Callable[[], bool] = lambda: True,
    ) -> Iterator[TaggedText]:
        """Yield what `tag` returns, holding only a few thousand words in memory.

        While `has_more` is false, each passage is answered before the next is read.
        """
        for segments, passage in self.passages(texts, settings, has_more):
            answers = self.answers(passage, fusion_weights()[self.kind], guess=settings.guess)
            answered = list(zip(passage.questions, answers, strict=True))
            sentences = [segment for segment in segments if segment.words]
            self._maker.add_tags(sentences, answered, passage.reasons or {}, settings)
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
        for words in text_of("a word", self.language).sentences:
            list(self.vocabulary.multiwords.find(words))
        return self

    def gloss(self, synset: str) -> str:
        """Return the synset's English lemmas and definition."""
        entry = self.english[synset]
        return f"{', '.join(entry.lemmas[:3]).replace('_', ' ')}: {entry.gloss}"

    def passages(
        self,
        texts: Iterable[Text | TaggedText],
        settings: TagOptions,
        has_more: Callable[[], bool] = lambda: True,
    ) -> Iterator[tuple[list[Segment], Passage]]:
        """Split and encode the texts, and find the words that take a sense."""
        settings.check()
        segments = cut((text_of(text, self.language) for text in texts), settings.context)
        for batch, encoded in encoded_batches(segments, self.machine, has_more):
            guess = settings.guess and self.kind == OPEN
            with _blas().limit(limits=1):
                passages = self.finder.passages(encoded, settings.names, guess)
                passages = self._with_unlisted(passages) if self.kind == OPEN else passages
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
            p._replace(
                questions=[q for q in map(widened, p.questions) if q.unlisted or q.choices.rows]
            )
            for p in passages
        ]


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
