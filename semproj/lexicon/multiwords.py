"""Find the lemmas that a text writes in several words, side by side or apart."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

import regex

from semproj.lexicon.lexicon import CONTENT, FUNCTION, PUNCTUATION, Lexicon, join_words
from semproj.records import Word
from semproj.text.grammar import with_other_endings
from semproj.text.normal import is_among, is_punctuation

_PIECE = regex.compile(r"-|[^-_']*'|[^-_']+")
_STEM_LETTERS = 3
_PRONOUN_DISTANCE = 3
_LONGEST_OBJECT, _LONGEST_CLAUSE = 3, 40
_MOST_PIECES = 6  # into which a segmenter cuts a word
_MOST_WORDS = 10
_Spellings = Sequence[Collection[str]]


def stands_at(lemma: str, spellings: _Spellings, start: int, lexicon: Lexicon) -> bool:
    """Return whether the multiword begins at this word, in any inflection.

    `spellings` holds the keys of each word of the sentence and of its lemmas. The multiword's own
    words are lemmatised too, since `grande` of `grande_école` is not the lemma of `grandes`.
    """
    parts = lexicon.parts(lemma)
    has_room = len(parts) > 1 and 0 <= start <= len(spellings) - len(parts)
    return has_room and not any(
        lexicon.spellings(part).isdisjoint(spellings[position])
        for position, part in enumerate(parts, start)
    )


def joinings(words: Sequence[Word], start: int, most: int, lexicon: Lexicon) -> Iterator[str]:
    """Yield two, three and up to `most` words from `start` as one, with the last as its lemma.

    A segmenter may cut what the wordnet writes as one word.
    """
    for end in range(start + 2, min(start + most, len(words)) + 1):
        *front, last = own = words[start:end]
        if last.start > front[-1].end and not lexicon.grammar.uninflected:
            return
        yield join_words(own, [*(word.text for word in front), last.lemma or last.text])


class Multiword(NamedTuple):
    """A listed lemma that could be read in a sentence. Whether it is meant is decided later."""

    start: int
    end: int
    lemma: str
    apart: tuple[int, ...] = ()


class Multiwords:
    """Finds the places in a sentence where a language's multiwords could be read."""

    def __init__(
        self, lemmas: Iterable[str], lexicon: Lexicon, synsets: Callable[[str], Sequence[str]]
    ) -> None:
        self._lexicon, self._synsets = lexicon, lru_cache(2**16)(synsets)
        self._by_stems: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for lemma in (lemma for lemma in lemmas if not lemma.isalpha()):
            key = lexicon.key(lemma)
            # A text may or may not be split at a hyphen or an apostrophe.
            for parts in (key.split("_"), _PIECE.findall(key)):
                if len(parts) > 1:
                    self._by_stems[parts[0][:_STEM_LETTERS], parts[1][:_STEM_LETTERS]].append(lemma)

    def find(self, words: Sequence[Word]) -> Iterator[Multiword]:
        """Yield one lemma for each stretch of words, in any inflection, that has one."""
        lexicon, spellings = self._lexicon, list(map(self._lexicon.spellings_of, words))
        for start in range(len(words) - 1):
            found: dict[int, Multiword] = {}
            if (pronoun := own_pronoun(words, start, lexicon)) is not None:
                verbs = {each for key in spellings[start] for each in _reflexives(key, lexicon)}
                for each in self._listed(words, verbs, spellings, start):
                    found.setdefault(each.end, each._replace(apart=(pronoun,)))
            for each in self._listed(words, spellings[start], spellings, start):
                found.setdefault(each.end, each)
            for end, lemma in enumerate(joinings(words, start, _MOST_PIECES, lexicon), start + 2):
                if self._synsets(lemma):
                    found.setdefault(end, Multiword(start, end, lemma))
            yield from found.values()
        if lexicon.grammar.phrasal:
            yield from self._split_verbs(words, spellings)

    def listed_in(self, words: Sequence[Word]) -> Iterator[Multiword]:
        """Yield only those whose words stand side by side, as the lemma has them."""
        spellings = list(map(self._lexicon.spellings_of, words))
        for start in range(len(words) - 1):
            yield from self._listed(words, spellings[start], spellings, start)

    def _listed(
        self, words: Sequence[Word], first: Collection[str], spellings: _Spellings, start: int
    ) -> list[Multiword]:
        """Return the multiwords from `start`, whose word has the spellings `first`."""
        lexicon, pair = self._lexicon, (first, spellings[start + 1])
        stems = product(*({key[:_STEM_LETTERS] for key in keys} for keys in pair))
        lemmas = {lemma for both in stems for lemma in self._by_stems.get(both, ())}
        if not lemmas:
            return []
        own = [first, *spellings[start + 1 : start + _MOST_WORDS]]

        def has_head(lemma: str) -> bool:
            """No English sense vouches for a match here, so `shade of` is not `shades_of`."""
            return any(
                lexicon.key(part) in keys and lexicon.class_of(word) != FUNCTION
                for part, keys, word in zip(lexicon.parts(lemma), own, words[start:], strict=False)
            )

        def is_inflected(each: Multiword) -> bool:
            written = words[start : each.end]
            text = join_words(written, [word.text for word in written])
            return lexicon.key(text) != lexicon.key(each.lemma)

        found = (
            Multiword(start, start + len(lexicon.parts(lemma)), lemma)
            for lemma in sorted(lemmas)
            if stands_at(lemma, own, 0, lexicon) and has_head(lemma) and self._synsets(lemma)
        )
        return sorted(found, key=is_inflected)

    def _split_verbs(self, words: Sequence[Word], spellings: _Spellings) -> Iterator[Multiword]:
        """Yield each verb whose particle may stand behind its object: `picked the book up`."""
        for end, word in enumerate(words):
            if is_among(word.text, self._lexicon.grammar.particles):
                for start in range(end - 2, max(end - 2 - _LONGEST_OBJECT, -1), -1):
                    if is_punctuation(words[start + 1].text):
                        break
                    lemmas = (f"{key}_{word.text.lower()}" for key in sorted(spellings[start]))
                    verbs = (v for v in lemmas if any(s[-1] == "v" for s in self._synsets(v)))
                    yield from (Multiword(start, start + 1, v, (end,)) for v in islice(verbs, 1))


class WholeVerb(NamedTuple):
    lemma: str
    apart: tuple[int, ...] = ()
    """The positions of its separated particle and its reflexive pronoun."""


def whole_verb(
    words: Sequence[Word], position: int, lemma: str, fits: Callable[[str], bool], lexicon: Lexicon
) -> tuple[WholeVerb, WholeVerb | None]:
    """Return the verb with its particle, as in `fängt … an`, and any reflexive: `s'est tu`.

    `fits` tells whether a lemma has a sense that the word could take. A particle that ends the
    clause needs only to form a known verb.
    """
    verb = _with_particle(words, position, lemma, fits, lexicon)
    if (pronoun := own_pronoun(words, position, lexicon)) is not None:
        for reflexive in filter(fits, _reflexives(verb.lemma, lexicon)):
            return verb, WholeVerb(reflexive, (*verb.apart, pronoun))
    return verb, None


def own_pronoun(words: Sequence[Word], position: int, lexicon: Lexicon) -> int | None:
    """Return where a verb's reflexive pronoun is. Only grammar words may stand between them."""
    grammar = lexicon.grammar
    for step in (-1, 1)[: bool(grammar.reflexive) + grammar.reflexive_follows]:
        for at in range(position + step, position + step * (_PRONOUN_DISTANCE + 1), step):
            if not 0 <= at < len(words) or (kind := lexicon.class_of(words[at])) == PUNCTUATION:
                break
            if is_among(words[at].text, grammar.reflexive):
                # `s'il porte` has "if", where `s'est tu` has a pronoun.
                is_doubtful = at < position - 1 and not words[at].text.isalpha()
                return None if is_doubtful and lexicon.class_of(words[at + 1]) == FUNCTION else at
            if kind == CONTENT and not grammar.reflexive_follows:
                break
    return None


def _reflexives(verb: str, lexicon: Lexicon) -> list[str]:
    grammar = lexicon.grammar
    if grammar.reflexive_endings:
        return with_other_endings(verb, grammar.reflexive_endings)
    return [pronoun + "_" * pronoun.isalpha() + verb for pronoun in sorted(grammar.reflexive)]


def _with_particle(
    words: Sequence[Word], position: int, lemma: str, fits: Callable[[str], bool], lexicon: Lexicon
) -> WholeVerb:
    grammar = lexicon.grammar
    if not grammar.particles or grammar.phrasal:
        return WholeVerb(lemma)
    texts = [word.text for word in words]
    stops = [*map(is_punctuation, texts[position : position + _LONGEST_CLAUSE]), True, True]
    # `zu` ends a clause before an infinitive, and is itself the particle before a full stop.
    end = position + next(
        step
        for step in range(1, len(stops))
        if stops[step] or (texts[position + step] in grammar.conjunctions and not stops[step + 1])
    )
    clause = range(position + 1, end)
    verbs = [WholeVerb(texts[at] + lemma, (at,)) for at in clause if texts[at] in grammar.particles]
    last = verbs[-1] if verbs and end - 1 in verbs[-1].apart else None
    if last and (lexicon.is_listed(last.lemma) or fits(last.lemma)):
        return last
    return next((verb for verb in [WholeVerb(lemma), *verbs] if fits(verb.lemma)), WholeVerb(lemma))
