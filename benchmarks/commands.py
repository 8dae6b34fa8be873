"""Time each command that reads a run or needs none, and print a Markdown table.

    python -m benchmarks.commands runs/fr
    python -m benchmarks.commands runs/fr --commit COMMIT
    python -m benchmarks.commands runs/fr --only "show|report"

RUN is a finished French run of all SemCor. It is copied, and never changed. Each command also runs
on the bundled sample. A time is the wall seconds of one call, start-up included. Memory is the peak
over its processes. A dash means that the commit cannot do it, or that it needs --slow.
Commands use the cache as they find it, so run this twice for times with a warm cache. `speed.py`
times the stages.
"""

import csv
import json
import re
import shlex
import shutil
import tempfile
from pathlib import Path

from benchmarks.bitext import generate
from benchmarks.measure import header, machine, parser_of, row, versions
from semproj.commands.exports.registry import FORMATS
from training.gold import BABELNET_MAP, DATA, gold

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


def prepare(version, run):
    """Put the input files, a copy of the run and a run of the sample in a version's folder."""
    (version.folder / "text.txt").write_text(TEXT, "utf-8")
    generate(version.folder, 100_000)
    left_out = shutil.ignore_patterns("search-*", "kept", "tagger", "audits", "scores")
    shutil.copytree(run, version.folder / "semcor-run", ignore=left_out)
    call(version, "run --lang fr --corpus sample --model t5-small --out sample-run")
    for index in version.folder.glob("sample-run/*/search-*"):
        index.unlink()


def call(version, line, run=""):
    """Return a command's cost, or a dash if an earlier commit cannot do it."""
    words = shlex.split(line)
    for word in ANSWERS.keys() & words:
        fill_in(version.folder / "out" / run, *ANSWERS[word])
    arguments = ["-c", words[1]] if words[0] == "python" else ["-m", "semproj", *words]
    return version.python(*arguments, may_fail=bool(version.commit)) or "–"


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


def main():
    parser = parser_of(__doc__)
    parser.add_argument("run", type=Path)
    parser.add_argument("--commit", help="also time this commit")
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
        sides = versions(folder, options.commit)
        for version in sides:
            prepare(version, options.run)
        names = [version.name for version in sides]
        header("Command", *names)
        for name, line in chosen(WITHOUT_RUN | (SLOW_WITHOUT_RUN if options.slow else {})):
            if line.startswith(("tag", "export")):
                call(sides[0], line)  # the first call fills the cache
            row(name, *(call(version, line.format(**files)) for version in sides))
        header("Command", *(f"{run}, {name}" for run in ("Sample", "SemCor") for name in names))
        for name, line in chosen(ON_A_RUN | SLOW):
            cells = []
            for run in ("sample-run", "semcor-run"):
                sentence = first_sentence_id(sides[0].folder / run)
                is_timed = run == "sample-run" or options.slow or name not in SLOW
                filled = line.format(run=run, sentence=sentence, **files)
                filled = filled.replace("out/", f"out/{run}/")
                cells += [call(version, filled, run) if is_timed else "–" for version in sides]
            row(name, *cells)


if __name__ == "__main__":
    main()
