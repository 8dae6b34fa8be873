"""Align the words of a bitext in batches, so that an interruption loses only one batch."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import msgspec

from semproj.alignment.aligner import align_pairs
from semproj.formats.bitext import Pair, format_links, unescape
from semproj.formats.tagged_bitext import SentencePair
from semproj.inference.encoder import ENGLISH, Encoder, load_encoder
from semproj.inference.machine import Machine
from semproj.inference.weights import load_weights
from semproj.system import files
from semproj.system.cache import code_digest
from semproj.system.progress import progress_bar

PAIRS_AT_ONCE = 1000


def align_bitext(pairs: Iterator[SentencePair], path: Path, saved: Path, machine: Machine) -> Path:
    """Write the links to `path`. Each batch is cached in `saved`, by a hash of its inputs."""
    encoder = load_encoder(machine)
    settings = [code_digest("semproj.alignment"), load_weights("links"), encoder.cache(ENGLISH).key]
    with files.open_text(path) as output, progress_bar("Aligning", None) as advance:
        while batch := list(islice(pairs, PAIRS_AT_ONCE)):
            words = [(_spaced(source.words), _spaced(target.words)) for source, target in batch]
            file = saved / files.digest(msgspec.json.encode([settings, words]))
            output.write(files.made_once(file, str, partial(_link_lines, words, encoder)))
            advance(len(batch))
    return path


def _link_lines(words: list[Pair], encoder: Encoder) -> str:
    return "".join(format_links(links) + "\n" for links in align_pairs(words, encoder))


def _spaced(words: list[str]) -> list[str]:
    return [unescape(word).replace("_", " ") for word in words]
