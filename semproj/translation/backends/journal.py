"""Store each reply of an endpoint as it arrives, so that none is paid for twice."""

from contextlib import suppress
from pathlib import Path
from threading import Lock

import msgspec

from semproj.system import files
from semproj.translation.backends.protocol import Reply


class _Line(msgspec.Struct, array_like=True):
    key: str
    text: str
    flag: str
    version: int = 1
    """Version 1 stored some of a server's errors as empty replies with a flag."""


_VERSION = 2


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = Lock()
        self._replies: dict[str, Reply] = {}
        for data in path.read_bytes().splitlines() if path.exists() else ():
            with suppress(*files.BAD_JSON):  # a kill can cut the last line short
                line = msgspec.json.decode(data, type=_Line)
                if line.version > 1 or line.text or not line.flag:
                    self._replies[line.key] = Reply(line.text, line.flag)

    def get(self, key: str) -> Reply | None:
        return self._replies.get(key)

    def add(self, key: str, reply: Reply) -> None:
        with self._lock:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as file:
                file.write(_line(key, reply))
            self._replies[key] = reply

    def rewrite(self) -> None:
        """Sort the file, so that it does not depend on the order in which replies came."""
        with self._lock:
            if self._replies:
                lines = (_line(key, self._replies[key]) for key in sorted(self._replies))
                files.write_bytes(self.path, b"".join(lines))


def _line(key: str, reply: Reply) -> bytes:
    """Return a reply's line. The line break comes first, to end a line that a kill cut short."""
    return b"\n" + msgspec.json.encode(_Line(key, reply.text, reply.flag, _VERSION))
