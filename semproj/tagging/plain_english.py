"""Read plain English text as a corpus: each line is a sentence, and the tagger gives it senses."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path

from semproj import limits
from semproj.errors import InputError
from semproj.files import digest_files
from semproj.formats import corpus as corpora
from semproj.inference.machine import Machine
from semproj.progress import track
from semproj.reading import read_lines
from semproj.records import Document, Sentence
from semproj.tagging.formats import sentence_units
from semproj.tagging.loading import load_tagger
from semproj.tagging.tagger import TaggedText, TagOptions
from semproj.text.language_check import TextPair, seeming_language
from semproj.text.languages import find_language
from semproj.text.normal import clean
from semproj.text.sentences import split_sentences
from semproj.wordnets import resources

_ENGLISH = find_language("en")
_SAMPLE_LINES = 200
_DOCUMENT_LINES = 100  # as in SemCor: `correct` weighs what other documents say of a word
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
        lines = (clean(line) for _, line in islice(read_lines(Path(self.name)), size))
        if self.tagged:
            tagger = load_tagger(lang="en", machine=self.machine)
            tagged = tagger.stream(lines, TagOptions(min_confidence=_MIN_CONFIDENCE))
            texts = track(tagged, "Tagging the English", size)
        else:
            texts = (TaggedText(line, [], list(split_sentences(line, _ENGLISH))) for line in lines)
        for index, text in enumerate(texts):
            yield _sentence(text, index)

    @cached_property
    def _size(self) -> int:
        """The number of lines up to the last that has text. Reading it checks every line."""
        last = 0
        sample: list[str] = []
        for number, line in read_lines(Path(self.name)):
            limits.check_sentence(line, f"{self.name}, line {number}")
            if clean(line):
                last = number
                sample += [line] * (len(sample) < _SAMPLE_LINES)
        if not last:
            raise InputError(f"{self.name}: the corpus has no sentences. Check the path.")
        if other := seeming_language([TextPair("", line) for line in sample], _ENGLISH):
            raise InputError(
                f"{self.name}: the text seems to be {other}. Give the English as --corpus, and "
                "its translation as --translations."
            )
        return last


def _sentence(text: TaggedText, index: int) -> Sentence:
    name = f"d{index // _DOCUMENT_LINES + 1:03}"
    tokens = []
    for unit in (unit for units in sentence_units(text) for unit in units):
        tokens.append(unit.token)
        tokens[-1].span = unit.start, unit.end
    number = str(index + 1)
    return Sentence(
        f"{name}.s{number}", Document(name, name), tokens, {"snum": number}, english=text.text
    )


@contextmanager
def open_english(
    corpus: str, babelnet_map: Path | None, machine: Machine, *, tagged: bool = True
) -> Iterator[corpora.Corpus]:
    """Open whatever `--corpus` names: a tagged corpus, or plain English text."""
    if corpora.is_plain_text(corpus):
        resources.require(corpora.packages_for(corpora.SEMCOR) if tagged else [])
        yield PlainEnglish(corpus, Path(corpus).parent, {}, machine=machine.client, tagged=tagged)
    else:
        with corpora.open_corpus(corpus, babelnet_map) as opened:
            yield opened
