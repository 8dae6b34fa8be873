"""What a card says of its sources: what their licences allow, and how to cite them."""

import re
import tomllib
from collections.abc import Sequence
from enum import IntEnum
from importlib.resources import files

from semproj import __version__
from semproj.runs.provenance import Part

_TEX_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "&%$#_"} | dict.fromkeys("\\{}~^\n\r", " ")
)


class Terms(IntEnum):
    """Kinds of licence, from the most permissive to the strictest."""

    CREDIT = 0
    SHARE_ALIKE = 1
    UNKNOWN = 2
    NON_COMMERCIAL = 3
    NO_DERIVATIVES = 4


_NAMES = {
    Terms.NO_DERIVATIVES: r"\bnd\b|no ?deriv",
    Terms.NON_COMMERCIAL: r"\bnc\b|non ?commercial|(research|academic) (use |purposes )?only",
    Terms.SHARE_ALIKE: r"\bby sa\b|share ?alike|\b[al]?gpl|\bgfdl\b|\bcecill\b|\bodbl\b",
    Terms.CREDIT: r"^(cc|odc) by[ \d]*$|^(mit|bsd|apache|cc0|public domain)\b|^wordnet$|"
    r"^princeton's|wordnet princeton edu|creativecommons org (licenses by \d|publicdomain)|"
    r"opensource org licenses (mit|apache|bsd)",
}
"""Patterns for a licence's name in lower case, with punctuation as spaces. The first match wins."""


def terms_of(licence: str) -> Terms:
    words = re.sub(r"[^\w']+", " ", licence.lower()).strip()
    return next((terms for terms, name in _NAMES.items() if re.search(name, words)), Terms.UNKNOWN)


def bibtex(parts: Sequence[Part]) -> str:
    """Return an entry for each known paper, and a `@misc` entry for each source without one."""
    text = files(__package__).joinpath("templates/citations.toml").read_text("utf-8")
    entries = []
    covered: set[Part] = set()
    for key, fields in tomllib.loads(text).items():
        kind, pattern = fields.pop("type", "inproceedings"), fields.pop("for")
        if cited := [part for part in parts if re.search(pattern, f"{part.role}: {part.name}")]:
            entries.append(_entry(kind, key, fields))
            covered.update(cited if pattern else ())
    for number, part in enumerate(parts):
        if part not in covered and part.role in ("Wordnet", "Translation", "Aligner"):
            fields = {"key": part.name, "title": part.name}
            fields |= {"howpublished": part.url} if "." in part.url else {}
            if part.role == "Wordnet" or part.url:
                entries.append(_entry("misc", f"{part.role.lower()}{number}", fields))
    software = {"author": "The semproj maintainers", "title": f"semproj {__version__}"}
    return "\n".join([*entries, _entry("misc", "semproj", software)])


def _entry(kind: str, key: str, fields: dict[str, str]) -> str:
    lines = [f"@{kind}{{{key},"]
    for name, value in fields.items():
        text = str(value).translate(_TEX_ESCAPES)
        is_literal = name == "title" or (name == "author" and "," not in text)
        lines.append(f"  {name} = {{{'{' + text + '}' if is_literal else text}}},")
    return "\n".join([*lines, "}\n"])
