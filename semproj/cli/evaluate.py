"""The `evaluate` commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from semproj.cli import options as o
from semproj.cli.output import print_json, print_table, run_or_last
from semproj.cli.tagger import Names
from semproj.cli.tools import Overwrite

if TYPE_CHECKING:
    from semproj.evaluation.scoring import F1Score
    from semproj.system.significance import Comparison


def _print_scores(title: str, scores: "dict[str, F1Score]") -> None:
    rows = (
        (name, s.instances, s.answered, s.precision, s.recall, s.f1, s.f1_interval)
        for name, s in scores.items()
    )
    print_table([title, "instances", "answered", "P", "R", "F1", "95% interval"], rows)


def _print_comparison(first: str, second: str, result: "Comparison") -> None:
    print(
        f"Right only with {first}: {result.only_first}; only with {second}: "
        f"{result.only_second}. McNemar p = {result.p_value:.2g}"
    )


def _last_run_or_none() -> str:
    from semproj.errors import RunError
    from semproj.system.progress import notice

    try:
        return str(run_or_last(None))
    except RunError:
        notice("There is no run here, so the tagger uses only English SemCor and the wordnet.")
        return "none"


def wsd(
    test: Annotated[
        Path,
        Option(metavar="FILE", help="The test set in Raganato XML, with its key file beside it."),
    ],
    train: Annotated[
        list[str] | None,
        Argument(
            metavar="[RUN]...",
            help="Runs or tagged corpora to train on, a saved tagger, or `none` for no run.",
            show_default=False,
        ),
    ] = None,
    inventory: Annotated[
        Path | None, Option(metavar="FILE", help="A sense inventory: each word's candidate senses.")
    ] = None,
    babelnet_map: o.BabelnetMap = None,
    tagger: Annotated[
        str,
        Option(
            metavar="NAME",
            help="fusion (all the evidence, as in `tag`), embedding (nearest sense vector), "
            "nb (naive Bayes) or mfs (most frequent sense).",
        ),
    ] = "fusion",
    compare: Annotated[
        str | None,
        Option(
            metavar="RUN",
            help="Compare with another run or corpus, or with `projected`: this run uncorrected.",
        ),
    ] = None,
    raw: Annotated[
        bool, Option("--raw", help="Give the tagger plain text, without lemmas or parts of speech.")
    ] = False,
    names: Names = False,
    wordnet: o.Wordnet = None,
    stage: o.Stage = None,
    min_confidence: o.MinConfidence = 0.0,
    documents: o.Documents = None,
    predictions: o.Predictions = None,
    overwrite: Overwrite = False,
    device: o.Device = "auto",
    threads: o.Threads = None,
    as_json: o.Json = False,
) -> None:
    """Score the tagger that `train` would save, and its baselines, on a test set.

    \b
    semproj evaluate wsd runs/fr --test fr.data.xml --compare projected
    semproj evaluate wsd none --test it.data.xml --raw
    semproj evaluate wsd semcor --test en.data.xml --tagger nb
    """
    from semproj.commands.wsd import WsdTest, evaluate_wsd
    from semproj.inference.machine import Machine

    result = evaluate_wsd(
        train or [_last_run_or_none()],
        WsdTest(test, inventory, babelnet_map, documents),
        tagger=tagger.lower(),
        compare=compare,
        stage=stage,
        min_confidence=min_confidence,
        wordnet=wordnet or (),
        raw=raw,
        names=names,
        predictions=predictions,
        overwrite=overwrite,
        machine=Machine(device, threads),
    )
    if as_json:
        print_json(result)
        return
    _print_scores("Tagger", result.scores)
    print()
    _print_scores(result.tagger, result.by_pos)
    print()
    for other, comparison in result.comparisons.items():
        _print_comparison(result.tagger, other, comparison)
    if result.confidence:
        print(
            f"The more confident half of the answers is {result.confidence.confident_half:.1f}% "
            f"right. The calibration error is {result.confidence.error:.3f}."
        )
    print(result.signature)


def projection(
    source: Annotated[
        Path, Option(metavar="FILE", help="The tagged English text, in Raganato XML.")
    ],
    target: Annotated[
        Path, Option(metavar="FILE", help="Its translation in Raganato XML, with gold senses.")
    ],
    raw: Annotated[
        bool, Option("--raw", help="Ignore the target's lemmas and multiwords, as in a real run.")
    ] = False,
    lang: Annotated[
        str | None,
        Option(metavar="LANG", help="The target's language, if the file does not name it."),
    ] = None,
    wordnet: o.Wordnet = None,
    documents: o.Documents = None,
    babelnet_map: o.BabelnetMap = None,
    predictions: o.Predictions = None,
    overwrite: Overwrite = False,
    device: o.Device = "auto",
    threads: o.Threads = None,
    as_json: o.Json = False,
) -> None:
    """Project gold senses onto a human translation, and score them.

    \b
    semproj evaluate projection --source en.data.xml --target es.data.xml --raw
    """
    from semproj.evaluation.projection import evaluate_projection
    from semproj.inference.machine import Machine

    result = evaluate_projection(
        source, target, raw=raw, lang=lang, wordnet=wordnet or (), documents=documents,
        babelnet_map=babelnet_map, predictions=predictions, overwrite=overwrite,
        machine=Machine(device, threads),
    )  # fmt: skip
    if as_json:
        print_json(result)
        return
    scores = {
        "before correct": result.before,
        "after correct": result.after,
        "  projected tags": result.after_projected,
        "  filled-in tags": result.after_filled,
    }
    _print_scores("", scores)
    if result.documents_left_out:
        names = ", ".join(result.documents_left_out)
        print(f"These documents are left out, since their sentences do not pair up: {names}")
    print(result.signature)


def alignment(
    file: Annotated[
        Path,
        Argument(help="X.src-tgt with X.gold beside it, or a TSV of source, target and links."),
    ],
    gold: Annotated[
        Path | None, Option(metavar="FILE", help="The gold links, if they are in another file.")
    ] = None,
    first: Annotated[
        int | None, Option(min=0, max=1, metavar="N", help="Whether the links count from 0 or 1.")
    ] = None,
    simalign: Annotated[
        bool,
        Option("--simalign", help="Score SimAlign's Itermax on the same encoder, as a baseline."),
    ] = False,
    device: o.Device = "auto",
    threads: o.Threads = None,
    as_json: o.Json = False,
) -> None:
    """Score the word aligner against gold links.

    \b
    semproj evaluate alignment enfr.src-tgt
    """
    from semproj.evaluation.alignment import evaluate_alignment
    from semproj.inference.machine import Machine

    result = evaluate_alignment(file, gold, first, Machine(device, threads), simalign=simalign)
    if as_json:
        print_json(result)
        return
    print_table(
        ["", "sentences", "P", "R", "AER"],
        [(file.name, result.sentences, result.precision, result.recall, result.aer)],
    )
    print(result.signature)
