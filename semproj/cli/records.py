"""Turn the records of `commands.options` into the flat list of options that typer reads."""

import dataclasses
import functools
import inspect
from collections.abc import Callable, Iterator, Sequence
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

from semproj.commands.options.shared import MACHINE_OPTIONS


def with_flat_options(command: Callable[..., None]) -> Callable[..., None]:
    """Replace each parameter that is a record, or a `Machine`, with an option for each field."""

    @functools.wraps(command)
    def wrapper(**options: Any) -> None:
        _call(command, options)

    parameters = list(_flat_parameters(command))
    vars(wrapper)["__signature__"] = inspect.Signature(parameters)
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper


def _flat_parameters(function: Callable[..., Any]) -> Iterator[Parameter]:
    for parameter in inspect.signature(function).parameters.values():
        if dataclasses.is_dataclass(parameter.annotation):
            yield from _flat_parameters(parameter.annotation)  # type: ignore[arg-type]
        elif parameter.name == "machine":
            for name in get_args(parameter.annotation)[1]:
                kind = MACHINE_OPTIONS[name]
                yield Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=kind)
        else:
            yield _for_typer(parameter).replace(kind=Parameter.KEYWORD_ONLY)


def _for_typer(parameter: Parameter) -> Parameter:
    """Narrow a parameter's type, since typer takes neither a `Sequence` nor `Path | str`."""
    kind, declaration = get_args(parameter.annotation)
    if get_origin(kind) is Sequence:
        kind, parameter = list[str] | None, parameter.replace(default=None)
    elif {Path, str} <= set(get_args(kind)):
        kind = str | None
    return parameter.replace(annotation=Annotated[kind, declaration])


def _call(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    """Call a command, or make a record, from the flat options."""
    from semproj.inference.machine import Machine

    arguments = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if dataclasses.is_dataclass(parameter.annotation):
            arguments[name] = _call(parameter.annotation, options)  # type: ignore[arg-type]
        elif name == "machine":
            arguments[name] = Machine(**{n: options[n] for n in MACHINE_OPTIONS if options.get(n)})
        elif get_origin(get_args(parameter.annotation)[0]) is Sequence:
            arguments[name] = options[name] or ()
        else:
            arguments[name] = options[name]
    return function(**arguments)
