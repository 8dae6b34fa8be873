"""Resolve the options that choose a translator into the settings of one back end."""

import dataclasses
from pathlib import Path

from msgspec.structs import replace

from semproj import __version__
from semproj.commands.options.stages import Job
from semproj.commands.remembered import is_reset, is_set, resolve
from semproj.errors import InputError, ResourceError
from semproj.inference import decoder, shortlist, translators
from semproj.inference.families import prompt_for
from semproj.runs.run import Run
from semproj.runs.workers import Workers
from semproj.system import files
from semproj.system.progress import notice, warn
from semproj.text.languages import Language
from semproj.translation.backends import prompt
from semproj.translation.backends.chat_client import Address, typed_address
from semproj.translation.settings import (
    READER,
    BackendSettings,
    EndpointSettings,
    FileSettings,
    ModelSettings,
)


def address_of(endpoint: str | None) -> Address | None:
    return typed_address(endpoint) if endpoint and is_set(endpoint) else None


def with_remembered_files(given: Job, run: Run, needs_file: bool) -> Job:
    """Add the run's translations or prompt to the options, so that a change in them is seen.

    One that is gone is not added, unless the run `needs_file` to go on.
    """
    kind = _kind(given, run.remembered_backend())
    option = {FileSettings: "translations", EndpointSettings: "prompt"}.get(kind, "")
    for path in run.input_paths(option) if not getattr(given, option, None) else ():
        if path.exists() or (needs_file and kind is FileSettings):
            return dataclasses.replace(given, **{option: path})  # type: ignore[arg-type]
        run.warn_of_missing_input(option)
    return given


def resolve_backend(
    given: Job,
    known: BackendSettings | None,
    language: Language,
    workers: Workers,
    *,
    is_finished: bool,
    corpus_options: str,
) -> BackendSettings:
    """Return the back end's settings, from the options and the `known` ones of the run.

    With `is_finished`, nothing is left to translate, so a model is not opened.
    `corpus_options` go into the commands that an error suggests.
    """
    kind = _kind(given, known)
    if kind is not EndpointSettings and (given.prompt or given.hints):
        raise InputError("--prompt and --hints are for a chat model. Add --endpoint URL.")
    if kind is not ModelSettings and (given.beam or 1) > 1:
        raise InputError("--beam is for a local model. Leave it out.")
    if kind is EndpointSettings:
        return _endpoint_settings(given, known if isinstance(known, EndpointSettings) else None)
    if kind is ModelSettings:
        known = known if isinstance(known, ModelSettings) else None
        other_ways = _other_ways_to_translate(corpus_options, language)
        return _model_settings(given, known, language, workers, is_finished, other_ways)
    if given.translations:
        sha256 = files.digest_files([given.translations])
        return FileSettings(str(given.translations), sha256, READER)
    assert isinstance(known, FileSettings)
    return known


def _kind(given: Job, known: BackendSettings | None) -> type[BackendSettings]:
    if is_set(given.translations):
        return FileSettings
    if is_set(given.endpoint):
        return EndpointSettings
    if isinstance(known, EndpointSettings) and not given.endpoint:
        # Another --model with no --endpoint is a local one, as it is on a new run.
        return EndpointSettings if given.model in (None, known.chat_model) else ModelSettings
    if isinstance(known, FileSettings) and not (given.translations or given.model):
        return FileSettings
    return ModelSettings


def _endpoint_settings(given: Job, known: EndpointSettings | None) -> EndpointSettings:
    known = known or EndpointSettings("", "", prompt.TEMPLATE, False)
    if not (given.model or known.chat_model):
        raise InputError("--endpoint needs --model NAME, as the server lists it under /v1/models.")
    template = known.prompt
    if given.prompt:
        template = prompt.TEMPLATE if is_reset(given.prompt) else prompt.read_template(given.prompt)
    return EndpointSettings(
        address.url if (address := address_of(given.endpoint)) else known.endpoint,
        given.model or known.chat_model,
        template,
        resolve(given.hints, known.hints, False),
    )


def _model_settings(
    given: Job,
    known: ModelSettings | None,
    language: Language,
    workers: Workers,
    is_finished: bool,
    other_ways: str,
) -> ModelSettings:
    beam = resolve(given.beam, known.beam if known else None, 1)
    try:
        model = _choose_model(given.model, known, language, other_ways)
        notice(f"{language.name}: {model.name} ({model.licence}), revision {model.revision[:8]}")
        if known and is_finished:
            return replace(known, model=model, beam=beam)
        folder = translators.prepare_model(model)
        family = prompt_for(folder, model.name, language).family
    except ResourceError as error:
        is_said = other_ways in str(error)
        raise error if is_said else ResourceError(f"{error}\n{other_ways}") from None
    return ModelSettings(
        model=model,
        beam=beam,
        compute_type=workers.compute_type(half_is_safe=family != "t5"),
        batch_tokens=decoder.batch_tokens_for(folder),
        semproj=__version__,
        shortlist=shortlist.VERSION,
        preparation=decoder.PREPARATION,
    )


def _choose_model(
    given: str | None, known: ModelSettings | None, language: Language, other_ways: str
) -> translators.Model:
    """Return the model to use. A run keeps its revision, whatever the hub serves today."""
    if given and is_reset(given):
        return translators.choose_model(language, None, other_ways)
    if known and Path(known.model.name).is_absolute():
        if not (given or Path(known.model.name).is_dir()):
            warn(f"{known.model.name} is gone, so the run goes on with the converted model.")
            return known.model
        given = given or known.model.name  # a folder is hashed again, in case it has changed
    elif known and given in (None, known.model.name, known.model.name.partition("/")[2]):
        return known.model
    return translators.choose_model(language, given, other_ways)


def _other_ways_to_translate(options: str, language: Language) -> str:
    return (
        "You can translate with a chat model, hosted or local:\n"
        f"  semproj run --lang {language.tag} {options} --endpoint URL --model NAME\n"
        "Or by other means:\n"
        f"  semproj export {options} --format text --to english.txt\n"
        f"  semproj run --lang {language.tag} {options} --translations translated.txt"
    )
