"""Make ids that are safe to use in file names, key files and table cells."""

import re

_DOCUMENT_SENTENCES = 100  # as in SemCor: `correct` weighs what other documents say of a word


def numbered_id(number: int) -> str:
    """Return an id such as `d002.s101` for a sentence of a corpus that has no documents."""
    return f"d{(number - 1) // _DOCUMENT_SENTENCES + 1:03}.s{number}"


def checked_id(name: str) -> str:
    """Return the name with only letters, digits, `.`, `-` and `_`, and no leading `.` or `-`."""
    safe = re.sub(r"[^\w.-]", "_", name.strip())[:120]
    return re.sub(r"^[.-]", "_", safe) or "_"
