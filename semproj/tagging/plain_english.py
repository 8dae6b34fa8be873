"""Read the lines of English text, or the units of TMX, as a corpus that the tagger annotates."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path

from semproj.errors import InputError
from semproj.formats import corpus as corpora
from semproj.formats import tmx
from semproj.formats.bitext import unescape
from semproj.formats.identifiers import numbered_id
from semproj.inference.machine import Machine
from semproj.records import Document, Sentence
from semproj.system import limits
from semproj.system.files import digest_files
from semproj.system.progress import track, warn
from semproj.system.reading import open_bytes
from semproj.tagging.corpus import SenseCounts
from semproj.tagging.formats import sentence_units
from semproj.tagging.loading import open_lexicon
from semproj.tagging.tagger import Tagger
from semproj.tagging.texts import TaggedText, TagOptions, text_of
from semproj.text.file_kinds import prose_lines
from semproj.text.language_check import TextPair, seeming_language
from semproj.text.languages import find_language
from semproj.text.normal import clean
from semproj.wordnets import resources
from semproj.wordnets.princeton import FULL

_ENGLISH = find_language("en")
_SAMPLE_LINES = 200
_COLUMNS = re.compile(r"\S *\t\s*\S| \|\|\| ")
_MIN_CONFIDENCE = 0.4  # a training corpus gains nothing from tags that are mostly wrong


@dataclass
class PlainEnglish(corpora.Corpus):
    """A file of English. Empty lines are sentences too, so that a translation pairs up by line."""

    machine: Machine = field(default_factory=Machine)
    tagged: bool = True
    """If this is False, the sentences get no senses and no model is loaded."""

    @cached_property
    def digest(self) -> str:
        return digest_files([Path(self.name)])

    def sentences(self, limit: int | None = None) -> Iterator[Sentence]:
        size = min(self._size, limit or self._size)
        lines = (clean(unescape(line)) for line in islice(self._lines(), size))
        if self.tagged:
            tagger = Tagger(open_lexicon(_ENGLISH), FULL, SenseCounts(), self.machine)
            tagged = tagger.stream(lines, TagOptions(min_confidence=_MIN_CONFIDENCE))
            texts = track(tagged, "Tagging the English", size)
        else:
            texts = (text_of(line, _ENGLISH) for line in lines)
        for index, text in enumerate(texts):
            yield _sentence(text, index)

    def _lines(self) -> Iterator[str]:
        with open_bytes(Path(self.name)) as file:
            yield from prose_lines(file, self.name, corpora.REMEDY)

    @cached_property
    def _size(self) -> int:
        """The number of lines up to the last that has text. Reading it checks every line."""
        last = escaped = 0
        sample: list[str] = []
        for number, line in enumerate(self._lines(), 1):
            limits.check_sentence(line, f"{self.name}, line {number}")
            escaped += unescape(line) != line
            if clean(line):
                last = number
                sample += [line] * (len(sample) < _SAMPLE_LINES)
        if not last:
            raise InputError(f"{self.name}: the corpus has no sentences. Check the path.")
        if len(sample) > 1 and all(map(_COLUMNS.search, sample)):
            raise InputError(
                f"{self.name}: its lines have several columns. Give the English alone as --corpus, "
                "and its translation as --translations."
            )
        if other := seeming_language([TextPair("", line) for line in sample], _ENGLISH):
            raise InputError(
                f"{self.name}: the text seems to be {other}. Give the English as --corpus, and "
                "its translation as --translations."
            )
        if escaped:
            warn(f"{self.name}: entities such as &quot; were unescaped in {escaped:,} lines.")
        return last


class TmxEnglish(PlainEnglish):
    """The English side of a translation memory."""

    def _lines(self) -> Iterator[str]:
        return tmx.read_english(Path(self.name))


def _sentence(text: TaggedText, index: int) -> Sentence:
    sentence_id = numbered_id(index + 1)
    name = sentence_id.partition(".")[0]
    tokens = [unit.token for units in sentence_units(text) for unit in units]
    attrs = {"snum": str(index + 1)}
    return Sentence(sentence_id, Document(name, name), tokens, attrs, english=text.text)


@contextmanager
def open_english(
    corpus: str, babelnet_map: Path | None, machine: Machine, *, tagged: bool = True
) -> Iterator[corpora.Corpus]:
    """Open whatever `--corpus` names: a tagged corpus, TMX, or plain English text."""
    if corpora.is_plain_text(corpus):
        resources.require(["wordnet"] if tagged else [])
        reader = TmxEnglish if tmx.is_tmx(Path(corpus)) else PlainEnglish
        yield reader(corpus, Path(corpus).parent, {}, machine=machine.client, tagged=tagged)
    else:
        with corpora.open_corpus(corpus, babelnet_map) as opened:
            yield opened
