"""The export formats. A format is one entry here, and `export_NAME` in `writers`.

`--help` reads this module, so it imports nothing heavy. A writer is imported when it is used.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from semproj.errors import InputError

if TYPE_CHECKING:
    from semproj.commands.exports.selection import ExportRequest

Content = Literal["corpus", "entries", "english"]
"""What a format holds: the tagged translation, wordnet entries, or the English to translate."""
_COMMON = ("format", "to", "overwrite", "stage", "min_confidence", "babelnet_map", "licence")
_OPTIONS: dict[Content, tuple[str, ...]] = {
    "corpus": ("dev", "translator", "verified_only"),
    "entries": ("new_only", "accepted_only", "translator"),
    "english": ("corpus", "limit", "sample", "seed", "after"),
}


@dataclass(frozen=True)
class Format:
    name: str
    content: Content
    summary: str
    endings: tuple[str, ...] = ("",)
    """The suffix that is added to `--to` for each file that the format writes."""
    is_folder: bool = False
    is_collection: bool = False
    """True if one folder holds the data card, all splits and any number of languages."""
    extra_options: tuple[str, ...] = ()
    """The options that only this format takes."""

    @property
    def options(self) -> tuple[str, ...]:
        """Return the fields of `Export` that apply to this format."""
        return (*_COMMON, *_OPTIONS[self.content], *self.extra_options)

    @property
    def is_file(self) -> bool:
        return self.endings == ("",) and not self.is_folder

    def load(self) -> Callable[["ExportRequest"], Counter[str]]:
        from semproj.commands.exports import writers

        return getattr(writers, f"export_{self.name}")


_ALL = (
    Format(
        "dataset",
        "corpus",
        "a folder of Parquet files for the Hugging Face hub and `datasets`",
        is_folder=True,
        is_collection=True,
        extra_options=("keep_rejected",),
    ),
    Format(
        "jsonl", "corpus", "JSON Lines, one sentence on each line", extra_options=("keep_rejected",)
    ),
    Format(
        "raganato",
        "corpus",
        "Raganato XML (PATH.data.xml), with its key file and a sense inventory",
        endings=(".data.xml", ".gold.key.txt", ".inventory.txt"),
        extra_options=("labels",),
    ),
    Format("nltk", "corpus", "SemCor XML, as NLTK reads it", is_folder=True),
    Format("semcor", "corpus", "SemCor's original SGML", is_folder=True),
    Format("ufsac", "corpus", "UFSAC XML"),
    Format("conllu", "corpus", "CoNLL-U, with the senses in MISC"),
    Format(
        "bitext",
        "corpus",
        "sentence pairs (PATH.src-tgt) and word links",
        endings=(".src-tgt", ".links"),
    ),
    Format(
        "lexicon",
        "entries",
        "the pairs of synset and lemma, as .csv or .xlsx for a speaker to review",
        extra_options=("keep_rejected",),
    ),
    Format("omw", "entries", "those pairs as an OMW tab file"),
    Format("lmf", "entries", "those pairs as a WN-LMF wordnet"),
    Format("text", "english", "the English to translate, as plain text"),
    Format("tsv", "english", "the English to translate, with sentence ids"),
    Format(
        "prompts",
        "english",
        "the English to translate, as a batch of requests for a chat model",
        extra_options=("lang", "model", "prompt"),
    ),
)
FORMATS = {entry.name: entry for entry in _ALL}


def find_format(name: str) -> Format:
    if name.lower() not in FORMATS:
        raise InputError(f"Unknown format {name!r}. Give one of {', '.join(FORMATS)}.")
    return FORMATS[name.lower()]
