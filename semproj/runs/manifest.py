"""A run's manifest, which records its stages, and the receipts of its shards."""

from typing import Any

from msgspec import Struct

from semproj.runs.inputs import CORRECTION_WORDNET, InputFile, Inputs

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
    **dict.fromkeys(("wordnet", "lemmas", "function_words"), "projected"),
    CORRECTION_WORDNET: "corrected",
}
_NOT_FILES = (None, "semcor", "sample", "wordnet-examples", "none", "learn")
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


class Manifest(Struct, omit_defaults=True):
    format: int
    language: str
    wordnet: str
    """The edition of English WordNet that the synsets are from."""
    shards: list[int]
    """The number of sentences in each shard."""
    stages: dict[str, Stage]
    withdrawn: dict[str, dict[str, Any]] = {}
    """The settings of the stages that are to be made again, so that the run remembers them."""
    options: dict[str, Any] = {}
    """The user's choices that belong to no one stage, such as the translator's name."""
    inputs: Inputs = {}


class Receipt(Struct, omit_defaults=True):
    """A shard's hash and counts. The shard is done only while it has a receipt that fits it."""

    inputs: str
    sha256: str
    counts: Counts
    tables: dict[str, str] = {}
    rows: list[int] | None = None
    """Which of the source shard's sentences the shard holds, if it does not hold all."""


def migrated(manifest: Manifest) -> Manifest:
    """Fill in what the manifests of earlier versions do not say."""
    if corrected := manifest.stages.get("corrected"):
        settings, projected = corrected.settings, manifest.stages["projected"].settings
        differs = settings["lexicon"]["wordnet"] != projected["lexicon"]["wordnet"]
        settings.setdefault("own_wordnet", differs)
    manifest.inputs = _inputs_in_settings(manifest) | manifest.inputs
    return manifest


def _inputs_in_settings(manifest: Manifest) -> Inputs:
    """Return the files that the settings name, which is all that version 0.2.0 kept of them."""
    stored = manifest.withdrawn | {name: stage.settings for name, stage in manifest.stages.items()}
    source, translated, _, projected, corrected = (stored.get(name, {}) for name in STAGES)
    lexicon = projected.get("lexicon", {})
    typed = {
        **{option: [source.get(option)] for option in ("corpus", "babelnet_map")},
        **{option: [lexicon.get(option)] for option in ("lemmas", "function_words")},
        "wordnet": lexicon.get("wordnet", []),
        CORRECTION_WORDNET: corrected["lexicon"]["wordnet"] if corrected.get("own_wordnet") else [],
    }
    inputs = {
        option: [InputFile(path) for path in paths if path not in _NOT_FILES]
        for option, paths in typed.items()
    }
    if path := translated.get("translations"):
        inputs["translations"] = [InputFile(path, sha256=translated["sha256"])]
    return {option: named for option, named in inputs.items() if named}
