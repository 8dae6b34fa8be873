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
from semproj.records import Sense, Sentence, Tag
from semproj.tagging.candidates import Choices
from semproj.tagging.corpus import SenseCounts
from semproj.tagging.evidence import Answer, GivenWord, Passage, passage_of
from semproj.tagging.model import CLASSES, Rows, load_table
from semproj.tagging.reading import queries_alone
from semproj.tagging.tagger import Tagger
from semproj.tagging.vectors import span_vectors
from semproj.wordnets.princeton import WordNet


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
    rival_fit: float = 0.0
    """The same for the English word's best other sense."""
    fit_alone: float = 0.0
    rival_fit_alone: float = 0.0
    """The same two for the lemma out of context, where the context cannot outweigh the word."""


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
    """Ask the sense model about every tag.

    The tagger also chooses a sense where the wordnet does not attest the tag, or `on_all`.
    """
    asked = {s.id: tags for s in sentences if (tags := list(s.word_tags()))}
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
    alone = _alone(tagger, {tag.lemma for tags in asked.values() for tag in tags})
    opinions: Opinions = {}
    for document in by_document(sentences):
        own = [(asked[s.id], vectors[s.id]) for s in document]
        opinions |= _of_document(own, alone, tagger, on_all)
    return opinions


def _alone(tagger: Tagger, lemmas: set[str]) -> dict[str, Matrix]:
    ordered = sorted(lemmas)
    return dict(zip(ordered, queries_alone(ordered, tagger.machine, TRANSLATIONS), strict=True))


def _of_document(
    sentences: list[tuple[list[Tag], Matrix]],
    alone: dict[str, Matrix],
    tagger: Tagger,
    on_all: bool,
) -> Opinions:
    """Return the opinions on one document.

    Each sentence is given as its tags and a matrix: the sentence's vector, then one for each tag.
    """
    table, wordnet, given = load_table(), tagger.lexicon.wordnet, tagger.vocabulary.given
    tags = [tag for own, _ in sentences for tag in own]

    def choices(tag: Tag) -> Choices:
        is_asked = on_all or not wordnet.attests(tag.lemma, (s.synset for s in tag.senses))
        return given(tag.lemma, wordnet.synsets(tag.lemma)) if is_asked else given("", ())

    words = [
        GivenWord(number, (tag.start, tag.end), choices(tag), vector, not tag.lemma.islower())
        for number, (own, vectors) in enumerate(sentences)
        for tag, vector in zip(own, vectors[1:], strict=True)
    ]
    topics, questions, _ = passage_of(np.array([vectors[0] for _, vectors in sentences]), words)
    listed = Passage(topics, [question for question in questions if question.choices.rows])
    answers = iter(tagger.answers(listed, tagger.weights_among_given))
    opinions = {}
    for tag, question in zip(tags, questions, strict=True):
        answer = next(answers) if question.choices.rows else Answer("")
        senses = table.vectors(_sense_and_rivals(tagger.english, tag.senses[0]))
        here, bare = (senses @ question.query).tolist(), (senses @ alone[tag.lemma]).tolist()
        chosen = (
            table.vectors(table.rows([answer.synset]))[0] @ question.query if answer.synset else 0
        )
        rivals = max(here[1:], default=0), bare[0], max(bare[1:], default=0)
        fit, confidence, *fits = (
            round(float(n), 3) for n in (here[0], answer.confidence, chosen, *rivals)
        )
        classes = dict(zip(CLASSES, question.classes.round(2).tolist(), strict=True))
        opinions[tag.id] = Opinion(fit, classes, answer.synset, confidence, *fits)
    return opinions


@lru_cache(2**16)
def _sense_and_rivals(english: WordNet, sense: Sense) -> Rows:
    """Return the rows of a sense, and of its English word's others in that part of speech."""
    others = (s for s in english.synsets(sense.lemma) if s[-1] == sense.synset[-1])
    return load_table().rows(dict.fromkeys([sense.synset, *others]))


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
        is_asked = method == "bp" or not lexicon.wordnet.attests(tag.lemma, [projected])
        target = opinions[tag.id].synset if is_asked else projected
        if target and len(tag.senses) == 1:
            weights[projected, target] += 1
    return Survey(count_shard(sentences, lexicon), opinions, dict(weights))
