"""Check a gold key, choose the documents to score, and write answers as a key file."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from semproj.errors import InputError
from semproj.evaluation.scoring import Answers
from semproj.formats import raganato
from semproj.runs.output import Output
from semproj.system.progress import warn
from semproj.system.reading import require_file
from semproj.wordnets.labels import offset_label


def check_gold(keys: Sequence[Sequence[str]], path: Path) -> None:
    outside = sum(not synsets for synsets in keys)
    if outside == len(keys):
        raise InputError(f"{path}: no instance has a key in WordNet 3.0. Check its key file.")
    if outside:
        warn(f"{outside:,} gold keys are outside WordNet 3.0. They count as wrong.")


def select_documents(names: Sequence[str], wanted: str | None) -> set[str]:
    """Return the documents in `wanted`, such as `d001,d006-d013`, or all if it is empty."""
    order = list(dict.fromkeys(names))
    if not wanted:
        return set(order)
    chosen = set()
    for part in wanted.replace("–", "-").replace(" ", "").split(","):
        cuts = ((part[:at], part[at + 1 :]) for at, sign in enumerate(part) if sign == "-")
        ranges = (ends for ends in [(part, part), *cuts] if set(ends) <= set(order))
        first, last = next(ranges, (None, None))
        if not (first and last) or order.index(first) > order.index(last):
            raise InputError(
                f"--documents: {part!r} is not in the test set. Give names or ranges between "
                f"{order[0]} and {order[-1]}."
            )
        chosen.update(order[order.index(first) : order.index(last) + 1])
    return chosen


def prediction_file(
    path: Path | None, overwrite: bool, gold: Sequence[Path], others: Iterable[Path | str | None]
) -> Output | None:
    """Return the output for `--predictions`, which may not be a gold file, its key or an input."""
    if path is None:
        return None
    keys = [raganato.key_file(require_file(file)) for file in gold]
    return Output(path, overwrite=overwrite, inputs=[*gold, *keys, *others])


def write_predictions(answers: Answers, gold: Answers, output: Output) -> None:
    with output.text() as file:
        for instance in gold:
            if answers.get(instance):
                file.write(f"{instance} {' '.join(map(offset_label, answers[instance]))}\n")
