"""Write the questions for a judge, read the answers back, and keep them.

Each judge's answers are kept, so that sheets which come back one by one add up.
"""

import re
from pathlib import Path

from semproj.errors import InputError
from semproj.review.audit.items import FAULTS, MOST_OPTIONS, TAGS, Item, Key
from semproj.review.pages import write_page
from semproj.runs.output import Output, writing_together
from semproj.system.tables import BYTE_ORDER_MARK, TableWriter, read_records
from semproj.text.languages import find_language

_ITEM = re.compile(r"q[0-9a-f]{6}-\d+", re.IGNORECASE)


def write_sheets(key: Key, page: Output, table: Output) -> None:
    shown = [
        {
            "item": name,
            "before": item.text[: item.span[0]],
            "word": item.text[slice(*item.span)],
            "after": item.text[item.span[1] :],
            "glosses": list(item.options.values()),
            "lemma": item.lemma,
            "language": item.language,
            "direction": find_language(item.language).direction,
        }
        for name, item in key.items.items()
    ]
    is_of_tags = key.kind == TAGS
    width = max(len(item.options) for item in key.items.values())
    senses = [f"sense {number}" for number in range(1, width + 1)]
    with writing_together([page, table]) as (html, csv):
        write_page("audit.html", html, items=shown, name=page.path.stem)
        csv.write(BYTE_ORDER_MARK)
        answers = (
            "number, both, neither, part or lemma" if is_of_tags else "number, both or neither"
        )
        lemma = ["dictionary form"] * is_of_tags
        writer = TableWriter(
            csv, ["item", "sentence", "word", *lemma, *senses, f"answer ({answers})"]
        )
        for name, item in key.items.items():
            glosses = [*item.options.values(), *[""] * MOST_OPTIONS][:width]
            writer.write(
                name,
                item.marked_text,
                item.text[slice(*item.span)],
                *[item.lemma] * is_of_tags,
                *glosses,
                "",
            )


def read_answers(path: Path) -> dict[str, tuple[int, str]]:
    """Return each item's line and answer. Any encoding is accepted, as both cells are ASCII."""
    answers: dict[str, tuple[int, str]] = {}
    for number, row in read_records(path, ("item", "answer"), is_data=_has_item, any_encoding=True):
        item, answer = row["item"].lower(), row["answer"]
        if answer and not _ITEM.fullmatch(item):
            raise InputError(
                f"{path}, line {number}: {item!r} is not the id of an audit item. Restore the cell."
            )
        if answer and answers.setdefault(item, (number, answer))[1].lower() != answer.lower():
            raise InputError(f"{path}, line {number}: {item} has another answer above. Keep one.")
    return answers


def _has_item(cells: list[str]) -> bool:
    return any(map(_ITEM.fullmatch, cells))


def chosen_synsets(item: Item, answer: str, place: str) -> list[str]:
    """Return the synsets that an answer such as `2`, `1 3`, `both` or `neither` stands for."""
    options, answer = list(item.options), answer.lower()
    faults = [name for name, text in FAULTS.items() if answer in (name, name[0], text)]
    if faults and item.lemma:
        return faults
    if answer in ("neither", "none", "n", "0"):
        return []
    if answer == "all" or (answer in ("both", "b") and len(options) == 2):
        return options
    digits = re.sub(r"[\s,.;+&]|and", "", re.sub(r"[.,]0+$", "", answer))
    if not digits or not set(digits) <= set("123456789"[: len(options)]):
        raise InputError(
            f"{place}: cannot read the answer {answer!r}. Write the numbers, 1 to {len(options)}, "
            "of the senses that fit, or neither." + " Or write part, or lemma." * bool(item.lemma)
        )
    return [options[int(digit) - 1] for digit in sorted(set(digits))]
