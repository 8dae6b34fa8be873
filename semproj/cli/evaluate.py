"""The `evaluate` commands."""

from typing import TYPE_CHECKING

from semproj.cli.output import Json, print_json, print_table
from semproj.commands.options.tools import EvaluateAlignment, EvaluateProjection, EvaluateWsd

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


def wsd(given: EvaluateWsd, as_json: Json = False) -> None:
    """Score the tagger that `train` would save, and its baselines, on a test set.

    \b
    semproj evaluate wsd runs/fr --test fr.data.xml --compare projected
    semproj evaluate wsd none --test it.data.xml --raw
    semproj evaluate wsd none --test wordnet-examples --lang bg
    semproj evaluate wsd semcor --test en.data.xml --tagger nb
    """
    from semproj.commands.evaluate import evaluate_wsd

    result = evaluate_wsd(**vars(given))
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


def projection(given: EvaluateProjection, as_json: Json = False) -> None:
    """Project gold senses onto a human translation, and score them.

    \b
    semproj evaluate projection --source en.data.xml --target es.data.xml --raw
    """
    from semproj.commands.evaluate import evaluate_projection

    result = evaluate_projection(**vars(given))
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


def alignment(given: EvaluateAlignment, as_json: Json = False) -> None:
    """Score the word aligner against gold links.

    \b
    semproj evaluate alignment enfr.src-tgt
    """
    from semproj.commands.evaluate import evaluate_alignment

    result = evaluate_alignment(**vars(given))
    if as_json:
        print_json(result)
        return
    print_table(
        ["", "sentences", "P", "R", "AER"],
        [(given.file.name, result.sentences, result.precision, result.recall, result.aer)],
    )
    print(result.signature)
