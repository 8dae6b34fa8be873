"""Work out what the data may be used for, from the licences of its sources and models."""

import re
from collections.abc import Sequence
from enum import IntEnum

from semproj.runs.provenance import Part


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


def strictest(parts: Sequence[Part]) -> Terms:
    return max(terms_of(part.licence) for part in parts)


def statements(parts: Sequence[Part]) -> list[tuple[str, list[Part]]]:
    """Return the sentences on permitted use, each with the sources and models that it concerns."""
    by_terms = {terms: [p for p in parts if terms_of(p.licence) is terms] for terms in Terms}
    sentences = {
        Terms.NO_DERIVATIVES: "**The data may not be shared** without the owner's permission, "
        "since these sources allow no derivative works:",
        Terms.NON_COMMERCIAL: "**Use the data for non-commercial purposes only**, as these sources "
        "require:",
        Terms.UNKNOWN: "**The licence of these sources is unknown to semproj**, so it cannot say "
        "that any use is allowed. Ask whoever made them:",
        Terms.SHARE_ALIKE: "These sources are share-alike: whatever derives from them must be "
        "shared under the same terms.",
    }
    restrictions = [(text, by_terms[terms]) for terms, text in sentences.items() if by_terms[terms]]
    if strictest(parts) > Terms.SHARE_ALIKE:
        return restrictions
    allowed = (
        "**The data may be used and shared for any purpose, including commercial use**, with "
        "credit to each source and a copy of its licence notice."
    )
    return [(allowed, []), *restrictions]
