"""Match a user's language, script and region with the codes that models and leaderboards use."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import langcodes

from semproj.text.languages import Language

# Codes that a model has made up, and varieties that models use to stand for a whole language.
_SYNONYMS = {
    "ns": "nso", "pob": "pt-BR", "no": "nb", "nor": "nb", "pbt": "ps", "fuv": "ff", "quy": "qu",
}  # fmt: skip


class Variety(NamedTuple):
    language: str
    script: str
    region: str | None

    @property
    def tag(self) -> str:
        """Its BCP 47 tag, with the script only if it is not the language's usual one."""
        is_usual = variety_of(self.language) == (self.language, self.script, None)
        return "-".join(
            filter(None, (self.language, None if is_usual else self.script, self.region))
        )


@cache
def variety_of(code: str) -> Variety | None:
    """Parse a code such as `fr`, `ben`, `cmn_Hans` or `pt_br`, or return None if it is not one."""
    base, _, rest = code.replace("_", "-").partition("-")
    tag = "-".join(filter(None, (_SYNONYMS.get(base, base), rest)))
    if not langcodes.tag_is_valid(tag):
        return None
    found = langcodes.get(tag).prefer_macrolanguage()
    script = found.maximize().script or "Latn"
    return Variety(found.language or "", "Kore" if script == "Hang" else script, found.territory)


def code_for(language: Language, codes: Iterable[str]) -> str | None:
    """Return the code that best fits the language, or None if none has its language and script.

    The region that was asked for comes first, and then no region. A code that names the script
    (`cmn_Hans`) beats one that leaves it to the model (`cmn`), and the language's own code
    (`ron`) beats a synonym (`mol`).
    """
    wanted = variety_of(language.tag)
    if wanted is None:
        return None
    own_codes = (wanted.language, langcodes.get(wanted.language).to_alpha3())

    def rank(code: str, found: Variety) -> tuple[bool, bool, bool, bool, str]:
        base, _, rest = code.partition("_")
        other_region = found.region != wanted.region
        return other_region, found.region is not None, len(rest) != 4, base not in own_codes, code

    ranks = [
        rank(code, found)
        for code in codes
        if (found := variety_of(code)) and found[:2] == wanted[:2]
    ]
    return min(ranks)[-1] if ranks else None
