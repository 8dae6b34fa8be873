"""Translations that the user made by other means."""

from collections.abc import Mapping, Sequence

from semproj.system.progress import Advance
from semproj.translation.backends.protocol import Backend, Reply, Request


class FileBackend(Backend):
    def __init__(self, replies: Mapping[str, Reply]) -> None:
        """`replies` holds the file's texts by sentence id."""
        self.replies = replies

    def covers(self, sentence_id: str, english: str) -> bool:
        """Return whether the file translates a sentence. An empty one needs no translation."""
        return sentence_id in self.replies or not english

    def translate(self, requests: Sequence[Request], attempt: int, advance: Advance) -> list[Reply]:
        advance(len(requests))
        return [self.replies.get(request.sentence.id, Reply("")) for request in requests]
