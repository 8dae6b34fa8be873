"""Write tagged sentences as CoNLL-U, with a row for each word or multiword and senses in MISC."""

from collections.abc import Iterable, Mapping

from semproj.formats.raganato import MARKS
from semproj.formats.units import Unit
from semproj.records import PUNCTUATION
from semproj.wordnets.labels import offset_label


def conllu_sentence(comments: Mapping[str, str], units: Iterable[Unit]) -> str:
    """Return a sentence's comments and rows, with the empty line that ends it."""
    lines = [f"# {name} = {value}" for name, value in comments.items()]
    lines += (_row(number, unit) for number, unit in enumerate(units, 1))
    return "\n".join(lines) + "\n\n"


def _row(number: int, unit: Unit) -> str:
    token, misc = unit.token, []
    if token.meanings:
        misc.append(f"Confidence={unit.confidence}")
        if unit.tag:
            misc.append(f"Origin={unit.tag.origin}")
        misc.append("Sense=" + ",".join(offset_label(sense.synset) for sense in token.meanings))
        misc += (f"{mark.title().replace('_', '')}=Yes" for mark in MARKS if mark in token.attrs)
    if not unit.space_after:
        misc.append("SpaceAfter=No")
    pos = token.pos if token.lemma else ""  # `tag` analyses only the words that it gives a sense
    pos = "PROPN" if token.name else "PUNCT" if token.pos == PUNCTUATION else pos
    no_syntax = [""] * 5
    cells = [str(number), unit.form, token.lemma, pos, *no_syntax, "|".join(misc)]
    return "\t".join(cell or "_" for cell in cells)
