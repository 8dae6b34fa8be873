"""Find the lemmas that a text writes in several words, and build a multiword's dictionary form."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

import regex

from semproj.lexicon.dictionary import in_dictionary
from semproj.lexicon.lexicon import Lexicon, join_words
from semproj.records import Word
from semproj.text.normal import is_among, is_punctuation, lower

_PIECE = regex.compile(r"-|[^-_']*'|[^-_']+")
_STEM_LETTERS = 3
_PRONOUN_DISTANCE = 3


def stands_at(
    lemma: str, spellings: Sequence[Collection[str]], start: int, lexicon: Lexicon
) -> bool:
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


def unspaced_ends(words: Sequence[Word], start: int, most: int) -> Iterator[int]:
    """Yield the end of each run of two to `most` words from `start` with no space in it.

    A segmenter may cut what the wordnet writes as one word.
    """
    for position in range(start + 1, min(start + most, len(words))):
        if words[position].start > words[position - 1].end:
            return
        yield position + 1


class MultiwordIndex:
    """Narrows all of a language's multiwords down to the few that are worth `stands_at`."""

    def __init__(self, lemmas: Iterable[str], lexicon: Lexicon) -> None:
        self._by_stems: dict[tuple[str, str], list[str]] = defaultdict(list)
        for lemma in (lemma for lemma in lemmas if not lemma.isalpha()):
            key = lexicon.key(lemma)
            # A text may or may not be split at a hyphen or an apostrophe.
            for parts in (key.split("_"), _PIECE.findall(key)):
                if len(parts) > 1:
                    self._by_stems[parts[0][:_STEM_LETTERS], parts[1][:_STEM_LETTERS]].append(lemma)

    def beginning_like(self, first: Iterable[str], second: Iterable[str]) -> set[str]:
        """Return the multiwords that may begin with two words, given the spellings of each."""
        stems = ({key[:_STEM_LETTERS] for key in keys} for keys in (first, second))
        return {lemma for a, b in product(*stems) for lemma in self._by_stems.get((a, b), ())}


class WholeVerb(NamedTuple):
    lemma: str
    particle: int | None = None
    """The position of its separated particle."""
    pronoun: int | None = None
    """The position of its reflexive pronoun."""


def whole_verb(
    words: Sequence[Word], position: int, lemma: str, fits: Callable[[str], bool], lexicon: Lexicon
) -> WholeVerb:
    """Return the verb with its parts: `anfangen` for `fängt … an`, `se_taire` for `s'est tu`.

    `fits` tells whether a lemma has a sense that the word could take. A particle that ends the
    clause needs only to form a known verb.
    """
    verb = _with_particle(words, position, lemma, fits, lexicon)
    pronouns = lexicon.grammar.reflexive
    before = range(max(position - _PRONOUN_DISTANCE, 0), position)
    if found := [at for at in before if is_among(words[at].text, pronouns)]:
        forms = (pronoun + "_" * pronoun.isalpha() + verb.lemma for pronoun in sorted(pronouns))
        if reflexive := next(filter(fits, forms), None):
            return WholeVerb(reflexive, verb.particle, found[-1])
    return verb


def _with_particle(
    words: Sequence[Word], position: int, lemma: str, fits: Callable[[str], bool], lexicon: Lexicon
) -> WholeVerb:
    grammar = lexicon.grammar
    if not grammar.particles:
        return WholeVerb(lemma)
    texts = [word.text for word in words]
    end = position + 1
    while end < len(texts) and not (
        is_punctuation(texts[end]) or texts[end] in grammar.conjunctions
    ):
        end += 1
    clause = range(position + 1, end)
    verbs = [WholeVerb(texts[at] + lemma, at) for at in clause if texts[at] in grammar.particles]
    last = verbs[-1] if verbs and verbs[-1].particle == end - 1 else None
    if last and (lexicon.is_listed(last.lemma) or fits(last.lemma)):
        return last
    return next((verb for verb in [WholeVerb(lemma), *verbs] if fits(verb.lemma)), WholeVerb(lemma))


def phrase_lemma(words: Sequence[Word], pos: str, lexicon: Lexicon) -> str:
    """Return the multiword's lemma, in which only the head and its agreeing words are changed.

    Lemmatising every word would give ungrammatical phrases such as `classe_social`.
    """
    grammar = lexicon.grammar
    lemmas = [lexicon.lemma(word, pos) for word in words]
    forms = [
        word.text if lemma[:1].isupper() else lower(word.text, lexicon.language)
        for word, lemma in zip(words, lemmas, strict=True)
    ]
    if pos == "ADJ" or grammar.head_last:
        parts = [*forms[:-1], lemmas[-1]]
    elif pos == "VERB":
        parts = [lemmas[0], *forms[1:]]
    elif pos == "NOUN" and grammar.concord:
        parts = _in_concord(forms, lemmas, lexicon)
    elif pos == "NOUN" and grammar.plural and lemmas[0] != forms[0]:
        joiners = (i for i, form in enumerate(forms) if is_among(form, grammar.joiners))
        agreeing = max(next(joiners, len(forms)), 1)
        parts = [*(_singular(form, lexicon) for form in forms[:agreeing]), *forms[agreeing:]]
    elif pos == "NOUN" and forms[1:] == lemmas[1:]:
        parts = lemmas
    elif pos == "NOUN" and is_among(forms[1], grammar.joiners):
        parts = [lemmas[0], *forms[1:]]
    else:
        parts = forms
    return join_words(words, parts)


def _singular(form: str, lexicon: Lexicon) -> str:
    """Return the singular in the same gender: `sociale` for `sociales`, but `français` as is."""
    if form[-1] not in lexicon.grammar.plural or not form.islower():
        return form
    lemma = lexicon.lemmatiser.lemma(form, "ADJ")
    return form[:-1] if lemma != form and in_dictionary(form[:-1], lexicon.language) else lemma


def _in_concord(forms: list[str], lemmas: list[str], lexicon: Lexicon) -> list[str]:
    """Return the first noun's lemma with its adjectives in its gender: `средняя школа`."""
    rules = [
        (tuple(nouns.split(",")), [change.split(">") for change in changes.split(",")])
        for nouns, _, changes in sorted(rule.partition(":") for rule in lexicon.grammar.concord)
    ]
    endings = tuple(old for _, changes in rules for old, _ in changes)
    bases = [lexicon.lemmatiser.lemma(form, "ADJ") for form in forms]
    is_adjective = [
        base.endswith(endings)
        and (lexicon.wordnet.has_word(base, "a") or not lexicon.wordnet.has_word(base, "n"))
        for base in bases
    ]
    if all(is_adjective):
        return forms
    head = is_adjective.index(False)
    end = next((i for i in range(head + 1, len(forms)) if not is_adjective[i]), len(forms))
    changes = next((changes for nouns, changes in rules if lemmas[head].endswith(nouns)), [])

    def agreeing(base: str) -> str:
        guesses = (base.removesuffix(old) + new for old, new in changes if base.endswith(old))
        return next((guess for guess in guesses if in_dictionary(guess, lexicon.language)), base)

    return [lemmas[i] if i == head else agreeing(bases[i]) for i in range(end)] + forms[end:]
