"""Split a translation into words, in any script."""

import importlib.util
import itertools
import threading
from collections.abc import Callable
from functools import cache

import regex

from semproj.errors import ResourceError
from semproj.records import DAMAGE, Word
from semproj.text.grammar import Grammar, grammar_of
from semproj.text.languages import Language
from semproj.text.normal import lookup_key

Splitter = Callable[[str], list[str]]

MOSES_SCRIPTS = {"Latn", "Cyrl", "Grek"}
UNSEGMENTED_SCRIPTS = {"Khmr", "Laoo", "Mymr", "Tibt"}
# script: (extra, modules)
SEGMENTERS = {
    "Hans": ("zh", ["rjieba"]),
    "Hant": ("zh", ["rjieba"]),
    "Jpan": ("ja", ["fugashi", "unidic_lite"]),
    "Thai": ("th", ["pythainlp"]),
}
_LETTER = rf"[\p{{L}}\p{{M}}\p{{N}}\u200c\u200d{DAMAGE}]"
_WORD = regex.compile(rf"{_LETTER}+(?:(?:[-'’׳״་]|(?<=\d)[.,](?=\d)){_LETTER}+)*|\S")
_INSIDE_WORD = regex.compile(rf"(?<={_LETTER}){_LETTER}")
_AT_APOSTROPHE = regex.compile(rf"(?<={_LETTER})'{_LETTER}|(?<={_LETTER}'){_LETTER}")
_UNSPACED = regex.compile(r"\S+")
_ELISION = regex.compile(r"[^']+'(?=.)")
_splitting = threading.Lock()  # the segmenters are not made for threads


def tokeniser_name(language: Language) -> str:
    if language.script in SEGMENTERS:
        extra, modules = SEGMENTERS[language.script]
        return f"{modules[0]} (the {extra} extra)"
    if language.script in UNSEGMENTED_SCRIPTS:
        return "spaces only: translations must come with their words spaced"
    return "sacremoses" if language.script in MOSES_SCRIPTS else "Unicode words"


def require_tokeniser(language: Language) -> None:
    extra, modules = SEGMENTERS.get(language.script, ("", []))
    if not all(importlib.util.find_spec(module) for module in modules):
        raise ResourceError(
            f"{language.name} needs a word segmenter, the {extra} extra. Install it with: "
            f"pip install {' '.join(modules).replace('_', '-')}"
        )


def tokenise(text: str, language: Language) -> list[Word]:
    """The words of normalised text. Together they hold every character but the spaces."""
    plain = text.replace("’", "'")
    cuts, position = {0, len(text)}, 0
    with _splitting:
        pieces = _splitter(language)(plain)
    for piece in pieces:
        start = plain.find(piece, position)
        if start >= 0:
            position = start + len(piece)
            cuts.update((start, position))
    if language.script in MOSES_SCRIPTS:
        # Moses cuts at combining marks and at every apostrophe.
        cuts = {
            cut
            for cut in cuts
            if not _INSIDE_WORD.match(plain, cut) and not _AT_APOSTROPHE.match(plain, cut)
        }
    grammar = grammar_of(language)
    words = []
    for left, right in itertools.pairwise(sorted(cuts)):
        for match in _UNSPACED.finditer(plain[left:right]):
            start = left + match.start()
            for part in _split_clitics(match[0], grammar):
                words.append(Word(text[start : start + len(part)], start, start + len(part)))
                start += len(part)
    return words


def _split_clitics(word: str, grammar: Grammar) -> list[str]:
    """`l'eau`, `dit-il` and `s-a` come apart; `aujourd'hui`, `au-delà` and `ng'ombe` do not."""
    if word.isalpha():
        return [word]
    before = []
    while (match := _ELISION.match(word)) and lookup_key(match[0]) in grammar.function:
        before.append(match[0])
        word = word[match.end() :]
    parts = word.split("-")
    if len(parts) > 1 and all(parts):
        clitic = [lookup_key(part) in grammar.function for part in parts]
        leans_forward = grammar.proclitics and len(parts) == 2 and len(parts[0]) <= 2
        if all(clitic[1:]) or (leans_forward and clitic[0]):
            return before + regex.split(r"(-)", word)
    return [*before, word]


@cache
def _splitter(language: Language) -> Splitter:
    require_tokeniser(language)
    if language.script in ("Hans", "Hant"):
        import rjieba

        return rjieba.cut
    if language.script == "Jpan":
        import fugashi

        tagger = fugashi.Tagger("-Owakati")
        return lambda text: tagger.parse(text).split()
    if language.script == "Thai":
        from pythainlp.tokenize import word_tokenize

        return word_tokenize
    if language.script in MOSES_SCRIPTS:
        from sacremoses import MosesTokenizer

        moses = MosesTokenizer(language.code)
        return lambda text: moses.tokenize(text, escape=False)
    return _WORD.findall
