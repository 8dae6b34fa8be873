"""A speaker's judgements, which take the place of the rules' verdicts.

An audit judges tags or sentences. A review judges pairs of synset and lemma, wherever they occur.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

from msgspec import Struct

from semproj.correction.verified import VerifiedTag, mark_bad, verify
from semproj.lexicon.lexicon import Lexicon
from semproj.lexicon.multiwords import stands_at
from semproj.records import Sense, Sentence, Tag, Verdict
from semproj.text.normal import lookup_key
from semproj.wordnets.princeton import WordNet

OVERRIDE = "override"
REVIEW = "review"
ACCEPTED_CONFIDENCE = 0.9
"""The lowest confidence of an accepted pair's tags. It is below 1 as only one was reviewed."""


class Override(Struct, omit_defaults=True):
    """The senses that a speaker gave the characters `span` of a translation."""

    translation: str
    span: tuple[int, int]
    synsets: list[str]
    """Empty to reject the tag."""
    audit: str = ""
    """The audit that it came from. Applying that audit again replaces all its judgements."""
    tags: list[VerifiedTag] | None = None
    """For a whole sentence, all its tags. It is None there if the translation is bad."""


def whole(sentence_id: str) -> str:
    """Return the name under which the judgement of a whole sentence is stored."""
    return f"{sentence_id}.all"


def span_of(sentence: Sentence, tag: Tag) -> tuple[int, int]:
    return sentence.words[tag.start].start, sentence.words[tag.end - 1].end


def apply_overrides(
    sentences: Iterable[Sentence], overrides: Mapping[str, Override], english: WordNet
) -> int:
    """Apply each judgement whose word is still there, and return how many those are."""
    by_sentence: dict[str, list[str]] = defaultdict(list)
    for tag_id in overrides:
        sentence_id = tag_id.rpartition(".")[0]
        by_sentence[sentence_id] += [tag_id] * (tag_id != whole(sentence_id))
    applied = 0
    for sentence in sentences:
        # Judgements made on the current translation are applied last, so that they win.
        tag_ids = by_sentence.get(sentence.id, [])
        for tag_id in sorted(
            tag_ids, key=lambda i: overrides[i].translation == sentence.translation
        ):
            if tag := _judged_tag(sentence, tag_id, overrides[tag_id]):
                senses = [english.sense_in(s, tag.english_lemma) for s in overrides[tag_id].synsets]
                _set_senses(tag, senses, OVERRIDE)
                tag.origin, tag.confidence = "override", float(bool(senses))
                applied += 1
        judged = overrides.get(whole(sentence.id))
        if judged and judged.translation == sentence.translation and sentence.words:
            applied += 1
            if judged.tags is None:
                mark_bad(sentence)
            else:
                verify(sentence, judged.tags, english)
    return applied


def _judged_tag(sentence: Sentence, tag_id: str, override: Override) -> Tag | None:
    """Return the tag that was judged. In a new translation, its word must be the same."""
    tags = list(sentence.word_tags())
    if override.translation == sentence.translation:
        tags = [tag for tag in tags if span_of(sentence, tag) == override.span]
    else:
        word = lookup_key(override.translation[slice(*override.span)])
        tags = [tag for tag in tags if lookup_key(sentence.surface(tag)) == word]
    if tag_id.rpartition(".")[2].startswith("f"):  # a filled tag's id is its position, which shifts
        return tags[0] if len(tags) == 1 and tags[0].source is None else None
    return next((tag for tag in tags if tag.id == tag_id), None)


def _set_senses(tag: Tag, senses: list[Sense], rule: str) -> None:
    """Replace the tag's verdict with a speaker's, which gives it these senses."""
    opinion = tag.verdict.opinion if tag.verdict else ""
    if {sense.synset for sense in senses} == {sense.synset for sense in tag.senses}:
        tag.verdict = Verdict("kept", rule, opinion=opinion)
    else:
        tag.verdict = Verdict("moved" if senses else "rejected", rule, senses, opinion)


class PairVerdict(Struct, frozen=True, omit_defaults=True):
    synset: str
    lemma: str
    accepted: bool
    corrected: str = ""
    """For an accepted pair, the lemma's right form. For a refused one, a word that does fit."""
    forms: tuple[str, ...] = ()
    """The keys of the forms that had this lemma and sense, if the lemma is corrected."""


class Review:
    """The verdicts of a run. Of two verdicts on the same pair, the later one counts."""

    def __init__(self, verdicts: Iterable[PairVerdict] = ()) -> None:
        self._verdicts = {(v.synset, lookup_key(v.lemma)): v for v in verdicts}
        self._lemmas = {lemma for _, lemma in self._verdicts}
        self._lemmas.update(lookup_key(v.corrected) for v in self.verdicts if v.corrected)
        self._supplied = {(v.synset, lookup_key(v.corrected)) for v in self.verdicts if v.corrected}
        self._of_form = {
            (form, lookup_key(v.lemma)): v for v in self.verdicts if v.accepted for form in v.forms
        }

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

    def lemma_of_form(self, form: str, tag: Tag) -> str:
        """Return the lemma that the reviewer gave this form under another sense, or "".

        A real word stays where the wordnet attests it, or in another part of speech: the noun
        `porte` is not the verb.
        """
        verdict = self._of_form.get((lookup_key(form), lookup_key(tag.lemma)))
        if not verdict or tag.evidence.attested:
            return ""
        is_alike = tag.evidence.guessed_lemma or verdict.synset[-1] == tag.senses[0].synset[-1]
        return self.judge(verdict.synset, verdict.lemma)[1] * is_alike

    def refused_pairs(self) -> list[tuple[str, str]]:
        """Return each synset and lemma that the reviewer refused."""
        named = ((verdict.synset, verdict.lemma) for verdict in self.verdicts)
        return sorted(pair for pair in named if self.judge(*pair)[0] is False)

    def accepted_pairs(self) -> list[tuple[str, str]]:
        """Return each accepted synset and lemma, whether or not a tag still has them."""
        named = ((v.synset, lemma) for v in self.verdicts for lemma in (v.lemma, v.corrected))
        judged = ((synset, *self.judge(synset, lemma)) for synset, lemma in named if lemma)
        return sorted({(synset, lemma) for synset, accepted, lemma in judged if accepted})


def apply_review(sentences: Iterable[Sentence], review: Review, lexicon: Lexicon) -> Counter[str]:
    """Override the rules' verdicts with the reviewer's, and count the tags affected."""
    counts: Counter[str] = Counter()
    for sentence in sentences:
        for tag in [tag for tag in sentence.word_tags() if review.concerns(tag.lemma)]:
            counts.update(f"review: {effect}" for effect in _apply(sentence, tag, review, lexicon))
    return counts


def _apply(sentence: Sentence, tag: Tag, review: Review, lexicon: Lexicon) -> list[str]:
    """Apply the review to one tag, and return the names of its effects."""

    def judged(senses: list[Sense], wanted: bool) -> list[Sense]:
        return [sense for sense in senses if review.judge(sense.synset, tag.lemma)[0] is wanted]

    effects = []
    is_unjudged = all(review.judge(s.synset, tag.lemma)[0] is None for s in tag.senses)
    if is_unjudged and (lemma := review.lemma_of_form(sentence.surface(tag), tag)):
        is_wider = len(lexicon.parts(lemma)) > tag.end - tag.start
        if _widen(sentence, tag, lemma, lexicon) or not is_wider:
            effects = _set_lemma(sentence, tag, lemma)
    refused = judged(tag.current, False)
    senses = [sense for sense in tag.current if sense not in refused]
    if not judged(senses, True):  # a rule may have rejected or moved what the reviewer accepts
        senses = judged(tag.senses, True) or senses
    accepted = judged(senses, True)
    if not (accepted or refused):
        return effects
    _set_senses(tag, senses, REVIEW)
    if not accepted:
        tag.confidence = tag.confidence if senses else 0.0
        return [*effects, "refused"]
    tag.evidence.attested, tag.evidence.guessed_lemma = True, False
    tag.confidence = max(tag.confidence, ACCEPTED_CONFIDENCE)
    lemma = review.judge(accepted[0].synset, tag.lemma)[1]
    if lemma != tag.lemma:
        _widen(sentence, tag, lemma, lexicon)
    return ["accepted", *(effects or _set_lemma(sentence, tag, lemma))]


def _set_lemma(sentence: Sentence, tag: Tag, lemma: str) -> list[str]:
    if lemma == tag.lemma:
        return []
    tag.lemma, tag.evidence.guessed_lemma = lemma, False
    if tag.end == tag.start + 1:
        sentence.words[tag.start].lemma, sentence.words[tag.start].guessed = lemma, False
    return ["lemma corrected"]


def _widen(sentence: Sentence, tag: Tag, lemma: str, lexicon: Lexicon) -> bool:
    """Extend the tag over a longer lemma, if the rest stands beside it and has no projected tag."""
    size, spellings = len(lexicon.parts(lemma)), list(map(lexicon.spellings_of, sentence.words))
    others = [other for other in sentence.tags if other is not tag]
    for start in range(tag.end - size, tag.start + 1) if size > tag.end - tag.start else ():
        inside = [o for o in others if any(start <= at < start + size for at in o.positions)]
        is_free = not any(other.current and other.source is not None for other in inside)
        if is_free and stands_at(lemma, spellings, start, lexicon):
            sentence.left_out |= {o.source: "word taken" for o in inside if o.source is not None}
            sentence.tags = [other for other in sentence.tags if other not in inside]
            tag.start, tag.end, tag.evidence.partial = start, start + size, False
            tag.apart = tuple(at for at in tag.apart if not tag.start <= at < tag.end)
            return True
    return False
