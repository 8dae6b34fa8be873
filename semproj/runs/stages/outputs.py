"""Write a run's `semcor/` and `corrections.tsv`, a few shards at a time."""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from semproj.formats.semcor import write_semcor
from semproj.formats.units import as_semcor
from semproj.records import Sense, Sentence
from semproj.runs.folder import CORRECTIONS, SEMCOR, is_intact, publishing
from semproj.runs.run import Run
from semproj.runs.workers import Workers
from semproj.system import files
from semproj.system.tables import TableWriter
from semproj.wordnets.princeton import WordNet, load_wordnet

_COLUMNS = [
    "tag", "outcome", "rule", "english_word", "word", "lemma", "old_sense", "old_gloss",
    "new_sense", "new_gloss", "confidence", "english", "translation", "old_word", "old_translation",
]  # fmt: skip
CORRECTIONS_HEADER = "\t".join(_COLUMNS) + "\n"


def write_outputs(run: Run, workers: Workers) -> None:
    """Write `semcor/` from the latest stage, and `corrections.tsv` if that is `corrected`.

    Outputs are deleted whenever a stage changes, so those that are intact are up to date.
    """
    stage = run.tagged_stage()
    names = [SEMCOR, CORRECTIONS] if stage == "corrected" else [SEMCOR]
    if all(is_intact(run.path, name) for name in names):
        return
    groups, sizes = _whole_documents(run, stage), run.translated_sizes()
    group_sizes = [sum(sizes[shard] for shard in group) for group in groups]
    with ExitStack() as stack:
        scratch = {name: stack.enter_context(publishing(run.path, name)) for name in names}
        scratch[SEMCOR].mkdir()
        task = partial(_write_group, run, stage, groups, scratch[SEMCOR])
        if workers.machine.scheduler:  # a cluster may run a task twice, and its files then exist
            workers = stack.enter_context(Workers(workers.machine.client))
        rows = workers.map(task, range(len(groups)), group_sizes, "Writing")
        if CORRECTIONS in scratch:
            with files.open_text(scratch[CORRECTIONS]) as file:
                file.writelines([CORRECTIONS_HEADER, *rows])


def _whole_documents(run: Run, stage: str) -> list[list[int]]:
    """Return the shards that have translations, in groups that no document reaches across."""
    groups: list[list[int]] = []
    previous = None
    for shard, size in enumerate(run.translated_sizes()):
        if size:
            first, last = run.read_translated(stage, shard, [0, size - 1])
            if first.document != previous:
                groups.append([])
            groups[-1].append(shard)
            previous = last.document
    return groups


def _write_group(
    run: Run, stage: str, groups: Sequence[list[int]], folder: Path, number: int
) -> str:
    sentences = (s for shard in groups[number] for s in run.stream_translated(stage, shard))
    return write_documents(sentences, folder, load_wordnet(run.manifest.wordnet))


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
