"""Tell whether translations are in the language and the script that were asked for."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import langcodes
import regex

from semproj.text.languages import Language, find_language

_CLOSE_RELATIVES = (
    {"bs", "hr", "sr"}, {"id", "ms"}, {"nb", "nn", "no"}, {"zh", "yue", "wuu"}, {"xh", "zu"},
    {"ar", "ary", "arz"}, {"he", "hbo"}, {"el", "grc"}, {"ku", "sdh"}, {"nso", "st"},
)  # fmt: skip
"""The identifier cannot be trusted to tell the languages of one group apart."""
_UNICODE_SCRIPTS = {"Hans": "Hani", "Hant": "Hani", "Jpan": "Hani Hira Kana", "Kore": "Hang Hani"}
_CHINESE = {"Hans": ("gb2312", "Simplified Chinese"), "Hant": ("big5", "Traditional Chinese")}
_WORD = regex.compile(r"[\p{L}\p{M}]+")
_ENOUGH_BYTES = 40
"""The shortest sentence whose language can be identified."""
_ENOUGH_LETTERS = 100
_SURE, _IMPOSSIBLE = 0.8, 0.002


class TextPair(NamedTuple):
    english: str
    translation: str


def seeming_language(pairs: Sequence[TextPair], language: Language) -> str | None:
    """Return the language or script that most translations are in, if it is not `language`."""
    texts = [_without_names(pair) for pair in pairs]
    letters = "".join(filter(str.isalpha, "".join(texts)))
    if len(letters) < _ENOUGH_LETTERS:
        return None
    script = _other_script(letters, language)
    votes: Counter[str] = Counter()
    for text in filter(None, texts) if script or _is_known(language) else ():
        votes[_identifier().classify(text)[0]] += len(text)
    name = _name(votes.most_common(1)[0][0]) if votes else ""
    if script:
        return script if script.endswith("Chinese") else f"{name} in {script} script"
    votes_for = sum(count for code, count in votes.items() if _is_relative(code, language))
    return name if votes_for < 0.25 * votes.total() else None


def is_other_language(pair: TextPair, language: Language) -> bool:
    """Return whether one translation is surely not in the language."""
    text = _without_names(pair)
    if len(text.encode()) < _ENOUGH_BYTES // 2:
        return False
    if (pattern := _script_pattern(language)) and not pattern.search(pair.translation):
        return True
    if len(text.encode()) < _ENOUGH_BYTES or not _is_known(language):
        return False
    ranked = _identifier().rank(text)
    chance_of_language = sum(chance for code, chance in ranked if _is_relative(code, language))
    return bool(ranked[0][1] > _SURE and chance_of_language < _IMPOSSIBLE)


def script_name(language: Language) -> str:
    return langcodes.Language.make(script=language.script).script_name()


def _without_names(pair: TextPair) -> str:
    """Return the translation without the names that it copies from its English."""
    names = {word for word in _WORD.findall(pair.english) if not word.islower()}
    words = pair.translation.split()
    return " ".join(word for word in words if not names.issuperset(_WORD.findall(word)))


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


@cache
def _is_relative(code: str, language: Language) -> bool:
    groups = (group for group in _CLOSE_RELATIVES if code in group)
    return language.among(next(groups, [code])) is not None


@cache
def _is_known(language: Language) -> bool:
    """Return whether the identifier knows the language in this script.

    It knows only the usual script, but Latin Serbian and either Chinese pass as their relatives.
    """
    in_usual_script = find_language(language.code).script == language.script
    is_listed = language.among(_identifier().labels) is not None
    return is_listed and (
        in_usual_script or _is_relative("hr", language) or _is_relative("zh", language)
    )


def _name(code: str) -> str:
    return "no language" if code == "zxx" else find_language(code).name


@cache
def _script_pattern(language: Language) -> regex.Pattern[str] | None:
    """Return a pattern for the language's letters, or None if its script is only a guess."""
    if not _is_known(language) and not re.search(r"-[A-Z][a-z]{3}\b", language.tag):
        return None
    scripts = _UNICODE_SCRIPTS.get(language.script, language.script).split()
    try:
        return regex.compile("[" + "".join(rf"\p{{Script={name}}}" for name in scripts) + "]")
    except regex.error:  # a variant, such as Fraktur, that Unicode does not tell apart
        return None


def _other_script(letters: str, language: Language) -> str | None:
    pattern = _script_pattern(language)
    # Under a third, since text in Chinese or Hindi has many Latin letters in its names.
    if pattern and len(pattern.findall(letters)) < len(letters) / 3:
        names = Counter(unicodedata.name(c, "unknown").split()[0] for c in pattern.sub("", letters))
        return names.most_common(1)[0][0].title().replace("Cjk", "Han")
    if language.script in _CHINESE:
        # GB 2312 lacks the traditional characters, and Big5 the simplified ones.
        lacking = {
            script: letters.encode(codec, "replace").count(b"?")
            for script, (codec, _) in _CHINESE.items()
        }
        fitting = min(lacking, key=lacking.__getitem__)
        if lacking[language.script] - lacking[fitting] > len(letters) / 20:
            return _CHINESE[fitting][1]
    return None
