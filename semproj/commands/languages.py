"""The `languages` command: list the models, tokeniser and wordnet of a language."""

from dataclasses import dataclass

from semproj.inference.catalogue import Entry, Score, catalogued_tags, entries_for
from semproj.inference.translators import alternatives, command_for, no_default_reason
from semproj.lexicon.lemmas import lemmatiser_name
from semproj.text.grammar import grammar_of
from semproj.text.languages import Language, find_language
from semproj.text.tokenise import tokeniser_name
from semproj.wordnets import omw, resources

_RICH_WORDNET = 50_000


@dataclass
class ModelCandidate:
    """A translation model for one language."""

    name: str
    role: str
    """This is `default`, `on request`, or `fallback` if it is used when the hub refuses others."""
    score: Score | None
    gigabytes: float
    licence: str


@dataclass
class ListedLanguage:
    tag: str
    name: str
    model: str
    """One line on its default model, or on the best that can be asked for."""
    default: ModelCandidate | None


@dataclass
class LanguageFacts:
    tag: str
    name: str
    models: list[str]
    """One line for each of `candidates`."""
    candidates: list[ModelCandidate]
    tokeniser: str
    lemmatiser: str | None
    wordnet_senses: int | None
    """The size of its wordnet, or None if the wordnets are not installed."""
    wordnet: list[str]
    expect: list[str]


def _candidates(language: Language) -> list[tuple[ModelCandidate, str]]:
    """Return each model for the language, with a line that describes it."""

    def describe(entry: Entry, is_first: bool) -> tuple[ModelCandidate, str]:
        role = "on request" if not entry.can_be_default else "default" if is_first else "fallback"
        poor = ", below the floor" if entry.score and not entry.passes_floor else ""
        candidate = ModelCandidate(entry.name, role, entry.score, entry.gigabytes, entry.licence)
        return candidate, f"{entry.name} ({entry.summary}): {role}{poor}"

    return [describe(entry, index == 0) for index, entry in enumerate(entries_for(language))]


def catalogued_languages() -> list[ListedLanguage]:
    listed = []
    for language in sorted(set(map(find_language, catalogued_tags())), key=lambda x: x.name):
        best, line = _candidates(language)[0]
        default = best if best.role == "default" else None
        listed.append(ListedLanguage(language.tag, language.name, line, default))
    return listed


def describe_language(name: str) -> LanguageFacts:
    """Return the models, tokeniser, lemmatiser and wordnet of a language, and what to expect."""
    language = find_language(name)
    lemmatiser = lemmatiser_name(language)
    candidates = _candidates(language)
    expect = _how_to_translate(language)
    if all(map(resources.find, ("wordnet", *omw.PACKAGES))):
        size, sources = omw.default_wordnet_summary(language)
        lines = [f"{size:,} senses", *(f"{source.name} ({source.licence})" for source in sources)]
        expect.append(
            "The wordnet is rich, so `correct` can find many wrong tags."
            if size >= _RICH_WORDNET
            else "The wordnet is thin or missing, so `correct` leans on the corpus."
        )
    else:
        size = None
        lines = ["unknown until installed: python -m nltk.downloader wordnet omw-1.4 extended_omw"]
    if not lemmatiser:
        expect.append("Lemmas are learnt from the run and the wordnet, so some will be wrong.")
    if not grammar_of(language).function:
        expect.append("Function words are learnt from the run, so a few senses will land on them.")
    expect.append("`semproj audit --sample tags` measures the precision of a run.")
    return LanguageFacts(
        tag=language.tag,
        name=language.name,
        models=[line for _, line in candidates],
        candidates=[candidate for candidate, _ in candidates],
        tokeniser=tokeniser_name(language),
        lemmatiser=lemmatiser,
        wordnet_senses=size,
        wordnet=lines,
        expect=expect,
    )


def _how_to_translate(language: Language) -> list[str]:
    """Return advice for a language that has no default model."""
    if any(entry.can_be_default for entry in entries_for(language)):
        return []
    return [
        no_default_reason(language),
        "Choose how to translate:",
        *(command_for(entry, language) for entry in alternatives(language)),
        f"  semproj run --lang {language.tag} --endpoint URL --model NAME",
        f"  semproj run --lang {language.tag} --translations FILE",
    ]
