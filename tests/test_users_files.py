"""No command loses a file of the user. The commands and their paths are found in the program."""

import inspect
import re
import shutil
from pathlib import Path

import pytest
import typer
from conftest import call
from corpora import raganato, snapshot, write

from semproj.cli.main import app
from semproj.commands.exports.registry import FORMATS

PACKAGE = Path(__file__).parents[1] / "semproj"
MINE = b"years of work\n"
DOG = "wn:02084071n"
# The options whose path is only read. Any other path is taken to be written, and is tested.
READ = {
    "--alignments", "--babelnet-map", "--function-words", "--gold",
    "--inventory", "--key", "--lemmas",
    "--prompt", "--score", "--source", "--tagger",
    "--target", "--test", "--translations",
    "--wordnet",
}  # fmt: skip
# For each command that writes, its other arguments.
EXAMPLES = {
    "run": "--lang fr --corpus sample --limit 1 --translations in/fr.txt",
    "translate": "--lang fr --corpus sample --limit 1 --translations in/fr.txt",
    "export": "runs/fr --babelnet-map in/map.tsv --format",
    "report": "runs/fr",
    "audit": "runs/fr --sample tags --size 3",
    "correct-bitext": "--source in/en.data.xml --target in/fr.data.xml --method bp "
    "--alignments in/links.txt --wordnet in/fr.tab",
    "evaluate wsd": "in/train.data.xml --test in/en.data.xml --tagger nb",
    "train": "runs/fr --babelnet-map in/map.tsv",
    "tag": "in/fr.txt --tagger in/tagger",
    "evaluate projection": "--source in/en.data.xml --target in/fr.data.xml --wordnet in/fr.tab",
}
MAKES_A_RUN = ("run", "translate")


def commands(group, words=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, (*words, name))
        else:
            yield " ".join((*words, name)), command


def cases():
    for name, command in commands(typer.main.get_command(app)):
        types = inspect.signature(command.callback).parameters
        for parameter in command.params:
            option, is_path = parameter.opts[0], "Path" in str(types.get(parameter.name))
            if option.startswith("--") and is_path and option not in READ:
                for kind in FORMATS if name == "export" else [""]:
                    yield pytest.param(name, option, kind, id=f"{name} {option} {kind}".strip())


@pytest.fixture
def inputs(run):
    write("in/fr.txt", "Le chien dort.\n")
    write("in/map.tsv", f"bn:00000001n\t{DOG}\n")
    write("in/links.txt", "1-1\n")
    write("in/fr.tab", "02084071-n\tfra:lemma\tchien\n")
    raganato("in/en", "en", [f"a dog={DOG}"])
    raganato("in/fr", "fr", [f"un chien={DOG}"])
    raganato("in/train", "en", ["a river=wn:09411430n", f"the big dog={DOG} sleeps"])


def written_in(folder):
    return [name for name in snapshot(folder) if "/." not in f"/{name}"]


@pytest.mark.parametrize(("name", "option", "kind"), list(cases()))
def test_no_command_loses_a_file(request, semproj, inputs, name, option, kind):
    """Aim each output at a user's file, an edited output and the command's own inputs."""
    command = f"{name} {EXAMPLES[name]} {kind}".split()
    command += ["--model", "m"] if kind == "prompts" else []
    if ".xml" in EXAMPLES[name]:
        request.getfixturevalue("shared")
    if "in/tagger" in command:
        semproj("train", "runs/fr", "--out", "in/tagger")
    semproj(*command, option, "first/out")
    outputs = written_in("first")
    assert outputs

    for output in outputs[:4]:
        write(Path("second", output), MINE.decode())
        semproj.refuses(*command, option, "second/out")
        assert snapshot("second") == {output: MINE}
        shutil.rmtree("second")

    before = snapshot("in"), snapshot("runs")
    paths = [word for word in command if Path(word).exists()]
    paths += [path.replace(".data.xml", ".gold.key.txt") for path in paths if ".xml" in path]
    for path in (*paths, *(["runs/fr/manifest.json"] if "runs/fr" in paths else [])):
        call(*command, option, path, "--overwrite")  # a stem may make other names of it
    for folder, files in zip(("in", "runs"), before, strict=True):
        assert files.items() <= snapshot(folder).items()

    is_folder = Path("first/out").is_dir()
    notes = write("first/out/notes.txt" if is_folder else "first/notes.txt", MINE.decode())
    if name not in MAKES_A_RUN:
        edited = Path("first", outputs[-1])
        original = edited.read_bytes()
        edited.write_bytes(original + MINE)
        before = snapshot("first")
        assert "--overwrite" in semproj.refuses(*command, option, "first/out")
        assert snapshot("first") == before
    semproj(*command, option, "first/out", "--overwrite")
    assert notes.read_bytes() == MINE
    assert name in MAKES_A_RUN or not edited.read_bytes().endswith(MINE)


def test_only_the_cache_and_the_store_replace_files_unchecked():
    callers = {
        path.relative_to(PACKAGE).parts[0]
        for path in PACKAGE.rglob("*.py")
        if re.search(r"\breplacing\(", path.read_text("utf-8"))
    }
    assert callers.isdisjoint({"cli", "exports", "evaluation", "report", "audit", "bitext"})


def test_an_unchanged_export_is_replaced_and_a_link_is_followed(semproj, run):
    Path("link").symlink_to("real")
    for confidence in (0, 1):
        semproj("export", "--format", "jsonl", "--to", "link", "--min-confidence", confidence)
    assert Path("link").is_symlink() and '"synset"' not in Path("real").read_text()


def test_what_a_run_was_made_from_is_never_an_output(semproj, inputs):
    semproj("run", *EXAMPLES["run"].split(), "--wordnet", "in/fr.tab", "--out", "r")
    for path in ("in/fr.txt", "in/fr.tab"):
        refused = semproj.refuses("export", "r", "--format", "omw", "--to", path, "--overwrite")
        assert "replace the input" in refused


@pytest.mark.parametrize("old", [False, True], ids=["new run", "run of the first release"])
def test_a_users_files_in_a_run_outlast_every_stage(semproj, run, old):
    if old:
        shutil.rmtree(run / ".semproj")
    folders = ("semcor", "semcor/tagfiles", "corrected", "projected", "source", "tables", "scores")
    own = [write(run / folder / "notes.json", "mine") for folder in folders]
    edited = ("corrections.tsv", "report.html", "semcor/tagfiles/river")
    for name in edited:
        (run / name).write_bytes((run / name).read_bytes() + MINE)
    assert "kept" in semproj("correct", "--method", "mwn").err
    write("fr.txt", "Le chien dort.\n")
    job = ("--lang", "fr", "--corpus", "sample", "--limit", 1, "--translations", "fr.txt")
    assert "kept/" not in semproj("run", *job, "--out", run, "--overwrite").err
    assert all(path.read_text() == "mine" for path in own)
    assert all((run / "kept/1" / name).read_bytes().endswith(MINE) for name in edited)
    assert old or len(snapshot(run / "kept")) == len(edited)
    assert sorted(snapshot(run / "semcor/tagfiles")) == ["notes.json", "river"]
