"""The data card that goes with every export."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path

from semproj import files
from semproj.exports.selection import Selection
from semproj.store.provenance import commands, provenance

_CITATIONS = """\
- SemCor: Miller, Leacock, Tengi and Bunker (1993). A Semantic Concordance.
- WordNet: Miller (1995). WordNet: A Lexical Database for English.
- Open Multilingual Wordnet: Bond and Foster (2013). Linking and Extending an Open Multilingual
  Wordnet. Cite each wordnet named above as well.
- Translating SemCor: Nasiruddin, Tchechmedjiev, Blanchon and Schwab. Création rapide et efficace
  d'un système de désambiguïsation lexicale pour une langue peu dotée.
- MWN and BP: Mallik and Kondrak. Correcting Sense Annotations Using Wordnets and Translations.
- Alignment: Jalili Sabet et al. (2020). SimAlign. Feng et al. (2022). Language-agnostic BERT
  Sentence Embedding.
"""


def card_path(export: Path) -> Path:
    export = export.absolute()
    return export.with_name(f"{export.name}.card.md")


def write_card(
    export: Path,
    selections: Sequence[Selection],
    counts: Mapping[str, int],
    command: list[str],
    corpus: str = "",
) -> None:
    """With no selections, the export is the English of `corpus`."""
    sources = [
        f"{name}: {fact}" for s in selections for name, fact in provenance(s.run, s.stage).items()
    ]
    repeat = [*(c for s in selections for c in commands(s.run, s.stage)), command]
    sections = {
        "Counts": [f"{name}: {count:,}" for name, count in counts.items()],
        "Sources, models and licences": list(dict.fromkeys(sources))
        or [f"Corpus: {corpus}, under its own licence"],
        "To repeat it": [shlex.join(words) for words in repeat],
    }
    with files.writing(card_path(export)) as file:
        file.write("# Data card\n\n")
        if selections:
            file.write(
                "**The sense tags are automatic.** They were projected from English along "
                "automatic word links, and some are wrong. `semproj audit` measures how many.\n\n"
            )
        for heading, lines in sections.items():
            # Indented as code, so that file names and the like are never read as markup.
            body = "".join(f"    {' '.join(line.splitlines())}\n" for line in lines)
            file.write(f"## {heading}\n\n{body}\n")
        file.write(f"## Citations\n\n{_CITATIONS}")
