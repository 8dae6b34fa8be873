"""Work is never lost or mixed: kills, full disks, damage, changed inputs and clusters."""

import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from corpora import french_lines, snapshot, write

from semproj.store import run as store

RUN = ["run", "--lang", "fr", "--corpus", "sample", "--model", "t5-small", "--out", "r"]
EXPORT = ["export", "r", "--format", "raganato", "--to", "r/out/fr"]
# Six shards in place of one. The process signals itself at its nth rename, with the file unmoved.
INTERRUPTED = """
import itertools, os, signal, sys
from semproj.cli.main import main
from semproj.store import run
run.SHARD_SENTENCES = 7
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
    monkeypatch.setattr(store, "SHARD_SENTENCES", 7)


@pytest.fixture
def straight(semproj):
    semproj(*RUN)
    semproj(*EXPORT)
    files = snapshot("r")
    shutil.rmtree("r")
    return files


def interrupted(arguments, at, number=signal.SIGKILL):
    command = [sys.executable, "-c", INTERRUPTED, str(at), str(int(number)), *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_kill_at_seeded_points(semproj, straight):
    chance = random.Random(6)
    for low, high in ((0, 15), (15, 29), (29, 43), (43, 58), (58, 78)):
        assert interrupted(RUN, chance.randrange(low, high)).returncode == -signal.SIGKILL
        done = {path: path.stat().st_mtime_ns for path in Path("r").glob("*/*.done")}
        semproj(*RUN)
        assert interrupted(EXPORT, chance.randrange(4)).returncode == -signal.SIGKILL
        semproj(*EXPORT)
        assert snapshot("r") == straight
        assert done == {path: path.stat().st_mtime_ns for path in done}
        shutil.rmtree("r")


def test_kill_in_a_conversion(semproj, monkeypatch, tmp_path, straight):
    from semproj.inference.convert import cache_folder

    (tmp_path / "cache").mkdir()
    for encoder in cache_folder().glob("*LaBSE*"):
        (tmp_path / "cache" / encoder.name).symlink_to(encoder)
    monkeypatch.setenv("SEMPROJ_CACHE", str(tmp_path / "cache"))
    assert interrupted(RUN, 0).returncode == -signal.SIGKILL
    assert list(Path("cache").glob(".*t5*.partial"))
    semproj(*RUN)
    semproj(*EXPORT)
    assert snapshot("r") == straight and not list(Path("cache").glob(".*"))


def test_ctrl_c_is_clean(semproj, straight):
    stopped = interrupted(RUN, 20, signal.SIGINT)
    assert stopped.returncode == 130 and "Traceback" not in stopped.stderr
    assert "unfinished" in semproj.refuses(*EXPORT)
    semproj(*RUN)
    semproj(*EXPORT)
    assert snapshot("r") == straight


def test_a_write_that_fails_leaves_the_run_resumable(semproj, straight):
    semproj("translate", *RUN[1:])
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (9000, before[1]))
    try:
        message = semproj.refuses("project", "r")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert "Free some space" in message and ".jsonl" in message
    semproj(*RUN)
    semproj(*EXPORT)
    assert snapshot("r") == straight


@pytest.mark.parametrize("stage", ["source", "translated", "projected", "corrected"])
def test_a_damaged_shard_is_named_and_rebuilt(semproj, straight, stage):
    semproj(*RUN)
    shard = Path(f"r/{stage}/00002.jsonl")
    shard.write_bytes(shard.read_bytes().replace(b"school", b"schoal"))
    with pytest.raises(store.RunError, match=r"00002\.jsonl: this shard is damaged"):
        list(store.Run.open("r").sentences(stage))
    semproj(*RUN)
    semproj(*EXPORT)
    assert snapshot("r") == straight


def test_a_second_process_is_refused(semproj, run):
    with store.locked(run):
        assert "another process" in semproj.refuses("correct", run)


def test_an_earlier_stage_withdraws_later_results(semproj, run):
    semproj("project", run, "--wordnet", "none")
    assert not any(
        (run / name).exists() for name in ("corrected", "corrections.tsv", "report.html")
    )
    assert "semproj correct" in semproj.refuses(
        "export", "--stage", "corrected", "--format", "jsonl", "--to", "x"
    )


def test_changed_translations_need_overwrite(semproj, sample_run):
    lines = french_lines(sample_run)
    options = ("--lang", "fr", "--corpus", "sample", "--translations", "fr.txt", "--out", "r")
    write("fr.txt", "\n".join(lines))
    semproj("run", *options)
    before = snapshot("r")
    write("fr.txt", "\n".join(["Le paysan est assis au bord du fleuve.", *lines[1:]]))
    assert "(translations). Add --overwrite" in semproj.refuses("translate", *options)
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


def test_a_cluster_gives_the_same_bytes_though_a_worker_dies(semproj, straight):
    from distributed import Client, LocalCluster

    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, memory_limit=0, **options) as cluster,
        Client(cluster) as client,
    ):
        victim = next(iter(client.run(os.getpid).values()))
        command = [
            sys.executable,
            "-c",
            INTERRUPTED,
            "-1",
            "0",
            *RUN,
            "--threads",
            "1",
            "--scheduler",
            cluster.scheduler_address,
        ]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            while process.poll() is None and not list(Path("r").glob("translated/*.done")):
                time.sleep(0.01)
            os.kill(victim, signal.SIGKILL)
        assert process.returncode == 0
        assert victim not in client.run(os.getpid).values()
    semproj(*EXPORT)
    assert snapshot("r") == straight
