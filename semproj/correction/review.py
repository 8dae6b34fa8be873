"""A speaker's verdicts on pairs of a synset and a lemma, and what they do to a run's tags."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from semproj.records import Sense, Sentence, Tag, Verdict
from semproj.text.normal import lookup_key

RULE = "review"
ACCEPTED_CONFIDENCE = 0.9
"""The lowest confidence of an accepted pair's tags. It is below 1 as only one was reviewed."""


class PairVerdict(Struct, frozen=True, omit_defaults=True):
    synset: str
    lemma: str
    accepted: bool
    corrected: str = ""
    """For an accepted pair, the lemma's right form. For a refused one, a word that does fit."""


class Review:
    """The verdicts of a run. Of two verdicts on the same pair, the later one counts."""

    def __init__(self, verdicts: Iterable[PairVerdict] = ()) -> None:
        self._verdicts = {(v.synset, lookup_key(v.lemma)): v for v in verdicts}
        self._lemmas = {lemma for _, lemma in self._verdicts}
        self._lemmas.update(lookup_key(v.corrected) for v in self.verdicts if v.corrected)
        self._supplied = {(v.synset, lookup_key(v.corrected)) for v in self.verdicts if v.corrected}

    def __len__(self) -> int:
        return len(self._verdicts)

    @property
    def verdicts(self) -> list[PairVerdict]:
        return list(self._verdicts.values())

    def updated(
        self, verdicts: Iterable[PairVerdict], withdrawn: Iterable[tuple[str, str]] = ()
    ) -> "Review":
        """Return the review with new verdicts, and with none on the `withdrawn` pairs."""
        merged = dict(self._verdicts)
        for synset, lemma in withdrawn:
            merged.pop((synset, lookup_key(lemma)), None)
        for verdict in verdicts:
            key = (verdict.synset, lookup_key(verdict.lemma))
            earlier = merged.get(key)
            # A correction of letter case has the key of the old lemma, and a `yes` confirms it.
            is_confirmed = earlier and earlier.accepted and earlier.corrected == verdict.lemma
            if not (is_confirmed and verdict.accepted and not verdict.corrected):
                merged[key] = verdict
        return Review(merged.values())

    def concerns(self, lemma: str) -> bool:
        """Return whether any verdict names this lemma."""
        return lookup_key(lemma) in self._lemmas

    def judge(self, synset: str, lemma: str) -> tuple[bool | None, str]:
        """Return whether the pair is accepted (None if it is unreviewed), and its right lemma.

        A corrected lemma appears in the next sheet, where it may be judged or corrected in turn.
        """
        key, seen = (synset, lookup_key(lemma)), set()
        accepted = True if key in self._supplied else None
        while key not in seen and (verdict := self._verdicts.get(key)):
            seen.add(key)
            accepted = verdict.accepted
            if accepted and verdict.corrected:
                lemma = verdict.corrected
                key = (synset, lookup_key(lemma))
        return accepted, lemma

    def refused_pairs(self) -> list[tuple[str, str]]:
        """Return each synset and lemma that the reviewer refused."""
        named = ((verdict.synset, verdict.lemma) for verdict in self.verdicts)
        return sorted(pair for pair in named if self.judge(*pair)[0] is False)

    def accepted_pairs(self) -> list[tuple[str, str]]:
        """Return each accepted synset and lemma, whether or not a tag still has them."""
        named = ((v.synset, lemma) for v in self.verdicts for lemma in (v.lemma, v.corrected))
        judged = ((synset, *self.judge(synset, lemma)) for synset, lemma in named if lemma)
        return sorted({(synset, lemma) for synset, accepted, lemma in judged if accepted})


def apply_review(sentences: Iterable[Sentence], review: Review) -> Counter[str]:
    """Override the rules' verdicts with the reviewer's, and count the tags affected."""
    counts: Counter[str] = Counter()
    for sentence in sentences if review else ():
        for tag in sentence.word_tags():
            if review.concerns(tag.lemma):
                counts.update(f"review: {effect}" for effect in _apply(sentence, tag, review))
    return counts


def _apply(sentence: Sentence, tag: Tag, review: Review) -> list[str]:
    """Apply the review to one tag, and return the names of its effects."""

    def judged(senses: list[Sense], wanted: bool) -> list[Sense]:
        return [sense for sense in senses if review.judge(sense.synset, tag.lemma)[0] is wanted]

    refused = judged(tag.current, False)
    senses = [sense for sense in tag.current if sense not in refused]
    if not judged(senses, True):  # a rule may have rejected or moved what the reviewer accepts
        senses = judged(tag.senses, True) or senses
    accepted = judged(senses, True)
    if not (accepted or refused):
        return []
    opinion = tag.verdict.opinion if tag.verdict else ""
    if senses == tag.senses:
        tag.verdict = Verdict("kept", RULE, opinion=opinion)
    else:
        tag.verdict = Verdict("moved" if senses else "rejected", RULE, senses, opinion)
    if not accepted:
        tag.confidence = tag.confidence if senses else 0.0
        return ["refused"]
    tag.evidence.attested, tag.evidence.guessed_lemma = True, False
    tag.confidence = max(tag.confidence, ACCEPTED_CONFIDENCE)
    lemma = review.judge(accepted[0].synset, tag.lemma)[1]
    if lemma == tag.lemma:
        return ["accepted"]
    tag.lemma = lemma
    if tag.end == tag.start + 1:
        sentence.words[tag.start].lemma = lemma
    return ["accepted", "lemma corrected"]
