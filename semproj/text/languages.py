"""What a user means by `--lang`, and how other people's language codes map onto it."""

from collections.abc import Iterable
from functools import cache

import langcodes
from msgspec import Struct

from semproj.errors import InputError

RIGHT_TO_LEFT = {"Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm"}
UNSPACED = {"Hans", "Hant", "Jpan", "Thai", "Khmr", "Laoo", "Mymr", "Tibt"}
# Where a resource files a language under a code that is not a plain synonym of ours.
SAME_RESOURCES = {"no": "nb"}


class Language(Struct, frozen=True, cache_hash=True):
    tag: str
    """BCP 47, in its shortest form: `fr`, `pt-BR`, `zh-Hant`."""
    code: str
    iso3: str
    name: str
    script: str
    grammar: str = ""
    """The text of the user's own `.toml`, whose fields take the place of the built-in ones."""

    @property
    def direction(self) -> str:
        return "rtl" if self.script in RIGHT_TO_LEFT else "ltr"

    @property
    def is_unspaced(self) -> bool:
        """Whether its script is written without spaces between words."""
        return self.script in UNSPACED

    def is_called(self, code: str) -> bool:
        """Return whether a code from a model or a resource names this language."""
        return _canonical(code) == SAME_RESOURCES.get(self.code, self.code)

    def among(self, codes: Iterable[str]) -> str | None:
        """Return the first of the codes that names this language."""
        return next((code for code in codes if self.is_called(code)), None)


@cache
def _canonical(code: str) -> str | None:
    if not langcodes.tag_is_valid(code):
        return None
    language = langcodes.get(code).prefer_macrolanguage().language or ""
    return SAME_RESOURCES.get(language, language)


@cache
def find_language(text: str) -> Language:
    """Return the language of an ISO 639 code, a BCP 47 tag or an English name, in any case."""
    language = _by_code(text.strip()) or _by_name(text.strip())
    if language is None or language.language in (None, "mul", "mis", "zxx"):
        raise InputError(
            f"Unknown language {text!r}. Give a code or an English name, such as fr, ben or "
            "Swahili; `semproj languages` lists those that have a model."
        )
    language = language.prefer_macrolanguage().simplify_script()
    plain = langcodes.get(language.language or "")
    return Language(
        tag=language.to_tag(),
        code=plain.to_tag(),
        iso3=plain.to_alpha3(),
        name=language.display_name(),
        script=language.maximize().script or "Latn",
    )


def _by_code(text: str) -> langcodes.Language | None:
    return langcodes.get(text) if text and langcodes.tag_is_valid(text) else None


def _by_name(text: str) -> langcodes.Language | None:
    def look_up(name: str) -> langcodes.Language | None:
        try:
            return langcodes.find(name, language="en")
        except LookupError:
            return None

    # `find` accepts anything that starts with a name, so "Germanic" would become German.
    language = look_up(text)
    if language and (
        language.display_name().lower() == text.lower() or language != look_up(text[:-1])
    ):
        return language
    return None
