"""Write tagged text: for reading, or as JSON Lines, CoNLL-U or Raganato XML."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import IO

import msgspec
from msgspec.structs import replace

from semproj.formats.conllu import Tree, conllu_sentence, with_misc
from semproj.formats.raganato import write_raganato
from semproj.formats.units import Unit
from semproj.records import OTHER, PUNCTUATION, Document, Sense, Sentence, Token, Word
from semproj.tagging.tagger import Tagger
from semproj.tagging.texts import SenseTag, TaggedText, Untagged
from semproj.tagging.vectors import Span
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
        notes = {word.start: (word.form, [f"no tag: {word.reason}"]) for word in tagged.untagged}
        for tag in tagged.tags:
            form = " … ".join(tagged.text[start:end] for start, end in tag.spans)
            notes[tag.start] = form, _described(tag, tagger)
        for words in tagged.sentences:
            found = [notes[word.start] for word in words if word.start in notes]
            width = max((len(clean(form)) for form, _ in found), default=0)
            lines = [
                f"  {clean(form) * (not number):{width}}  {line}"
                for form, own in found
                for number, line in enumerate(own)
            ]
            file.write(
                "\n".join([clean(tagged.text[words[0].start : words[-1].end]), *lines, "\n"])
            )
        file.flush()


def _described(tag: SenseTag, tagger: Tagger) -> list[str]:
    lines = [f"{tag.synset}  {tag.confidence:.2f}  {tagger.gloss(tag.synset)}"]
    if tag.synonyms is not None:
        kind = f"{tag.supersense} {tag.supersense_confidence:.2f}"
        lines.append("  " + "; ".join(filter(None, [kind, tag.ili, ", ".join(tag.synonyms)])))
    others = tag.alternatives[1:]
    return lines + [
        f"  or {a.synset}  {a.probability:.2f}  {tagger.gloss(a.synset)}" for a in others
    ]


def write_jsonl(texts: Iterable[TaggedText], file: IO[str], *, explain: bool) -> None:
    """Write an object for each line of the input, also where a paragraph was read as one."""
    for tagged in (line for paragraph in texts for line in _lines_of(paragraph)):
        record = {"text": tagged.text, "tags": tagged.tags}
        record |= {"untagged": tagged.untagged} if explain else {}
        file.write(msgspec.json.encode(record).decode().translate(_LINE_BREAKS) + "\n")
        file.flush()


def _lines_of(paragraph: TaggedText) -> Iterator[TaggedText]:
    """Yield each line with its own offsets. A tag that runs across lines is on each of them."""
    if "\n" not in paragraph.text:
        yield paragraph
        return
    offset = 0
    for line in paragraph.text.split("\n"):

        def inside(start: int, end: int, at: int = offset, size: int = len(line)) -> list[Span]:
            start, end = max(start - at, 0), min(end - at, size)
            return [(start, end)] * (start < end)

        own = TaggedText(line)
        for tag in paragraph.tags:
            spans = tuple(part for span in tag.spans for part in inside(*span))
            for start, end in inside(tag.start, tag.end):
                own.tags.append(
                    replace(tag, start=start, end=end, form=line[start:end], spans=spans)
                )
        for word in paragraph.untagged:
            own.untagged += (
                Untagged(a, b, line[a:b], word.reason) for a, b in inside(word.start, word.end)
            )
        yield own
        offset += len(line) + 1


_LINE_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
"""JSON allows these in a string, but Python's `splitlines` would cut the line at them."""


def write_conllu(texts: Iterable[TaggedText], file: IO[str]) -> None:
    for name, tagged, units in _named_sentences(texts):
        file.write(conllu_sentence({"sent_id": name, "text": _sentence_text(tagged, units)}, units))
        file.flush()


def write_into_rows(trees: Iterable[tuple[Tree, TaggedText]], file: IO[str]) -> None:
    """Write the user's CoNLL-U back, with each tag in the MISC of all its words."""
    for tree, tagged in trees:
        added: dict[int, dict[str, str]] = {}
        for word in tagged.untagged:
            for index in tagged.tokens_in([(word.start, word.end)]):
                added[tree.rows[index]] = {"NoSense": word.reason}
        for tag in tagged.tags:
            rows = [tree.rows[index] for index in tag.tokens]
            ids = ",".join(tree.lines[row].partition("\t")[0] for row in rows)
            words = {"SenseLemma": tag.lemma, "SenseWords": ids} if len(rows) > 1 else {}
            added |= dict.fromkeys(rows, _misc_of(tag) | words)
        file.write(with_misc(tree, added))
        file.flush()


def _misc_of(tag: SenseTag) -> dict[str, str]:
    ranking = (f"{offset_label(a.synset)}:{a.probability}" for a in tag.alternatives)
    return {
        "Confidence": str(tag.confidence),
        "Sense": offset_label(tag.synset),
        "SenseAlternatives": ",".join(ranking),
        "SenseILI": tag.ili or "",
        "Supersense": tag.supersense,
    }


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
