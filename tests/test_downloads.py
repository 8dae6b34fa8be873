"""Fetching models and NLTK's data from mock servers: refusals, silence, cuts and kills."""

import hashlib
import io
import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import tiny_models
from corpora import sentences_of, write

from semproj.errors import ResourceError
from semproj.runs.run import Run
from semproj.wordnets import resources

FIRST_COMMAND = ("run", "--lang", "fr", "--corpus", "sample")
MARIAN = "Helsinki-NLP/opus-mt-en-fr"


@contextmanager
def serving(handler):
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class Quiet(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass


def answering(status, body=b"", **headers):
    class Server(Quiet):
        def do_HEAD(self):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()

        def do_GET(self):
            self.do_HEAD()
            self.wfile.write(body)

    return Server


def hub_of(folder, is_cut=lambda: False):
    """A hub with one model. In the middle of the weights it calls `is_cut`, and may hang up."""

    class Hub(Quiet):
        def do_HEAD(self):
            self.start()

        def do_GET(self):
            data = self.start()
            self.wfile.write(data[: len(data) // 2])
            if not (self.path.endswith(".bin") and is_cut()):
                self.wfile.write(data[len(data) // 2 :])

        def start(self):
            file = folder / Path(self.path).name
            if f"/{MARIAN}/tree/" in self.path:
                entries = (
                    {"type": "file", "path": file.name, "size": file.stat().st_size, "oid": "0"}
                    for file in folder.iterdir()
                )
                data = json.dumps(list(entries)).encode()
            elif f"/{MARIAN}/resolve/" in self.path and file.exists():
                data = file.read_bytes()
            else:
                self.send_error(404)
                return b""
            self.send_response(200)
            self.send_header("X-Repo-Commit", "a" * 40)
            self.send_header("ETag", hashlib.sha256(data).hexdigest())
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            return data

    return Hub


def start(endpoint, *arguments, **variables):
    """Start the command as a new user would: with no token, and nothing in the hub's cache."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    environment |= {"HF_HOME": str(Path("hf").resolve()), "HF_ENDPOINT": endpoint, **variables}
    command = [sys.executable, "-m", "semproj", *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.Popen(command, env=environment, encoding="utf-8", errors="replace", **pipes)


def finish(process, status):
    output = process.communicate()[0]
    assert process.returncode == status and "Traceback" not in output, output
    return output


def fails(handler, *arguments, **variables):
    with serving(handler) as endpoint:
        output = finish(start(endpoint, *arguments, **variables), 1)
    assert not Path("runs").exists()
    return output


@pytest.fixture(scope="module")
def marian(tmp_path_factory):
    folder = tiny_models.trained_marian(tmp_path_factory.mktemp("marian"))
    (folder / "README.md").write_text("---\nlicense: cc0-1.0\n---\n")
    return folder


def test_the_readmes_first_command_after_a_killed_download(marian, own_cache):
    victims = []

    def kill():
        for victim in victims:
            victim.kill()
        return bool(victims)

    with serving(hub_of(marian, kill)) as endpoint:
        victims.append(start(endpoint, *FIRST_COMMAND))
        victims[0].communicate()
        assert victims.pop().returncode != 0 and not Path("runs").exists()
        output = finish(start(endpoint, *FIRST_COMMAND), 0)
    assert "does not serve Helsinki-NLP/opus-mt-tc-big-en-fr" in output
    (folder,) = (manifest.parent for manifest in Path("runs").rglob("manifest.json"))
    model = Run.open(folder).settings("translated")["model"]
    assert (model["name"], model["licence"]) == (MARIAN, "cc0-1.0")
    sentences = sentences_of(folder, "corrected")
    written = [sentence.translation for sentence in sentences.values()]
    assert len(set(written) & set(tiny_models.FRENCH)) >= 55  # int8 can change a letter
    tagged = {tag.lemma for tag in sentences["river.s7"].tags}
    assert {"enfant", "eau", "source"} <= tagged

    # The server is gone, and so are the downloaded weights.
    next(Path("hf").rglob("pytorch_model.bin")).unlink()
    options = ("--lang", "fr", "--corpus", "sample", "--model", MARIAN, "--out", "offline")
    finish(start(endpoint, "translate", *options, HF_HUB_OFFLINE="1"), 0)
    offline = sentences_of("offline", "translated").values()
    assert [sentence.translation for sentence in offline] == written


def test_a_download_that_is_cut_off(marian, own_cache):
    output = fails(hub_of(marian, lambda: True), *FIRST_COMMAND)
    assert f"Could not fetch {MARIAN}" in output and "run the command again" in output
    assert "m2m100" not in output and not list(Path("cache").glob("*opus*/*"))


def test_a_hub_that_refuses_every_model():
    output = fails(answering(403), "run", "--lang", "bn", "--corpus", "sample")
    assert output.index("not serve Helsinki-NLP/opus-mt-en-inc") < output.index(
        "not serve facebook"
    )
    assert "--model facebook/nllb" in output and "--translations" in output


def test_a_gated_model():
    gate = answering(401, X_Error_Code="GatedRepo")
    output = fails(gate, *FIRST_COMMAND, "--model", "someone/gated")
    assert "someone/gated is gated (HTTP 401)" in output and "hf auth login" in output


def test_a_time_out_does_not_move_on_to_the_next_model():
    asked = []

    class Silent(Quiet):
        def do_HEAD(self):
            asked.append(self.path)
            self.rfile.read()  # until the client gives up

    output = fails(Silent, *FIRST_COMMAND, HF_HUB_ETAG_TIMEOUT="1")
    assert "no answer in time" in output and "Check the network" in output
    assert asked == ["/Helsinki-NLP/opus-mt-tc-big-en-fr/resolve/main/config.json"]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (OSError("certificate verify failed:\n  unknown issuer"), "verify failed: unknown issuer"),
        (b"<html>Sign in to the network<br></html>", "mismatched tag"),
        (b"<nltk_data/>", "not found in index"),
    ],
)
def test_a_failure_of_nltks_downloader_is_one_line(monkeypatch, answer, cause):
    import nltk

    def open_url(*_, **__):
        if isinstance(answer, Exception):
            raise answer
        return io.BytesIO(answer)

    monkeypatch.setattr(nltk.downloader, "urlopen", open_url)
    monkeypatch.setattr(nltk.data, "path", [str(Path.cwd())])
    with pytest.raises(ResourceError, match=cause) as raised:
        resources.require(["semcor", "wordnet"])
    assert "nltk.downloader semcor wordnet" in str(raised.value) and "\n" not in str(raised.value)


# NLTK's own downloader, reading from this folder in place of its site. It may die in mid-file.
FROM_A_MIRROR = """
import io, os, sys
from pathlib import Path
import nltk
from semproj.cli.main import main
dies = sys.argv.pop(1) == "dies"
class Response(io.BytesIO):
    def read(self, size=-1):
        if dies and self.tell() > 100_000:
            os._exit(9)
        return super().read(size)
    read1 = read
nltk.downloader.urlopen = lambda url, **_: Response(Path(Path(url).name).read_bytes())
nltk.data.path[:] = [os.path.abspath("nltk_data")]
main()
"""


def test_kill_in_nltks_download(semproj, shared):
    data = (shared / "data/nltk_data/corpora/wordnet.zip").read_bytes()
    Path("wordnet.zip").write_bytes(data)
    write(
        "index.xml",
        '<nltk_data><packages><package id="wordnet" subdir="corpora" unzip="0" '
        f'url="https://mirror.invalid/wordnet.zip" size="{len(data)}" unzipped_size="0" '
        f'checksum="{hashlib.md5(data).hexdigest()}"/></packages></nltk_data>',
    )
    Path("nltk_data").mkdir(0o700)
    export = ["export", "--corpus", str(shared / "cases/awkward.sgml"), "--format", "tsv", "--to"]

    def fetch(fate):
        command = [sys.executable, "-c", FROM_A_MIRROR, fate, *export, "fetched.tsv"]
        return subprocess.run(command, env=os.environ | {"NLTK_DATA": "nltk_data"}).returncode

    assert fetch("dies") == 9
    for leftover in Path("nltk_data/corpora").iterdir():
        os.utime(leftover, (0, 0))  # or NLTK waits a minute on the dead process's lock
    assert fetch("lives") == 0
    semproj(*export, "straight.tsv")
    assert Path("fetched.tsv").read_bytes() == Path("straight.tsv").read_bytes()
