"""Turn the evidence on a tag or a move into features for `models/confidence.json`."""

import math
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from semproj.correction.evidence import OtherDocuments, Share
from semproj.correction.survey import Opinion
from semproj.lexicon.lexicon import Lexicon
from semproj.records import POS_OF_LETTER, Sentence, Tag
from semproj.text.normal import lookup_key
from semproj.wordnets.princeton import WordNet

Features = dict[str, float]
_CACHED = 2**17
_PRIOR = 0.3
"""The pseudo-count that is added to the documents of each pair."""
_USUAL_DOCUMENTS, _USUAL_SHARE = 2, 0.02
"""A pair counts as attested if it has this many documents, and this share of its synset's."""


class Dictionaries:
    """Evidence from the two wordnets and the lemmatiser, which does not depend on the run."""

    def __init__(self, lexicon: Lexicon, english: WordNet) -> None:
        self.lexicon, self.english = lexicon, english
        self.of_pair = lru_cache(_CACHED)(self._of_pair)
        self.readings = lru_cache(_CACHED)(self._readings)
        self.share_of_part_of_speech = lru_cache(_CACHED)(self._share_of_part_of_speech)
        self._english_words = lru_cache(_CACHED)(self._count_english_words)

    def _of_pair(self, lemma: str, synset: str, english_lemma: str) -> Features:
        """Return the wordnets' evidence that a lemma translates an English word in a synset."""
        wordnet, english = self.lexicon.wordnet, self.english
        listed, translations = wordnet.synsets(lemma), self._english_words(lemma)
        related = {other for other in english.related(synset) if other[-1] == synset[-1]}
        synonyms = {name.lower() for name in english[synset].lemmas} - {english_lemma}
        return {
            "known word": bool(listed),
            "words of the synset": math.log1p(len(wordnet.words(synset))),
            "listed for the English word": math.log1p(translations[english_lemma]),
            "listed for a synonym": not synonyms.isdisjoint(translations),
            "listed in a related synset": not listed.isdisjoint(related),
            "in no dictionary": not all(map(self.lexicon.is_listed, lemma.split("_")))
            and not listed
            and any(map(str.isalpha, lemma)),
        }

    def _count_english_words(self, lemma: str) -> Counter[str]:
        """Return how many synsets the target lemma shares with each English lemma."""
        synsets = self.lexicon.wordnet.synsets(lemma)
        return Counter(name.lower() for s in synsets for name in self.english[s].lemmas)

    def _readings(self, form: str) -> dict[str, str]:
        """Return the form's lemma for each part of speech in which the wordnet has one."""
        lemmatiser, wordnet = self.lexicon.lemmatiser, self.lexicon.wordnet
        return {
            letter: lemma
            for letter, pos in POS_OF_LETTER.items()
            for lemma in reversed(lemmatiser.candidates(form, pos)[:2])
            if wordnet.has_word(lemma, letter)
        }

    def _share_of_part_of_speech(self, lemma: str, letter: str) -> float:
        """Return the share of the lemma's synsets with this part of speech, by their frequency."""
        uses = {s: self.english.frequency(s) + 1 for s in self.lexicon.wordnet.synsets(lemma)}
        return (sum(n for s, n in uses.items() if s[-1] == letter) + 2) / (sum(uses.values()) + 3)


class Context(NamedTuple):
    """All the evidence for judging the tags of one document."""

    dictionaries: Dictionaries
    others: OtherDocuments
    by_model: bool
    """The translation is a local model's, and not a person's or a chat model's."""

    @property
    def lexicon(self) -> Lexicon:
        return self.dictionaries.lexicon

    @property
    def english(self) -> WordNet:
        return self.dictionaries.english


def support(tag: Tag, others: OtherDocuments) -> int:
    """Return how many other documents give the tag's lemma its sense."""
    return max([others.share_of_lemma(tag.lemma, sense.synset)[0] for sense in tag.senses])


def keep_features(
    sentence: Sentence, tag: Tag, opinion: Opinion | None, context: Context
) -> Features:
    """Return the evidence that the tag is right as it was projected."""
    evidence, synset = tag.evidence, tag.senses[0].synset
    features = pair_features(tag.lemma, synset, tag.english_lemma, evidence.attested, context)
    features |= {
        "partial": evidence.partial,
        "English multiword on one word": "_" in tag.english_lemma and "_" not in tag.lemma,
        "verbatim": not tag.lemma.islower() and lookup_key(tag.lemma) == tag.english_lemma,
    }
    features |= part_of_speech_features(sentence, tag, context)
    if not opinion:
        return features
    of_model = {
        "fit": opinion.fit,
        "fit alone": opinion.fit_alone,
        "rival's lead": max(opinion.rival_fit - opinion.fit, 0),
        "rival's lead alone": max(opinion.rival_fit_alone - opinion.fit_alone, 0),
        "encoder's part of speech": opinion.classes[synset[-1]],
    }
    if evidence.attested:
        return features | {f"{name}, attested": value for name, value in of_model.items()}
    return (
        features
        | of_model
        | {"unattested": 1, "better fit": max(opinion.chosen_fit - opinion.fit, 0)}
    )


def free_features(tag: Tag, features: Features, odds: float, context: Context) -> Features:
    """Return the evidence on a tag in a translation by a person or a chat model.

    Such a translator seldom picks a wrong word, but often a freer one, which an annotator would
    give another synset. An unattested tag is a sign of that, and a stronger one the more complete
    the wordnet is. `features` are the tag's `keep_features`, and `odds` the log odds from them.
    """
    _, uses = context.others.share_of_synset(tag.senses[0].synset, tag.lemma)
    is_usual = support(tag, context.others) >= max(_USUAL_DOCUMENTS, _USUAL_SHARE * uses)
    unattested = features["silence"] ** 4 * (not is_usual and not features["verbatim"])
    return {
        "odds": odds,
        "attested": features["attested"],
        "partial": features["partial"],
        "silence": unattested,
        "silence on a known word": unattested * bool(features["silence on a known word"]),
        "silence on a known synset": unattested * bool(features["silence on a known synset"]),
    }


def pair_features(
    lemma: str, synset: str, english_lemma: str, attested: bool, context: Context
) -> Features:
    """Return the evidence that a lemma can have a synset, in any sentence.

    The features named "silence" are zero for an attested pair. For an unattested one, they say how
    surprising it is that the wordnet lacks it.
    """
    others, letter = context.others, synset[-1]
    known = context.dictionaries.of_pair(lemma, synset, english_lemma)
    coverage = others.whole.coverage[letter]
    unattested = coverage * (not attested)  # a more complete wordnet makes this count for more
    of_lemma = others.share_of_lemma(lemma, synset)
    documents = math.log1p(of_lemma[0])
    return {
        "attested": attested,
        "coverage": coverage,
        "silence": unattested,
        "silence on a known word": unattested * known["known word"],
        "silence on a known synset": (not attested) * known["words of the synset"],
        "listed for the English word": known["listed for the English word"],
        "listed for a synonym": known["listed for a synonym"],
        "listed in a related synset": known["listed in a related synset"],
        "in no dictionary": known["in no dictionary"] * others.whole.listed_share**8,
        "documents": documents * attested,
        "documents, unattested": documents * (not attested),
        "share of the lemma": _log_share(of_lemma),
        "share of the synset": _log_share(others.share_of_synset(synset, lemma)),
        "share of the English word": _log_share(
            others.share_of_english_lemma(english_lemma, lemma)
        ),
        "frequency": math.log1p(context.english.frequency(synset)),
        "verb": letter == "v",
    }


def _log_share(share: Share) -> float:
    count, total = share
    return math.log((count + _PRIOR) / (total + 1))


def part_of_speech_features(sentence: Sentence, tag: Tag, context: Context) -> Features:
    """Return the evidence that the word has the part of speech of its English sense."""
    letter, dictionaries = tag.senses[0].synset[-1], context.dictionaries
    is_word = tag.end == tag.start + 1
    form = sentence.words[tag.start].text
    readings = dictionaries.readings(form) if is_word and not tag.evidence.attested else {}
    is_other = bool(readings) and letter not in readings
    return {
        "part of speech in the wordnet": dictionaries.share_of_part_of_speech(tag.lemma, letter),
        "other part of speech": is_other * context.others.whole.coverage[letter],
    }


def move_features(tag: Tag, synset: str, rule: str, opinion: Opinion, context: Context) -> Features:
    """Return the evidence for moving a tag to `synset`. The tag's confidence must be set."""
    english, old = context.english, tag.senses[0].synset
    is_chosen = synset == opinion.synset
    return {
        "old confidence": tag.confidence,
        "opinion": opinion.confidence * is_chosen,
        "better fit": (opinion.chosen_fit - opinion.fit) * is_chosen,
        "encoder's part of speech": opinion.classes[synset[-1]],
        "shared": synset in english.synsets(tag.english_lemma),
        "related": synset in english.related(old),
        "derived": rule == "part of speech",
        "frequency": math.log1p(english.frequency(synset)),
        "senses": math.log1p(len(context.lexicon.wordnet.synsets(tag.lemma))),
        "share of the lemma": _log_share(context.others.share_of_lemma(tag.lemma, synset)),
        "no model": not context.by_model,
    }
