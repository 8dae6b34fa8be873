"""Decide whether the words of a listed multiword belong together in this sentence.

`training/fit_multiwords.py` fits the weights, and counts what SemCor made of each English one.
"""

from math import log, log1p
from typing import NamedTuple

from semproj.inference.encoder import Matrix
from semproj.inference.weights import load_weights, probability
from semproj.lexicon.lexicon import CONTENT, PUNCTUATION, join_words
from semproj.lexicon.multiwords import Multiword
from semproj.records import Word
from semproj.tagging.candidates import Choices, Vocabulary
from semproj.tagging.model import CLASSES, FUNCTION, NAME, NOUN, PRIORS, VERB, load_table
from semproj.text.not_prose import SYMBOL

TOGETHER = 0.6  # a wrong multiword costs two words their tags
_UNREAD = 0.9  # a language that the encoder cannot read has only the wordnet's word for it
_ADJECTIVE, _ADVERB = map(CLASSES.index, "ar")


class ReadSentence(NamedTuple):
    """A sentence as the sense model reads it: a row for each word, then one for each multiword."""

    words: list[Word]
    multiwords: list[Multiword]
    queries: Matrix
    classes: Matrix


def chance_together(
    read: ReadSentence, row: int, choices: Choices, vocabulary: Vocabulary, *, is_blind: bool
) -> float:
    multiword = read.multiwords[row - len(read.words)]
    if not is_possible(read, multiword, vocabulary):
        return 0.0
    if is_blind:
        return _UNREAD
    features, weights = features_of(read, row, choices, vocabulary), load_weights("multiwords")
    counts = vocabulary.times_joined_and_apart(multiword.lemma)
    if vocabulary.is_english:
        counts = tuple(weights[name].get(multiword.lemma, 0) for name in ("joined", "left apart"))
    elif not counts[0]:
        return probability(weights["other"], features)
    return probability(weights["counted"], features | of_counts(*counts))


def is_possible(read: ReadSentence, multiword: Multiword, vocabulary: Vocabulary) -> bool:
    """A particle that stands apart needs an object before it, and must not have one itself."""
    if any(word.pos == SYMBOL for word in read.words[multiword.start : multiword.end]):
        return False
    if not (multiword.apart and vocabulary.lexicon.grammar.phrasal):
        return True
    lexicon, (particle,) = vocabulary.lexicon, multiword.apart
    kinds = read.classes[multiword.start : particle + 2].argmax(axis=1).tolist()
    following = read.words[particle + 1 : particle + 2]
    is_last = not following or lexicon.class_of(following[0]) == PUNCTUATION
    ends_phrase = is_last or following[0].text.lower() in lexicon.grammar.conjunctions
    inside = kinds[1 : particle - multiword.start]
    return kinds[0] == VERB and VERB not in inside and (ends_phrase or kinds[-1] == _ADVERB)


def features_of(
    read: ReadSentence, row: int, choices: Choices, vocabulary: Vocabulary
) -> dict[str, float]:
    """Return the evidence that does not depend on the language."""
    start, end, lemma, apart = read.multiwords[row - len(read.words)]
    lexicon, table, words = vocabulary.lexicon, load_table(), read.words
    places = sorted((*range(start, end), *apart))
    fit, best = _best(read.queries[row], choices)
    leanings = read.queries[places] @ table.vectors(best)
    content = [at for at in places if lexicon.class_of(words[at]) == CONTENT]
    listed = ((at, vocabulary.of_word(words[at].text, words[at].lemma)) for at in content)
    alone = [_best(read.queries[at], own)[0] for at, own in listed if own.rows] or [fit]
    letter, whole = CLASSES.index(table.synset(best)[-1]), read.classes[row].tolist()
    first, last = read.classes[start].tolist(), read.classes[max(end - 1, start, *apart)].tolist()
    is_last = places[-1] + 1 == len(words) or lexicon.class_of(words[places[-1] + 1]) == PUNCTUATION
    after = [0.0] * len(CLASSES) if is_last else read.classes[places[-1] + 1].tolist()
    written = join_words(words[start:end], [word.text for word in words[start:end]])
    parts = map(lexicon.key, lexicon.parts(lemma))
    changed = [
        lexicon.key(word.text) != part for word, part in zip(words[start:end], parts, strict=False)
    ]
    is_verb, is_noun, ends_in_particle = letter == VERB, letter == NOUN, end - 1 not in content
    ends_in_particle |= bool(apart) and lexicon.grammar.phrasal
    priors = dict(zip(PRIORS, table.priors[best].tolist(), strict=True))
    return priors | {
        "fit": 10 * fit,
        "best fit of a word": 10 * max(alone),
        "worst fit of a word": 10 * min(alone),
        "most leaning word": 10 * float(leanings.max()),
        "least leaning word": 10 * float(leanings.min()),
        "part of speech": log(whole[letter] + whole[NAME] * is_noun + 0.02),
        "senses": log(len(choices.rows)),
        "verb": is_verb,
        "noun": is_noun,
        "three words": len(places) > 2,
        "no space": "_" not in written and not apart,
        "apart": bool(apart) and ends_in_particle,
        "all content words": len(content) == len(places),
        "no content word": not content,
        "noun after a function word": is_noun * first[FUNCTION],
        "noun before a function word": is_noun * last[FUNCTION],
        "noun with a verb": is_noun * max(first[VERB], last[VERB]),
        "noun before a noun": is_noun * after[NOUN],
        "verb that is none": is_verb * log(first[VERB] + 0.02) * (start in content),
        "verb with an adverb": is_verb * last[_ADVERB],
        "verb with a preposition": is_verb * ends_in_particle * last[FUNCTION],
        "particle at the end": is_verb * ends_in_particle * is_last,
        "after an auxiliary": is_verb * (start not in content),
        "modifier before a noun": (letter >= _ADJECTIVE) * (after[NOUN] + after[_ADJECTIVE]),
        "inflected modifier": letter >= _ADJECTIVE and any(changed),
        "inflected": any(changed),
        "proper without a capital": priors["proper"] * written[1:].islower(),
    }  # fmt: skip


def of_counts(together: int, apart: int) -> dict[str, float]:
    """Return the evidence from how often SemCor, or the tagger's corpus, has it as one word."""
    return {"joined": log1p(together), "left apart": log1p(apart), "ever joined": together > 0}


def _best(query: Matrix, choices: Choices) -> tuple[float, int]:
    """Return the score and the row of the likeliest of a word's senses."""
    table = load_table()
    scores = table.vectors(choices.rows) @ query + table.odds[choices.rows]
    return float(scores.max()), choices.rows[scores.argmax()]
