"""Write tagged text: for reading, or as JSON Lines, CoNLL-U or Raganato XML."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import IO

import msgspec

from semproj.formats.conllu import conllu_sentence
from semproj.formats.raganato import write_raganato
from semproj.formats.units import Unit
from semproj.records import OTHER, PUNCTUATION, Document, Sense, Sentence, Token, Word
from semproj.tagging.tagger import SenseTag, TaggedText, Tagger
from semproj.text.normal import clean, is_punctuation
from semproj.wordnets.labels import offset_label

FORMATS = ("text", "jsonl", "conllu", "raganato")


def sentence_units(tagged: TaggedText) -> Iterator[list[Unit]]:
    """Yield each sentence as its words and tagged multiwords. A token's span is in the text."""
    tags = {tag.start: tag for tag in tagged.tags}
    for words in tagged.sentences:
        yield list(_units(words, tags))


def _units(words: list[Word], tags: dict[int, SenseTag]) -> Iterator[Unit]:
    starts = [word.start for word in words]
    position = 0
    while position < len(words):
        word = words[position]
        if tag := tags.get(word.start):
            form, stop, senses = clean(tag.form), tag.end, [Sense(tag.synset, tag.key)]
            token = Token(form, tag.pos, tag.lemma, tagged=True, senses=senses, automatic=True)
        else:
            form, stop = word.text, word.end
            token = Token(form, PUNCTUATION if is_punctuation(form) else OTHER)
        token.text, token.span = form.replace(" ", "_"), (word.start, stop)
        end = bisect_left(starts, stop)
        space_after = end == len(words) or starts[end] > stop
        yield Unit(token, form, range(position, end), space_after, tag.confidence if tag else 0.0)
        position = end


def write_text(texts: Iterable[TaggedText], tagger: Tagger, file: IO[str]) -> None:
    """Write each sentence, and under it each tagged word with its synset's gloss."""
    for tagged in texts:
        for units in sentence_units(tagged):
            found = [(unit, sense.synset) for unit in units for sense in unit.token.senses]
            width = max((len(unit.form) for unit, _ in found), default=0)
            lines = [
                f"  {unit.form:{width}}  {synset}  {unit.confidence:.2f}  {tagger.gloss(synset)}"
                for unit, synset in found
            ]
            file.write("\n".join([_sentence_text(tagged, units), *lines, "\n"]))
        file.flush()


def write_jsonl(texts: Iterable[TaggedText], file: IO[str]) -> None:
    for tagged in texts:
        line = msgspec.json.encode({"text": tagged.text, "tags": tagged.tags}).decode()
        file.write(line.translate(_LINE_BREAKS) + "\n")
        file.flush()


_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
"""JSON allows these in a string, but Python's `splitlines` would cut the line at them."""


def write_conllu(texts: Iterable[TaggedText], file: IO[str]) -> None:
    for name, tagged, units in _named_sentences(texts):
        file.write(conllu_sentence({"sent_id": name, "text": _sentence_text(tagged, units)}, units))
        file.flush()


def write_xml(
    texts: Iterable[TaggedText], tagger: Tagger, data: IO[str], keys: IO[str] | None
) -> None:
    """With no key file, each instance has its label as the attribute `sense`."""

    def sentences() -> Iterator[Sentence]:
        for name, _, units in _named_sentences(texts):
            tokens = [unit.token for unit in units]
            for number, token in enumerate((token for token in tokens if token.tagged), 1):
                token.attrs = {"id": f"{name}.t{number:03}", "automatic": "yes"}
            document = name.partition(".")[0]
            yield Sentence(name, Document(document, document), tokens)

    def labels(token: Token) -> list[str]:
        return [offset_label(sense.synset) for sense in token.senses]

    write_raganato(sentences(), tagger.language.tag, labels, data, keys)


def _named_sentences(texts: Iterable[TaggedText]) -> Iterator[tuple[str, TaggedText, list[Unit]]]:
    """Name sentences as in `d002.s001`. An empty line ends a document."""
    document, number = 1, 0
    for tagged in texts:
        if number and not tagged.sentences:
            document, number = document + 1, 0
        for units in sentence_units(tagged):
            number += 1
            yield f"d{document:03}.s{number:03}", tagged, units


def _sentence_text(tagged: TaggedText, units: list[Unit]) -> str:
    return clean(tagged.text[units[0].token.span[0] : units[-1].token.span[1]])
