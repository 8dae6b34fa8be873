"""What `--sample N` covers of SemCor, and how a tagger trained on the sample scores.

Usage: python -m benchmarks.samples RUN     (all of SemCor in French)

Each sample gets the run's translations as a file, and is projected and corrected with no wordnet,
so that all that the tagger knows of French comes from the sample. The score is F1 on SemEval-2013
French as plain text. The first N sentences, as `--limit` takes them, are treated alike.
"""

import sys
import tempfile
from pathlib import Path

from benchmarks.measure import row
from benchmarks.tagging import score
from semproj import api
from semproj.runs.stages.source import most_senses
from semproj.tagging.tagger import TagOptions

SIZES = (2000, 5000, 10_000)


def measure(name, sentences, folder, **part):
    folder.mkdir()
    given = folder / "given.tsv"
    given.write_text("".join(f"{s.id}\t{s.translation}\n" for s in sentences), "utf-8")
    job = api.Job("fr", translations=given, out=folder / "run", **part)
    (run,) = api.run_all(job, wordnet=["none"])
    synsets = {sense.synset for s in sentences for token in s.tokens for sense in token.meanings}
    row(name, f"{len(synsets):,} synsets", f"{sum(len(s.tokens) for s in sentences):,} tokens")
    score("fr", 2013, run.name, TagOptions(), ["none"])


if __name__ == "__main__":
    everything = list(api.Run.open(sys.argv[1]).sentences("translated"))
    with tempfile.TemporaryDirectory() as scratch:
        for size in SIZES:
            chosen = [everything[index] for index in sorted(most_senses(everything, size, 0))]
            measure(f"--sample {size}", chosen, Path(scratch, f"sample{size}"), sample=size)
            measure(f"--limit {size}", everything[:size], Path(scratch, f"first{size}"), limit=size)
