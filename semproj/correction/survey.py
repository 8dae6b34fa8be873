"""The first pass of `correct`: count a shard, and ask the tagger for its second opinions.

The tagger uses only the sense model and the language's wordnet. It learns nothing from the run, so
a mistranslation that the model repeats does not count as evidence for itself.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from msgspec import Struct

from semproj.correction.evidence import RunCounts, by_document, count_shard
from semproj.inference.encoder import TRANSLATIONS, Matrix, load_encoder
from semproj.inference.machine import Machine
from semproj.lexicon.lexicon import Lexicon
from semproj.records import Sentence, Tag
from semproj.tagging.corpus import SenseCounts
from semproj.tagging.evidence import GivenWord, Passage, passage_of
from semproj.tagging.model import CLASSES, load_table
from semproj.tagging.tagger import Tagger
from semproj.tagging.vectors import span_vectors


class Opinion(Struct, frozen=True, array_like=True):
    fit: float
    """The cosine of the word, in its sentence, with the projected sense in the sense model."""
    classes: dict[str, float]
    """The word's probability of each part of speech, as the encoder sees it."""
    synset: str = ""
    """The tagger's choice among the word's senses in the wordnet, made without seeing the tag."""
    confidence: float = 0.0
    chosen_fit: float = 0.0
    """The same cosine as `fit`, for the sense that the tagger chose."""


Opinions = dict[str, Opinion]
"""By the id of their tag."""


def second_opinions(
    sentences: Sequence[Sentence],
    lexicon: Lexicon,
    edition: str,
    machine: Machine,
    *,
    on_all: bool = False,
) -> Opinions:
    """Ask the tagger about the tags that the wordnet does not attest, or about all."""

    def is_asked(tag: Tag) -> bool:
        return on_all or not lexicon.wordnet.attests(tag.lemma, (s.synset for s in tag.senses))

    asked = {s.id: tags for s in sentences if (tags := list(filter(is_asked, s.word_tags())))}
    sentences = [sentence for sentence in sentences if sentence.id in asked]
    if not sentences:
        return {}
    tagger = _tagger(lexicon, edition, machine)
    encoded = load_encoder(tagger.machine).encode(
        [[w.text for w in s.words] for s in sentences], cache=TRANSLATIONS
    )
    vectors = {
        s.id: span_vectors(subwords, [(0, len(s.words)), *((t.start, t.end) for t in asked[s.id])])
        for s, subwords in zip(sentences, encoded, strict=True)
    }
    opinions: Opinions = {}
    for document in by_document(sentences):
        opinions |= _of_document([(asked[s.id], vectors[s.id]) for s in document], tagger)
    return opinions


def _of_document(sentences: list[tuple[list[Tag], Matrix]], tagger: Tagger) -> Opinions:
    """Return the opinions on one document.

    Each sentence is given as its tags and a matrix: the sentence's vector, then one for each tag.
    """
    table, wordnet, given = load_table(), tagger.lexicon.wordnet, tagger.vocabulary.given
    tags = [tag for own, _ in sentences for tag in own]
    words = [
        GivenWord(
            number,
            (tag.start, tag.end),
            given(tag.lemma, wordnet.synsets(tag.lemma)),
            vector,
            not tag.lemma.islower(),
        )
        for number, (own, vectors) in enumerate(sentences)
        for tag, vector in zip(own, vectors[1:], strict=True)
    ]
    topics, questions, _ = passage_of(np.array([vectors[0] for _, vectors in sentences]), words)
    listed = Passage(topics, [question for question in questions if question.choices.rows])
    answers = iter(tagger.answers(listed, tagger.weights_among_given))
    opinions = {}
    for tag, question in zip(tags, questions, strict=True):
        answer = next(answers) if question.choices.rows else None
        rows = table.rows([tag.senses[0].synset, *([answer.synset] if answer else [])])
        fits = (table.vectors(rows) @ question.query).round(3).tolist()
        classes = dict(zip(CLASSES, question.classes.round(2).tolist(), strict=True))
        opinions[tag.id] = (
            Opinion(fits[0], classes, answer.synset, round(answer.confidence, 3), fits[1])
            if answer
            else Opinion(fits[0], classes)
        )
    return opinions


@lru_cache(1)
def _tagger(lexicon: Lexicon, edition: str, machine: Machine) -> Tagger:
    return Tagger(lexicon, edition, SenseCounts(), machine)


class Survey(Struct):
    """One shard's counts and second opinions."""

    counts: RunCounts
    opinions: Opinions
    weights: dict[tuple[str, str], int]
    """For BP, how often each pair of projected synset and target-side synset occurs."""


def survey_of(
    sentences: Sequence[Sentence],
    lexicon: Lexicon,
    edition: str,
    machine: Machine,
    method: str = "both",
) -> Survey:
    """Survey a shard. `edition` names the English WordNet.

    For BP, the target side's synset is the tagger's choice, or the projected one if the tagger was
    not asked.
    """
    opinions = second_opinions(sentences, lexicon, edition, machine, on_all=method == "bp")
    weights: Counter[tuple[str, str]] = Counter()
    for tag in (tag for sentence in sentences for tag in sentence.word_tags()):
        projected = tag.senses[0].synset
        target = opinions[tag.id].synset if tag.id in opinions else projected
        if target and len(tag.senses) == 1:
            weights[projected, target] += 1
    return Survey(count_shard(sentences, lexicon), opinions, dict(weights))
