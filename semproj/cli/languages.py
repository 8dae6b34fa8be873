"""The `languages` command."""

from typing import Annotated

from typer import Argument

from semproj.cli import options as o
from semproj.cli.output import print_json


def languages(
    lang: Annotated[
        str | None,
        Argument(metavar="[LANG]", help="A code or an English name.", show_default=False),
    ] = None,
    as_json: o.Json = False,
) -> None:
    """Show a language's models (score, size, licence), its wordnet, and what to expect.

    \b
    semproj languages
    semproj languages Bengali
    """
    from semproj.commands.languages import catalogued_languages, describe_language

    if lang is None:
        rows = catalogued_languages()
        if as_json:
            print_json(rows)
            return
        for row in rows:
            print(f"{row.tag:9} {row.name:34} {row.model}")
        with_default = sum(row.default is not None for row in rows)
        print(f"{with_default} of these {len(rows)} have a default model.")
        print("Any language works with --endpoint or --translations. Next: semproj languages LANG")
        return
    described = describe_language(lang)
    if as_json:
        print_json(described)
        return
    print(f"{described.name} ({described.tag})")
    facts = {
        "Models": described.models or ["none"],
        "Tokeniser": [described.tokeniser],
        "Lemmatiser": [
            described.lemmatiser or "learnt from the run; or give a table with --lemmas"
        ],
        "Wordnet": described.wordnet,
        "Expect": described.expect,
    }
    for name, lines in facts.items():
        print(f"{name:11} " + f"\n{'':12}".join(lines))
