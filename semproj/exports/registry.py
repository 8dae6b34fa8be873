"""The export formats. A format is one entry here and one function.

`--help` reads this module, so it imports nothing heavy. A writer is imported when it is used.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Literal

from semproj.errors import InputError

if TYPE_CHECKING:
    from semproj.exports.request import ExportRequest

Content = Literal["corpus", "entries", "english"]
"""What a format holds: the tagged translation, wordnet entries, or the English to translate."""
_COMMON = ("format", "to", "overwrite", "stage", "min_confidence", "babelnet_map", "licence")
_OPTIONS: dict[Content, tuple[str, ...]] = {
    "corpus": ("dev", "translator"),
    "entries": ("new_only", "accepted_only", "translator"),
    "english": ("corpus", "limit", "sample", "seed"),
}


@dataclass(frozen=True)
class Format:
    name: str
    content: Content
    writer: str
    """`module:function` in this package. It takes an `ExportRequest` and returns counts."""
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
        module, function = self.writer.split(":")
        return getattr(import_module(f"{__package__}.{module}"), function)


_ALL = (
    Format(
        "dataset", "corpus", "dataset:write_dataset",
        "a folder of Parquet files for the Hugging Face hub and `datasets`",
        is_folder=True, is_collection=True, extra_options=("keep_rejected",),
    ),
    Format(
        "jsonl", "corpus", "rows:write_jsonl", "JSON Lines, one sentence on each line",
        extra_options=("keep_rejected",),
    ),
    Format(
        "raganato", "corpus", "corpora:export_raganato",
        "Raganato XML (PATH.data.xml), with its key file and a sense inventory",
        endings=(".data.xml", ".gold.key.txt", ".inventory.txt"),
        extra_options=("labels",),
    ),
    Format("nltk", "corpus", "corpora:export_nltk", "SemCor XML, as NLTK reads it", is_folder=True),
    Format("semcor", "corpus", "corpora:export_semcor", "SemCor's original SGML", is_folder=True),
    Format("ufsac", "corpus", "corpora:export_ufsac", "UFSAC XML"),
    Format("conllu", "corpus", "corpora:export_conllu", "CoNLL-U, with the senses in MISC"),
    Format(
        "bitext", "corpus", "corpora:export_bitext",
        "sentence pairs (PATH.src-tgt) and word links",
        endings=(".src-tgt", ".links"),
    ),
    Format(
        "lexicon", "entries", "wordnet_files:write_sheet",
        "the pairs of synset and lemma, as .csv or .xlsx for a speaker to review",
    ),
    Format("omw", "entries", "wordnet_files:write_omw", "those pairs as an OMW tab file"),
    Format("lmf", "entries", "wordnet_files:write_lmf", "those pairs as a WN-LMF wordnet"),
    Format("text", "english", "english:write_text", "the English to translate, as plain text"),
    Format("tsv", "english", "english:write_tsv", "the English to translate, with sentence ids"),
    Format(
        "prompts", "english", "english:write_prompts",
        "the English to translate, as a batch of requests for a chat model",
        extra_options=("lang", "model", "prompt"),
    ),
)  # fmt: skip
FORMATS = {entry.name: entry for entry in _ALL}


def find_format(name: str) -> Format:
    if name.lower() not in FORMATS:
        raise InputError(f"Unknown format {name!r}. Give one of {', '.join(FORMATS)}.")
    return FORMATS[name.lower()]
