"""A run's manifest, which records its stages, and the receipts of its shards."""

from typing import Any

from msgspec import Struct

from semproj.runs.inputs import CORRECTION_WORDNET, Inputs
from semproj.runs.settings import RunOptions

FORMAT = 1
STAGES = ("source", "translated", "aligned", "projected", "corrected")
COMMAND_OF_STAGE = {
    "source": "translate",
    "translated": "translate",
    "aligned": "project",
    "projected": "project",
    "corrected": "correct",
}
STAGE_OF_INPUT = {
    **dict.fromkeys(("corpus", "babelnet_map"), "source"),
    **dict.fromkeys(("translations", "prompt", "model"), "translated"),
    **dict.fromkeys(("wordnet", "lemmas", "function_words", "grammar"), "projected"),
    CORRECTION_WORDNET: "corrected",
}
Counts = dict[str, int]


class Stage(Struct):
    settings: dict[str, Any]
    inputs: str
    """A hash of the settings and of the stage before."""
    tables: dict[str, str] = {}
    """The names of the aggregates that the stage's shards were made with."""
    digest: str = ""
    """A hash of the stage's shards. It is set last, so a stage without one is unfinished."""
    counts: Counts = {}
    before_repair: str = ""
    """The earlier `digest`, kept while damaged shards are made again, to compare with the new."""


class Manifest(Struct):
    format: int
    language: str
    wordnet: str
    """The edition of English WordNet that the synsets are from."""
    shards: list[int]
    """The number of sentences in each shard."""
    stages: dict[str, Stage]
    withdrawn: dict[str, dict[str, Any]] = {}
    """The settings of the stages that are to be made again, so that the run remembers them."""
    options: RunOptions = RunOptions()
    """The user's choices that belong to no one stage, such as the translator's name."""
    inputs: Inputs = {}
    likeness: float | None = None
    """The median likeness of the sentence pairs, which `aligned` measures."""
    grammar: str = ""
    """The text of the user's `--grammar` file."""


class Receipt(Struct, omit_defaults=True):
    """A shard's hash and counts. The shard is done only while it has a receipt that fits it."""

    inputs: str
    sha256: str
    counts: Counts
    tables: dict[str, str] = {}
    rows: list[int] | None = None
    """Which of the source shard's sentences the shard holds, if it does not hold all."""
