"""One translation in a user's file, and the English sentences that it may belong to."""

import html
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

_LIKE_ID = re.compile(r"(?![\d.-]*$)[\w-]+\.[\w.-]*\d")
ASIDE = "aside"
"""The flag of a line that belongs to no sentence, such as a title. It is only counted."""
_IGNORED = re.compile(r"""[\s"'“”‘’]""")


class FileEntry(NamedTuple):
    place: str
    text: str
    id: str = ""
    english: str = ""
    """Without an id or the English, an entry is paired by its position."""
    flag: str = ""
    is_batch: bool = False
    label: tuple[str, str] = ("", "")
    words: tuple[tuple[str, str, str], ...] = ()
    """The form, lemma and part of speech of each word, if the file gives them."""


class Source:
    """The corpus's sentences, to be found by id or by their English."""

    def __init__(self, ids: Sequence[str], english: Sequence[str], *, is_part: bool) -> None:
        """Index the sentences. With `is_part`, a file may hold others of the corpus too."""
        self.ids, self.english, self.is_part = ids, english, is_part
        self._by_id = {name.lower(): index for index, name in enumerate(ids)}
        self._by_english: dict[str, list[int]] = defaultdict(list)
        for index, text in enumerate(english):
            self._by_english[_key(text)].append(index)

    def __len__(self) -> int:
        return len(self.ids)

    def index_of(self, sentence_id: str) -> int | None:
        return self._by_id.get(sentence_id.lower())

    def has(self, sentence_id: str) -> bool:
        return self.index_of(sentence_id) is not None

    def may_have(self, sentence_id: str) -> bool:
        """Return whether a text is an id, or looks like one."""
        return self.has(sentence_id) or bool(_LIKE_ID.fullmatch(sentence_id))

    def with_english(self, text: str) -> list[int]:
        return self._by_english.get(_key(text), []) if text else []


def _key(english: str) -> str:
    return _IGNORED.sub("", html.unescape(english)).casefold()
