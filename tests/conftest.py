import io
import json
import os
import shutil
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings
from tiny_models import build_models

from semproj.cli.main import run_command
from semproj.system.cache import cache_folder

SHARED = Path(os.environ.get("SEMPROJ_SHARED", Path(__file__).parents[2] / "shared")).resolve()
if SHARED.exists():
    os.environ["NLTK_DATA"] = str(SHARED / "data/nltk_data")

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


def call(*arguments):
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        status = run_command([str(argument) for argument in arguments])
    return Result(status, out.getvalue(), err.getvalue())


class Command:
    def __call__(self, *arguments):
        result = call(*arguments)
        assert result.status == 0, result.err
        return result

    def refuses(self, *arguments):
        """The error's text."""
        result = call(*arguments)
        assert result.status == 1, result.out + result.err
        return result.err[result.err.index("Error: ") :]


@pytest.fixture(scope="session")
def semproj():
    return Command()


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def shared():
    if not SHARED.exists():
        pytest.skip("needs the gold data and wordnets: set SEMPROJ_SHARED")
    return SHARED


@pytest.fixture(scope="session")
def sample_run(semproj, tmp_path_factory):
    """The sample in French, by the real models. Not to be changed: use `run` for that."""
    folder = tmp_path_factory.mktemp("sample") / "fr"
    semproj("run", "--lang", "fr", "--corpus", "sample", "--model", "t5-small", "--out", folder)
    return folder


@pytest.fixture
def run(sample_run):
    return Path(shutil.copytree(sample_run, "runs/fr"))


@pytest.fixture(scope="session")
def models(tmp_path_factory):
    return build_models(tmp_path_factory.mktemp("models"))


@pytest.fixture
def own_cache(sample_run, monkeypatch, tmp_path):
    """A cache that has only the encoder. It keeps the tiny models out of the user's."""
    link = os.link if os.name == "nt" else os.symlink  # Windows keeps symbolic links for admins
    (tmp_path / "cache").mkdir()
    for encoder in cache_folder().glob("*LaBSE*"):
        if encoder.is_dir():
            shutil.copytree(encoder, tmp_path / "cache" / encoder.name, copy_function=link)
    monkeypatch.setenv("SEMPROJ_CACHE", str(tmp_path / "cache"))
