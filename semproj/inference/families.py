"""Find the prompt or language token that makes a model write a given language."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from semproj.errors import InputError
from semproj.inference.catalogue import entries_for
from semproj.inference.language_codes import code_for
from semproj.inference.subwords import read_vocabulary
from semproj.text.languages import Language

_T5_LANGUAGES = {"fr": "French", "de": "German", "ro": "Romanian"}
_OPUS_NAME = re.compile(r"opus-mt-(?:tc-(?:big|base)-)?([a-z]{2,3})-([a-z]{2,3})(?![a-z])")
_TOKEN_PATTERNS = {
    "nllb": re.compile(r"([a-z]{3}_[A-Z][a-z]{3})"),
    "m2m100": re.compile(r"__([a-z]{2,3})__"),
    "marian": re.compile(r">>(\w+)<<"),
}
_ENGLISH_TOKENS = {"nllb": "eng_Latn", "m2m100": "__en__"}


class Prompt(NamedTuple):
    family: str
    text: str = ""
    source_tokens: tuple[str, ...] = ()
    target_tokens: tuple[str, ...] = ()


def prompt_for(folder: Path, name: str, language: Language) -> Prompt:
    """Return what makes a converted model write the language, or raise if it cannot.

    Tokens are taken from the vocabulary, since CTranslate2 reads any other as `<unk>`, silently.
    """
    vocabulary = read_vocabulary(folder, "source")

    def refuse(reason: str) -> InputError:
        return InputError(
            f"{name} cannot translate English into {language.name}: {reason}. "
            f"See `semproj languages {language.tag}` for models that can."
        )

    for family, pattern in _TOKEN_PATTERNS.items():
        tokens = {match[1]: match[0] for match in map(pattern.fullmatch, vocabulary) if match}
        if not tokens:
            continue
        code = code_for(language, tokens)
        if not code:
            raise refuse("its vocabulary has no token for that language and script")
        if family == "marian":
            return Prompt(family, source_tokens=(tokens[code],))
        if _ENGLISH_TOKENS[family] not in vocabulary:
            raise refuse("its vocabulary has no token for English")
        return Prompt(family, "", (_ENGLISH_TOKENS[family],), (tokens[code],))
    if "<extra_id_0>" in vocabulary:
        if not (code := code_for(language, _T5_LANGUAGES)):
            raise refuse("T5 writes only French, German and Romanian")
        return Prompt("t5", f"translate English to {_T5_LANGUAGES[code]}: ")
    if name not in (entry.name for entry in entries_for(language)):
        source, target = _language_pair(folder, name)
        if not target:
            raise refuse("nothing says what it writes (set target_lang in tokenizer_config.json)")
        if source not in ("en", "eng") or not code_for(language, [target]):
            raise refuse(f"it translates {source} into {target}")
    return Prompt("marian")


def _language_pair(folder: Path, name: str) -> tuple[str, str]:
    """Return the source and target that a Marian model's settings, or else its name, give."""
    path = folder / "tokenizer_config.json"
    try:
        config = json.loads(path.read_bytes()) if path.exists() else {}
    except ValueError as error:
        raise InputError(
            f"{name}: tokenizer_config.json is not JSON ({error}). Correct it."
        ) from None
    if config.get("target_lang"):
        return config.get("source_lang") or "en", config["target_lang"]
    match = _OPUS_NAME.search(name)
    return (match[1], match[2]) if match else ("", "")
