"""The fitted weights: the encoder that each file names, and the hashes that runs keep of them."""

import json
import math
import shutil
from pathlib import Path

import numpy as np
import pytest
from msgspec.structs import replace

from semproj.errors import ResourceError
from semproj.inference import weights
from semproj.inference.catalogue import ENCODER

FILES = sorted(path.name for path in weights.FOLDER.iterdir() if path.suffix in (".json", ".npz"))


def load(file):
    name, kind = file.split(".")
    return weights.load_weights(name) if kind == "json" else weights.load_arrays(name)


@pytest.fixture
def folder(monkeypatch, tmp_path):
    monkeypatch.setattr(weights, "FOLDER", Path(shutil.copytree(weights.FOLDER, tmp_path / "m")))
    weights.load_weights.cache_clear()
    yield weights.FOLDER
    weights.load_weights.cache_clear()


@pytest.mark.parametrize("file", FILES)
@pytest.mark.parametrize("other", [{"name": "a/b"}, {"revision": "0" * 40}, {"layers": 12}])
def test_a_file_is_refused_with_another_encoder(folder, monkeypatch, file, other):
    assert load(file)
    weights.load_weights.cache_clear()
    monkeypatch.setattr(weights, "ENCODER", replace(ENCODER, **other))
    with pytest.raises(
        ResourceError, match=f"{file}: .* fitted for {ENCODER.unadapted.signature}.*, and"
    ):
        load(file)


def test_a_file_that_names_no_encoder_is_refused(folder):
    (folder / "bare.json").write_text('{"bias": 1}')
    np.savez(folder / "bare.npz", centre=np.ones(3))
    for file in ("bare.json", "bare.npz"):
        with pytest.raises(ResourceError, match="an unnamed encoder"):
            load(file)


def test_a_command_stops_at_weights_for_another_encoder(semproj, run, folder):
    path = folder / "confidence.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"encoder": "other"}))
    assert "confidence.json: its weights were fitted for other" in semproj.refuses("correct", run)


def test_the_encoders_name_is_no_part_of_what_runs_hash(folder):
    """Otherwise a run from before the files had it would be aligned and corrected again."""
    weights.save_weights("new", {"bias": 0.5})
    assert weights.load_weights("new") == {"bias": 0.5}
    weights.save_arrays("new", centre=np.ones(3))
    before = weights.checksums("new")
    assert list(weights.load_arrays("new")) == ["centre"]
    weights.save_arrays("new", centre=np.zeros(3))
    assert weights.checksums("new") != before


@pytest.mark.filterwarnings("error")
def test_the_logistic_function_takes_numbers_and_arrays_of_any_size():
    assert weights.probability({"bias": -1, "x": 2}, {"x": (1 + math.log(3)) / 2}) == 0.75
    assert weights.logistic(np.float32([-1000, 0, 1000])).tolist() == pytest.approx([0, 0.5, 1])
