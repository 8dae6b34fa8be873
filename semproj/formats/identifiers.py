"""Names from users' files, made fit for file names, key files and table cells."""

import re


def checked_id(name: str) -> str:
    """Keep letters, digits, `.`, `-` and `_`; never empty, hidden or a step upwards."""
    safe = re.sub(r"[^\w.-]", "_", name.strip())[:120]
    return re.sub(r"^[.-]", "_", safe) or "_"
