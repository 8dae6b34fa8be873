"""The settings of the stages, as a run's manifest stores them.

A stage's shards depend on its settings and on the stage before, and on nothing else. The settings
of the `translated` stage are those of its back end, in `translation/backends/`.
"""

from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from semproj.correction import bp
from semproj.inference import confidence
from semproj.inference.catalogue import EncoderEntry
from semproj.lexicon import guessing
from semproj.runs.aggregates import hash_of
from semproj.runs.run import Run
from semproj.text.grammar import grammar_of
from semproj.text.languages import Language
from semproj.wordnets.target import WordnetSource

S = TypeVar("S")
LEARN = "learn"
"""The value of `--lemmas` that sets the lemmatiser aside."""


class RunOptions(Struct, frozen=True, omit_defaults=True):
    """The options of `translate` that a run remembers beside its stages' settings."""

    translator: str | None = None
    trust_translations: bool | None = None
    quality: str | None = None
    concurrency: int | None = None


class SourceSettings(Struct, frozen=True, omit_defaults=True):
    corpus: str
    sha256: str
    limit: int | None
    sample: int | None = None
    seed: int | None = None
    babelnet_map: str | None = None


class AlignSettings(Struct, frozen=True):
    encoder: EncoderEntry
    tokeniser: str
    word_rules: str
    """A hash of the rules that split a translation into words."""
    link_rules: str
    """A hash of the rules and weights that decide the links."""
    semproj: str = ""
    compute_type: str = ""
    batch_tokens: int = 0


class LexiconSettings(Struct, frozen=True):
    """Where a run's words came from, and the aggregates that hold its own copy of them.

    With that copy, `correct`, exports and cluster workers see the same words as `project` did,
    even after the user's files have changed or moved.
    """

    wordnet: list[str]
    """The user's files or `none`. It is empty for the Open Multilingual Wordnet."""
    sources: list[WordnetSource]
    size: int
    lemmatiser: str | None
    table: str
    """The aggregate that holds the wordnet, and the user's lemmas and function words."""
    lemmas: str | None = None
    function_words: str | None = None
    learnt: str = ""
    """The aggregate that holds the lemmas and function words that were learnt from the run."""
    learnt_from: str = ""
    """A hash of everything that they were learnt from."""

    def as_dict(self) -> dict[str, Any]:
        return msgspec.to_builtins(self)


class ProjectSettings(Struct, frozen=True):
    lexicon: LexiconSettings
    semproj: str = ""
    rules: str = ""
    """See `rules_digest`."""


class CorrectSettings(Struct, frozen=True):
    """The user's choices, followed by hashes that the stage fills in."""

    lexicon: LexiconSettings
    method: str = "both"
    alpha: float = bp.ALPHA
    fill: bool = False
    own_wordnet: bool = False
    """Whether the wordnet was given to `correct`, rather than taken over from `project`."""
    mend: bool = True
    quality: str = "fast"
    asks_endpoint: bool = False
    """Whether the chat model has been asked to mend, so that its replies are in the run."""
    semproj: str = ""
    rules: str = ""
    tagger: str = ""
    overrides: str = ""
    """The aggregate that holds the judgements of audits."""
    review: str = ""
    """The aggregate that holds the verdicts of reviewed sheets."""


def remembered(run: Run, stage: str, kind: type[S]) -> S | None:
    """Return the settings that a stage has or last had, or None if it was never begun."""
    stored = run.remembered(stage)
    return msgspec.convert(stored, kind) if stored else None


def options_of(run: Run) -> RunOptions:
    return msgspec.convert(run.manifest.options, RunOptions)


def rules_digest(language: Language) -> str:
    """Return a hash of the grammar and the weights that tags depend on, which users may edit."""
    return hash_of([grammar_of(language), confidence.weights(), guessing.weights()])
