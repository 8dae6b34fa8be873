"""Write a file or folder for the user, without losing any file of theirs.

semproj replaces a file only if it wrote that file and the file is unchanged since, or if
`--overwrite` is given. An input is never an output. Nothing that it did not write is deleted.
"""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO

from semproj.errors import InputError
from semproj.runs import folder
from semproj.runs.run import Run
from semproj.system import files, written
from semproj.system.reading import key_files, uncompressed_name


class Output:
    """A path that a command will write. Make it before the long work: it is checked at once.

    `inputs` are all the files, folders and runs that the command reads; a run stands for the
    files that it was made from as well, and an XML file for its key file. `beside`
    names what may share a folder with the output, and `own_name` the part of a run that it may be.
    """

    def __init__(
        self,
        path: Path | str,
        *,
        overwrite: bool,
        inputs: Iterable[Path | str | None],
        is_folder: bool = False,
        beside: Collection[str] = (),
        own_name: str = "",
    ) -> None:
        self.path = Path(path)
        self._target = Path(os.path.realpath(path))  # a link stays, and its target is written
        self._overwrite, self._beside = overwrite, beside
        self._check_kind(is_folder)
        folder.check_outside_runs(self.path, own_name)
        for given in filter(None, inputs):
            self._check_input(Path(given))
        self._check_owner()

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """Give a path at which to make the file or folder. It takes its place on success."""
        with files.scratch_for(self._target, self.path) as scratch:
            yield scratch
            self._check_owner(written.contents(scratch))  # it may have been edited meanwhile
            written.put_in_place(scratch, self._target, written.read_record(self._target))

    @contextmanager
    def text(self, encoding: str = "utf-8") -> Iterator[IO[str]]:
        with self.scratch() as scratch, files.open_text(scratch, encoding) as file:
            yield file

    @contextmanager
    def folder(self) -> Iterator[Path]:
        with self.scratch() as scratch:
            scratch.mkdir()
            yield scratch

    def withdraw(self) -> None:
        """Delete the earlier output, so that it is never seen beside newer files of its set."""
        self._check_owner()
        record = written.read_record(self._target)
        written.delete_recorded(self._target, record | {".": []})
        written.save_record(self._target, {})

    def _check_kind(self, is_folder: bool) -> None:
        if not self._target.name:
            raise InputError(f"{self.path}: an output needs a name, such as out/corpus.")
        if is_folder and self.path.exists() and not self.path.is_dir():
            raise InputError(f"{self.path}: this is a file. Give a new or empty folder.")
        if not is_folder and self.path.exists() and not self.path.is_file():
            kind = "a folder" if self.path.is_dir() else "a device or a pipe"
            raise InputError(f"{self.path}: this is {kind}. Give the name of a file.")

    def _check_input(self, given: Path) -> None:
        if not (given.exists() and self._target.exists()):
            return
        is_run = folder.is_run(given)
        for keys in key_files(given) if uncompressed_name(given).suffix.lower() == ".xml" else ():
            self._check_input(keys)
        for source in _files_read_by(given) if is_run else ():
            self._check_input(source)
        is_part = _lies_in(self._target, given) and not written.read_record(self._target)
        if self._target.is_dir() and _lies_in(given, self._target):
            raise InputError(
                f"{self.path}: it holds other files, among them the input {given}. "
                "Give a new or empty folder."
            )
        if _lies_in(given, self._target) or (is_part and not is_run):
            raise InputError(
                f"{self.path}: writing there would replace the input {given}. Choose another path."
            )

    def _check_owner(self, coming: Collection[str] = ()) -> None:
        if self._overwrite:
            return
        record = written.read_record(self._target)
        if not record:  # only the top level is listed, since this may be a home folder
            for entry in self._target.glob("*"):
                if not self._may_stay(entry.name):
                    raise self._holds_others(entry.name)
        for name, file in written.contents(self._target).items():
            if name in record:
                if written.is_unchanged(file, record[name]):
                    continue
                cause = "was changed after semproj wrote it" if record[name] else "may be edited"
            elif name == ".":
                if not file.stat().st_size:
                    continue
                cause = "exists, and semproj has no record of writing it"
            elif name in coming or not self._may_stay(name):
                raise self._holds_others(name)
            else:
                continue
            raise InputError(
                f"{self.path / name}: this file {cause}. "
                "Choose another path, or add --overwrite to replace it."
            )

    def _holds_others(self, name: str) -> InputError:
        return InputError(
            f"{self.path}: it holds other files, such as {name}. Give a new or empty folder, or "
            "add --overwrite to write into this one."
        )

    def _may_stay(self, name: str) -> bool:
        parts = name.split("/")
        return parts[0] in self._beside or any(part.startswith(".") for part in parts)


def _files_read_by(path: Path) -> list[Path]:
    run = Run.open(path)
    sources = (source for option in run.manifest.inputs for source in run.input_paths(option))
    return [source for source in sources if not folder.is_run(source)]


def _lies_in(path: Path, other: Path) -> bool:
    """Return whether `path` is `other` or inside it, whatever links or letter case are used."""
    path = path.resolve()
    return any(place.samefile(other) for place in (path, *path.parents))


@contextmanager
def writing_together(outputs: Sequence[Output]) -> Iterator[list[IO[str]]]:
    """Open files that belong together. A stop may leave some missing, but never an old one."""
    with ExitStack() as stack:
        streams = [stack.enter_context(output.text()) for output in outputs]
        yield streams
        for stream in streams:
            stream.flush()
        for output in outputs:
            output.withdraw()
