"""Keep each judge's answers to an audit, so that sheets which come back one by one add up."""

import re
from pathlib import Path
from typing import NamedTuple

import msgspec
from msgspec import Struct

from semproj.errors import InputError
from semproj.review.audit.items import Key
from semproj.review.audit.scoring import Answers
from semproj.runs.folder import AUDITS
from semproj.runs.provenance import file_name
from semproj.system import files
from semproj.system.progress import warn

_COPY_NUMBER = re.compile(r" ?\(\d+\)(?=\.\w+$)")  # what a browser adds when it saves again


class Sheet(NamedTuple):
    judge: str
    """The name that was given to `--judge`, or an empty string."""
    path: str
    """Absolute, and without a browser's copy number."""
    answers: Answers
    is_copy: bool

    @classmethod
    def of(cls, judge: str, path: Path, answers: Answers) -> "Sheet":
        plain, is_copy = _COPY_NUMBER.subn("", str(path.resolve()))
        return cls(judge, plain, answers, bool(is_copy))


class Judge(Struct):
    name: str
    sheets: dict[str, Answers]
    """The answers in the latest version of each of the judge's files."""

    @property
    def label(self) -> str:
        return self.name or file_name(next(iter(self.sheets)))

    @property
    def answers(self) -> Answers:
        return {item: chosen for sheet in self.sheets.values() for item, chosen in sheet.items()}


def with_earlier_judges(folder: Path, key: Key, given: list[Sheet]) -> list[Judge]:
    """Store the sheets, each a different judge's, and return all who have judged this audit."""
    file = folder / AUDITS / "answers" / f"{key.name}.json"
    try:
        judges = msgspec.json.decode(file.read_bytes(), type=list[Judge]) if file.exists() else []
    except files.BAD_JSON as error:
        raise InputError(
            f"{file}: it is damaged ({error}). Delete it and score every sheet again."
        ) from None
    unclaimed = list(judges)
    for sheet in given:
        if judge := _judge_of(sheet, unclaimed):
            unclaimed = [other for other in unclaimed if other is not judge]
            _add(judge, sheet)
        else:
            judges.append(Judge(sheet.judge, {sheet.path: sheet.answers}))
    try:
        files.write_bytes(file, files.as_json(judges))
    except OSError as error:  # the score itself is still printed
        warn(f"{folder}: the answers are not kept ({error.strerror}).")
    return judges


def _judge_of(sheet: Sheet, judges: list[Judge]) -> Judge | None:
    """Return the known judge whose sheet this is: by the name, or else by the file."""
    for judge in judges:
        if judge.label.casefold() == sheet.judge.casefold():
            return judge
    # A new name can only be that of a judge who had none, and scored this very file.
    possible = [
        judge
        for judge in judges
        if not sheet.judge or (not judge.name and sheet.path in judge.sheets)
    ]
    earlier = [(judge, *version) for judge in possible for version in judge.sheets.items()]
    for judge, path, answers in sorted(earlier, key=lambda each: each[2] != sheet.answers):
        is_repeated = all(sheet.answers.get(item) == chosen for item, chosen in answers.items())
        if is_repeated and file_name(path) == file_name(sheet.path):
            return judge
    for judge, path, answers in earlier if not sheet.judge else ():
        if path == sheet.path and not sheet.is_copy and answers.keys() <= sheet.answers.keys():
            warn(f"{path}: its answers replace those that it had when it was last scored.")
            return judge
        if path == sheet.path:
            raise InputError(
                f"{path}: it lacks or changes answers that it had when it was last scored. If the "
                f"same judge did that, add --judge {judge.label!r}. If not, add --judge NAME."
            )
    return None


def _add(judge: Judge, sheet: Sheet) -> None:
    """Give a judge a sheet, in place of any earlier version of it."""
    if sheet.judge != judge.label:
        judge.name = judge.name or sheet.judge
    others = {p: own for p, own in judge.sheets.items() if file_name(p) != file_name(sheet.path)}
    judge.sheets = others | {sheet.path: sheet.answers}
