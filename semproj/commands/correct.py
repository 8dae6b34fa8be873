"""The `correct` command."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec

from semproj.commands.lexicon import (
    WordOptions,
    describe_word_files,
    files_to_read,
    with_other_wordnet,
)
from semproj.commands.remembered import is_default, is_reset, is_set, resolve
from semproj.correction import bp
from semproj.correction.judge import METHODS
from semproj.errors import InputError
from semproj.inference.machine import Machine
from semproj.runs.inputs import CORRECTION_WORDNET
from semproj.runs.run import Run
from semproj.runs.settings import CorrectSettings, ProjectSettings, options_of, remembered
from semproj.runs.stages.correct import correct_run
from semproj.runs.workers import Workers
from semproj.system.progress import notice
from semproj.translation.backends.chat_client import typed_address


@dataclass(frozen=True)
class CorrectOptions:
    """The options as the user gave them. One that is None or empty keeps the run's value."""

    method: str | None
    wordnet: Sequence[str]
    alpha: float | None
    fill: bool | None
    mend: bool | None
    endpoint: str | None = field(repr=False)  # it may hold a password
    concurrency: int | None

    def __post_init__(self) -> None:
        if is_set(self.method) and str(self.method).lower() not in METHODS:
            raise InputError(f"Unknown method {self.method!r}. Give one of {', '.join(METHODS)}.")
        if self.alpha is not None:
            bp.check_alpha(self.alpha)


def correct(
    path: Path,
    *,
    method: str | None = None,
    wordnet: Sequence[str] = (),
    alpha: float | None = None,
    fill: bool | None = None,
    mend: bool | None = None,
    endpoint: str | None = None,
    concurrency: int | None = None,
    machine: Machine | None = None,
) -> Run:
    """Keep, move, mend or reject each tag. An option that is not given keeps the run's value.

    A chat model is asked to mend its translations only if its `endpoint` is given again.
    """
    given = CorrectOptions(method, wordnet, alpha, fill, mend, endpoint, concurrency)
    with Workers(machine) as workers, Run.editing(path) as run:
        correct_with(run, given, workers)
    return run


def correct_with(run: Run, given: CorrectOptions, workers: Workers) -> None:
    """Resolve the options for a locked run, and correct it."""
    wordnet = files_to_read(run, CORRECTION_WORDNET, given.wordnet)
    read = describe_word_files(run, {CORRECTION_WORDNET: wordnet})
    settings = _settings(run, replace(given, wordnet=wordnet))
    address = typed_address(given.endpoint) if given.endpoint and is_set(given.endpoint) else None
    url = run.settings("translated").get("endpoint")
    if address and address.url != url:
        raise InputError(f"{run.name}: it was not translated at that address. Check --endpoint.")
    if url and settings.mend and settings.method == "both" and not settings.asks_endpoint:
        notice("To have doubtful sentences translated again, add the run's --endpoint.")
    correct_run(run, settings, workers, address, given.concurrency, read)


def _settings(run: Run, given: CorrectOptions) -> CorrectSettings:
    lexicon = msgspec.convert(run.stage("projected").settings, ProjectSettings).lexicon
    known = remembered(run, "corrected", CorrectSettings) or CorrectSettings(lexicon)
    own_wordnet = not is_default(given.wordnet) and bool(given.wordnet or known.own_wordnet)
    if own_wordnet:
        lexicon = with_other_wordnet(run, lexicon, WordOptions(given.wordnet), known.lexicon)
    return CorrectSettings(
        lexicon,
        method=resolve(given.method and given.method.lower(), known.method, "both"),
        alpha=resolve(given.alpha, known.alpha, bp.ALPHA),
        fill=resolve(given.fill, known.fill, False),
        own_wordnet=own_wordnet,
        mend=resolve(given.mend, known.mend, True),
        quality=options_of(run).quality or "fast",
        asks_endpoint=not is_reset(given.endpoint) if given.endpoint else known.asks_endpoint,
    )
