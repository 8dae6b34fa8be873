"""Turn the answers on a passage into the tags that a user gets."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from semproj.records import POS_OF_LETTER, spans_of
from semproj.tagging.candidates import Vocabulary
from semproj.tagging.evidence import Answer, Question
from semproj.tagging.model import load_table
from semproj.tagging.passages import Segment
from semproj.tagging.texts import Alternative, SenseTag, TagOptions, Untagged
from semproj.text.normal import has_letters
from semproj.wordnets.princeton import WordNet

_SURELY_TOGETHER = 0.85
"""Such a multiword keeps its words even if its sense is too doubtful for a tag."""
_NEGLIGIBLE = 0.01
_UNSEEN, _UNSEEN_ALIKE = 0.1, 0.4
"""The weight of a right sense that is no candidate, and how often that has the answer's class."""
Place = tuple[int, int]
"""The number of a sentence in its passage, and of a word in that sentence."""


class RankedSense(Struct, frozen=True):
    synset: str
    probability: float
    key: str
    lemma: str
    supersense: str
    gloss: str
    ili: str
    synonyms: tuple[str, ...]


class TagMaker:
    def __init__(self, vocabulary: Vocabulary, english: WordNet) -> None:
        self._vocabulary, self._english = vocabulary, english

    def add_tags(
        self,
        sentences: Sequence[Segment],
        answered: Sequence[tuple[Question, Answer]],
        reasons: dict[Place, str],
        settings: TagOptions,
    ) -> None:
        """Add to each text its tags. `reasons` has those of the words that were not asked about."""
        tagged: set[Place] = set()
        for question, answer in _chosen(answered, settings.min_confidence):
            segment = sentences[question.sentence]
            tag, positions = self._tag(segment, question, answer, settings)
            segment.text.tags.append(tag)
            tagged.update((question.sentence, at) for at in positions)
        if settings.explain:
            doubtful = (place for question, _ in answered for place in _places(question))
            _explain(sentences, tagged, reasons | dict.fromkeys(doubtful, "low confidence"))

    def ranked(self, question: Question, answer: Answer, top: int) -> list[RankedSense]:
        found = []
        for synset, probability in answer.ranked(top):
            lemma, key = self._lemma_and_key(question, synset)
            kind, details = self._english.supersense(synset), self._details(synset, lemma)
            found.append(RankedSense(synset, probability, key, lemma, kind, *details))
        return found

    def _tag(
        self, segment: Segment, question: Question, answer: Answer, settings: TagOptions
    ) -> tuple[SenseTag, tuple[int, ...]]:
        (text, words), synset = segment, answer.synset
        (first, last), verb = question.span, question.reflexive
        lemma, key = self._lemma_and_key(question, synset)
        key_of = self._vocabulary.lexicon.key
        apart = verb.apart if verb and key_of(verb.lemma) == key_of(lemma) else question.apart
        start, end = words[first].start, words[last - 1].end
        positions = (*range(first, last), *apart)
        spans = tuple(spans_of(words, positions)) if apart else ((start, end),)
        kind, is_kind = self._supersense(answer)
        tag = SenseTag(
            start, end, text.text[start:end], lemma, POS_OF_LETTER[synset[-1]], synset, key,
            round(answer.confidence, 3), spans, kind, round(is_kind, 3),
            text.tokens_in(spans) if text.tokens else (),
            tuple(Alternative(*pair) for pair in answer.ranked(settings.top)),
        )  # fmt: skip
        if settings.details:
            gloss, ili, synonyms = self._details(synset, lemma)
            tag = replace(tag, gloss=gloss, ili=ili, synonyms=synonyms)
        return tag, positions

    def _lemma_and_key(self, question: Question, synset: str) -> tuple[str, str]:
        lemma = self._vocabulary.lemma_in(question.choices, synset)
        return lemma, self._english.sense_in(synset, lemma * self._vocabulary.is_english).key

    def _supersense(self, answer: Answer) -> tuple[str, float]:
        """Return the answer's class, which is also right if a rival of that class is."""
        table, kind = load_table(), self._english.supersense(answer.synset)
        alike = rivals = 0.0
        for row, probability in zip(answer.rows, answer.probabilities, strict=True):
            if probability > _NEGLIGIBLE and (synset := table.synset(row)) != answer.synset:
                rivals += probability
                alike += probability * (self._english.supersense(synset) == kind)
        share = (alike + _UNSEEN_ALIKE * _UNSEEN) / (rivals + _UNSEEN)
        return kind, answer.confidence + (1 - answer.confidence) * share

    def _details(self, synset: str, lemma: str) -> tuple[str, str, tuple[str, ...]]:
        """Return the gloss, the ILI id, and the language's other words for the synset."""
        lexicon, entry = self._vocabulary.lexicon, self._english[synset]
        listed = entry.lemmas if self._vocabulary.is_english else lexicon.wordnet.words(synset)
        words = {lexicon.key(word): word for word in (*self._in_corpus.get(synset, ()), *listed)}
        words.pop(lexicon.key(lemma), None)
        return entry.gloss, self._english.ili(synset), tuple(words.values())

    @cached_property
    def _in_corpus(self) -> dict[str, list[str]]:
        """Each synset's lemmas that several documents of the corpus agree on, commonest first."""
        words: dict[str, list[str]] = defaultdict(list)
        for sense in sorted(self._vocabulary.corpus.senses, key=lambda sense: -sense.count):
            words[sense.synset] += [sense.lemma] * (sense.documents > 1)
        return words


def _places(question: Question) -> Iterator[Place]:
    return ((question.sentence, at) for at in (*range(*question.span), *question.apart))


def _chosen(
    answered: Sequence[tuple[Question, Answer]], threshold: float
) -> list[tuple[Question, Answer]]:
    """Return the answers to give, in the text's order. A multiword takes the place of its words."""

    def precedence(pair: tuple[Question, Answer]) -> tuple[int, float]:
        (start, end), together = pair[0].span, pair[0].together
        return (0, 0) if together is None else (start - end - len(pair[0].apart), -together)

    taken: set[Place] = set()
    kept = []
    for question, answer in sorted(answered, key=precedence):
        if taken.isdisjoint(_places(question)):
            is_sure = answer.confidence >= threshold
            kept += [(question, answer)] * is_sure
            if is_sure or (question.together or 0) >= _SURELY_TOGETHER:
                taken.update(_places(question))
    return sorted(kept, key=lambda pair: (pair[0].sentence, pair[0].span))


def _explain(sentences: Sequence[Segment], tagged: set[Place], reasons: dict[Place, str]) -> None:
    for number, (text, words) in enumerate(sentences):
        for at, word in enumerate(words):
            if (number, at) not in tagged and (has_letters(word.text) or word.text[0].isdigit()):
                reason = reasons.get((number, at), "no known sense")
                form = text.text[word.start : word.end]
                text.untagged.append(Untagged(word.start, word.end, form, reason))
