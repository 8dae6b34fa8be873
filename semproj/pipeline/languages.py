"""The `languages` command: what there is for a language."""

from contextlib import suppress
from dataclasses import dataclass

from semproj.errors import InputError
from semproj.inference.catalogue import TRANSLATORS, Entry, entries_for
from semproj.text.grammar import grammar_of
from semproj.text.languages import find_language
from semproj.text.lemmas import lemmatiser_name
from semproj.text.tokenise import tokeniser_name
from semproj.wordnets import omw, resources

_RICH_WORDNET = 50_000


@dataclass
class LanguageFacts:
    tag: str
    name: str
    models: list[str]
    tokeniser: str
    lemmatiser: str | None
    wordnet_senses: int | None
    """None if the wordnets are not installed."""
    wordnet: list[str]
    expect: list[str]


def _model(entry: Entry) -> str:
    return f"{entry.name} ({entry.licence}{', on request' * entry.on_request})"


def catalogued_languages() -> list[dict[str, str]]:
    codes = {code for entry in TRANSLATORS for code in entry.languages.split()}
    languages = set()
    for code in codes:
        with suppress(InputError):  # a model's own code, such as `ns`, is listed by its usual one
            languages.add(find_language(code))
    return [
        {"tag": language.tag, "name": language.name, "model": _model(entries[0])}
        for language in sorted(languages, key=lambda language: language.name)
        if (entries := entries_for(language))
    ]


def describe_language(name: str) -> LanguageFacts:
    language = find_language(name)
    lemmatiser = lemmatiser_name(language)
    expect = []
    if all(map(resources.find, ["wordnet", *omw.PACKAGES])):
        wordnet = omw.load_target_wordnet(language)
        size = len(wordnet)
        lines = [f"{size:,} senses", *(f"{s.name} ({s.licence})" for s in wordnet.sources)]
        expect.append(
            "A rich wordnet: `correct` can find many wrong tags."
            if size >= _RICH_WORDNET
            else "A thin wordnet or none: `correct` leans on the corpus, and changes little."
        )
    else:
        size = None
        lines = ["unknown until installed: python -m nltk.downloader wordnet omw-1.4 extended_omw"]
    if not lemmatiser:
        expect.append("If the language inflects, each form will count as a word of its own.")
    if not grammar_of(language).function:
        expect.append(
            "No list of function words: more senses will land on articles and auxiliaries."
        )
    expect.append("`semproj audit --sample tags` measures the precision of a run.")
    models = [_model(entry) for entry in entries_for(language)]
    tokeniser = tokeniser_name(language)
    return LanguageFacts(
        language.tag, language.name, models, tokeniser, lemmatiser, size, lines, expect
    )
