"""Split a translation into words, by Unicode's rules or by the language's own segmenter."""

import threading
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, pairwise

import regex
from icu4py.breakers import WordBreaker

from semproj.records import CLOSED_CLASSES, DAMAGE, LETTER_OF_POS, OTHER, PROPER, Word
from semproj.system.extras import require_extra
from semproj.text.grammar import Grammar, grammar_of
from semproj.text.lang import EXTRAS, hooks_of
from semproj.text.languages import Language
from semproj.text.normal import clean, lookup_key

RULES = 3
"""Increase it whenever words are split differently, so that existing runs are aligned again."""
_LETTER = r"[\p{L}\p{M}\p{N}]"
# Unicode's rules cut at every hyphen, and between the marks of `...` and `--`.
_NO_CUT = regex.compile(
    rf"(?<={_LETTER})[-‐](?={_LETTER})|(?<={_LETTER}[-‐]){_LETTER}|(?<=\.)\.|(?<=-)-"
)
_BEFORE_STOP = regex.compile(r"(?<![\w.'-])[\p{L}.]{0,11}\p{L}(?=\. .)")
_UNSPACED = regex.compile(r"\S+")
_ELISION = regex.compile(r"[^']+'(?=.)")
_splitting = threading.Lock()  # the segmenters are not made for threads


def require_tokeniser(language: Language) -> None:
    """Raise an error that names the extra to install, if the language needs one."""
    if extra := EXTRAS.get(language.script):
        require_extra(
            extra.name, *extra.modules, needed_for=f"Splitting {language.name} into words"
        )


def tokeniser_name(language: Language) -> str:
    extra, hooks = EXTRAS.get(language.script), hooks_of(language)
    if extra and language.is_unspaced:
        return f"{extra.modules[0]} (the {extra.name} extra)"
    return (hooks.split and hooks.library) or "ICU and sacremoses"


def tokeniser_rules(language: Language) -> list[object]:
    """Return the rules and word lists that decide where the language's words are split."""
    grammar = grammar_of(language)
    rules = [RULES, grammar.function, grammar.enclitics, grammar.proclitics]
    return [*rules, *filter(None, [hooks_of(language).split and hooks_of(language).library])]


def tokenise(text: str, language: Language) -> list[Word]:
    """Return the words of normalised text. Together they hold every character but the spaces."""
    plain = text.replace("’", "'").replace(DAMAGE, "x")  # DAMAGE counts as a letter
    grammar = grammar_of(language)
    segmented = {word.start: word for word in _segmented(plain, language)}
    cuts = {*segmented, *(word.end for word in segmented.values())} or _cuts(plain, language)
    words: list[Word] = []
    for left, right in pairwise(sorted({0, len(text), *cuts})):
        piece, given = plain[left:right], segmented.get(left)
        # The usual case needs none of the rules below. A segmenter's word may hold spaces.
        if (piece.replace(" ", "") if given else piece).isalpha():
            analysis = (given.lemma, given.pos) if given else ("", OTHER)
            words.append(Word(text[left:right], left, right, *analysis))
            continue
        for match in _UNSPACED.finditer(plain, left, right) if piece != " " else ():
            start = match.start()
            if words and words[-1].end == start and _is_elided(words[-1].text, match[0], grammar):
                words[-1] = Word(text[words[-1].start : start + 1], words[-1].start, start + 1)
                continue
            for part in _split_clitics(match[0], grammar):
                words.append(Word(text[start : start + len(part)], start, start + len(part)))
                start += len(part)
    return words


def given_word(text: str, lemma: str = "", pos: str = "") -> Word:
    """Return a word that the user has analysed, with a part of speech of Universal Dependencies."""
    lemma = "" if lemma == "_" else clean(lemma).replace(" ", "_")
    is_known = pos.upper() in (*LETTER_OF_POS, *CLOSED_CLASSES, PROPER)
    return Word(text, 0, 0, lemma, pos.upper() if is_known else OTHER)


def placed(words: Iterable[Word], text: str) -> list[Word]:
    """Return the words with their offsets, or none unless they make up the text."""
    found, position = [], 0
    for word in words:
        start = text.find(word.text, position)
        if start < 0 or text[position:start].strip():
            return []
        position = start + len(word.text)
        found.append(Word(word.text, start, position, word.lemma, word.pos))
    return [] if text[position:].strip() else found


def _cuts(text: str, language: Language) -> set[int]:
    """Return the offsets at which ICU splits the text."""
    require_tokeniser(language)
    cuts = set(accumulate(map(len, WordBreaker(text, "und"))))  # ICU's offsets are UTF-16
    if "-" in text or "‐" in text or ".." in text:  # quicker than searching for the pattern
        cuts.difference_update(match.start() for match in _NO_CUT.finditer(text))
    stops = _BEFORE_STOP.finditer(text) if ". " in text else ()
    return cuts.difference(stop.end() for stop in stops if stop[0] in _abbreviations(language))


def _segmented(text: str, language: Language) -> Iterator[Word]:
    """Yield the words of the language's own segmenter, if it has one."""
    if not (split := hooks_of(language).split):
        return
    with _splitting:
        pieces = list(split(text))
    position = 0
    for piece in pieces:
        word = Word(piece, 0, 0) if isinstance(piece, str) else piece
        if word.text.strip() and (start := text.find(word.text, position)) >= 0:
            position = start + len(word.text)
            yield Word(word.text, start, position, word.lemma, word.pos)


@cache
def _abbreviations(language: Language) -> frozenset[str]:
    """Return the words that keep their full stop inside a sentence, by Moses's lists."""
    from sacremoses.corpus import NonbreakingPrefixes

    lists = NonbreakingPrefixes()
    listed = lists.words(language.code) if language.code in lists.available_langs else ()
    return frozenset(word for word in listed if "NUMERIC_ONLY" not in word)


def _is_elided(word: str, following: str, grammar: Grammar) -> bool:
    """Return whether an apostrophe before a space or a quotation belongs to the word: `l' «`."""
    return following == "'" and lookup_key(word + following) in grammar.function


def _split_clitics(word: str, grammar: Grammar) -> list[str]:
    """Split `l'eau`, `dit-il` and `s-a`, but not `aujourd'hui`, `au-delà` and `ng'ombe`."""
    if word.isalpha() or len(word) == 1:
        return [word]
    for clitic in grammar.enclitics:
        if word[-len(clitic) :].lower() == clitic and len(word) > len(clitic):
            return [word[: -len(clitic)], word[-len(clitic) :]]
    before = []
    while (match := _ELISION.match(word)) and lookup_key(match[0]) in grammar.function:
        before.append(match[0])
        word = word[match.end() :]
    parts = word.split("-")
    if len(parts) > 1 and all(parts):
        is_clitic = [lookup_key(part) in grammar.function for part in parts]
        may_be_proclitic = grammar.proclitics and len(parts) == 2 and len(parts[0]) <= 2
        if all(is_clitic[1:]) or (may_be_proclitic and is_clitic[0]):
            return before + regex.split(r"(-)", word)
    return [*before, word]
