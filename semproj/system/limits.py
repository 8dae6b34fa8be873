"""Sizes beyond which input is refused. Each is far above what real corpora bring."""

from semproj.errors import InputError

SENTENCE_WORDS = 5_000
SENTENCE_CHARACTERS = 100_000
SENTENCE_MARKUP_BYTES = 4 * 2**20
"""A sentence with its XML tags. No more than this is parsed before a long one is refused."""
LINE_BYTES = 16 * 2**20
NESTING = 32
WORKBOOK_BYTES = 256 * 2**20
"""The size of an .xlsx file's content once it is unpacked."""
WORKBOOK_RATIO = 30
"""How many times its own size a workbook may unpack to. Rows of text reach about 10."""
WORKBOOK_COLUMNS = 256
SEMCOR_FILE_BYTES = 64 * 2**20
ARCHIVE_MEMBER_BYTES = 4 * 2**30
ARCHIVE_BYTES = 16 * 2**30
ARCHIVE_MEMBERS = 200_000


def check_sentence(text: str, place: str) -> None:
    if len(text) > SENTENCE_CHARACTERS or len(text.split()) > SENTENCE_WORDS:
        raise sentence_too_long(place)


def sentence_too_long(place: str) -> InputError:
    return InputError(
        f"{place}: a sentence is over the limit of {SENTENCE_WORDS:,} words or "
        f"{SENTENCE_CHARACTERS:,} characters. Split it."
    )


def check_nesting(depth: int, place: str) -> None:
    if depth > NESTING:
        raise InputError(
            f"{place}: elements are nested over the limit of {NESTING}. "
            "Look for tags that are never closed."
        )
