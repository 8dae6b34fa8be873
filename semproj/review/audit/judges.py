"""Keep each judge's answers to an audit, so that sheets which come back one by one add up."""

import re
from pathlib import Path

import msgspec
from msgspec import Struct

from semproj.errors import InputError
from semproj.review.audit.agreement import Answers
from semproj.review.audit.items import Key
from semproj.runs.folder import AUDITS
from semproj.runs.provenance import file_name
from semproj.system import files
from semproj.system.progress import warn

_COPY_NUMBER = re.compile(r" ?\(\d+\)")  # what a browser adds when it saves a file again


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
