"""The options of `export`, `train`, `tag`, `evaluate` and `correct-bitext`."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from semproj.commands.options import shared

Documents = Annotated[
    str | None, Option(metavar="NAMES", help="Score only these, such as d006-d013.")
]
Predictions = Annotated[
    Path | None, Option(metavar="FILE", help="Write the answers as a key file of offsets.")
]


@dataclass(frozen=True)
class Export:
    format: Annotated[str, Option(metavar="NAME", help="One of the formats above.")]
    to: Annotated[
        Path, Option(metavar="PATH", help="The file or folder, or the start of the files' names.")
    ]
    stage: shared.Stage = None
    min_confidence: shared.MinConfidence = 0.0
    labels: Annotated[
        str, Option(metavar="KIND", help="For raganato: `offsets`, `keys` or `babelnet` ids.")
    ] = "offsets"
    babelnet_map: shared.BabelnetMap = None
    dev: Annotated[
        float | None,
        Option(
            metavar="SHARE",
            help="Hold out this share of the documents as a development set. For dataset, "
            "validation and test each get this share, by default 0.1.",
        ),
    ] = None
    corpus: Annotated[
        str | None,
        Option(metavar="NAME", help="For text, tsv and prompts: read this corpus, not a run."),
    ] = None
    limit: shared.Limit = None
    new_only: Annotated[
        bool, Option("--new-only", help="For lexicon, omw and lmf: pairs that the wordnet lacks.")
    ] = False
    accepted_only: Annotated[
        bool, Option("--accepted-only", help="For those too: pairs that a reviewer accepted.")
    ] = False
    keep_rejected: Annotated[
        bool,
        Option("--keep-rejected", help="For dataset, jsonl and lexicon: list rejected tags too."),
    ] = False
    translator: shared.Translator = None
    licence: Annotated[
        str | None,
        Option(
            "--licence",
            "--license",
            metavar="NAME",
            help="For the data card: the licence of any source that states none, such as yours.",
        ),
    ] = None
    sample: shared.Sample = None
    seed: shared.Seed = None
    lang: Annotated[
        str | None, Option(metavar="LANG", help="For prompts: the language to translate into.")
    ] = None
    model: Annotated[
        str | None, Option(metavar="NAME", help="For prompts: the chat model's name.")
    ] = None
    prompt: shared.Prompt = None
    overwrite: shared.Overwrite = False
    verified_only: Annotated[
        bool, Option("--verified-only", help="Only the sentences that a speaker has corrected.")
    ] = False
    after: shared.After = ()

    def given(self) -> dict[str, Any]:
        """Return the options that differ from their defaults."""
        values = ((field, getattr(self, field.name)) for field in fields(self))
        return {field.name: value for field, value in values if value != field.default}


@dataclass(frozen=True, kw_only=True)
class LearningOptions:
    stage: shared.Stage = None
    min_confidence: shared.MinConfidence = 0.0
    wordnet: shared.Wordnet = ()
    overwrite: shared.Overwrite = False
    machine: shared.OnDevice = None


@dataclass(frozen=True)
class Train(LearningOptions):
    sources: Annotated[
        Sequence[Path | str],
        Argument(metavar="[RUN]...", help="Runs or tagged corpora. By default the latest run."),
    ] = ()
    out: Annotated[
        Path | str | None, Option(metavar="DIR", help="The tagger's folder. By default RUN/tagger.")
    ] = None
    lang: Annotated[
        str | None, Option(metavar="LANG", help="The language, if the corpus does not name it.")
    ] = None
    babelnet_map: shared.BabelnetMap = None
    test: Annotated[
        Path | None,
        Option(metavar="FILE", help="A test set in Raganato XML, to score for the README."),
    ] = None


@dataclass(frozen=True)
class Tag(shared.WordOptions):
    file: Annotated[
        Path | str, Argument(metavar="FILE", help="Plain text or CoNLL-U, or - for standard input.")
    ]
    tagger: Annotated[
        Path | None,
        Option(metavar="DIR", help="The folder that `train` saved, or a run that has one."),
    ] = None
    lang: Annotated[
        str | None,
        Option(metavar="LANG", help="Tag this language with no training, and its wordnet if any."),
    ] = None
    format: Annotated[
        str | None,
        Option(metavar="NAME", help="text, jsonl, conllu or raganato. By default like the input."),
    ] = None
    to: Annotated[
        Path | None,
        Option(
            "--to",
            "--out",
            metavar="FILE",
            help="By default standard output. For raganato, the stem of the XML and its key file.",
        ),
    ] = None
    min_confidence: Annotated[
        float | None,
        Option(min=0, max=1, metavar="P", help="Leave a word untagged below this. By default 0.3."),
    ] = None
    context: Annotated[
        str,
        Option(metavar="NAME", help="`passage` uses nearby lines, up to an empty one; or `line`."),
    ] = "passage"
    names: shared.Names = False
    guess: Annotated[
        bool,
        Option(help="Also give senses that neither the wordnet nor the corpus has for a word."),
    ] = True
    check_language: Annotated[
        bool, Option(help="Refuse a text that seems to be in another language.")
    ] = True
    top: Annotated[
        int, Option(min=0, max=100, metavar="N", help="Rank each word's N likeliest senses.")
    ] = 0
    details: Annotated[
        bool, Option("--details", help="Add each sense's gloss, ILI id and synonyms.")
    ] = False
    explain: Annotated[bool, Option("--explain", help="Say why a word has no tag.")] = False
    overwrite: shared.Overwrite = False
    machine: shared.OnDevice = None


@dataclass(frozen=True)
class WsdTest:
    """The files of a test set, and the documents in it to score."""

    data: Annotated[
        Path,
        Option(
            "--test",
            metavar="FILE",
            help="Raganato XML, with its key file beside it. Or, to score on a wordnet's example "
            "sentences, its file or `wordnet-examples`.",
        ),
    ]
    inventory: Annotated[
        Path | None, Option(metavar="FILE", help="A sense inventory: each word's candidate senses.")
    ] = None
    babelnet_map: shared.BabelnetMap = None
    documents: Documents = None


@dataclass(frozen=True)
class EvaluateWsd(LearningOptions):
    train: Annotated[
        Sequence[str],
        Argument(
            metavar="[RUN]...",
            help="Runs or tagged corpora to train on, a saved tagger, or `none` for no run.",
        ),
    ]
    test: WsdTest
    tagger: Annotated[
        str,
        Option(
            metavar="NAME",
            help="fusion (all the evidence, as in `tag`), embedding (nearest sense vector), "
            "nb (naive Bayes) or mfs (most frequent sense).",
        ),
    ] = "fusion"
    compare: Annotated[
        str | None,
        Option(metavar="RUN", help="Another run or corpus, or `projected`: this run uncorrected."),
    ] = None
    raw: Annotated[
        bool, Option("--raw", help="Give the tagger plain text, without lemmas or parts of speech.")
    ] = False
    names: shared.Names = False
    predictions: Predictions = None
    lang: Annotated[
        str | None,
        Option(metavar="LANG", help="The language of a wordnet's examples, if there is no run."),
    ] = None


@dataclass(frozen=True)
class EvaluateProjection:
    source: Annotated[
        Path, Option(metavar="FILE", help="The tagged English text, in Raganato XML.")
    ]
    target: Annotated[
        Path, Option(metavar="FILE", help="Its translation in Raganato XML, with gold senses.")
    ]
    raw: Annotated[
        bool, Option("--raw", help="Ignore the target's lemmas and multiwords, as in a real run.")
    ] = False
    lang: Annotated[
        str | None,
        Option(metavar="LANG", help="The target's language, if the file does not name it."),
    ] = None
    wordnet: shared.Wordnet = ()
    documents: Documents = None
    babelnet_map: shared.BabelnetMap = None
    predictions: Predictions = None
    overwrite: shared.Overwrite = False
    machine: shared.OnDevice = None


@dataclass(frozen=True)
class EvaluateAlignment:
    file: Annotated[
        Path,
        Argument(help="X.src-tgt with X.gold beside it, or a TSV of source, target and links."),
    ]
    gold: Annotated[
        Path | None, Option(metavar="FILE", help="The gold links, if they are in another file.")
    ] = None
    first: Annotated[
        int | None, Option(min=0, max=1, metavar="N", help="Whether the links count from 0 or 1.")
    ] = None
    machine: shared.OnDevice = None
    simalign: Annotated[
        bool,
        Option("--simalign", help="Score SimAlign's Itermax on the same encoder, as a baseline."),
    ] = False


@dataclass(frozen=True)
class BitextJob:
    source: Annotated[
        Path,
        Option(metavar="FILE", help="One side in Raganato XML (A.data.xml), or a EuroSense file."),
    ]
    out: Annotated[Path, Option(metavar="DIR", help="A new folder for the results.")]
    method: Annotated[
        str, Option(metavar="NAME", help="mwn (multilingual wordnet) or bp (bipartite graph).")
    ]
    target: Annotated[
        Path | None, Option(metavar="FILE", help="The other side in Raganato XML (B.data.xml).")
    ] = None
    langs: Annotated[
        str | None,
        Option(metavar="A,B", help="The two languages, for EuroSense or files that name none."),
    ] = None
    alignments: Annotated[
        Path | None,
        Option(metavar="FILE", help="A line of links for each pair. By default semproj aligns."),
    ] = None
    wordnet: Annotated[
        Sequence[str],
        Option(metavar="FILE", help="A wordnet with any ids, in place of its language's open one."),
    ] = ()
    alpha: Annotated[float, Option(metavar="P", help="BP's threshold, above 0.5.")] = 0.8
    babelnet_map: shared.BabelnetMap = None
    overwrite: shared.Overwrite = False
