"""The English sentences, to be translated by other means."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from semproj import files
from semproj.records import Sentence
from semproj.tables import TableWriter


def export_english(sentences: Iterable[Sentence], path: Path, *, with_ids: bool) -> Counter[str]:
    counts: Counter[str] = Counter()
    with files.writing(path) as file:
        table = TableWriter(file, ["id", "english"], "\t") if with_ids else None
        for sentence in sentences:
            counts["sentences"] += 1
            if table:
                table.write(sentence.id, sentence.english)
            else:
                file.write((sentence.english or "-") + "\n")  # an empty line would get lost
    return counts
