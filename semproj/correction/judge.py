"""Decide for each projected tag whether it is kept, moved or rejected."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from semproj.correction import bp, mwn
from semproj.correction.evidence import (
    OtherDocuments,
    Table,
    by_document,
    count_document,
)
from semproj.correction.features import Context, keep_features, move_features, support
from semproj.correction.fill import fill_single_senses
from semproj.correction.opinion import second_opinion
from semproj.projection.confidence import probability
from semproj.projection.lexicon import Lexicon
from semproj.records import Sentence, Tag, Verdict
from semproj.wordnets.princeton import WordNet

STEPS = ("filters", "mwn", "bp", "fill-in")
METHODS = ("both", "mwn", "bp")
EVEN_ODDS = 0.5
_STRAY = 0.35
_FULL_DICTIONARY = 0.93
_COMPLETENESS, _BAR = (0.4, 0.53), (0.35, 0.75)
"""With a thin wordnet the bar is where a rejection starts to raise F1; with a full one, precision
comes first."""


@dataclass
class Judge:
    lexicon: Lexicon
    english: WordNet
    table: Table
    mapping: Mapping[str, bp.Edge] = field(default_factory=dict)
    method: str = "both"
    steps: tuple[str, ...] = STEPS
    """The parts of the default method that are on. Fewer make an ablation."""
    by_model: bool = False

    def weigh(self, sentences: Iterable[Sentence]) -> bp.Weights:
        """BP's first stage, with the second opinion as the target's tag."""
        return Counter(
            (tag.senses[0].synset, opinion)
            for _, _, opinions in self.documents(sentences)
            for tag, opinion in opinions
            if opinion and len(tag.senses) == 1
        )

    def judge(self, sentences: Iterable[Sentence]) -> None:
        for document, context, opinions in self.documents(sentences):
            for tag, opinion in opinions:
                tag.evidence.documents = support(tag, context.others)
                tag.verdict = self._verdict(tag, opinion, context)
                tag.verdict.opinion = opinion
            if self.method == "both" and "fill-in" in self.steps:
                for sentence in document:
                    fill_single_senses(sentence, context)

    def documents(
        self, sentences: Iterable[Sentence]
    ) -> Iterator[tuple[list[Sentence], Context, list[tuple[Tag, str]]]]:
        """Each document, what the others say, and its tags with their second opinions."""
        wordnet = self.lexicon.wordnet
        for document in by_document(sentences):
            others = OtherDocuments(self.table, count_document(document))
            tags = [tag for sentence in document for tag in sentence.word_tags()]
            lemmas = {tag.lemma for tag in tags}
            opinions = {
                lemma: second_opinion(lemma, others, wordnet, self.english) for lemma in lemmas
            }
            for tag in tags:
                tag.evidence.attested = wordnet.attests(tag.lemma, (s.synset for s in tag.senses))
            yield (
                document,
                Context(self.lexicon, self.english, others),
                [(tag, opinions[tag.lemma]) for tag in tags],
            )

    def proposals(self, tag: Tag, opinion: str) -> dict[str, str]:
        """Where each published rule would move the tag. English gold is never rewritten."""
        if not opinion or len(tag.senses) > 1:
            return {}
        projected, listed = tag.senses[0].synset, self.lexicon.wordnet.synsets(tag.lemma)
        shared = listed.intersection(self.english.synsets(tag.english_lemma))
        found = {}
        if mwn.side_to_correct(projected, opinion, shared) == "source":
            found["mwn"] = opinion
        mapped = bp.corrected_target(projected, projected, listed, self.mapping)
        if mapped and not tag.evidence.attested:
            found["bp"] = mapped
        return found

    def _verdict(self, tag: Tag, opinion: str, context: Context) -> Verdict:
        features = keep_features(tag, context)
        tag.confidence = probability("kept", features)
        rules = self.steps if self.method == "both" else (self.method,)
        moves = [
            (probability("moved", move_features(tag, synset, context)), rule, synset)
            for rule, synset in self.proposals(tag, opinion).items()
            if rule in rules
        ]
        if moves:
            chance, rule, synset = max(moves)
            if self.method != "both" or chance > max(tag.confidence, EVEN_ODDS):
                tag.confidence = chance
                return Verdict("moved", rule, [self.english.sense_in(synset, tag.english_lemma)])
        if "filters" not in rules or features["attested"]:
            return Verdict("kept")
        if self._is_invented(tag, context):
            return Verdict("rejected", "not a word")
        if features["stray"] > _STRAY:
            return Verdict("rejected", "stray link")
        if tag.confidence >= _bar(tag, context):
            return Verdict("kept")
        is_other_pos = features["other part of speech"]
        return Verdict("rejected", "other part of speech" if is_other_pos else "unattested sense")

    def _is_invented(self, tag: Tag, context: Context) -> bool:
        """Models make words up (`chambremaide`). A dictionary can tell, if it knows most words."""
        return (
            self.by_model
            and self.table.listed_share >= _FULL_DICTIONARY
            and not self.lexicon.grammar.compounds
            and tag.lemma.isalpha()
            and tag.lemma.islower()
            and not self.lexicon.is_listed(tag.lemma)
            and not context.others.senses(tag.lemma)
        )


def _bar(tag: Tag, context: Context) -> float:
    """The confidence that an unattested tag needs: the fuller the wordnet, the more."""
    completeness = context.others.completeness[tag.senses[0].synset[-1]]
    return float(np.interp(completeness, _COMPLETENESS, _BAR))
