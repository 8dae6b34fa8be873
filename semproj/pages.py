"""Write self-contained HTML pages from templates. Every value put into them is escaped."""

from typing import IO

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined


def write_page(package: str, template: str, file: IO[str], **values: object) -> None:
    loader = ChoiceLoader([PackageLoader(package), PackageLoader("semproj")])
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    file.writelines(environment.get_template(template).generate(**values))
