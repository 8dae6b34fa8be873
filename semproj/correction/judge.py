"""Decide for each projected tag whether it is kept, moved or rejected."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from semproj.correction import bp
from semproj.correction.evidence import OtherDocuments, RunCounts, by_document, count_document
from semproj.correction.features import (
    Context,
    Dictionaries,
    Features,
    free_features,
    keep_features,
    move_features,
    support,
)
from semproj.correction.fill import fill_single_senses
from semproj.correction.moves import BP, MWN, derived_senses, proposals
from semproj.correction.reasons import ANOTHER_SENSE, OTHER_PART_OF_SPEECH, main_reason
from semproj.correction.survey import Opinion, Opinions, Survey
from semproj.inference.weights import load_weights, log_odds, tag_probability
from semproj.lexicon.lexicon import AUXILIARY, HELPER, Lexicon
from semproj.records import Sentence, Tag, Verdict
from semproj.wordnets.princeton import WordNet

METHODS = ("both", MWN, BP)
REJECT_BELOW = 0.5
"""The confidence that a tag needs to be kept."""
_REJECT_FREE_BELOW = 0.35
"""The same in a person's or a chat model's translation, where confidence is a stricter test."""
MOVE_ABOVE = 0.7
"""The confidence that another sense needs for a tag to be moved to it."""
VETOED_CONFIDENCE = 0.3
"""The highest confidence of a tag whose word has another part of speech, or another sense."""
HINTED_CONFIDENCE = 0.8
"""The highest confidence of a word that was suggested to the translator. It is about the share of
such words that are right in the model-labelled sample."""
_FEWEST_LINKS = 4
_UNLIKELY_POS = 0.1
_RIVALS_LEAD, _LARGE_WORDNET = 0.06, 0.45
_DISCOUNT_BY_COVERAGE = ((0.8, 0.95), (1, 0.4))
"""A factor on the confidence of unattested tags when coverage is 80% to 95%. The model was fitted
on coverage up to 75%. Beyond that, the few unattested tags are mostly mistranslations."""


@dataclass
class Judge:
    """Gives tags their verdicts, from the counts and the BP mapping of a whole run."""

    dictionaries: Dictionaries
    counts: RunCounts
    mapping: Mapping[str, bp.Edge]
    method: str
    by_model: bool
    """The translations are a local model's, and not a person's or a chat model's."""

    def contexts(self, sentences: Sequence[Sentence]) -> list[Context]:
        """Return the context in which each of a shard's projected sentences is judged."""
        contexts = []
        for document in by_document(sentences):
            others = OtherDocuments(
                self.counts, count_document(document, self.dictionaries.lexicon)
            )
            contexts += [Context(self.dictionaries, others, self.by_model)] * len(document)
        return contexts

    def judge(self, sentence: Sentence, opinions: Opinions, context: Context) -> None:
        """Set the confidence and the verdict of each tag."""
        attests = self.dictionaries.lexicon.wordnet.attests  # `project` may have used another
        for tag in sentence.word_tags():
            tag.evidence.attested = attests(tag.lemma, [sense.synset for sense in tag.senses])
            opinion = opinions.get(tag.id)
            tag.evidence.documents = support(tag, context.others)
            tag.verdict = self._verdict(sentence, tag, opinion, context)
            tag.verdict.opinion = opinion.synset if opinion else ""

    def fill(self, sentence: Sentence, context: Context) -> None:
        """Tag the untagged words that have only one sense."""
        if self.method == "both":
            fill_single_senses(sentence, context)

    def _verdict(
        self, sentence: Sentence, tag: Tag, opinion: Opinion | None, context: Context
    ) -> Verdict:
        features = keep_features(sentence, tag, opinion, context)
        tag.confidence = confidence_of(tag, features, context)
        threshold = REJECT_BELOW if context.by_model else _REJECT_FREE_BELOW
        reason = ""
        if tag.confidence < threshold:
            reason = main_reason(features, _of_free_translation(tag, features, context))
        if veto := _veto(sentence, tag, features, opinion, context):
            tag.confidence, reason = min(tag.confidence, VETOED_CONFIDENCE), reason or veto
        if opinion and (verdict := self._move(sentence, tag, opinion, context)):
            return verdict
        return Verdict("rejected", reason) if reason and self.method == "both" else Verdict("kept")

    def _move(
        self, sentence: Sentence, tag: Tag, opinion: Opinion, context: Context
    ) -> Verdict | None:
        """Move the tag to the likeliest proposed sense, or return None to leave it.

        The default method requires enough confidence. MWN or BP alone always moves, as published.
        """
        proposed = proposals(sentence, tag, opinion, self.mapping, context)
        moves = [
            move
            for move in proposed
            if move.rule == self.method
            or (self.method == "both" and (move.rule != BP or self._is_founded(tag, opinion)))
        ]
        if not moves:
            return None
        confidences = [
            tag_probability("moved", move_features(tag, m.synset, m.rule, opinion, context))
            for m in moves
        ]
        confidence = max(confidences)
        if self.method == "both" and confidence <= max(tag.confidence, MOVE_ABOVE):
            return None
        move = moves[confidences.index(confidence)]
        tag.confidence, tag.lemma = confidence, move.lemma
        return Verdict(
            "moved", move.rule, [context.english.sense_in(move.synset, tag.english_lemma)]
        )

    def _is_founded(self, tag: Tag, opinion: Opinion) -> bool:
        """Return whether BP's mapping rests on several links, and the tagger agrees here."""
        edge = self.mapping[tag.senses[0].synset]
        return edge.weight >= _FEWEST_LINKS and edge.target == opinion.synset


def confidence_of(tag: Tag, features: Features, context: Context) -> float:
    """Return the probability that the tag is right, from its `keep_features`."""
    if free := _of_free_translation(tag, features, context):
        confidence = tag_probability("free", free)
    else:
        discount = float(np.interp(features["silence"], *_DISCOUNT_BY_COVERAGE))
        confidence = round(tag_probability("kept", features) * discount, 3)
    # A hinted word came from the wordnet, so being attested says little about it.
    return min(confidence, HINTED_CONFIDENCE) if tag.evidence.hinted else confidence


def _of_free_translation(tag: Tag, features: Features, context: Context) -> Features | None:
    if context.by_model:
        return None
    return free_features(
        tag, features, log_odds(load_weights("confidence")["kept"], features), context
    )


def _veto(
    sentence: Sentence, tag: Tag, features: Features, opinion: Opinion | None, context: Context
) -> str:
    """Return a reason to reject the tag whatever its confidence, or an empty string."""
    if _is_other_part_of_speech(sentence, tag, features, opinion, context):
        return OTHER_PART_OF_SPEECH
    # The gold that a free translation's confidence is fitted on has too few wrong words to teach
    # this: `primavera` for a spring of water is, out of context, nearer to the season.
    is_surprising = not context.by_model and features["silence on a known word"] > _LARGE_WORDNET
    return ANOTHER_SENSE * (is_surprising and features.get("rival's lead alone", 0) > _RIVALS_LEAD)


def _is_other_part_of_speech(
    sentence: Sentence, tag: Tag, features: Features, opinion: Opinion | None, context: Context
) -> bool:
    """Return whether both the encoder and the wordnet give the word another part of speech."""
    if tag.evidence.attested or not opinion or tag.end > tag.start + 1:
        return False
    form, synset = sentence.words[tag.start].text, tag.senses[0].synset
    if synset[-1] in "ar" and context.lexicon.word_class(form) in (*AUXILIARY, HELPER):
        return True  # `pu` for "able"
    has_other = features["other part of speech"] or derived_senses(form, synset, context)
    return bool(has_other) and opinion.classes[synset[-1]] < _UNLIKELY_POS


def build_judge(
    lexicon: Lexicon,
    english: WordNet,
    surveys: Iterable[Survey],
    *,
    method: str = "both",
    alpha: float = bp.ALPHA,
    by_model: bool = False,
) -> Judge:
    """Return the judge of `correct`, which is also the one that `evaluate projection` scores."""
    counts = RunCounts()
    weights: bp.Weights = Counter()
    for survey in surveys:
        counts.add(survey.counts)
        weights.update(survey.weights)
    counts.measure(lexicon)
    mapping = bp.synset_mapping(weights, alpha)
    return Judge(Dictionaries(lexicon, english), counts, mapping, method, by_model)
