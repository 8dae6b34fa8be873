"""The settings of the stages, as a run's manifest stores them.

A stage's shards depend on its settings and on the stage before, and on nothing else. The settings
of the `translated` stage are those of its back end, in `translation/settings.py`.
"""

from msgspec import Struct
from msgspec.structs import asdict

from semproj.correction import bp
from semproj.inference.catalogue import EncoderEntry
from semproj.wordnets.omw import DEFAULT, NONE, spelt_out
from semproj.wordnets.target import WordnetSource

ALIGNERS = ("semproj", "simalign")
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
    after: tuple[str, ...] = ()


class AlignSettings(Struct, frozen=True):
    encoder: EncoderEntry
    tokeniser: str
    word_rules: str = ""
    """A hash of the rules that split a translation into words."""
    link_rules: str = ""
    """A hash of the rules and weights that decide the links."""
    semproj: str = ""
    compute_type: str = ""
    batch_tokens: int = 0
    aligner: str = ALIGNERS[0]


class LexiconSettings(Struct, frozen=True):
    """Where a run's words came from, and the aggregates that hold its own copy of them.

    With that copy, `correct`, exports and cluster workers see the same words as `project` did,
    even after the user's files have changed or moved.
    """

    wordnet: list[str]
    """Empty for the open wordnet, or `none`, or the user's files: after `default` if added."""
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

    @property
    def wordnet_option(self) -> list[str]:
        """The values of `--wordnet` that give this wordnet."""
        if self.wordnet[:1] in ([], [DEFAULT]):
            return self.wordnet[1:]
        return spelt_out([NONE, *self.wordnet])


class ProjectSettings(Struct, frozen=True):
    lexicon: LexiconSettings
    semproj: str = ""
    rules: str = ""
    """A hash of the grammar and the weights that the tags depend on."""


class CorrectChoices(Struct, frozen=True, kw_only=True):
    """The options of `correct` that a run remembers, with their values for a new run."""

    method: str = "both"
    alpha: float = bp.ALPHA
    fill: bool = False
    mend: bool = True


class CorrectSettings(CorrectChoices, frozen=True):
    lexicon: LexiconSettings
    own_wordnet: bool = False
    """Whether the wordnet was given to `correct`, rather than taken over from `project`."""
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


def differing(known: Struct, wanted: Struct) -> list[str]:
    """Return the names of the settings that differ, or that only one of the records has."""
    old, new = asdict(known), asdict(wanted)
    return [name for name in old | new if old.get(name) != new.get(name)]
