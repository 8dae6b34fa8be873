"""Read what `tag` is given: text or CoNLL-U, from a file or from a pipe that stays open."""

from collections import deque
from collections.abc import Iterator
from io import BufferedIOBase, BufferedReader
from typing import cast

from semproj.errors import InputError
from semproj.formats.conllu import Tree, read_trees
from semproj.system.reading import numbered_lines
from semproj.tagging.texts import TaggedText, of_words
from semproj.text.file_kinds import CONLLU, kind_of_stream
from semproj.text.language_check import TextPair, seeming_language
from semproj.text.languages import Language
from semproj.text.wrapping import paragraphs

NEW_DOCUMENT = TaggedText("")
"""Stands between the documents of a CoNLL-U file, as an empty line does in text."""
_CHUNK = 2**16
_FIRST_LINES = 50
_CHARACTERS_TO_IDENTIFY = 300
_CHARACTERS_OF_A_LINE = 1000


class _Counted(BufferedIOBase):
    """A stream that takes whatever has arrived, and counts the lines in it."""

    def __init__(self, file: BufferedReader) -> None:
        self._file, self.peek, self.lines = file, file.peek, 0

    def readable(self) -> bool:
        return True

    def read1(self, size: int = -1) -> bytes:
        data = self._file.read1(_CHUNK)
        self.lines += data.count(b"\n")
        return data


class Source:
    def __init__(self, file: BufferedReader, place: object) -> None:
        self._stream, self._place, self._is_file = _Counted(file), place, file.seekable()
        self._read = 0
        self._waiting: deque[str] = deque()
        self._lines = numbered_lines(cast(BufferedReader, self._stream), place)
        kind = kind_of_stream(file, self._first_lines)
        if kind not in (None, CONLLU):
            raise InputError(
                f"{place}: this is {kind}, not plain text. Give the text alone, in UTF-8."
            )
        self.is_conllu = kind == CONLLU
        self.trees: deque[Tree] = deque()
        """With `keep_trees`, the sentences of CoNLL-U that were read and are not yet written."""

    def has_more(self) -> bool:
        """Return whether another line can be read without waiting for it."""
        return bool(self._is_file or self._waiting or self._read < self._stream.lines)

    def check_language(self, language: Language) -> None:
        """Refuse text in another language, whose words would get senses by accident."""
        first = self._first_lines(_FIRST_LINES * (10 if self.is_conllu else 1))
        if self.is_conllu:
            first = [" ".join(cell for line in first for cell in line.split("\t")[1:2])]
        pairs = [TextPair("", line[:_CHARACTERS_OF_A_LINE]) for line in first]
        is_enough = sum(map(len, first)) >= _CHARACTERS_TO_IDENTIFY
        if is_enough and (other := seeming_language(pairs, language)):
            raise InputError(
                f"{self._place}: the text seems to be {other}, and the tagger is for "
                f"{language.name}. Check --lang or --tagger, or add --no-check-language."
            )

    def texts(
        self, language: Language, context: str, keep_trees: bool
    ) -> Iterator[str | TaggedText]:
        if not self.is_conllu:
            lines = self._all_lines()
            yield from lines if context == "line" else map("\n".join, paragraphs(lines))
            return
        for number, tree in enumerate(read_trees(self._all_lines(), self._place)):
            if number and any(name.startswith("newdoc") for name in tree.comments):
                yield NEW_DOCUMENT
            self.trees += [tree] * keep_trees
            yield of_words(tree.text, tree.words, language)

    def _first_lines(self, most: int = _FIRST_LINES) -> list[str]:
        """Return the lines that have arrived, waiting only for one. They stay to be read."""
        while len(self._waiting) < most:
            if self._waiting and not self._is_file and self._read >= self._stream.lines:
                break
            if not (numbered := next(self._lines, None)):
                break
            self._read, line = numbered
            self._waiting.append(line)
        return list(self._waiting)

    def _all_lines(self) -> Iterator[str]:
        while self._waiting:
            yield self._waiting.popleft()
        for number, line in self._lines:
            self._read = number
            yield line
