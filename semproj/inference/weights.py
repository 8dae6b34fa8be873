"""Read and write the fitted weights in `models/`, which the scripts in `training/` make.

Weights mean nothing with another encoder's vectors, so each file names the one it was fitted for:
a JSON file under `encoder`, and an `.npz` file in its zip comment. The name is no part of the
weights, whose hashes runs store.
"""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import numpy as np
from numpy.typing import NDArray

from semproj.errors import ResourceError
from semproj.inference.catalogue import ENCODER

FOLDER = Path(str(files("semproj.models")))
Features = Mapping[str, float]
_WITHOUT_ADAPTER = ("adapter", "synsets", "seen")
_LOWEST_ODDS = -80  # below this, exp overflows in 32 bits


@cache
def load_weights(name: str) -> dict[str, Any]:
    path = FOLDER / f"{name}.json"
    weights = json.loads(path.read_bytes())
    _check_encoder(path, weights.pop("encoder", ""))
    return weights


def save_weights(name: str, weights: Mapping[str, Any]) -> None:
    text = json.dumps({"encoder": ENCODER.signature, **weights}, indent=2)
    (FOLDER / f"{name}.json").write_text(text + "\n", "utf-8")
    load_weights.cache_clear()


def load_arrays(name: str) -> dict[str, NDArray[Any]]:
    path = FOLDER / f"{name}.npz"
    with np.load(path, allow_pickle=False) as arrays:
        _check_encoder(path, arrays.zip.comment.decode())
        return dict(arrays)


def checksums(name: str) -> list[int]:
    """Return what identifies a file of arrays, without reading them."""
    with ZipFile(FOLDER / f"{name}.npz") as archive:
        return [member.CRC for member in archive.infolist()]


def save_arrays(name: str, **arrays: Any) -> None:
    path = FOLDER / f"{name}.npz"
    np.savez_compressed(path, **arrays)
    with ZipFile(path, "a") as archive:
        archive.comment = _signature(path).encode()


def _signature(path: Path) -> str:
    return (ENCODER.unadapted if path.stem in _WITHOUT_ADAPTER else ENCODER).signature


def _check_encoder(path: Path, fitted_for: str) -> None:
    if fitted_for != _signature(path):
        raise ResourceError(
            f"{path}: its weights were fitted for {fitted_for or 'an unnamed encoder'}, and the "
            f"encoder is {_signature(path)}. Install semproj again, or refit them with the "
            "scripts in training/."
        )


def logistic(odds: Any) -> Any:
    """Return the probability for log odds, which are a number or an array."""
    return 1 / (1 + np.exp(-np.maximum(odds, _LOWEST_ODDS)))


def log_odds(model: Features, features: Features) -> float:
    return model["bias"] + sum(model[name] * value for name, value in features.items())


def probability(model: Features, features: Features) -> float:
    return round(float(logistic(log_odds(model, features))), 3)


def tag_probability(model: str, features: Features) -> float:
    """Return the probability by one of the models in `confidence.json`."""
    return probability(load_weights("confidence")[model], features)
