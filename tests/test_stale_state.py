"""Nothing old passes for current: edited inputs, killed commands, old taggers and reports."""

import json
import logging
import os
import shutil
import warnings
from pathlib import Path

import pytest
from chat_server import chat_server, completion
from conftest import call
from corpora import french_lines, raganato, sentences_of, snapshot, write
from test_interruptions import copying_at_renames

from semproj import api
from semproj.commands import backend
from semproj.review.audit.items import load_keys

FILES = {
    "translations": ("fr.txt", None),
    "wordnet": ("fr.tab", "09411430-n\tfra:lemma\trivière\n07710616-n\tfra:lemma\tpatate\n"),
    "lemmas": ("forms.tsv", "form\tlemma\nenfants\tmarmot\n"),
    "function-words": ("closed.txt", "le\nla\nles\nde\n"),
}
EDITS = {
    "translations": lambda text: text.replace("enfants", "gamins"),
    "wordnet": lambda text: text + "09917593-n\tfra:lemma\tmarmot\n",
    "lemmas": lambda text: text.replace("marmot", "bambin"),
    "function-words": lambda text: text + "enfants\n",
}
READERS = {
    "export": "export {run} --format jsonl --to out.jsonl",
    "lexicon": "export {run} --format omw --to out.tab",
    "show": "show {run} eau",
    "report": "report {run}",
    "report elsewhere": "report {run} --to page.html",
    "audit": "audit {run} --sample tags --size 3 --to sheet",
    "train": "train {run} --out tagger",
    "tag": "tag {text} --tagger {run}",
    "correct": "correct {run}",
    "project": "project {run}",
    "run": "run --lang fr --out {run}",
}


def reading(command, run):
    text = write("text.txt", "Les enfants boivent de l'eau.\n")
    return call(*READERS[command].format(run=run, text=text).split())


@pytest.fixture(scope="module")
def project(semproj, sample_run, tmp_path_factory):
    """A user's folder: each kind of input, a run made from them by relative paths, its tagger."""
    folder = tmp_path_factory.mktemp("project")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        options = ["--wordnet", "none"]
        for option, (name, text) in FILES.items():
            options += [
                f"--{option}",
                write(name, text or "\n".join(french_lines(sample_run)[:20])),
            ]
        semproj("run", "--lang", "fr", "--corpus", "sample", "--limit", 20, *options, "--out", "r")
        semproj("train", "r")
    return folder


@pytest.fixture
def copied(project):
    """The run, in a copy of its project that is not the working directory."""
    return Path(shutil.copytree(project, "home"), "r")


def edit(option, folder="home"):
    file = Path(folder, FILES[option][0])
    times = file.stat()
    file.write_text(EDITS[option](file.read_text()))
    os.utime(file, ns=(times.st_atime_ns, times.st_mtime_ns))  # as `cp -p` would leave it
    return file


@pytest.mark.parametrize("command", READERS)
@pytest.mark.parametrize("change", [*FILES, "review", "audit"])
def test_no_command_gives_an_old_result_without_saying_so(semproj, copied, change, command):
    if change in FILES:
        file, result = edit(change), reading(command, copied)
        assert f"{file} has changed" in result.err
        return
    for state in states_of_killed(semproj, copied, change):
        result = reading(command, state)
        if result.status:
            assert "semproj correct" in result.err or "semproj train" in result.err
        else:
            assert command != "tag" and not stands(state), state
            assert reading("report", state).status == 0


def stands(run):
    """Whether a tag on `enfants` stands."""
    return any(
        sentence.surface(tag) == "enfants" and tag.current
        for sentence in sentences_of(run).values()
        for tag in sentence.tags
        if sentence.id == "river.s7"
    )


_KILLED = {}


def states_of_killed(semproj, run, change):
    """Yield what a kill leaves at each step, once the judgement against `enfants` is stored."""
    if change not in _KILLED:
        assert stands(run)
        if change == "review":
            sheet = write("sheet.csv", "synset,lemma,verdict\n09917593-n,marmot,no\n")
            arguments = ["review", run, sheet]
        else:
            semproj("audit", run, "--sample", "tags", "--size", 1000, "--to", "all")
            (key,) = load_keys(run)
            ids = [name for name, item in key.items.items() if item.ours == ["09917593-n"]]
            sheet = write("sheet.csv", "item,answer\n" + "".join(f"{name},n\n" for name in ids))
            arguments = ["audit", run, "--score", sheet, "--apply"]
        with copying_at_renames(run, "killed"):
            semproj(*arguments)
        stored = "review.json" if change == "review" else "overrides.json"
        _KILLED[change] = [
            file.parent.resolve() for file in sorted(Path("killed").glob(f"*/{stored}"))
        ]
        assert len(_KILLED[change]) > 3
    for number, state in enumerate(_KILLED[change]):
        assert not (state / "report.html").exists()
        yield Path(shutil.copytree(state, f"home/killed{number}"))


@pytest.mark.parametrize("command", READERS)
def test_an_untouched_or_only_touched_input_is_not_remarked_on(copied, command):
    for name, _ in FILES.values():
        Path("home", name).touch()
    result = reading(command, copied)
    assert result.status == 0 and "changed" not in result.err


@pytest.mark.parametrize("option", FILES)
def test_the_advised_command_gives_what_a_new_run_gives(semproj, copied, option):
    old = snapshot(copied / "corrected")
    edit(option)
    semproj(*reading("show", copied).err.split("`")[1].split()[1:])
    assert "changed" not in reading("show", copied).err
    options = [word for each, (name, _) in FILES.items() for word in (f"--{each}", f"home/{name}")]
    options += ["--wordnet", "none"]
    semproj("run", "--lang", "fr", "--corpus", "sample", "--limit", 20, *options, "--out", "new")
    assert sentences_of(copied) == sentences_of("new")
    assert snapshot(copied / "corrected") != old


def test_a_run_that_was_moved_alone_still_finds_its_inputs(semproj, project):
    shutil.copytree(project, "home")
    semproj("run", "--lang", "fr", "--out", "home/r", "--translations", "home/fr.txt")
    shutil.move("home/r", "r")
    write("fr.txt", "A namesake beside the run.")
    assert "changed" not in semproj("run", "--lang", "fr", "--out", "r").err
    edit("translations")
    assert "fr.txt has changed" in semproj.refuses("run", "--lang", "fr", "--out", "r")


def test_a_run_goes_on_when_its_inputs_are_gone(semproj, sample_run):
    write("fr.txt", "\n".join(french_lines(sample_run)))
    given = ("--translations", "fr.txt", "--lemmas", write(*FILES["lemmas"]))
    semproj("run", "--lang", "fr", "--corpus", "sample", *given, "--out", "r")
    before = snapshot("r")
    os.remove("fr.txt"), os.remove("forms.tsv")
    said = semproj("run", "--lang", "fr", "--out", "r").err
    assert "fr.txt is gone" in said and "forms.tsv is gone" in said
    assert snapshot("r") == before


def test_a_run_that_kept_only_the_typed_paths_takes_no_namesake_for_its_input(semproj, copied):
    def lemmas():
        return {tag.lemma for sentence in sentences_of(copied).values() for tag in sentence.tags}

    manifest = json.loads((copied / "manifest.json").read_bytes())
    del manifest["inputs"]
    write(copied / "manifest.json", json.dumps(manifest))
    edit("lemmas")
    assert "kept no hash of home/forms.tsv" in semproj("project", copied).err
    assert "marmot" in lemmas()
    edit("translations")
    semproj("run", "--lang", "fr", "--out", copied, "--overwrite")
    assert "gamin" in lemmas()


def test_translations_that_an_earlier_version_cleaned_can_be_read_again(semproj, sample_run):
    again = ("translate", "--lang", "fr", "--corpus", "sample", "--out", "r")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(backend, "READER", None)
        semproj(*again, "--translations", write("fr.txt", "\n".join(french_lines(sample_run))))
    assert "Add --overwrite to read them again" in semproj(*again).err
    assert "Translating" in semproj(*again, "--overwrite").err
    assert "earlier version" not in semproj(*again).err


def test_the_wordnet_of_correct_is_read_again(semproj, run):
    semproj("correct", "--wordnet", "none", "--wordnet", write(*FILES["wordnet"]))
    edit("wordnet", ".")
    assert "fr.tab has changed" in reading("show", run).err
    assert "a wordnet of 3 senses" in semproj("correct").out


@pytest.mark.parametrize("name", ["en.data.xml", "en.gold.key.txt"])
def test_a_corpus_is_found_and_checked_from_anywhere(semproj, shared, monkeypatch, name):
    corpus = raganato("en", "en", ["The dog=wn:02084071n sleeps ."])
    given = ("--corpus", corpus, "--translations", write("fr.txt", "Le chien dort.\n"))
    semproj("translate", "--lang", "fr", *given, "--out", "r")
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    again = ("translate", "--lang", "fr", "--out", "../r")
    semproj(*again)
    file = Path("..", name)
    file.write_text(file.read_text().replace("sleeps", "naps").replace("02084071", "10114209"))
    assert f"{name} has changed" in semproj.refuses(*again)


@pytest.mark.parametrize(
    "path",
    [
        *(name for name, _ in FILES.values()),
        "r/.replies", "r/tagger/tagger.json", "r/.semproj/semcor.json", "trial/.replies",
    ],
)  # fmt: skip
def test_an_export_from_elsewhere_replaces_no_input_or_reply(semproj, copied, path):
    write("home/r/.replies", "paid"), write("home/trial/.replies", "paid")
    before = snapshot("home")
    semproj.refuses("export", copied, "--format", "jsonl", "--to", f"home/{path}", "--overwrite")
    assert snapshot("home") == before


def test_a_runs_tagger_does_not_outlive_its_tags(semproj, copied):
    semproj("translate", "--lang", "de", "--model", "t5-small", "--out", copied, "--overwrite")
    text = write("text.txt", "Les enfants boivent.\n")
    assert "semproj train" in semproj.refuses("tag", text, "--tagger", copied)
    old = semproj("tag", text, "--tagger", copied / "tagger")
    assert "changed since this tagger was trained" in old.err and "09917593-n" in old.out


def test_a_refused_pair_is_never_tagged(semproj, run):
    def synsets():
        semproj("train", run)
        (tagged,) = api.load_tagger(run).tag("Les enfants boivent de l'eau.", min_confidence=0)
        return {tag.synset for tag in tagged.tags}

    assert {"09917593-n", "14845743-n"} <= synsets()
    semproj("review", run, write("sheet.csv", "synset,lemma,verdict\n09917593-n,enfant,no\n"))
    assert {"09917593-n", "14845743-n"} & synsets() == {"14845743-n"}


@pytest.fixture
def chat_run(semproj, sample_run):
    """A server, and the run `r` that it translated, with a token in its address and a prompt."""
    french = {s.english: s.translation for s in sentences_of(sample_run, "translated").values()}
    with chat_server(lambda request: completion(french[request.english])) as server:
        prompt = write("prompt.txt", "Into {language}:\n{sentence}")
        address = server.url.replace("/v1", "/t0ken/v1")
        chat = ("--endpoint", address, "--model", "chatty", "--prompt", prompt, "--no-mend")
        semproj("run", "--lang", "fr", "--corpus", "sample", "--limit", 20, *chat, "--out", "r")
        server.requests.clear()
        yield server


def test_another_model_alone_is_a_local_one(semproj, chat_run):
    said = semproj("translate", "--lang", "fr", "--out", "r", "--model", "t5-small", "--overwrite")
    assert "with google-t5/t5-small" in said.out and not chat_run.requests


def test_an_edited_prompt_is_noticed(semproj, chat_run):
    write("prompt.txt", "Please, into {language}:\n{sentence}")
    assert "prompt.txt has changed" in semproj.refuses("run", "--lang", "fr", "--out", "r")


def test_only_the_endpoints_host_is_published(semproj, chat_run):
    semproj("export", "r", "--format", "dataset", "--to", "out")
    semproj("train", "r")
    for name in ("out/README.md", "r/report.html", "r/tagger/README.md"):
        assert "t0ken" not in Path(name).read_text()
    assert "at 127.0.0.1, " in Path("out/README.md").read_text()


def test_the_api_warns_at_the_callers_line_every_time(run):
    with open(run / "corrections.tsv", "a") as file:
        file.write("mine")
    with pytest.warns(api.SemprojWarning, match="moved to .*kept"):
        api.project([run], function_words=write(*FILES["function-words"]))
    with warnings.catch_warnings(record=True, action="default") as caught:
        for _ in range(2):
            api.export([run], api.Export("jsonl", Path("fr.jsonl")))
    assert [(each.filename, "uncorrected" in str(each.message)) for each in caught] == [
        (__file__, True)
    ] * 2


def test_the_api_shows_progress_only_if_logging_asks(run, caplog, capsys):
    api.export([run], api.Export("jsonl", Path("fr.jsonl")))
    assert capsys.readouterr() == ("", "")
    with caplog.at_level(logging.INFO, "semproj"):
        api.export([run], api.Export("jsonl", Path("fr.jsonl")))
    assert caplog.messages == ["Exporting"] and "100%" in capsys.readouterr().err
