"""Tibetan: words by botok, which downloads its dictionary when it is first used."""

import sys
from contextlib import redirect_stdout
from functools import cache
from typing import Any

from semproj.errors import ResourceError

library = "botok"
_TSHEG = "་"


def split(text: str) -> list[str]:
    """Return the words without the dot that ends their last syllable, as wordnets list them."""
    return [fold(token.text.strip()) for token in _tokeniser().tokenize(text)]


def fold(text: str) -> str:
    return text.rstrip(_TSHEG) or text


@cache
def _tokeniser() -> Any:
    import botok

    try:
        with redirect_stdout(sys.stderr):  # it prints its progress
            return botok.WordTokenizer()
    except OSError as error:
        raise ResourceError(
            f"botok could not get its Tibetan dictionary ({type(error).__name__}). "
            "Run the command once with a connection to the internet."
        ) from None
