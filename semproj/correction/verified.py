"""Put a speaker's version of a whole sentence in the place of its tags."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from msgspec import Struct
from msgspec.structs import replace

from semproj.records import BAD, VERIFIED, Evidence, Sense, Sentence, Tag, Verdict, Word
from semproj.wordnets.princeton import WordNet


class VerifiedTag(Struct, frozen=True):
    spans: tuple[tuple[int, int], ...]
    """The characters of each of its words."""
    synsets: tuple[str, ...]
    lemma: str


def mark_bad(sentence: Sentence) -> None:
    """Take the tags off a translation that a speaker has refused. It is never exported."""
    sources = (tag.source for tag in sentence.tags if tag.source is not None)
    sentence.left_out |= {at: "bad translation" for at in sources if sentence.tokens[at].tagged}
    sentence.tags, sentence.flags = [], [*sentence.flags, BAD]


def verify(sentence: Sentence, verified: Sequence[VerifiedTag], english: WordNet) -> None:
    """A tag keeps the id and the English token of the earlier one that it overlaps most."""
    _cut_words(sentence, {edge for tag in verified for span in tag.spans for edge in span})
    earlier, tags = list(sentence.tags), []
    for given in verified:
        inside = (
            at for at, w in enumerate(sentence.words) for a, b in given.spans if a <= w.start < b
        )
        positions = set(inside)
        alike = [old for old in earlier if not old.name and positions & set(old.positions)]
        old = max(alike, key=lambda old: len(positions & set(old.positions)), default=None)
        earlier = [other for other in earlier if other is not old]
        senses = [english.sense_in(s, old.english_lemma if old else "") for s in given.synsets]
        tags.append(_tag(sentence, old, sorted(positions), senses, given.lemma))
    taken = {position for tag in tags for position in tag.positions}
    for old in earlier:
        if taken.isdisjoint(old.positions):
            if old.current and not old.name:
                old.verdict, old.confidence = Verdict("rejected", VERIFIED), 0.0
            tags.append(old)
        elif old.source is not None and sentence.tokens[old.source].tagged:
            sentence.left_out[old.source] = "word taken"
    sentence.tags, sentence.verified = sorted(tags, key=lambda tag: tag.start), True


def _tag(
    sentence: Sentence, old: Tag | None, positions: list[int], senses: list[Sense], lemma: str
) -> Tag:
    runs = [
        [at for _, at in run] for _, run in groupby(enumerate(positions), lambda p: p[1] - p[0])
    ]
    main = next((run for run in runs if old and old.start in run), runs[0])
    name = f"{sentence.id}.v{main[0]:03}"
    tag = old or Tag(name, "verified", None, senses, 0, 0, lemma, Evidence())
    is_same = {sense.synset for sense in senses} == {sense.synset for sense in tag.senses}
    if len(positions) == 1:
        sentence.words[main[0]].lemma, sentence.words[main[0]].guessed = lemma, False
    return replace(
        tag,
        origin="verified",
        start=main[0],
        end=main[-1] + 1,
        apart=tuple(at for at in positions if at not in main),
        lemma=lemma,
        confidence=1.0,
        evidence=replace(tag.evidence, partial=False, guessed_lemma=False),
        verdict=Verdict("kept", VERIFIED) if is_same else Verdict("moved", VERIFIED, senses),
    )


def _cut_words(sentence: Sentence, edges: set[int]) -> None:
    """Cut each word in which a tag begins or ends, as one may inside a Vietnamese word."""
    words, first, text = list[Word](), [], sentence.translation
    for word in sentence.words:
        first.append(len(words))
        cuts = sorted(edge for edge in edges if word.start < edge < word.end)
        for start, end in pairwise([word.start, *cuts, word.end]) if cuts else ():
            if part := text[start:end].strip():
                start = text.index(part, start)
                words.append(Word(part, start, start + len(part), part.replace(" ", "_"), word.pos))
        words += [word] * (not cuts)
    first.append(len(words))
    sentence.words = words
    sentence.links = [replace(link, target=first[link.target]) for link in sentence.links]
    for tag in sentence.tags:
        tag.start, tag.end = first[tag.start], first[tag.end]
        tag.apart = tuple(first[at] for at in tag.apart)
