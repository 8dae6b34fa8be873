"""Write self-contained HTML pages from templates. Every value put into them is escaped."""

from typing import IO

from jinja2 import Environment, PackageLoader, StrictUndefined


def write_page(template: str, file: IO[str], **values: object) -> None:
    loader = PackageLoader(__package__)
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    file.writelines(environment.get_template(template).generate(**values))
