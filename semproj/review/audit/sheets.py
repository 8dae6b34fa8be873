"""Write the questions for a judge, read the answers back, and keep them.

Each judge's answers are kept, so that sheets which come back one by one add up.
"""

import re
from pathlib import Path

import msgspec
from msgspec import Struct

from semproj.errors import InputError
from semproj.review.audit.items import MOST_OPTIONS, Item, Key
from semproj.review.audit.scoring import Answers
from semproj.review.pages import write_page
from semproj.runs.folder import AUDITS
from semproj.runs.output import Output, writing_together
from semproj.runs.provenance import file_name
from semproj.system import files
from semproj.system.progress import warn
from semproj.system.tables import BYTE_ORDER_MARK, TableWriter, read_records
from semproj.text.languages import find_language

_ITEM = re.compile(r"q[0-9a-f]{6}-\d+", re.IGNORECASE)
_COPY_NUMBER = re.compile(r" ?\(\d+\)")  # what a browser adds when it saves a file again


def write_sheets(key: Key, page: Output, table: Output) -> None:
    shown = [
        {
            "item": name,
            "before": item.text[: item.span[0]],
            "word": item.text[slice(*item.span)],
            "after": item.text[item.span[1] :],
            "glosses": list(item.options.values()),
            "language": item.language,
            "direction": find_language(item.language).direction,
        }
        for name, item in key.items.items()
    ]
    width = max(len(item.options) for item in key.items.values())
    senses = [f"sense {number}" for number in range(1, width + 1)]
    with writing_together([page, table]) as (html, csv):
        write_page("audit.html", html, items=shown, name=page.path.stem)
        csv.write(BYTE_ORDER_MARK)
        writer = TableWriter(
            csv, ["item", "sentence", "word", *senses, "answer (number, both or neither)"]
        )
        for name, item in key.items.items():
            glosses = [*item.options.values(), *[""] * MOST_OPTIONS][:width]
            writer.write(name, item.marked_text, item.text[slice(*item.span)], *glosses, "")


def read_answers(path: Path) -> dict[str, tuple[int, str]]:
    """Return each item's line and answer. Any encoding is accepted, as both cells are ASCII."""
    answers: dict[str, tuple[int, str]] = {}
    for number, row in read_records(path, ("item", "answer"), is_data=_has_item, any_encoding=True):
        item, answer = row["item"].lower(), row["answer"].lower()
        if answer and not _ITEM.fullmatch(item):
            raise InputError(
                f"{path}, line {number}: {item!r} is not the id of an audit item. Restore the cell."
            )
        if answer and answers.setdefault(item, (number, answer))[1] != answer:
            raise InputError(f"{path}, line {number}: {item} has another answer above. Keep one.")
    return answers


def _has_item(cells: list[str]) -> bool:
    return any(map(_ITEM.fullmatch, cells))


def chosen_synsets(item: Item, answer: str, place: str) -> list[str]:
    """Return the synsets that an answer such as `2`, `1 3`, `both` or `neither` stands for."""
    options = list(item.options)
    if answer in ("neither", "none", "n", "0"):
        return []
    if answer == "all" or (answer in ("both", "b") and len(options) == 2):
        return options
    digits = re.sub(r"[\s,.;+&]|and", "", re.sub(r"[.,]0+$", "", answer))
    if not digits or not set(digits) <= set("123456789"[: len(options)]):
        raise InputError(
            f"{place}: cannot read the answer {answer!r}. Write the numbers, 1 to {len(options)}, "
            "of the senses that fit, or neither."
        )
    return [options[int(digit) - 1] for digit in sorted(set(digits))]


class Judge(Struct):
    name: str
    """The name that was given to `--judge`, or an empty string."""
    sheet: str
    """The absolute path of the judge's latest sheet."""
    answers: Answers

    @property
    def label(self) -> str:
        return self.name or file_name(self.sheet)


def with_earlier_judges(folder: Path, key: Key, given: list[Judge]) -> list[Judge]:
    """Store the given judges' answers, and return those of all who have judged this audit."""
    file = folder / AUDITS / "answers" / f"{key.name}.json"
    try:
        judges = msgspec.json.decode(file.read_bytes(), type=list[Judge]) if file.exists() else []
    except files.BAD_JSON as error:
        raise InputError(
            f"{file}: it is damaged ({error}). Delete it and score every sheet again."
        ) from None
    unclaimed = list(range(len(judges)))
    for judge in given:
        place = next((place for place in unclaimed if _is_same(judges[place], judge)), None)
        if place is None:
            judges.append(judge)
        else:
            unclaimed.remove(place)
            judges[place] = _updated(judges[place], judge)
    try:
        files.write_bytes(file, files.as_json(judges))
    except OSError as error:  # the score itself is still printed
        warn(f"{folder}: the answers are not kept ({error.strerror}).")
    return judges


def _is_same(earlier: Judge, new: Judge) -> bool:
    """Return whether a sheet is a known judge's: by the name, or else by the file."""
    if new.name and (earlier.name or new.name == earlier.label):
        return new.name.casefold() == earlier.label.casefold()
    names = {_COPY_NUMBER.sub("", file_name(judge.sheet)) for judge in (earlier, new)}
    goes_on = all(new.answers.get(item) == chosen for item, chosen in earlier.answers.items())
    return (len(names) == 1 and goes_on) or (not new.name and new.sheet == earlier.sheet)


def _updated(earlier: Judge, new: Judge) -> Judge:
    """Return a judge's answers: a sheet replaces its earlier version, and adds to another sheet."""
    if not new.name and (lacking := earlier.answers.keys() - new.answers.keys()):
        raise InputError(
            f"{new.sheet}: it lacks {len(lacking):,} answers that it had when it was last scored. "
            "If it is another judge's now, add --judge NAME. If the answers were taken back, add "
            f"--judge {earlier.label!r}."
        )
    answers = new.answers if new.sheet == earlier.sheet else earlier.answers | new.answers
    if changed := sum(answers.get(item) != chosen for item, chosen in earlier.answers.items()):
        warn(
            f"{file_name(new.sheet)}: this changes {changed:,} earlier answers of {earlier.label}. "
            "If it is another judge's sheet, score both sheets again, with a --judge for each."
        )
    return Judge(earlier.name or new.name * (new.name != earlier.label), new.sheet, answers)
