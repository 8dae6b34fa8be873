"""Print what the stages of a run did, and which command comes next."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from semproj.alignment import fit
from semproj.cli.output import print_json
from semproj.formats.shards import NOT_TRANSLATED
from semproj.inference.catalogue import entries_for
from semproj.review.report.wording import REPAIRS
from semproj.runs.folder import CORRECTIONS, REPORT, SEMCOR
from semproj.runs.judgements import read_overrides
from semproj.runs.run import Run
from semproj.system.shell import command_line
from semproj.translation.settings import FileSettings


def print_summaries(
    runs: Sequence[Run], summaries: Sequence[Callable[[Run], list[str]]], as_json: bool
) -> None:
    if as_json:
        figures = [
            {"run": run.name, "language": run.language.tag}
            | {name: stage.counts for name, stage in run.manifest.stages.items()}
            for run in runs
        ]
        print_json(figures[0] if len(figures) == 1 else figures)
        return
    for run in runs:
        lines = [line for summary in summaries for line in summary(run)]
        print("\n".join([*lines, *_ending(run)]))


def _changes_to_text(run: Run) -> list[str]:
    """Return a line for each kind of change to the given translations, with an example."""

    lines = []
    for name, wording in REPAIRS.items():
        key = f"repair: {name}"
        if count := run.stage("translated").counts.get(key):
            shard = next(n for n in run.shards if key in run.shard_counts("translated", n))
            first = next(s for s in run.stream_translated("translated", shard) if name in s.repairs)
            pairs = enumerate(zip(first.given, first.translation, strict=False))
            same = next((n for n, (a, b) in pairs if a != b), len(first.translation))
            shown = slice(max(same - 20, 0), max(same, 20) + 40)
            lines.append(
                f"  In {count:,}, {wording} ({first.id}: {first.given[shown]!r} became "
                f"{first.translation[shown]!r})."
            )
    return lines


def _ending(run: Run) -> list[str]:

    name = command_line(run.name)
    if not run.has("projected"):
        return [f"Output: {run.name}", f"Next: semproj project {name}"]
    outputs = [
        str(Path(run.name, output))
        for output in (SEMCOR, CORRECTIONS, REPORT)
        if (run.path / output).exists()
    ]
    following = (
        f"export {name} --format raganato --to corpus"
        if run.has("corrected")
        else f"correct {name}"
    )
    return [f"Output: {', '.join(outputs)}", f"Next: semproj {following}"]


def translated(run: Run) -> list[str]:

    source, counts = run.stage("source").counts, run.stage("translated").counts
    counts, settings = dict(counts), run.backend
    missing = counts.pop("flag: missing", 0)
    how = "from" if isinstance(settings, FileSettings) else "with"
    among = f"sentences of {source['documents']:,} documents"
    among = f"of the corpus's {source['sentences']:,} sentences" if missing else among
    repaired = _listing(counts, "repair: ")
    lines = [
        f"Translated {source['sentences'] - missing:,} {among} into {run.language.name}, "
        f"{how} {settings.name}.",
        f"  {counts['flagged'] - missing:,} flagged{_listing(counts, 'flag: ')}"
        + (f"; repaired{repaired}" if repaired else ""),
        *_changes_to_text(run),
    ]
    return lines + [
        f"  --model {entry.better} is better, and about four times slower."
        for entry in entries_for(run.language)
        if entry.name == settings.name and entry.better
    ]


def projected(run: Run) -> list[str]:

    counts, lexicon = run.stage("projected").counts, run.projection.lexicon
    counts = dict(counts)
    tags = run.stage("source").counts["tags"] - counts.pop(f"left out: {NOT_TRANSLATED}", 0)
    left_out = sum(n for name, n in counts.items() if name.startswith("left out: "))
    lines = [
        f"Projected {counts['senses']:,} word senses and {counts['names']:,} names, "
        f"of {tags:,} English tags.",
        f"  {left_out:,} left out{_listing(counts, 'left out: ')}",
    ]
    aligned = run.stage("aligned").counts
    for flag, finding in (
        ("slipped", "fit a neighbouring sentence better"),
        ("mismatched", "do not say what their English says"),
    ):
        if count := aligned.get(flag):
            lines.append(
                f"  {count:,} translations {finding}, and got no tags. "
                "The report's `flagged` filter shows them."
            )
    if likeness := run.manifest.likeness:
        lines.append(f"  {fit.describe(likeness, run.language)}")
    guessed = counts.get("guessed lemmas", 0)
    if guessed and (not lexicon.lemmatiser or 20 * guessed > counts["senses"]):
        lines.append(
            f"  {guessed:,} lemmas are in no dictionary or wordnet, and are marked as guesses. "
            "--lemmas takes a table of the right ones."
        )
    return lines


def corrected(run: Run) -> list[str]:

    counts, size = run.stage("corrected").counts, run.correction.lexicon.size
    basis = (
        f"a wordnet of {size:,} senses and the corpus"
        if size
        else "corpus evidence alone (no wordnet)"
    )
    lines = [
        f"Corrected on {basis}.",
        f"  {counts['kept']:,} kept, {counts['moved']:,} moved{_listing(counts, 'moved: ')}, "
        f"{counts['rejected']:,} rejected{_listing(counts, 'rejected: ')}, "
        f"{counts['filled']:,} filled in",
    ]
    if mended := counts.get("mended"):
        lines.append(f"  {mended:,} of the kept were mended, by translating their sentences again")
    if counts["overrides"]:
        lines.append(f"  {counts['overrides']:,} of your judgements applied")
    if lost := len(read_overrides(run)) - counts["overrides"]:
        lines.append(
            f"  {lost:,} of your judgements no longer apply, because their word is gone from the "
            "translation, or their sentence has another one. They stay in overrides.json."
        )
    if reviewed := _listing(counts, "review: "):
        lines.append(f"  Tags settled by your reviewed sheets{reviewed}")
    return lines


def _listing(counts: Mapping[str, int], prefix: str) -> str:
    """Return a text like ` (3 loop, 1 empty)` for the counts whose names start with `prefix`."""
    ranked = sorted(
        (-n, name.removeprefix(prefix))
        for name, n in counts.items()
        if name.startswith(prefix) and n
    )
    return " (" + ", ".join(f"{-n:,} {name}" for n, name in ranked) + ")" if ranked else ""
