"""Make ids from users' files safe to use in file names, key files and table cells."""

import re


def checked_id(name: str) -> str:
    """Return the name with only letters, digits, `.`, `-` and `_`, and no leading `.` or `-`."""
    safe = re.sub(r"[^\w.-]", "_", name.strip())[:120]
    return re.sub(r"^[.-]", "_", safe) or "_"
