"""Write self-contained HTML pages from templates. Every value put into them is escaped."""

import base64
import zlib
from typing import IO, Literal

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined


def compressed(value: object, order: Literal["sorted"] | None = None) -> str:
    """Return a value as a page's `unpack` reads it."""
    return base64.b64encode(zlib.compress(msgspec.json.encode(value, order=order), 4)).decode()


def write_page(template: str, file: IO[str], **values: object) -> None:
    loader = PackageLoader(__package__)
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    file.writelines(environment.get_template(template).generate(**values))
