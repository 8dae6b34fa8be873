"""A language's word lists and spelling rules, read from its file in `text/lang/`."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from semproj.errors import InputError
from semproj.system.reading import read_lines, require_file
from semproj.text.languages import Language

Words = frozenset[str]
_CASED = ("respell", "lower")
_RULES = dict.fromkeys((*_CASED, "fold"), ".:.*") | {"concord": r"[^:]+:(\w*>\w*(,(?=.)|$))+"}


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
    """Separable verb prefixes, or with `phrasal` the particles that follow a verb."""
    conjunctions: Words = frozenset()
    """Forms that end a clause. A separable verb's particle is looked for before them."""
    joiners: Words = frozenset()
    """Forms that may stand inside a multiword."""
    reflexive: Words = frozenset()
    """Reflexive pronouns. A wordnet writes one before its verb, unless there is the next field."""
    reflexive_endings: Words = frozenset()
    """How a verb's lemma becomes a reflexive's, as `ending:replacement`."""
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
    reflexive_follows: bool = False
    """A reflexive pronoun may also stand after its verb."""
    phrasal: bool = False
    """A lemma has its particle after the verb, as `pick_up` has."""
    uninflected: bool = False
    """Words never change their form, so no lemma is guessed."""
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
    file = folder / f"{language.among(sorted(codes))}.toml"
    built_in = _fields(file.read_text("utf-8-sig"), file) if file.is_file() else {}
    return Grammar(**built_in | _fields(language.grammar, "--grammar"))


def with_grammar(language: Language, path: Path | str) -> Language:
    """Return the language with the rules of the user's file."""
    text = "\n".join(line for _, line in read_lines(require_file(Path(path))))
    if not _fields(text, path):
        raise InputError(f'{path}: it sets nothing. Write a line such as function = "of the".')
    return replace(language, grammar=text)


def _fields(text: str, place: object) -> dict[str, Any]:
    try:
        content = tomllib.loads(unicodedata.normalize("NFC", text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f'{place}: this is not TOML: {error}. Write each line like function = "of the".'
        ) from None
    defaults, fields = vars(Grammar()), {}
    for typed, value in content.items():
        name = typed.lower().replace("-", "_")
        if name not in defaults:
            raise InputError(f"{place}: `{typed}` is no field. Use {', '.join(defaults)}.")
        if not isinstance(defaults[name], bool):
            value = _words(name, value, place)
        elif not isinstance(value, bool):
            raise InputError(f"{place}: give `{typed}` true or false, without quotation marks.")
        fields[name] = value
    return fields


def _words(name: str, value: object, place: object) -> Words:
    listed: list[Any] = value if isinstance(value, list) else [value]
    if not all(isinstance(each, str) for each in listed):
        raise InputError(f'{place}: give `{name}` words in quotation marks, such as "of the".')
    text = " ".join(listed) if name in _CASED else " ".join(listed).replace("İ", "i").lower()
    words = (text if name == "concord" else re.sub("[,;،、]", " ", text)).split()
    if name in _RULES and (bad := [w for w in words if not re.fullmatch(_RULES[name], w)]):
        raise InputError(f"{place}: `{name}` cannot take {bad[0]!r}. See docs/new-language.md.")
    return frozenset(words)


@cache
def replacements(rules: Words) -> list[tuple[str, str]]:
    """Parse rules of the form `old:new` or `old`. The longest `old` comes first."""
    parsed = (rule.partition(":")[::2] for rule in rules)
    return sorted(parsed, key=lambda rule: (-len(rule[0]), rule))


def with_other_endings(form: str, rules: Words) -> list[str]:
    """Return the form with its ending replaced, once for each rule that fits it."""
    fitting = ((old, new) for old, new in replacements(rules) if form.endswith(old))
    return list(filter(None, (form.removesuffix(old) + new for old, new in fitting)))
