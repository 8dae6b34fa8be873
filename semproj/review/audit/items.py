"""Draw a seeded sample of tags to judge. Its answer key is kept where no judge sees it."""

import heapq
import json
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from semproj.correction.judgements import span_of
from semproj.errors import InputError
from semproj.records import POS_OF_LETTER, Sentence, Tag
from semproj.runs import folder as layout
from semproj.runs.folder import AUDITS
from semproj.runs.run import Run
from semproj.runs.scores import basis_of
from semproj.system import files
from semproj.system.progress import track
from semproj.system.tables import read_records
from semproj.text.normal import lookup_key
from semproj.wordnets.princeton import WordNet, load_wordnet
from semproj.wordnets.target import TargetWordnet

CORRECTIONS, TAGS, SENTENCES = "corrections", "tags", "sentences"
FAULTS = {"part": "only part of the word", "lemma": "wrong lemma"}
"""The answers, in an audit of tags, that find fault with something other than the sense."""
T = TypeVar("T")
MOST_OPTIONS = 4
_BITEXT_COLUMNS = (
    "tag", "side", "rule", "pos", "old sense", "old gloss", "new sense", "new gloss", "position",
    "sentence",
)  # fmt: skip


class Item(Struct):
    """One question: which of these senses does the marked word have in this sentence?"""

    tag: str
    text: str
    span: tuple[int, int]
    options: dict[str, str]
    """Glosses by synset, in the order shown."""
    ours: list[str]
    """The synsets that semproj gives the word. Empty for a rejected tag."""
    old: list[str]
    """In an audit of corrections, the synsets that the tag had before."""
    rule: str
    pos: str
    confidence: float | None
    language: str
    lemma: str = ""
    """It is shown in an audit of tags."""
    words: list[tuple[int, int]] = []
    confidences: list[float] = []
    """For a whole sentence, its words and its tags' confidences. `ours` then has its tags."""

    @property
    def marked_text(self) -> str:
        start, end = self.span
        return f"{self.text[:start]}[[{self.text[start:end]}]]{self.text[end:]}"


class Key(Struct):
    kind: str
    seed: int
    digest: str
    """The hash of the tags from which the sample was drawn."""
    items: dict[str, Item]
    """By an id that tells the judge nothing about the tag."""
    basis: str = ""
    """For a run, a hash of everything that produced the tags, except speakers' judgements."""

    @property
    def name(self) -> str:
        """The part of their ids that the audit's items share."""
        return next(iter(self.items)).partition("-")[0]


def save_key(folder: Path, key: Key) -> None:
    data = msgspec.json.encode(key)  # not `as_json`, which would sort the options
    files.write_bytes(folder / AUDITS / f"{files.digest(data)[:12]}.json", data)


def load_keys(folder: Path) -> list[Key]:
    try:
        paths = sorted((folder / AUDITS).glob("*.json"))
        return [msgspec.json.decode(path.read_bytes(), type=Key) for path in paths]
    except files.BAD_JSON as error:
        raise InputError(
            f"{folder / AUDITS}: an answer key is damaged ({error}). Delete it and draw again."
        ) from None


def draw(population: Iterable[T], size: int, seed: int) -> list[T]:
    """Return a uniform sample in random order, without holding the population in memory."""
    generator = random.Random(seed).random
    return heapq.nsmallest(size, population, key=lambda _: generator())


def answer_key(kind: str, seed: int, digest: str, items: list[Item], folder: object) -> Key:
    if not items:
        raise InputError(
            f"{folder}: it has no {kind} to judge."
            + " To judge all tags of a run, add --sample tags." * (kind == CORRECTIONS)
        )
    name = files.digest(f"{kind} {seed} {digest} {len(items)}".encode())[:6]
    return Key(
        kind, seed, digest, {f"q{name}-{number:03}": item for number, item in enumerate(items, 1)}
    )


def _shuffled(options: dict[str, str], generator: random.Random) -> dict[str, str]:
    return dict(generator.sample(list(options.items()), len(options)))


def draw_from_run(run: Run, wordnet: TargetWordnet, kind: str, size: int, seed: int) -> Key:
    stage = run.stage_to_read("corrected" if kind == CORRECTIONS else None)
    english, generator = load_wordnet(run.manifest.wordnet), random.Random(seed)
    seen: dict[str, set[str]] = defaultdict(set)  # the synsets of each lemma in the run

    def population() -> Iterator[tuple[Sentence, Tag]]:
        for sentence in track(
            run.translated_sentences(stage), "Drawing", sum(run.translated_sizes())
        ):
            for tag in sentence.word_tags():
                for sense in tag.current:
                    seen[lookup_key(tag.lemma)].add(sense.synset)
                is_correction = (
                    tag.outcome != "kept" and tag.origin != "override" and not sentence.verified
                )
                if is_correction if kind == CORRECTIONS else tag.current:
                    yield sentence, tag

    chosen = draw(population(), size, seed)
    pool = sorted(set().union(*seen.values()))
    items = []
    for sentence, tag in chosen:
        ours = [sense.synset for sense in tag.current]
        old = [sense.synset for sense in tag.senses] if kind == CORRECTIONS else []
        shown = [*ours[:1], *old[:1]] if kind == CORRECTIONS else ours[: MOST_OPTIONS - 1]
        others = _other_senses(tag, wordnet, seen[lookup_key(tag.lemma)], english, generator)
        shown += others[: (2 if kind == CORRECTIONS else MOST_OPTIONS) - len(shown)]
        if len(shown) < 2:  # the word has only one sense, so add a sense of another word
            unrelated = generator.sample(pool, min(len(pool), 5))
            shown += [synset for synset in unrelated if synset not in shown][:1]
        items.append(
            Item(
                tag.id, sentence.translation, span_of(sentence, tag),
                _shuffled({synset: english[synset].gloss for synset in shown}, generator),
                ours, old,
                f"{tag.outcome}: {tag.verdict.rule}" if tag.verdict and old else "",
                POS_OF_LETTER[(tag.current or tag.senses)[0].synset[-1]], tag.confidence,
                run.language.tag, tag.lemma.replace("_", " ") * (kind == TAGS),
            )
        )  # fmt: skip
    key = answer_key(kind, seed, run.stage(stage).digest, items, run.name)
    key.basis = basis_of(run, stage)
    return key


def _other_senses(
    tag: Tag, wordnet: TargetWordnet, seen: set[str], english: WordNet, generator: random.Random
) -> list[str]:
    """Return distractors: the word's other senses, then the English word's, in random order.

    Those with the tag's part of speech come first.
    """
    of_tag = {sense.synset for sense in (*tag.senses, *tag.current)}
    of_word = sorted((wordnet.synsets(tag.lemma) | seen) - of_tag)
    of_english = sorted(set(english.synsets(tag.english_lemma)) - of_tag - set(of_word))
    others = [
        *generator.sample(of_word, len(of_word)),
        *generator.sample(of_english, len(of_english)),
    ]
    return sorted(others, key=lambda synset: synset[-1] != tag.senses[0].synset[-1])


def draw_from_bitext(folder: Path, size: int, seed: int) -> Key:
    languages = json.loads((folder / layout.SUMMARY).read_bytes())["languages"]
    path, generator = folder / layout.CORRECTIONS, random.Random(seed)
    rows = draw(read_records(path, _BITEXT_COLUMNS), size, seed)
    items = []
    for _, row in rows:
        words, position = row["sentence"].replace("_", "\u00a0").split(" "), int(row["position"])
        start = sum(len(word) + 1 for word in words[:position])
        options = {row[f"{age} sense"]: row[f"{age} gloss"] for age in ("old", "new")}
        items.append(
            Item(
                row["tag"], " ".join(words), (start, start + len(words[position])),
                _shuffled(options, generator), [row["new sense"]], [row["old sense"]],
                f"{row['rule']}: {row['side']}", row["pos"], None,
                languages[row["side"] == "target"],
            )
        )  # fmt: skip
    return answer_key(CORRECTIONS, seed, files.digest_files([path]), items, folder)
