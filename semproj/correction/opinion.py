"""The second opinion: what the tagger takes a target word to mean.

The tagger knows English and the language's wordnet, and nothing of this run. So a mistranslation
that the model repeats cannot vouch for itself.
"""

from collections.abc import Callable, Sequence

import numpy as np
from msgspec import Struct

from semproj.correction.evidence import by_document
from semproj.inference.encoder import TRANSLATIONS, Matrix, load_encoder
from semproj.records import Sentence, Tag
from semproj.tagging.evidence import Passage, Question
from semproj.tagging.space import CLASSES
from semproj.tagging.tagger import Tagger
from semproj.tagging.vectors import span_vectors


class Opinion(Struct, frozen=True, array_like=True):
    fit: float
    """The cosine of the word, in its sentence, with the English examples of the projected sense."""
    classes: dict[str, float]
    """The word's probability of each part of speech, as the encoder sees it."""
    synset: str = ""
    """The tagger's choice among the word's senses in the wordnet, made without sight of the tag."""
    confidence: float = 0.0
    own_fit: float = 0.0
    """`fit`, for the tagger's choice."""


Opinions = dict[str, Opinion]
"""By the id of their tag."""


def ask_tagger(
    sentences: Sequence[Sentence], is_asked: Callable[[Tag], bool], tagger: Callable[[], Tagger]
) -> Opinions:
    """Return an opinion on each tag that `is_asked`. Only their sentences are encoded."""
    asked = {s.id: tags for s in sentences if (tags := list(filter(is_asked, s.word_tags())))}
    sentences = [sentence for sentence in sentences if sentence.id in asked]
    if not sentences:
        return {}
    own = tagger()
    tags = [tag for found in asked.values() for tag in found]
    own.english.prepare(
        synset
        for tag in tags
        for synset in (tag.senses[0].synset, *own.lexicon.wordnet.synsets(tag.lemma))
    )
    encoded = load_encoder(own.machine).encode(
        [[w.text for w in s.words] for s in sentences], cache=TRANSLATIONS
    )
    vectors = {
        s.id: span_vectors(found, [(0, len(s.words)), *((t.start, t.end) for t in asked[s.id])])
        for s, found in zip(sentences, encoded, strict=True)
    }
    opinions: Opinions = {}
    for document in by_document(sentences):
        opinions |= _of_document([(asked[s.id], vectors[s.id]) for s in document], own)
    return opinions


def _of_document(sentences: list[tuple[list[Tag], Matrix]], tagger: Tagger) -> Opinions:
    """Each sentence comes as its tags, and its own vector followed by theirs."""
    english, wordnet = tagger.english, tagger.lexicon.wordnet
    words = [
        (number, tag, vector)
        for number, (tags, vectors) in enumerate(sentences)
        for tag, vector in zip(tags, vectors[1:], strict=True)
    ]
    questions = {
        tag.id: Question(number, (tag.start, tag.end), choices, vector, not tag.lemma.islower())
        for number, tag, vector in words
        if (choices := tagger.vocabulary.given(tag.lemma, wordnet.synsets(tag.lemma)))
    }
    passage = Passage(np.array([vectors[0] for _, vectors in sentences]), list(questions.values()))
    answers = dict(zip(questions, tagger.predict(passage), strict=True))
    raw = np.array([vector for *_, vector in words])
    opinions = {}
    for (_, tag, _), vector, chances in zip(
        words, english.space.project(raw), english.space.classes(raw).round(2).tolist(), strict=True
    ):
        answer = answers.get(tag.id)
        chosen = [questions[tag.id].choices.synsets[answer.candidate]] if answer else []
        fits = english.compare(vector, [tag.senses[0].synset, *chosen]).centroid.round(3).tolist()
        classes = dict(zip(CLASSES, chances, strict=True))
        opinions[tag.id] = (
            Opinion(fits[0], classes, chosen[0], round(answer.confidence, 3), fits[1])
            if answer
            else Opinion(fits[0], classes)
        )
    return opinions
