"""The `correct-bitext` command. MWN reads the bitext once and BP twice; neither holds it."""

import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from semproj import files
from semproj.audit.items import KEYS as AUDIT_KEYS
from semproj.audit.items import SUMMARY
from semproj.correction import bp
from semproj.correction.bitext import FILTERS, BitextCorrector, Change, bp_change, mwn_change
from semproj.errors import InputError
from semproj.files import as_json
from semproj.formats import raganato
from semproj.formats.eurosense import EuroSenseBitext
from semproj.formats.tagged_bitext import RaganatoBitext, SentencePair, with_links
from semproj.inference.machine import Machine
from semproj.pipeline.bitext_links import align_bitext
from semproj.pipeline.bitext_sides import BitextSide, read_own_wordnets
from semproj.progress import notice, track
from semproj.store.folder import CORRECTIONS
from semproj.tables import TableWriter
from semproj.text.languages import Language, find_language
from semproj.wordnets.labels import Labels
from semproj.wordnets.princeton import load_wordnet

MAPPING, LINKS = "mapping.tsv", "links.txt"
_OUTPUTS = {AUDIT_KEYS, SUMMARY, MAPPING, LINKS, CORRECTIONS} | {
    f"{side}.{end}" for side in ("source", "target") for end in ("xml", "data.xml", "gold.key.txt")
}
_COLUMNS = [
    "tag", "side", "rule", "other_lemma", "lemma", "pos", "old_sense", "old_gloss", "new_sense",
    "new_gloss", "position", "sentence",
]  # fmt: skip
_Bitext = RaganatoBitext | EuroSenseBitext


@dataclass(frozen=True)
class BitextJob:
    """The fields are `correct-bitext`'s options. With `langs`, `source` is a EuroSense file."""

    source: Path
    out: Path
    method: str
    target: Path | None = None
    langs: str | None = None
    alignments: Path | None = None
    wordnet: Sequence[str] = ()
    alpha: float = bp.ALPHA
    babelnet_map: Path | None = None


def correct_bitext(job: BitextJob, machine: Machine | None = None) -> dict[str, int]:
    machine, languages = machine or Machine(), _checked_languages(job)
    labels = Labels(load_wordnet(), job.babelnet_map)
    own = read_own_wordnets(job.wordnet, languages)
    places = (job.source, job.target or job.source)
    source, target = map(BitextSide, languages, own, [labels] * 2, places)
    shared = source.shares_ids_with(target)
    if not shared and job.method == "mwn":
        raise InputError("MWN needs synset ids that both sides share. Use --method bp.")
    if not shared:
        notice(
            f"The two wordnets share no ids, so two filters are skipped: {', '.join(FILTERS[1:])}."
        )
    corrector = BitextCorrector(
        source.vocabulary, target.vocabulary, labels.wordnet if shared else None
    )
    sides = {"source": source, "target": target}
    with _output_folder(job.out.resolve()) as (folder, saved):
        scratch = folder / "scratch"  # gigabytes: here, the next try clears what a kill leaves
        scratch.mkdir(parents=True)
        bitext = _open(job, scratch, machine)
        links = job.alignments or align_bitext(bitext.pairs(), folder / LINKS, saved, machine)
        counts = _correct(job, bitext, links, corrector, sides, folder)
        files.remove(scratch)
        summary = {
            "languages": [language.tag for language in languages],
            "method": job.method,
            "counts": counts,
        }
        files.write_bytes(folder / SUMMARY, as_json(summary))
    return counts


@contextmanager
def _output_folder(out: Path) -> Iterator[tuple[Path, Path]]:
    """The folder that will become `out`, and one for what must outlast a stop."""
    saved, lock = (out.with_name(f".{out.name}.{end}") for end in ("saved", "lock"))
    with files.exclusive(lock, out):
        try:
            with files.replacing(out) as folder:
                yield folder, saved
                # A judge may still be working on those sheets, and `out` is gone for a moment.
                for source, target in ((out, saved), (saved, folder)):
                    if (source / AUDIT_KEYS).exists():
                        shutil.copytree(
                            source / AUDIT_KEYS, target / AUDIT_KEYS, dirs_exist_ok=True
                        )
            files.remove(saved)
        finally:
            with suppress(PermissionError):  # Windows removes it on release
                lock.unlink(missing_ok=True)


def _checked_languages(job: BitextJob) -> list[Language]:
    if job.method not in ("mwn", "bp"):
        raise InputError(f"Unknown method {job.method!r}. Give mwn or bp.")
    bp.check_alpha(job.alpha)
    inputs = [path.resolve() for path in (job.source, job.target, job.alignments) if path]
    held = {entry.name for entry in job.out.glob("*")}
    is_ours = not held or (SUMMARY in held and held <= _OUTPUTS)
    if (
        job.out.is_file()
        or not is_ours
        or any(path.is_relative_to(job.out.resolve()) for path in inputs)
    ):
        raise InputError(f"{job.out}: it holds other files, or the input. Give --out a new folder.")
    codes = job.langs.split(",") if job.langs else []
    if len(codes) == 2:
        return [find_language(code) for code in codes]
    if codes or not job.target:
        raise InputError(
            "Give --target B.data.xml, or for a EuroSense file two --langs such as en,fr."
        )
    return [raganato.find_file_language(path) for path in (job.source, job.target)]


def _open(job: BitextJob, scratch: Path, machine: Machine) -> _Bitext:
    if job.target:
        return RaganatoBitext(job.source, job.target, scratch, machine.cores)
    source, target = _checked_languages(job)
    return EuroSenseBitext(job.source, (source.code, target.code))


def _correct(
    job: BitextJob,
    bitext: _Bitext,
    links: Path,
    corrector: BitextCorrector,
    sides: dict[str, BitextSide],
    folder: Path,
) -> dict[str, int]:
    with links.open("rb") as file:
        total = sum(1 for _ in file)
    counts: Counter[str] = Counter({"corrected: source": 0, "corrected: target": 0})
    rule = mwn_change
    if job.method == "bp":
        weights = Counter(
            (source.synset, target.synset)
            for pair, own in track(with_links(bitext.pairs(), links), "Weighing", total)
            for source, target in corrector.sense_pairs(pair, own)
        )
        mapping = bp.synset_mapping(weights, job.alpha)
        _write_mapping(mapping, folder / MAPPING)
        counts["mapped synsets"] = len(mapping)
        rule = partial(bp_change, mapping=mapping)
    corrector.counts = Counter(
        {"sense pairs": 0} | {f"filtered: {name}": 0 for name in corrector.filters}
    )
    with files.writing(folder / CORRECTIONS) as output:
        table = TableWriter(output, _COLUMNS, "\t")
        for pair, own in track(with_links(bitext.rewrite(folder), links), "Correcting", total):
            for source, target in corrector.sense_pairs(pair, own):
                if change := rule(source, target):
                    counts[_apply(change, pair, sides[change.side], job.method, table)] += 1
    if isinstance(bitext, EuroSenseBitext):
        counts["annotations with no place in the text"] = bitext.unplaced
    return dict(corrector.counts) | dict(counts)


def _apply(
    change: Change, pair: SentencePair, side: BitextSide, rule: str, table: TableWriter
) -> str:
    mention = change.sense.mention
    label = side.label(change.synset, mention)
    if label is None:
        return "left alone: no BabelNet id for the new sense"
    own = getattr(pair, change.side)
    position = min(position for position, found in own.mentions.items() if found is mention)
    table.write(
        mention.id, change.side, rule, change.other.lemma, mention.lemma, mention.pos,
        mention.labels[0], side.gloss(change.sense.synset), label, side.gloss(change.synset),
        position, " ".join("_".join(word.split()) or "_" for word in own.words),
    )  # fmt: skip
    mention.labels = [label]
    return f"corrected: {change.side}"


def _write_mapping(mapping: dict[str, bp.Edge], path: Path) -> None:
    with files.writing(path) as file:
        table = TableWriter(
            file, ["source", "target", "links", "source_links", "target_links"], "\t"
        )
        for source, edge in mapping.items():
            table.write(source, *edge)
