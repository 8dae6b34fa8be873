"""Work is never lost or mixed: kills, full disks, damage, changed inputs and clusters."""

import itertools
import json
import os
import random
import re
import resource
import shlex
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from corpora import french_lines, raganato, sentences_of, snapshot, write

from semproj import api
from semproj.alignment.aligner import align_pairs
from semproj.correction import survey
from semproj.correction.evidence import count_shard
from semproj.correction.judge import Judge
from semproj.errors import RunError
from semproj.formats import semcor, shards
from semproj.inference import convert, decoder, translators
from semproj.inference.machine import Machine
from semproj.inference.weights import load_weights
from semproj.runs import bitext_links, workers
from semproj.runs.folder import locked
from semproj.runs.processes import ProcessPool
from semproj.runs.run import Run
from semproj.system import files
from semproj.text import english, tokenise
from semproj.translation import translator

RUN = ["run", "--lang", "fr", "--corpus", "sample", "--model", "t5-small", "--out", "r"]
EXPORT = ["export", "r", "--format", "raganato", "--to", "r/out/fr"]
SMALL_SHARD = 7  # six shards in place of one
# The process signals itself at its nth rename, with the file unmoved.
INTERRUPTED = f"""
import itertools, os, signal, sys
from semproj.cli.main import main
from semproj.formats import shards
shards.SHARD_SENTENCES = {SMALL_SHARD}
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits none
renames, at, number = itertools.count(), int(sys.argv.pop(1)), int(sys.argv.pop(1))
def hook(event, arguments):
    if event == "os.rename" and ".partial" in str(arguments) and next(renames) == at:
        os.kill(os.getpid(), number)
sys.addaudithook(hook)
main()
"""


@pytest.fixture(autouse=True)
def _small_shards(sample_run, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_SENTENCES", SMALL_SHARD)


@contextmanager
def copying_at_renames(folder, copies):
    """Copy a folder before each rename in it. The nth copy is what a kill at that point leaves."""
    numbers = itertools.count()

    def copying(rename):
        def wrapper(source, target, **options):
            if Path(target).resolve().is_relative_to(Path(folder).resolve()):
                copy = Path(copies, f"{next(numbers):03}")
                shutil.copytree(folder, copy, copy_function=os.link)  # files are never rewritten
            rename(source, target, **options)

        return wrapper

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "rename", copying(os.rename))
        patch.setattr(os, "replace", copying(os.replace))
        yield


@pytest.fixture(scope="module")
def reference(semproj, sample_run, tmp_path_factory):
    """A folder with a straight run `r`, its state after `translate`, and its state at each kill."""
    folder = tmp_path_factory.mktemp("straight")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setattr(shards, "SHARD_SENTENCES", SMALL_SHARD)
        with copying_at_renames("r", "killed"):  # with one thread, nothing is written meanwhile
            semproj("translate", *RUN[1:], "--threads", 1)
            shutil.copytree("r", "translated")
            semproj(*RUN, "--threads", 1)
            semproj(*EXPORT)
    return folder


@pytest.fixture
def finishes(semproj, reference):
    """Return a check that the run `r` resumes, and ends with the bytes of a straight run."""

    def check(*options):
        semproj(*RUN, *options)
        semproj(*EXPORT)
        assert snapshot("r") == snapshot(reference / "r")

    return check


@pytest.fixture
def translated(reference):
    shutil.copytree(reference / "translated", "r")


@pytest.fixture
def finished(reference):
    shutil.copytree(reference / "r", "r", ignore=shutil.ignore_patterns("out"))


def command_for(arguments, at=-1, number=signal.SIGKILL):
    return [sys.executable, "-c", INTERRUPTED, str(at), str(int(number)), *arguments]


def interrupted(arguments, at, number=signal.SIGKILL):
    return subprocess.run(command_for(arguments, at, number), capture_output=True, text=True)


def kill_points(reference, unfinished):
    """Return the copies in which a file that fits the pattern was being written."""
    return [copy for copy in sorted(reference.glob("killed/*")) if any(copy.glob(unfinished))]


@pytest.mark.parametrize(
    "unfinished",
    [
        "source/.*", "translated/.*", "aligned/.*", "projected/.*", "tables/.survey*",
        "tables/.verdicts*", "corrected/.*.done.*", ".semcor.*", ".report.html.*", "out/.*.partial",
    ],
)  # fmt: skip
def test_a_kill_costs_only_the_work_in_flight(reference, finishes, unfinished):
    shutil.copytree(random.Random(6).choice(kill_points(reference, unfinished)), "r")
    done = {path: path.stat().st_mtime_ns for path in Path("r").glob("*/*.done")}
    finishes()
    assert done == {path: path.stat().st_mtime_ns for path in done}


def test_worker_processes_give_the_same_bytes(translated, finishes, monkeypatch):
    sent = set()
    call = ProcessPool._call

    def noting(pool, task, *arguments):
        sent.add(task.args[0].func.__name__)
        return call(pool, task, *arguments)

    monkeypatch.setattr(workers, "SENTENCES_PER_PROCESS", 10)
    monkeypatch.setattr(ProcessPool, "_call", noting)
    finishes("--threads", 2)
    assert {"_project_shard", "survey_counts", "correct_shard", "_write_group"} <= sent


def test_a_finished_run_is_checked_once_and_not_written_again(semproj, finished, monkeypatch):
    def times():
        outputs = [*Path("r").glob("*/*.jsonl"), *Path("r").glob("semcor/*/*")]
        return {path: path.stat().st_mtime_ns for path in [*outputs, Path("r/corrections.tsv")]}

    before, read = times(), []
    read_bytes = Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda path: read.append(path) or read_bytes(path))
    monkeypatch.setattr(decoder, "load_decoder", None)
    semproj("translate", *RUN[1:])
    semproj("project", "r")
    semproj("correct", "r")
    shards_read = [path for path in read if path.suffix == ".jsonl"]
    assert times() == before and len(shards_read) == len(set(shards_read)) == 5 * 6
    Path("r/semcor/tagfiles/town").unlink()
    semproj("correct", "r")
    assert Path("r/semcor/tagfiles/town").exists()


def test_new_judgements_are_applied_without_judging_again(semproj, finished, monkeypatch):
    sentence = sentences_of("r")["river.s2"]
    tag = next(sentence.word_tags())
    span = [sentence.words[tag.start].start, sentence.words[tag.end - 1].end]
    judgement = {"translation": sentence.translation, "span": span, "synsets": []}
    write("r/overrides.json", json.dumps({tag.id: judgement}))
    shutil.copytree("r", "afresh", ignore=shutil.ignore_patterns("*.counts"))
    semproj("correct", "afresh")
    monkeypatch.setattr(Judge, "judge", None)
    assert semproj("correct", "r", "--json").json["corrected"]["overrides"] == 1
    assert snapshot("r") == snapshot("afresh")


def test_a_killed_or_damaged_conversion_is_made_again(semproj, models, own_cache):
    def translate(out):
        convert._checked.clear()  # as in a new process
        options = ("--model", models / "marian-fr", "--trust-translations", "--limit", 1)
        semproj("translate", "--lang", "fr", "--corpus", "sample", *options, "--out", out)

    translate("first")
    (vocabulary,) = Path("cache").glob("*/shared_vocabulary.json")
    whole = snapshot(vocabulary.parent)
    vocabulary.parent.rename(files.scratch_name(vocabulary.parent))
    translate("after-a-kill")
    assert snapshot(vocabulary.parent) == whole and not list(Path("cache").glob(".*"))
    vocabulary.write_bytes(vocabulary.read_bytes().replace(b"e", b"E"))
    translate("after-damage")
    assert snapshot(vocabulary.parent) == whole


def test_correct_keeps_the_surveys_that_it_has_made(reference, finishes, monkeypatch):
    shutil.copytree(kill_points(reference, "tables/.survey*")[3], "r")
    damaged, *whole = sorted(Path("r/tables").glob("survey*.counts"))
    damaged.write_bytes(damaged.read_bytes()[:-9])
    counted = []
    monkeypatch.setattr(survey, "count_shard", lambda *a: counted.append(a) or count_shard(*a))
    finishes()
    assert whole and len(counted) == len(Run.open("r").shards) - len(whole)


def test_a_read_only_folder_is_named_and_left_resumable(semproj, translated, finishes):
    before = snapshot("r")
    # Root may write anywhere unless it gives that right up.
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    Path("r").chmod(0o555)
    refused = subprocess.run([*as_a_user, *command_for(RUN)], capture_output=True, text=True)
    Path("r").chmod(0o755)
    assert refused.returncode == 1 and "Traceback" not in refused.stderr
    assert "manifest.json: Permission denied. Check the path and its perm" in refused.stderr
    assert snapshot("r") == before
    finishes()


def test_a_begun_translation_keeps_its_batches_and_precision(semproj, translated, monkeypatch):
    before, receipt = snapshot("r"), Path("r/translated/00001.done")
    monkeypatch.setattr(decoder, "batch_tokens_for", lambda _: 100)
    receipt.unlink()
    semproj("translate", *RUN[1:])
    assert snapshot("r") == before
    monkeypatch.setattr(Machine, "compute_type", lambda *_, **__: "float32")
    semproj("translate", *RUN[1:])
    assert snapshot("r") == before
    receipt.unlink()
    assert "begun in int8_float32. Finish it" in semproj.refuses("translate", *RUN[1:])


def test_a_stopped_overwrite_is_not_resumed_with_another_limit(semproj, translated, finishes):
    with copying_at_renames("r", "killed"):
        semproj("translate", *RUN[1:], "--limit", 5, "--overwrite")
    shutil.rmtree("r")
    shutil.copytree("killed/001", "r")
    finishes()


def test_a_repair_keeps_later_work_unless_the_shard_changes(semproj, finished, monkeypatch):
    before = snapshot("r")
    Path("r/source/00001.done").write_bytes(b'{"inputs": "\xff"}')
    semproj("translate", *RUN[1:])
    assert snapshot("r") == before
    Path("r/translated/00001.done").unlink()
    monkeypatch.setattr(translator, "repair", lambda text, *_: text + " !")
    semproj("translate", *RUN[1:])
    assert sorted(Run.open("r").manifest.stages) == ["source", "translated"]
    assert not Path("r/semcor").exists()


def test_a_stopped_repair_leaves_no_later_stage_looking_current(semproj, finished, monkeypatch):
    Path("r/translated/00001.done").unlink()
    finish = Run.finish

    def stopping(run, stage):
        if stage == "translated":
            raise RunError("stopped")
        finish(run, stage)

    with monkeypatch.context() as patch:
        patch.setattr(translator, "repair", lambda text, *_: text + " !")
        patch.setattr(Run, "finish", stopping)
        semproj.refuses("translate", *RUN[1:])
    for command in (EXPORT, ["correct", "r"], ["report", "r"]):
        assert "`translate` is unfinished" in semproj.refuses(*command)
    semproj("translate", *RUN[1:])
    assert sorted(Run.open("r").manifest.stages) == ["source", "translated"]


def test_edited_weights_and_grammar_redo_what_rests_on_them(semproj, run, monkeypatch):
    def confidences():
        sentences = Run.open(run).sentences("projected")
        return [tag.confidence for sentence in sentences for tag in sentence.tags]

    before = confidences()
    monkeypatch.setitem(load_weights("confidence")["projected"], "bias", -50.0)
    assert "made again" not in semproj("project", run).err
    assert max(confidences()) == 0 < max(before) and not (run / "corrected").exists()
    monkeypatch.setattr(tokenise, "RULES", 0)
    assert "(word_rules)" in semproj("project", run).err


def test_a_bad_babelnet_map_costs_no_earlier_export(semproj, run):
    split = ["export", run, "--format", "raganato", "--to", "out/fr", "--dev", 0.3]
    semproj(*split)
    before = snapshot("out")
    assert "typo" in semproj.refuses(*split, "--labels", "babelnet", "--babelnet-map", "typo")
    assert snapshot("out") == before


def test_the_remedy_for_damage_keeps_the_runs_options(semproj, run):
    semproj("correct", run, "--method", "mwn", "--wordnet", "none")
    before = snapshot(run)
    write(run / "corrected/00000.jsonl", "")
    remedy = semproj.refuses("export", run, "--format", "jsonl", "--to", "x").split("`")[1]
    semproj(*shlex.split(remedy)[1:])
    assert snapshot(run) == before


def test_a_stopped_split_leaves_no_old_half(semproj, run):
    split = ["export", str(run), "--format", "jsonl", "--to", "x.jsonl", "--dev"]
    semproj(*split, 0.6)
    assert interrupted([*split, "0.3"], 2).returncode == -signal.SIGKILL
    assert Path("x.train.jsonl").exists() and not Path("x.dev.jsonl").exists()


@pytest.mark.parametrize("rival", ["report", "export"])
def test_a_folder_export_is_whole_or_refused_beside_another_command(
    semproj, run, monkeypatch, rival
):
    export = ["export", str(run), "--format", "nltk", "--to", str(run / "nltk")]
    write_document, waiting = (
        semcor._write_document,
        [export if rival == "export" else ["report", run]],
    )

    def with_a_rival(*arguments):
        if waiting:
            semproj(*waiting.pop())
        write_document(*arguments)

    monkeypatch.setattr(semcor, "_write_document", with_a_rival)
    (semproj.refuses if rival == "export" else semproj)(*export)
    assert len(list(run.glob("nltk/**/*.xml"))) == 3


def test_project_takes_several_runs(semproj, translated):
    semproj("translate", *RUN[1:], "--limit", 5, "--out", "short")
    shutil.copytree("short", "alone")
    api.project([Path("r"), Path("short")])
    semproj("project", "alone")
    assert snapshot("short") == snapshot("alone") and Run.open("r").has("projected")


def test_correct_bitext_keeps_the_links_that_it_has_made(semproj, shared, monkeypatch):
    raganato("en", "en", ["a dog=wn:02084071n", "the river=wn:09411430n", "my dog=wn:02084071n"])
    raganato(
        "fr", "fr", ["un chien=wn:02084071n", "la rivière=wn:09411430n", "mon chien=wn:02084071n"]
    )
    command = ["correct-bitext", "--source", "en.data.xml", "--target", "fr.data.xml"]
    command += ["--method", "mwn", "--out"]
    monkeypatch.setattr(bitext_links, "PAIRS_AT_ONCE", 1)
    semproj(*command, "straight")
    aligned = []

    def stopping_once(words, encoder):
        aligned.append(words[0][0][0])
        if aligned == ["a", "the"]:
            assert "another process" in semproj.refuses(*command, "out")
            raise RunError("stopped")
        return align_pairs(words, encoder)

    monkeypatch.setattr(bitext_links, "align_pairs", stopping_once)
    semproj.refuses(*command, "out")
    semproj(*command, "out")
    assert aligned == ["a", "the", "the", "my"]
    assert snapshot("out") == snapshot("straight") and not list(Path().glob(".out.*"))


def test_correct_bitext_keeps_audit_keys_through_a_stop(semproj, shared, monkeypatch):
    raganato("en", "en", ["a dog=wn:02084071n"])
    raganato("fr", "fr", ["un chien=wn:02084071n"])
    command = ["correct-bitext", "--source", "en.data.xml", "--target", "fr.data.xml"]
    command += ["--alignments", str(write("links", "1-1\n")), "--method", "mwn", "--out", "out"]
    semproj(*command)
    write("out/audits/key.json", "{}")
    before = snapshot("out")
    replace = Path.replace

    def stopping_between_the_old_folder_and_the_new(source, target):
        if target.name == "summary.json":
            raise RunError("stopped")
        return replace(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", stopping_between_the_old_folder_and_the_new)
        semproj.refuses(*command)
    semproj(*command)
    assert snapshot("out") == before


def test_ctrl_c_is_clean(semproj, translated, finishes):
    stopped = interrupted(RUN, 3, signal.SIGINT)
    assert stopped.returncode == 130 and "Traceback" not in stopped.stderr
    assert "unfinished" in semproj.refuses(*EXPORT)
    finishes()


def test_a_write_that_fails_leaves_the_run_resumable(semproj, translated, finishes):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (9000, before[1]))
    try:
        message = semproj.refuses("project", "r")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert "Free some space" in message and ".jsonl" in message
    finishes()


@pytest.mark.parametrize("stage", ["source", "translated", "projected", "corrected"])
def test_a_damaged_shard_is_named_and_rebuilt(finished, finishes, stage):
    shard = Path(f"r/{stage}/00002.jsonl")
    shard.write_bytes(shard.read_bytes().replace(b"school", b"schoal"))
    with pytest.raises(RunError, match=r"00002\.jsonl: this shard is damaged"):
        list(Run.open("r").sentences(stage))
    finishes()


def test_a_second_process_is_refused(semproj, run):
    with locked(run):
        for command in ("correct", "report"):
            assert "another process" in semproj.refuses(command, run)


def test_a_run_that_appears_during_a_download_is_not_replaced(semproj, sample_run, monkeypatch):
    prepare = translators.prepare_model

    def slow_download(model):
        if not Path("r").exists():
            shutil.copytree(sample_run, "r")
        return prepare(model)

    monkeypatch.setattr(translators, "prepare_model", slow_download)
    assert "another process" in semproj.refuses("translate", *RUN[1:])
    assert snapshot("r") == snapshot(sample_run)


def test_a_source_that_is_read_differently_keeps_the_runs_settings(semproj, monkeypatch):
    options = ("translate", "--lang", "fr", "--out", "r")
    semproj(*options, "--corpus", "sample", "--limit", 3, "--model", "t5-small", "--beam", 2)
    Path("r/source/00000.jsonl").unlink()
    monkeypatch.setattr(english, "_CLOSING", re.compile("(?!)"))
    assert "came out differently" in semproj.refuses(*options)
    semproj(*options)
    assert Run.open("r").stage("translated").settings["beam"] == 2


def test_a_scheduler_that_is_not_there_costs_no_results(semproj, run):
    before = snapshot(run)
    options = ("--method", "mwn", "--scheduler", "nonsense://")
    assert "No Dask scheduler" in semproj.refuses("correct", run, *options)
    assert snapshot(run) == before


def test_an_earlier_stage_withdraws_later_results(semproj, run):
    semproj("project", run, "--wordnet", "none")
    assert not any(
        (run / name).exists() for name in ("corrected", "corrections.tsv", "report.html")
    )
    assert "semproj correct" in semproj.refuses(
        "export", "--stage", "corrected", "--format", "jsonl", "--to", "x"
    )
    assert "uncorrected" in semproj("export", run, "--format", "jsonl", "--to", "x").err


def test_changed_translations_need_overwrite(semproj, sample_run):
    lines = french_lines(sample_run)
    options = ("--lang", "fr", "--corpus", "sample", "--translations", "fr.txt", "--out", "r")
    write("fr.txt", "\n".join(lines))
    semproj("translate", *options)
    semproj("project", "r")
    before = snapshot("r")
    write("fr.txt", "\n".join(["Le paysan est assis au bord du fleuve.", *lines[1:]]))
    assert "(translations). Add --overwrite" in semproj.refuses("translate", *options)
    trusting = ("translate", "--lang", "fr", "--out", "r", "--trust-translations")
    assert "(translations). Add --overwrite" in semproj.refuses(*trusting)
    assert "(limit" in semproj.refuses("translate", *RUN[1:], "--limit", 5)
    assert snapshot("r") == before
    semproj("translate", *options, "--overwrite")
    assert not Path("r/semcor").exists() and not Path("r/projected").exists()


def test_a_folder_of_other_files_is_never_taken(semproj):
    write("r/semcor/thesis.txt", "mine")
    assert "is no run" in semproj.refuses(*RUN, "--overwrite")


def test_a_newer_format_is_refused(semproj, run):
    write(run / "manifest.json", '{"format": 99}')
    assert "Upgrade semproj" in semproj.refuses("correct", run)


def test_a_cluster_gives_the_same_bytes_though_a_worker_dies(semproj, reference):
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, memory_limit=0, **options) as cluster,
        Client(cluster) as client,
    ):
        victim = next(iter(client.run(os.getpid).values()))
        command = command_for([*RUN, "--threads", "1", "--scheduler", cluster.scheduler_address])
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None and not list(Path("r").glob("translated/*.done")):
                time.sleep(0.01)
            os.kill(victim, signal.SIGKILL)
        assert process.returncode == 0
        assert victim not in client.run(os.getpid).values()
        shutil.copytree("r", "copy")
        client.wait_for_workers(2)
        client.run(exec, "import semproj.runs.cluster as w; w.__version__ = '0.0'")
        options = ("--method", "mwn", "--scheduler", cluster.scheduler_address)
        assert "A worker has semproj 0.0" in semproj.refuses("correct", "copy", *options)
    semproj(*EXPORT)
    assert snapshot("r") == snapshot(reference / "r")
