"""Alignment error rate (Och and Ney) against gold links."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from semproj.alignment.aligner import align_pairs
from semproj.errors import InputError
from semproj.formats.bitext import (
    GoldLinks,
    Pair,
    content_lines,
    parse_links,
    read_pairs,
    split_words,
)
from semproj.inference.encoder import Encoder
from semproj.system.progress import Advance
from semproj.system.reading import plain_or_compressed, uncompressed_name
from semproj.system.significance import percent


@dataclass
class AlignmentScore:
    sentences: int
    precision: float
    recall: float
    aer: float
    signature: str


def score_links(
    aligned: Iterable[set[tuple[int, int]]], gold: list[GoldLinks], first: int, signature: str
) -> AlignmentScore:
    """Score each pair's links. `first` is the number that the gold gives a first word."""
    found = sure = in_sure = in_possible = 0
    for links, expected in zip(aligned, gold, strict=True):
        numbered = {(source + first, target + first) for source, target in links}
        found, sure = found + len(numbered), sure + len(expected.sure)
        in_sure += len(numbered & expected.sure)
        in_possible += len(numbered & expected.possible)
    error = percent(found + sure - in_sure - in_possible, found + sure)
    return AlignmentScore(
        len(gold), percent(in_possible, found), percent(in_sure, sure), error, signature
    )


def semproj_links(
    pairs: Iterable[Pair], encoder: Encoder, advance: Advance
) -> Iterator[set[tuple[int, int]]]:
    for links in align_pairs(pairs, encoder, advance):
        yield {(link.source, link.target) for link in links}


def _beside(file: Path, suffix: str) -> Path:
    names = plain_or_compressed(uncompressed_name(file).with_suffix(suffix))
    return next(filter(Path.exists, names), names[0])


def read_gold(
    file: Path, gold: Path | None, first: int | None
) -> tuple[list[Pair], list[GoldLinks], int]:
    """Return the pairs, their links, and the number of a sentence's first word."""
    if uncompressed_name(file).suffix == ".gold":
        file, gold = _beside(file, ".src-tgt"), file
    lines = list(content_lines(file))
    if any("|||" in line for _, line in lines):
        pairs, gold = list(read_pairs(file)), gold or _beside(file, ".gold")
        if not gold.exists():
            raise InputError(f"{file}: its links are not in {gold}. Name them with --gold FILE.")
        link_lines = list(content_lines(gold))
        if len(link_lines) != len(pairs):
            raise InputError(
                f"{gold}: it has {len(link_lines)} lines and {file} {len(pairs)}. "
                "Give one for each."
            )
    else:
        pairs, link_lines, gold = [], [], file
        for number, line in lines:
            cells = line.split("\t")
            if line.strip() and len(cells) != 3:
                raise InputError(
                    f"{file}, line {number}: expected source, target and links, tab-separated."
                )
            if line.strip():
                pairs.append((split_words(cells[0]), split_words(cells[1])))
                link_lines.append((number, cells[2]))
    links = [parse_links(line, gold, number) for number, line in link_lines]
    indices = [index for found in links for link in found.possible for index in link]
    if not indices:
        raise InputError(f"{gold}: it has no links. Check the file.")
    reach = [
        max((max(i - len(source), j - len(target)) for i, j in found.possible), default=-1)
        for (source, target), found in zip(pairs, links, strict=True)
    ]
    if first is None:
        if min(indices) > 0 and max(reach) < 0:
            raise InputError(
                f"{gold}: its links may count from 0 or from 1. Say which with --first."
            )
        first = min(*indices, 1)
    if min(indices) < first:
        raise InputError(
            f"{gold}: it has a link to word 0, so it does not count from 1. Check --first, or "
            "take out the links to NULL."
        )
    for (number, _), beyond in zip(link_lines, reach, strict=True):
        if beyond >= first:
            raise InputError(
                f"{gold}, line {number}: a link points past its sentence. Check --first."
            )
    return pairs, links, first
