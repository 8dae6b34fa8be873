"""For `correct-bitext`: link the words of a bitext, so that a stop loses only one batch."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import msgspec

from semproj import __version__, files
from semproj.alignment.aligner import align_pairs
from semproj.formats.bitext import format_links
from semproj.formats.tagged_bitext import SentencePair
from semproj.inference.encoder import load_encoder
from semproj.inference.machine import Machine
from semproj.progress import bar

PAIRS_AT_ONCE = 1000


def align_bitext(pairs: Iterator[SentencePair], path: Path, saved: Path, machine: Machine) -> Path:
    """Each batch's links are also put in `saved`, under a hash of all that they depend on."""
    encoder = load_encoder(machine)
    with files.writing(path) as output, bar("Aligning", None):
        while batch := list(islice(pairs, PAIRS_AT_ONCE)):
            words = [(_spaced(source.words), _spaced(target.words)) for source, target in batch]
            inputs = msgspec.json.encode([__version__, encoder.compute_type, words])
            file = saved / files.digest(inputs)
            if not file.exists():
                lines = (format_links(links) + "\n" for links in align_pairs(words, encoder))
                files.write_bytes(file, "".join(lines).encode())
            output.write(file.read_text("ascii"))
    return path


def _spaced(words: list[str]) -> list[str]:
    return [word.replace("_", " ") for word in words]
