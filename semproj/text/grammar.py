"""A language's word lists and spelling rules, read from its file in `text/lang/`."""

import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from semproj.errors import ResourceError
from semproj.text.languages import Language

Words = frozenset[str]


@dataclass(frozen=True)
class Grammar:
    """The fields of a language's file. A list is one string with spaces. All are optional."""

    function: Words = frozenset()
    """Forms that take no sense unless the wordnet attests it. The run learns more of them."""
    almost_function: Words = frozenset()
    """For English: words that may have a sense, but whose translations are function words."""
    be: Words = frozenset()
    """Lemmas that translate "be", and that also serve as auxiliaries."""
    have: Words = frozenset()
    negation: Words = frozenset()
    """Forms that translate "not"."""
    modal: Words = frozenset()
    """Lemmas of modal verbs. A main verb that is linked to the same English word gets the tag."""
    light: Words = frozenset()
    """Lemmas of light verbs, which form one verb with the noun before them."""
    particles: Words = frozenset()
    """Separable verb prefixes."""
    conjunctions: Words = frozenset()
    """Forms that end a clause. A separable verb's particle is looked for before them."""
    joiners: Words = frozenset()
    """Forms that may stand inside a multiword."""
    reflexive: Words = frozenset()
    """Pronouns that a wordnet writes before a verb."""
    enclitics: Words = frozenset()
    """Words that are written onto the word before them, and are split off."""
    prefixes: Words = frozenset()
    """Particles that are written onto the front of a word, and stay out of its lemma."""
    suffixes: Words = frozenset()
    """The same at a word's end, each as `ending` or `ending:replacement`."""
    infinitive: Words = frozenset()
    """Endings that show a lemma to be a verb's."""
    plural: Words = frozenset()
    """Endings that make a plural by being added."""
    agreement: Words = frozenset()
    """An adjective's endings, each as `ending` or `ending:replacement`."""
    concord: Words = frozenset()
    """How an adjective's lemma agrees with a noun's: `noun endings:old>new,old>new`."""
    verb_forms: Words = frozenset()
    """`ending:infinitive`, for verb forms that the dictionary reads as something else."""
    letters: Words = frozenset()
    """Letters beyond ASCII, to try where a model wrote <unk>."""
    respell: Words = frozenset()
    """`letter:replacement`, for letters that are corrected in all text."""
    fold: Words = frozenset()
    """`letter:replacement`, for differences that look-ups in the wordnet ignore."""
    lower: Words = frozenset()
    """`capital:small`, where the language departs from Unicode's default."""
    filed_under: Words = frozenset()
    """Other codes under which wordnets and dictionaries have the language."""
    proclitics: bool = False
    """A hyphen ties a short function word to the word after it."""
    compounds: bool = False
    """Compounds are written as one word."""
    capital_nouns: bool = False
    """Nouns keep their capital."""
    head_last: bool = False
    """Only the last word of a multiword is inflected."""


@cache
def grammar_of(language: Language) -> Grammar:
    """Return the language's word lists and rules, which are empty if it has no file."""
    folder = files("semproj.text.lang")
    codes = (file.name[:-5] for file in folder.iterdir() if file.name.endswith(".toml"))
    code = language.among(sorted(codes))
    if code is None:
        return Grammar()
    file = folder / f"{code}.toml"
    try:
        content = tomllib.loads(unicodedata.normalize("NFC", file.read_text("utf-8-sig")))
        fields: dict[str, Any] = {
            name: frozenset(value.split()) if isinstance(value, str) else value
            for name, value in content.items()
        }
        return Grammar(**fields)
    except (tomllib.TOMLDecodeError, TypeError) as error:
        raise ResourceError(f"{file}: {error}. Correct the file.") from None


@cache
def replacements(rules: Words) -> list[tuple[str, str]]:
    """Parse rules of the form `old:new` or `old`. The longest `old` comes first."""
    parsed = (rule.partition(":")[::2] for rule in rules)
    return sorted(parsed, key=lambda rule: (-len(rule[0]), rule))


def with_other_endings(form: str, rules: Words) -> list[str]:
    """Return the form with its ending replaced, once for each rule that fits it."""
    fitting = ((old, new) for old, new in replacements(rules) if form.endswith(old))
    return list(filter(None, (form.removesuffix(old) + new for old, new in fitting)))
