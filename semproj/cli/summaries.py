"""What each stage says when it ends."""

import shlex
from collections.abc import Sequence
from pathlib import Path

from semproj.cli.output import listing, print_json
from semproj.inference.catalogue import entries_for
from semproj.store.folder import CORRECTIONS, REPORT, SEMCOR
from semproj.store.run import Run
from semproj.text.tokenise import UNSEGMENTED_SCRIPTS


def print_summaries(runs: Sequence[Run], stages: Sequence[str], as_json: bool) -> None:
    if as_json:
        found = [
            {"run": run.name, "language": run.language.tag}
            | {name: stage.counts for name, stage in run.manifest.stages.items()}
            for run in runs
        ]
        print_json(found[0] if len(found) == 1 else found)
        return
    for run in runs:
        lines = [line for stage in stages for line in _DESCRIBE[stage](run)]
        print("\n".join([*lines, *_ending(run, stages[-1])]))


def _translated(run: Run) -> list[str]:
    source, counts = run.stage("source").counts, run.stage("translated").counts
    model = run.settings("translated").get("model")
    how = f"with {model['name']}" if model else f"from {run.settings('translated')['translations']}"
    repaired = listing(counts, "repair: ")
    lines = [
        f"Translated {source['sentences'] - counts.get('flag: missing', 0):,} sentences of "
        f"{source['documents']:,} documents into {run.language.name}, {how}.",
        f"  {counts['flagged']:,} flagged{listing(counts, 'flag: ')}"
        + (f"; repaired{repaired}" if repaired else ""),
    ]
    for entry in entries_for(run.language):
        if model and entry.name == model["name"] and entry.better:
            lines.append(f"  --model {entry.better} is better, and about four times slower.")
    return lines


def _projected(run: Run) -> list[str]:
    counts, lexicon = run.stage("projected").counts, run.settings("projected")["lexicon"]
    left_out = sum(n for name, n in counts.items() if name.startswith("left out: "))
    lines = [
        f"Projected {counts['senses']:,} word senses and {counts['names']:,} names, "
        f"of {run.stage('source').counts['tags']:,} English tags.",
        f"  {left_out:,} left out{listing(counts, 'left out: ')}",
    ]
    if slipped := run.stage("aligned").counts["slipped"]:
        lines.append(
            f"  {slipped:,} translations fit a neighbouring sentence better, and got no tags. "
            "The report's `flagged` filter shows them."
        )
    if not lexicon["lemmatiser"] and not lexicon["lemmas"]:
        lines.append(
            f"  {run.language.name} has no lemmatiser: words are their own lemmas. See --lemmas."
        )
    if run.language.script in UNSEGMENTED_SCRIPTS:
        lines.append("  This script has no segmenter: words are whatever stands between spaces.")
    return lines


def _corrected(run: Run) -> list[str]:
    counts, size = run.stage("corrected").counts, run.settings("corrected")["lexicon"]["size"]
    basis = (
        f"a wordnet of {size:,} senses and the corpus"
        if size
        else "corpus evidence alone (no wordnet)"
    )
    lines = [
        f"Corrected on {basis}.",
        f"  {counts['kept']:,} kept, {counts['moved']:,} moved{listing(counts, 'moved: ')}, "
        f"{counts['rejected']:,} rejected{listing(counts, 'rejected: ')}, "
        f"{counts['filled']:,} filled in",
    ]
    if counts["overrides"]:
        lines.append(f"  {counts['overrides']:,} of your judgements applied")
    return lines


def _ending(run: Run, stage: str) -> list[str]:
    name = shlex.quote(run.name)
    if stage == "translated":
        return [f"Output: {run.name}", f"Next: semproj project {name}"]
    outputs = [
        str(Path(run.name, own))
        for own in (SEMCOR, CORRECTIONS, REPORT)
        if (run.path / own).exists()
    ]
    following = (
        f"export {name} --format raganato --to corpus"
        if run.has("corrected")
        else f"correct {name}"
    )
    return [f"Output: {', '.join(outputs)}", f"Next: semproj {following}"]


_DESCRIBE = {"translated": _translated, "projected": _projected, "corrected": _corrected}
