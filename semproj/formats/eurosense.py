"""EuroSense: sentences in many languages, with BabelNet ids on anchors. Read as a stream."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from semproj.errors import InputError
from semproj.formats.tagged_bitext import Mention, SentencePair, Side
from semproj.records import POS_OF_LETTER
from semproj.system import files, limits
from semproj.system.reading import xml_elements


class EuroSenseBitext:
    def __init__(self, path: Path, languages: tuple[str, str]) -> None:
        self._path = path
        self._languages = languages
        self.unplaced = 0
        """The number of annotations whose anchor is not in the text, or is inside a longer one."""

    def pairs(self) -> Iterator[SentencePair]:
        return (pair for _, pair, _ in self._read())

    def rewrite(self, folder: Path) -> Iterator[SentencePair]:
        """Yield each pair, and write each side with whatever changes the caller made."""
        with (
            files.open_text(folder / "source.xml") as source,
            files.open_text(folder / "target.xml") as target,
        ):
            outputs = (source, target)
            for output in outputs:
                output.write('<?xml version="1.0" encoding="UTF-8"?>\n<corpus>\n')
            for element, pair, annotations in self._read():
                yield pair
                for mention, annotation in annotations:
                    annotation.text = mention.labels[0]
                for output, language in zip(outputs, self._languages, strict=True):
                    output.write(_one_language(element, language))
            for output in outputs:
                output.write("</corpus>\n")

    def _read(self) -> Iterator[tuple[Any, SentencePair, list[tuple[Mention, Any]]]]:
        self.unplaced, has_both = 0, False
        for element in xml_elements(self._path, "sentence"):
            annotations: list[tuple[Mention, Any]] = []
            source, target = (self._side(element, code, annotations) for code in self._languages)
            has_both = has_both or bool(source.words and target.words)
            yield element, SentencePair(source, target), annotations
        if not has_both:
            raise InputError(
                f"{self._path}: no sentence has <text> in both {' and '.join(self._languages)}. "
                "Check --langs."
            )

    def _side(self, element: Any, language: str, annotations: list[tuple[Mention, Any]]) -> Side:
        """Return one language's side of a sentence, and add its mentions to `annotations`.

        Anchors have no offsets, so each takes its first free occurrence, the longest first.
        """
        text = next((t.text or "" for t in element.iter("text") if t.get("lang") == language), "")
        limits.check_sentence(text, f"{self._path}, line {element.sourceline}")
        words = text.split()
        positions: dict[str, list[int]] = {}
        for position, word in enumerate(words):
            positions.setdefault(word, []).append(position)
        in_language = [a for a in element.iter("annotation") if a.get("lang") == language]
        mentions: dict[int, Mention] = {}
        longest_first = sorted(
            enumerate(in_language), key=lambda item: -len(item[1].get("anchor", ""))
        )
        for number, annotation in longest_first:
            anchor = annotation.get("anchor", "").split() or [""]
            spans = (range(start, start + len(anchor)) for start in positions.get(anchor[0], ()))
            matching = (span for span in spans if words[span.start : span.stop] == anchor)
            span = next(filter(mentions.keys().isdisjoint, matching), None)
            label = (annotation.text or "").strip()
            if span is None or not label:
                self.unplaced += 1
                continue
            lemma = annotation.get("lemma") or " ".join(anchor)
            mention = Mention(
                f"{element.get('id', '')}.{language}{number}",
                lemma,
                [label],
                POS_OF_LETTER.get(label[-1], ""),
            )
            mentions |= dict.fromkeys(span, mention)
            annotations.append((mention, annotation))
        return Side(element.get("id", ""), words, mentions)


def _one_language(element: Any, language: str) -> str:
    sentence = etree.Element("sentence", element.attrib)
    holder = etree.Element("annotations")
    for node in element.iter("text", "annotation"):
        if node.get("lang") == language:
            parent = sentence if node.tag == "text" else holder
            etree.SubElement(parent, node.tag, node.attrib).text = node.text
    sentence.append(holder)
    return etree.tostring(sentence, encoding="unicode", pretty_print=True)
