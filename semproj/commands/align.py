"""The `align` command: link the words of `source ||| target` lines."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import msgspec

from semproj.alignment.aligner import align_pairs
from semproj.formats.bitext import read_pairs
from semproj.inference.encoder import load_encoder
from semproj.inference.machine import Machine
from semproj.records import Link
from semproj.system.progress import progress_bar


def align_file(path: Path, machine: Machine | None = None) -> Iterator[list[Link]]:
    """Yield the links of each `source ||| target` line, once the whole file has been checked."""
    with tempfile.TemporaryFile() as spool:  # so that a pipe can be read twice
        total = 0
        for pair in read_pairs(path):
            spool.write(msgspec.json.encode(pair) + b"\n")
            total += 1
        spool.seek(0)
        encoder = load_encoder(machine or Machine())
        with progress_bar("Aligning", total) as advance:
            yield from align_pairs(map(msgspec.json.decode, spool), encoder, advance)
