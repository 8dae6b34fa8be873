"""Store each reply of an endpoint as it arrives, so that none is paid for twice."""

from contextlib import suppress
from pathlib import Path
from threading import Lock

import msgspec

from semproj import files
from semproj.translation.backends.protocol import Reply

_Line = tuple[str, str, str]
"""A request's key, and the reply's text and flag."""


class Journal:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = Lock()
        self._replies: dict[str, Reply] = {}
        self._new_keys: list[str] = []
        for line in path.read_bytes().splitlines() if path.exists() else ():
            with suppress(*files.BAD_JSON):  # a kill can cut the last line short
                key, text, flag = msgspec.json.decode(line, type=_Line)
                self._replies[key] = Reply(text, flag)

    def __len__(self) -> int:
        return len(self._replies)

    def get(self, key: str) -> Reply | None:
        return self._replies.get(key)

    def add(self, key: str, reply: Reply) -> None:
        with self._lock:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with self._path.open("ab") as file:
                file.write(_line(key, reply))
            self._replies[key] = reply
            self._new_keys.append(key)

    def forget_new_replies(self) -> None:
        """Drop the replies that this process received, and the folder if they were all it held."""
        for key in self._new_keys:
            self._replies.pop(key, None)
        self.rewrite()
        with suppress(OSError):
            self._path.parent.rmdir()

    def rewrite(self) -> None:
        """Sort the file, so that it does not depend on the order in which replies came."""
        with self._lock:
            if self._replies:
                lines = (_line(key, self._replies[key]) for key in sorted(self._replies))
                files.write_bytes(self._path, b"".join(lines))
            else:
                self._path.unlink(missing_ok=True)


def _line(key: str, reply: Reply) -> bytes:
    """Return a reply's line. The line break comes first, to end a line that a kill cut short."""
    return b"\n" + msgspec.json.encode((key, reply.text, reply.flag))
