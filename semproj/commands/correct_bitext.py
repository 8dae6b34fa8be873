"""The `correct-bitext` command. It streams the bitext, once for MWN and twice for BP."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from semproj.commands.options.tools import BitextJob
from semproj.correction import bp
from semproj.correction.bitext import (
    FILTERS,
    BitextCorrector,
    BitextSide,
    Change,
    bp_change,
    mwn_change,
    read_given_wordnets,
)
from semproj.errors import InputError
from semproj.formats import raganato
from semproj.formats.eurosense import EuroSenseBitext
from semproj.formats.tagged_bitext import RaganatoBitext, SentencePair, with_links
from semproj.inference.machine import Machine
from semproj.runs.bitext_links import align_bitext
from semproj.runs.folder import AUDITS, CORRECTIONS, SUMMARY
from semproj.runs.output import Output
from semproj.system import files
from semproj.system.files import as_json
from semproj.system.progress import track, warn
from semproj.system.reading import open_bytes
from semproj.system.tables import TableWriter
from semproj.text.languages import Language, find_language
from semproj.wordnets.labels import Labels
from semproj.wordnets.omw import spelt_out
from semproj.wordnets.princeton import load_wordnet

MAPPING, LINKS = "mapping.tsv", "links.txt"
_COLUMNS = [
    "tag", "side", "rule", "other_lemma", "lemma", "pos", "old_sense", "old_gloss", "new_sense",
    "new_gloss", "position", "sentence",
]  # fmt: skip
_Bitext = RaganatoBitext | EuroSenseBitext


def correct_bitext(job: BitextJob, machine: Machine | None = None) -> dict[str, int]:
    """Write the corrected bitext into `job.out`, and return the counts of changes and filters."""
    job = replace(job, method=job.method.lower())
    machine, languages = machine or Machine(), _checked_languages(job)
    output = _checked_output(job)
    if not job.target:  # refuse a bad file before the wordnets and the encoder are loaded
        next(_eurosense(job).pairs(), None)
    labels = Labels(load_wordnet(), job.babelnet_map)
    wordnets = read_given_wordnets(spelt_out(job.wordnet)[1:], languages)
    places = (job.source, job.target or job.source)
    source, target = map(BitextSide, languages, wordnets, [labels] * 2, places)
    for side, path in zip((source, target), places, strict=True) if job.target else ():
        side.check_keys(raganato.key_file(path))
    shared = source.shares_ids_with(target)
    if not shared and job.method == "mwn":
        raise InputError("MWN needs synset ids that both sides share. Use --method bp.")
    if not shared:
        warn(
            f"The two wordnets share no ids, so two filters are skipped: {', '.join(FILTERS[1:])}."
        )
    corrector = BitextCorrector(source, target, labels.wordnet if shared else None)
    sides = {"source": source, "target": target}
    with _output_folder(output) as (folder, saved):
        scratch = folder / "scratch"  # it can take gigabytes; here, a later run clears it
        scratch.mkdir()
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
def _output_folder(output: Output) -> Iterator[tuple[Path, Path]]:
    """Yield a scratch folder for the output, and one for links that survives an interruption."""
    out = output.path.resolve()
    saved, lock = (out.with_name(f".{out.name}.{end}") for end in ("saved", "lock"))
    with files.exclusive(lock, out):
        try:
            with output.folder() as folder:
                yield folder, saved
            files.remove(saved)
        finally:
            with suppress(PermissionError):  # Windows removes it on release
                lock.unlink(missing_ok=True)


def _checked_output(job: BitextJob) -> Output:
    """Return the output folder. Audit keys in it are kept, since a judge may still be at work."""
    inputs = [job.source, job.target, job.alignments, job.babelnet_map, *job.wordnet]
    return Output(job.out, overwrite=job.overwrite, inputs=inputs, is_folder=True, beside=[AUDITS])


def _checked_languages(job: BitextJob) -> list[Language]:
    if job.method not in ("mwn", "bp"):
        raise InputError(f"Unknown method {job.method!r}. Give mwn or bp.")
    bp.check_alpha(job.alpha)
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
    return _eurosense(job)


def _eurosense(job: BitextJob) -> EuroSenseBitext:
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
    with open_bytes(links) as file:
        total = sum(1 for _ in file)
    counts: Counter[str] = Counter({"corrected: source": 0, "corrected: target": 0})
    rule = mwn_change
    if job.method == "bp":
        weights = Counter(
            (source.synset, target.synset)
            for pair, word_links in track(with_links(bitext.pairs(), links), "Weighing", total)
            for source, target in corrector.sense_pairs(pair, word_links)
        )
        mapping = bp.synset_mapping(weights, job.alpha)
        _write_mapping(mapping, folder / MAPPING)
        counts["mapped synsets"] = len(mapping)
        rule = partial(bp_change, mapping=mapping)
    corrector.counts = Counter(
        {"sense pairs": 0} | {f"filtered: {name}": 0 for name in corrector.filters}
    )
    with files.open_text(folder / CORRECTIONS) as output:
        table = TableWriter(output, _COLUMNS, "\t")
        for pair, word_links in track(
            with_links(bitext.rewrite(folder), links), "Correcting", total
        ):
            for source, target in corrector.sense_pairs(pair, word_links):
                if change := rule(source, target):
                    counts[_apply(change, pair, sides[change.side], job.method, table)] += 1
    if isinstance(bitext, EuroSenseBitext):
        counts["annotations with no place in the text"] = bitext.unplaced
    return dict(corrector.counts) | dict(counts)


def _apply(
    change: Change, pair: SentencePair, side: BitextSide, rule: str, table: TableWriter
) -> str:
    """Relabel the word and log the change. Return the name under which it is counted."""
    mention = change.sense.mention
    label = side.label(change.synset, mention)
    if label is None:
        return "left alone: no BabelNet id for the new sense"
    sentence = getattr(pair, change.side)
    position = min(position for position, other in sentence.mentions.items() if other is mention)
    table.write(
        mention.id, change.side, rule, change.other.lemma, mention.lemma, mention.pos,
        mention.labels[0], side.gloss(change.sense.synset), label, side.gloss(change.synset),
        position, " ".join("_".join(word.split()) or "_" for word in sentence.words),
    )  # fmt: skip
    mention.labels = [label]
    return f"corrected: {change.side}"


def _write_mapping(mapping: dict[str, bp.Edge], path: Path) -> None:
    with files.open_text(path) as file:
        table = TableWriter(
            file, ["source", "target", "links", "source_links", "target_links"], "\t"
        )
        for source, edge in mapping.items():
            table.write(source, *edge)
