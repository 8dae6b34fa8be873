"""The tagged translation as people and other tools read it: SemCor files and a list of changes."""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path

from semproj.formats.semcor import write_semcor
from semproj.formats.units import as_semcor
from semproj.records import Sense, Sentence
from semproj.system.tables import TableWriter
from semproj.wordnets.princeton import WordNet

_COLUMNS = [
    "tag", "outcome", "rule", "english_word", "word", "lemma", "old_sense", "old_gloss",
    "new_sense", "new_gloss", "confidence", "english", "translation", "old_word", "old_translation",
]  # fmt: skip
CORRECTIONS_HEADER = "\t".join(_COLUMNS) + "\n"


def write_documents(sentences: Iterable[Sentence], folder: Path, wordnet: WordNet) -> str:
    """Write whole documents as SemCor files, and return their lines of `corrections.tsv`."""
    text = io.StringIO()
    table = TableWriter(text, _COLUMNS, "\t")

    def translated() -> Iterator[Sentence]:
        for sentence in sentences:
            _list_corrections(sentence, table, wordnet)
            if sentence.is_translated:
                yield as_semcor(sentence, wordnet)

    write_semcor(translated(), folder)
    return text.getvalue().removeprefix(CORRECTIONS_HEADER)


def _list_corrections(sentence: Sentence, table: TableWriter, wordnet: WordNet) -> None:
    """Write a row for each tag that was moved, rejected or mended."""

    def cells(senses: list[Sense]) -> tuple[str, str]:
        synsets = [sense.synset for sense in senses]
        return " ".join(synsets), " | ".join(wordnet[synset].gloss for synset in synsets)

    for tag in sentence.tags:
        if tag.verdict and (tag.outcome != "kept" or tag.is_mended):
            outcome = "mended" if tag.outcome == "kept" else tag.outcome
            english = "" if tag.source is None else sentence.tokens[tag.source].text
            table.write(
                tag.id, outcome, tag.verdict.rule, english, sentence.surface(tag),
                tag.lemma, *cells(tag.senses), *cells(tag.current), tag.confidence,
                sentence.english, sentence.translation, tag.verdict.replaced, sentence.unmended,
            )  # fmt: skip
