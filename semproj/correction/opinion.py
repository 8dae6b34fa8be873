"""Ask the tagger what a target word means, as a second opinion on its projected tag.

The tagger uses only English data and the language's wordnet. It learns nothing from the run, so a
mistranslation that the model repeats does not count as evidence for itself.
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
    """The tagger's choice among the word's senses in the wordnet, made without seeing the tag."""
    confidence: float = 0.0
    chosen_fit: float = 0.0
    """The same cosine as `fit`, for the sense that the tagger chose."""


Opinions = dict[str, Opinion]
"""By the id of their tag."""


def ask_tagger(
    sentences: Sequence[Sentence],
    is_asked: Callable[[Tag], bool],
    load_tagger: Callable[[], Tagger],
) -> Opinions:
    """Return an opinion on each tag that `is_asked`. Only their sentences are encoded."""
    asked = {s.id: tags for s in sentences if (tags := list(filter(is_asked, s.word_tags())))}
    sentences = [sentence for sentence in sentences if sentence.id in asked]
    if not sentences:
        return {}
    tagger = load_tagger()
    tags = [tag for sentence_tags in asked.values() for tag in sentence_tags]
    tagger.english.prepare(
        synset
        for tag in tags
        for synset in (tag.senses[0].synset, *tagger.lexicon.wordnet.synsets(tag.lemma))
    )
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
    for (_, tag, _), vector, probabilities in zip(
        words, english.space.project(raw), english.space.classes(raw).round(2).tolist(), strict=True
    ):
        answer = answers.get(tag.id)
        chosen = [questions[tag.id].choices.synsets[answer.candidate]] if answer else []
        fits = english.compare(vector, [tag.senses[0].synset, *chosen]).centroid.round(3).tolist()
        classes = dict(zip(CLASSES, probabilities, strict=True))
        opinions[tag.id] = (
            Opinion(fits[0], classes, chosen[0], round(answer.confidence, 3), fits[1])
            if answer
            else Opinion(fits[0], classes)
        )
    return opinions
