"""The options that `translate` and `run` share, declared once."""

import functools
import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from semproj.cli import options as o

if TYPE_CHECKING:
    from semproj.commands.job import Job


def _job(
    lang: o.Lang,
    corpus: o.Corpus = None,
    model: o.Model = None,
    beam: o.Beam = None,
    quality: o.Quality = None,
    translations: o.Translations = None,
    translator: o.Translator = None,
    trust_translations: o.Trust = None,
    endpoint: o.Endpoint = None,
    prompt: o.Prompt = None,
    hints: o.Hints = None,
    concurrency: o.Concurrency = None,
    limit: o.Limit = None,
    sample: o.Sample = None,
    seed: o.Seed = None,
    out: o.Out = None,
    overwrite: o.Overwrite = False,
    babelnet_map: o.BabelnetMap = None,
) -> "Job":
    options = dict(locals())
    from semproj.commands.job import Job

    return Job(**options)


def with_job_options(command: Callable[..., None]) -> Callable[..., None]:
    """Replace a command's first parameter, a `Job`, with the options that make one."""
    of_job = inspect.signature(_job).parameters
    _, *others = inspect.signature(command).parameters.values()

    @functools.wraps(command)
    def wrapper(**options: Any) -> None:
        job = _job(**{name: options.pop(name) for name in of_job})
        command(job, **options)

    # Typer reads a command's options from these two attributes.
    parameters = [*of_job.values(), *others]
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper
