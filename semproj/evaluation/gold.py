"""Choosing the documents to score, and writing answers as a key file."""

from collections.abc import Sequence
from pathlib import Path

from semproj.errors import InputError
from semproj.evaluation.scoring import Answers
from semproj.files import writing
from semproj.wordnets.labels import offset_label


def select_documents(names: Sequence[str], wanted: str | None) -> set[str]:
    """`wanted` is names and ranges, such as `d001,d006-d013`."""
    order = list(dict.fromkeys(names))
    if not wanted:
        return set(order)
    chosen = set()
    for part in wanted.replace("–", "-").replace(" ", "").split(","):
        first, _, last = (part, "", part) if part in order else part.partition("-")
        if first not in order or last not in order or order.index(first) > order.index(last):
            raise InputError(
                f"--documents: {part!r} is not in the test set. Give names or ranges between "
                f"{order[0]} and {order[-1]}."
            )
        chosen.update(order[order.index(first) : order.index(last) + 1])
    return chosen


def write_predictions(answers: Answers, gold: Answers, path: Path) -> None:
    with writing(path) as file:
        for instance in gold:
            if answers.get(instance):
                file.write(f"{instance} {' '.join(map(offset_label, answers[instance]))}\n")
