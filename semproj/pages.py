"""Self-contained HTML pages from templates. Everything put into them is escaped."""

from pathlib import Path

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from semproj import files


def write_page(package: str, template: str, path: Path, **values: object) -> None:
    loader = ChoiceLoader([PackageLoader(package), PackageLoader("semproj")])
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    with files.writing(path) as file:
        file.writelines(environment.get_template(template).generate(**values))
