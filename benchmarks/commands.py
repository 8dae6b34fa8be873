"""Time each command that reads a run or needs none, and print a Markdown table.

    python benchmarks/commands.py runs/fr
    python benchmarks/commands.py runs/fr --commit 55420b5 --commit-run old-runs/fr
    python benchmarks/commands.py runs/fr --only "show|report"

RUN is a finished French run of all SemCor. It is copied, and never changed. Each command also runs
on the bundled sample. A time is the wall seconds of one call, start-up included. Memory is the peak
of the largest process. A dash means that the commit lacks the command, or that it needs --slow.
Commands use the cache as they find it, so run this twice for times with a warm cache. `speed.py`
times the stages.
"""

import argparse
import csv
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import machine, measured, unpack_commit

from data import BABELNET_MAP, DATA, gold
from semproj.exports.registry import FORMATS

TEXT = "La banque a prêté de l'argent à la ville, et les enfants jouent près de la rivière.\n"
EXPORT_OPTIONS = {"lexicon": "--to out/lexicon.csv", "prompts": "--model NAME --to out/prompts"}
WITHOUT_RUN = {
    "`--help`": "--help",
    "`languages`": "languages",
    "`languages fr`": "languages fr",
    "`import semproj.api`": "python 'import semproj.api'",
    "`export --format tsv --sample 2000`": "export --format tsv --sample 2000 --to out/part.tsv",
    "`tag --lang fr`, one line": "tag text.txt --lang fr",
    "`evaluate alignment`, 248 sentence pairs": "evaluate alignment {links}",
    "`correct-bitext`, 100,000 sense pairs": "correct-bitext --source en.data.xml "
    "--target fr.data.xml --alignments links.txt --method mwn --out out/bitext",
}
SLOW_WITHOUT_RUN = {
    "`align`, 248 sentence pairs": "align {links}",
    "`evaluate projection`, 306 sentences": "evaluate projection --source {en} --target {fr}",
}
ON_A_RUN = {
    "`show`, first call after `correct`": "show {run} banque",
    "`report`": "report {run} --to out/report.html",
    "`show`, one sentence id": "show {run} {sentence}",
    "`show banque`": "show {run} banque",
    "`show le`": "show {run} le",
    '`show "de la"`': "show {run} 'de la'",
    "`api.Run.sentences`, all": 'python \'from semproj import api; '
    'all(api.Run.open("{run}").sentences("corrected"))\'',
    **{
        f"`export --format {name}`": f"export {{run}} --format {name} "
        + EXPORT_OPTIONS.get(name, f"--to out/{name}")
        for name in FORMATS
    },
    "`export --format lexicon`, as .xlsx": "export {run} --format lexicon --to out/lexicon.xlsx",
    "`audit`": "audit {run} --sample tags --to out/audit",
    "`audit --score`": "audit {run} --score out/audit-filled.csv",
    "`evaluate wsd --tagger nb`": "evaluate wsd {run} --test {fr} --babelnet-map {map} --tagger nb",
}  # fmt: skip
# On all of SemCor these encode every sentence or run `correct` again, so they wait for --slow.
SLOW = {
    "`train`": "train {run}",
    "`tag --tagger`, one line": "tag text.txt --tagger {run}",
    "`evaluate wsd --raw`": "evaluate wsd {run} --test {fr} --raw",
    "`review`, 20 verdicts": "review {run} out/lexicon-filled.csv",
}
# For a command that reads a speaker's answers: the file to fill in, its column, and the answer.
ANSWERS = {"--score": ("audit", "answer", "1"), "review": ("lexicon", "verdict", "yes")}


class Version:
    """This checkout or a commit, with a working folder that holds its runs and input files."""

    def __init__(self, scratch, run, commit=None):
        self.commit, self.folder = commit, scratch / (commit or "now")
        shutil.copytree(scratch / "inputs", self.folder)
        left_out = shutil.ignore_patterns("search-*", "kept", "tagger", "audits", "scores")
        shutil.copytree(run, self.folder / "semcor-run", ignore=left_out)
        self.environment = os.environ | (unpack_commit(commit, self.folder) if commit else {})
        self.call("run --lang fr --corpus sample --model t5-small --out sample-run")
        for index in self.folder.glob("sample-run/*/search-*"):
            index.unlink()

    def call(self, line, run=""):
        """Return the seconds and megabytes, or None if an earlier commit cannot do it."""
        words = shlex.split(line)
        for word in ANSWERS.keys() & words:
            fill_in(self.folder / "out" / run, *ANSWERS[word])
        arguments = ["-c", words[1]] if words[0] == "python" else ["-m", "semproj", *words]
        with tempfile.TemporaryFile() as log:
            options = {"cwd": self.folder, "env": self.environment, "stderr": log}
            figures = measured([sys.executable, *arguments], stdout=subprocess.DEVNULL, **options)
            if figures is None and not self.commit:
                log.seek(0)
                sys.exit(f"Failed: {line}\n{log.read().decode()}")
        return figures


def fill_in(folder, name, column, answer):
    """Copy the first 20 rows of a sheet to NAME-filled.csv, with the same answer in each."""
    if not (folder / f"{name}.csv").exists():
        return
    with open(folder / f"{name}.csv", encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    # An earlier commit's sheet may lack the column, and then its command fails too.
    place = next((n for n, title in enumerate(header) if title.startswith(column)), len(header))
    rows = [[*row[:place], answer, *row[place + 1 :]] for row in rows[:20]]
    with open(folder / f"{name}-filled.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def first_sentence_id(run):
    with open(run / "source/00000.jsonl", "rb") as file:
        return json.loads(file.readline())["id"]


def write_inputs(folder):
    folder.mkdir()
    (folder / "text.txt").write_text(TEXT, "utf-8")
    # In another process, since a command's peak memory starts from that of this one.
    script = "import bitext, pathlib, sys; bitext.generate(pathlib.Path(sys.argv[1]), 100_000)"
    subprocess.run([sys.executable, "-c", script, folder], cwd=Path(__file__).parent, check=True)


def cell(figures):
    return "{:.1f} s, {:,.0f} MB".format(*figures) if figures else "–"


def print_row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def print_header(*names):
    print()
    print_row(*names)
    print_row(*["---"] * len(names))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("run", type=Path)
    parser.add_argument("--commit", help="also time this commit")
    parser.add_argument("--commit-run", type=Path, help="the run for that commit; by default RUN")
    parser.add_argument(
        "--slow", action="store_true", help="also time the commands that take minutes"
    )
    parser.add_argument("--only", default="", help="a pattern for the names of the commands")
    options = parser.parse_args()
    paths = {"en": gold("en", 2013), "fr": gold("fr"), "map": BABELNET_MAP}
    paths["links"] = DATA / "alignment/roen.src-tgt"
    files = {name: shlex.quote(str(path)) for name, path in paths.items()}

    def chosen(commands):
        return [(name, line) for name, line in commands.items() if re.search(options.only, name)]

    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        write_inputs(scratch / "inputs")
        versions = [Version(scratch, options.run)]
        if options.commit:
            versions.append(Version(scratch, options.commit_run or options.run, options.commit))
        names = [version.commit or "now" for version in versions]
        print_header("Command", *names)
        for name, line in chosen(WITHOUT_RUN | (SLOW_WITHOUT_RUN if options.slow else {})):
            if line.startswith(("tag", "export")):
                versions[0].call(line)  # the first call fills the cache
            print_row(name, *(cell(version.call(line.format(**files))) for version in versions))
        print_header(
            "Command", *(f"{run}, {name}" for run in ("Sample", "SemCor") for name in names)
        )
        for name, line in chosen(ON_A_RUN | SLOW):
            cells = []
            for run in ("sample-run", "semcor-run"):
                sentence = first_sentence_id(versions[0].folder / run)
                is_timed = run == "sample-run" or options.slow or name not in SLOW
                filled = line.format(run=run, sentence=sentence, **files)
                filled = filled.replace("out/", f"out/{run}/")
                cells += [cell(is_timed and version.call(filled, run)) for version in versions]
            print_row(name, *cells)


if __name__ == "__main__":
    main()
