"""What a run's manifest says: its stages, their settings, and whether they are still current."""

import os
from itertools import filterfalse
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from semproj.errors import InputError, RunError
from semproj.runs import folder
from semproj.runs.manifest import COMMAND_OF_STAGE, STAGE_OF_INPUT, STAGES, Manifest, Stage
from semproj.runs.migrations import settings_as_judged
from semproj.runs.settings import (
    AlignSettings,
    CorrectSettings,
    ProjectSettings,
    RunOptions,
    SourceSettings,
)
from semproj.system import files
from semproj.system.progress import warn
from semproj.system.shell import command_line
from semproj.text.languages import Language, find_language
from semproj.translation.settings import BackendSettings, backend_settings

S = TypeVar("S")


class RunState:
    """The part of `Run` that reads no shard."""

    def __init__(self, path: Path, manifest: Manifest) -> None:
        self.name = str(path)
        self.path = path.absolute()
        self.manifest = manifest
        self._has_warned: set[str] = set()

    @property
    def language(self) -> Language:
        return replace(find_language(self.manifest.language), grammar=self.manifest.grammar)

    @property
    def size(self) -> int:
        return sum(self.manifest.shards)

    @property
    def shards(self) -> range:
        return range(len(self.manifest.shards))

    def has(self, stage: str) -> bool:
        """Return whether the stage is finished, and so is every stage before it."""
        records = map(self.manifest.stages.get, STAGES[: STAGES.index(stage) + 1])
        return all(record and record.digest for record in records)

    def stage(self, stage: str) -> Stage:
        """Return a finished stage's record, or raise an error that names the command to run."""
        if not self.has(stage):
            missing = next(name for name in STAGES if not self.has(name))
            state = "unfinished" if missing in self.manifest.stages else "not done"
            raise RunError(
                f"{self.name}: `{COMMAND_OF_STAGE[missing]}` is {state}. {self._remedy(missing)}"
            )
        return self.manifest.stages[stage]

    def version_of(self, stage: str) -> str:
        """Return a short name for a stage's present content, for signatures."""
        return f"{stage}@{self.stage(stage).digest[:8]}"

    def settings(self, stage: str) -> dict[str, Any]:
        """Return a stage's settings as they are stored and hashed. They are empty before it begins.

        To read a setting, use the records below.
        """
        return self.manifest.stages[stage].settings if stage in self.manifest.stages else {}

    @property
    def source(self) -> SourceSettings:
        return msgspec.convert(self.settings("source"), SourceSettings)

    @property
    def backend(self) -> BackendSettings:
        return backend_settings(self.settings("translated"))

    @property
    def alignment(self) -> AlignSettings:
        return msgspec.convert(self.settings("aligned"), AlignSettings)

    @property
    def projection(self) -> ProjectSettings:
        return msgspec.convert(self.settings("projected"), ProjectSettings)

    @property
    def correction(self) -> CorrectSettings:
        if not self.has_begun("corrected"):
            self.stage("corrected")  # it names the command to run
        return settings_as_judged(self.manifest)

    @property
    def options(self) -> RunOptions:
        return self.manifest.options

    def tagging(self, stage: str) -> ProjectSettings | CorrectSettings:
        """Return the settings of `projected` or `corrected`."""
        return self.correction if stage == "corrected" else self.projection

    def has_begun(self, stage: str) -> bool:
        return stage in self.manifest.stages

    def remembered(self, stage: str, kind: type[S]) -> S | None:
        """Return the settings that a stage has or last had, or None if it was never begun."""
        stored = self.settings(stage) or self.manifest.withdrawn.get(stage)
        return msgspec.convert(stored, kind) if stored else None

    def remembered_backend(self) -> BackendSettings | None:
        stored = self.remembered("translated", dict)
        return backend_settings(stored) if stored else None

    def tagged_stage(self, wanted: str | None = None) -> str:
        """Return the stage that exports and scores read: the latest, unless one is asked for."""
        if wanted not in (None, "projected", "corrected"):
            raise InputError(f"Unknown stage {wanted!r}. Give projected or corrected.")
        stage = wanted or ("corrected" if "corrected" in self.manifest.stages else "projected")
        self.stage(stage)
        return stage

    def stage_to_read(self, wanted: str | None = None) -> str:
        """Return `tagged_stage` for a command that gives results, after `check_current`."""
        stage = self.tagged_stage(wanted)
        self.check_current(stage)
        if stage == "projected" and not wanted:
            ignored = " Your judgements are not applied." * any(self._judgements().values())
            self._warn(f"`correct` is not done, so these tags are uncorrected.{ignored}")
        return stage

    def check_current(self, stage: str) -> None:
        """Refuse a stage that lacks the stored judgements, and warn if its inputs have changed."""
        settings = self.stage(stage).settings
        for name, stored in self._judgements().items() if stage == "corrected" else ():
            applied = _json_in(self.path / folder.AGGREGATES / f"{settings.get(name)}.json")
            if (stored or None) != applied:
                raise RunError(
                    f"{self.name}: its tags do not follow the judgements in {name}.json yet. "
                    f"{self._remedy(stage)}"
                )
        self.warn_of_changed_inputs(stage)

    def warn_of_changed_inputs(self, stage: str) -> None:
        """Warn of each of the user's files that has changed since the stages up to this read it."""
        for option, reader in STAGE_OF_INPUT.items():
            if STAGES.index(reader) <= STAGES.index(stage) and (file := self.changed_input(option)):
                words = ["run", "--lang", self.manifest.language, "--out", self.name]
                words += ["--overwrite"] * (COMMAND_OF_STAGE[reader] == "translate")
                self._warn(
                    f"{file} has changed since the run read it, so this result rests on its old "
                    f"content. `{command_line('semproj', *words)}` reads it again."
                )

    def changed_input(self, option: str) -> Path | None:
        """Return a file that was given to the option and has changed since, if there is one."""
        named = self.manifest.inputs.get(option, [])
        return next((file.find(self.path) for file in named if file.has_changed(self.path)), None)

    def input_paths(self, option: str) -> list[Path]:
        """Return where the files that were given to the option are now, or else were last."""
        named = self.manifest.inputs.get(option, [])
        return [file.find(self.path) or Path(file.path) for file in named]

    def warn_of_missing_input(self, option: str) -> None:
        for path in filterfalse(os.path.exists, self.input_paths(option)):
            self._warn(f"{path} is gone, so the run goes on with what it read from there earlier.")

    def _warn(self, message: str) -> None:
        if message not in self._has_warned:
            self._has_warned.add(message)
            warn(f"{self.name}: {message}")

    def _judgements(self) -> dict[str, Any]:
        """Return the stored judgements, by the setting of `corrected` that names their copy."""
        review = _json_in(self.path / folder.REVIEW)
        return {
            "overrides": _json_in(self.path / folder.OVERRIDES),
            "review": review.get(self.manifest.language) if isinstance(review, dict) else review,
        }

    def _remedy(self, stage: str) -> str:
        command = COMMAND_OF_STAGE[stage]
        if command == "translate" or (stage == "aligned" and self.has_begun(stage)):
            return f"Run the same `semproj {command}` command again."
        return f"Run `{command_line('semproj', command, self.name)}`."


def _json_in(file: Path) -> Any:
    """Return a file's value: None if the file is missing or the value empty, its bytes if bad."""
    data = file.read_bytes() if file.exists() else b"null"
    try:
        return msgspec.json.decode(data) or None
    except files.BAD_JSON:
        return data
