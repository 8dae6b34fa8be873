"""Load a WSD test set in Raganato's format, and put its instances to a tagger."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np

from semproj.evaluation.overlap import token_words
from semproj.evaluation.scoring import check_gold, select_documents
from semproj.formats import raganato
from semproj.inference.encoder import cache_for, load_encoder
from semproj.inference.machine import Machine
from semproj.records import LETTER_OF_POS, Sentence, Token
from semproj.tagging.candidates import Choices, Vocabulary
from semproj.tagging.evidence import Answer, Fusion, GivenWord, Passage, passage_of
from semproj.tagging.passages import PASSAGE_WORDS
from semproj.tagging.tagger import Tagger
from semproj.tagging.texts import TagOptions
from semproj.tagging.vectors import Text, text_vectors
from semproj.text.english import set_english
from semproj.text.languages import Language
from semproj.text.normal import lookup_key
from semproj.wordnets.labels import Labels
from semproj.wordnets.princeton import load_wordnet

Guesses = dict[str, Answer]
"""A tagger's guess for each instance id."""


def synsets_of(guesses: Mapping[str, Answer]) -> dict[str, list[str]]:
    return {key: [guess.synset] for key, guess in guesses.items()}


class Instance(NamedTuple):
    id: str
    sentence: Sentence
    position: int
    candidates: list[str]
    """The synsets, with the commonest in English, or the first sense, first."""


class PlainLine(NamedTuple):
    text: str
    instances: dict[str, range]
    """The characters of each instance, which only the scoring reads."""


class WsdBenchmark:
    """A test set, on which any number of taggers can be tried."""

    def __init__(
        self,
        data: Path,
        inventory: Path | None = None,
        babelnet_map: Path | None = None,
        documents: str | None = None,
        machine: Machine | None = None,
        examples: tuple[Language, list[Sentence]] | None = None,
    ) -> None:
        """If `data` is a wordnet, `examples` has its language and its example sentences."""
        self.machine, labels = machine or Machine(), Labels(load_wordnet(), babelnet_map)
        self.language, sentences = examples or (
            raganato.find_file_language(data),
            list(raganato.read_raganato(data, labels)),
        )
        names = select_documents([sentence.document.name for sentence in sentences], documents)
        self.sentences = [sentence for sentence in sentences if sentence.document.name in names]
        scored = [token for sentence in self.sentences for token in sentence.tokens if token.tagged]
        self.gold = {t.attrs["id"]: [sense.synset for sense in t.senses] for t in scored}
        self.pos = {token.attrs["id"]: token.pos for token in scored}
        check_gold(list(self.gold.values()), data)
        self.inventory = inventory and raganato.read_inventory(inventory, labels)

    def instances(self, vocabulary: Vocabulary) -> Iterator[Instance]:
        """Yield each instance that has a candidate."""
        for sentence in self.sentences:
            for position, token in enumerate(sentence.tokens):
                if "id" in token.attrs and (choices := self._choices(token, vocabulary)).rows:
                    yield Instance(token.attrs["id"], sentence, position, choices.synsets)

    def from_given_words(self, tagger: Tagger, weights: Fusion) -> Guesses:
        """Answer as `tag` would, given each instance's lemma, part of speech and candidates."""
        return {
            key: answer
            for ids, passage in self.passages(tagger)
            for key, answer in zip(ids, tagger.answers(passage, weights), strict=True)
        }

    def from_plain_text(self, tagger: Tagger, settings: TagOptions) -> Guesses:
        """Tag the bare text. An instance takes the tag that covers most of its characters."""
        guesses = {}
        texts = tagger.stream((line.text for line in self.lines), settings)
        for line, tagged in zip(self.lines, texts, strict=True):
            for key, span in line.instances.items():
                shared = {t: min(t.end, span.stop) - max(t.start, span.start) for t in tagged.tags}
                tag = max(shared, key=shared.__getitem__, default=None)
                if tag and shared[tag] > 0:
                    guesses[key] = Answer(tag.synset, tag.confidence)
        return guesses

    @cached_property
    def lines(self) -> list[PlainLine]:
        """The plain text: a line for each sentence, and an empty line after each document."""
        lines = []
        for _, sentences in groupby(self.sentences, lambda sentence: sentence.document.name):
            lines += [*map(self._line, sentences), PlainLine("", {})]
        return lines

    def passages(self, tagger: Tagger) -> list[tuple[list[str], Passage]]:
        """Return each passage that has a question, with the instance id of each question."""
        passages = []
        for numbers in self._passage_ranges():
            ids, words = [], []
            for place, number in enumerate(numbers):
                tokens, spans = self.sentences[number].tokens, self._texts[number].spans
                for span, vector in zip(spans, self._vectors[number][1:], strict=True):
                    token = tokens[span[0]]
                    if (choices := self._choices(token, tagger.vocabulary)).rows:
                        ids.append(token.attrs["id"])
                        is_capital = not token.text.islower()
                        words.append(GivenWord(place, span, choices, vector, is_capital))
            means = np.array([self._vectors[number][0] for number in numbers])
            passages += [(ids, passage_of(means, words))] if words else []
        return passages

    def _passage_ranges(self) -> Iterator[range]:
        start = size = 0
        for number, sentence in enumerate(self.sentences):
            if size >= PASSAGE_WORDS or sentence.document != self.sentences[start].document:
                yield range(start, number)
                start, size = number, 0
            size += len(sentence.tokens)
        yield range(start, len(self.sentences))

    @cached_property
    def _texts(self) -> list[Text]:
        return [
            Text(
                token_words(sentence, self.language),
                [(i, i + 1) for i, token in enumerate(sentence.tokens) if "id" in token.attrs],
            )
            for sentence in self.sentences
        ]

    @cached_property
    def _vectors(self) -> list[np.ndarray]:
        encoder, cache = load_encoder(self.machine), cache_for(self.language)
        return list(text_vectors(self._texts, encoder, "Encoding the test set", cache))

    def _choices(self, token: Token, vocabulary: Vocabulary) -> Choices:
        if self.inventory:
            synsets = self.inventory.get((lookup_key(token.lemma or token.text), token.pos), [])
        else:
            letter = LETTER_OF_POS.get(token.pos, "")
            synsets = [s for s in vocabulary.synsets(token.lemma) if s.endswith(letter)]
        return vocabulary.given(token.lemma, tuple(synsets))

    def _line(self, sentence: Sentence) -> PlainLine:
        if sentence.translation:  # a wordnet's example, as it was written
            text, spans = sentence.translation, [range(*token.span) for token in sentence.tokens]
        elif self.language.code == "en":
            set_english(sentence)
            text, spans = sentence.english, [range(*token.span) for token in sentence.tokens]
        else:
            words = [token.text.replace("_", " ") for token in sentence.tokens]
            text, starts = raganato.running_text(words, self.language)
            spans = [range(at, at + len(word)) for at, word in zip(starts, words, strict=True)]
        placed = zip(sentence.tokens, spans, strict=True)
        return PlainLine(text, {token.attrs["id"]: span for token, span in placed if token.tagged})
