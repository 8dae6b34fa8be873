"""The user's cache of models converted to CTranslate2, and the encoder's conversion."""

import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from platformdirs import user_cache_path

from semproj.files import digest_files, replacing
from semproj.inference.machine import tuned_ctranslate2
from semproj.progress import progress_bar

_EMBEDDINGS = "embeddings.word_embeddings.weight"
_ROWS_AT_ONCE = 20_000
_CHECKSUM = ".sha256"
_checked: set[Path] = set()


def cache_folder() -> Path:
    return Path(os.environ.get("SEMPROJ_CACHE") or user_cache_path("semproj")).resolve()


def converted(key: str, build: Callable[[Path], None]) -> Path:
    """Return the cached folder for `key`. Of two processes, one builds it and the other waits."""
    folder = cache_folder() / re.sub(r"[^\w.@-]+", "--", key)
    if not _is_whole(folder):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not _is_whole(folder):
                with replacing(folder) as scratch:
                    build(scratch)
                    (scratch / _CHECKSUM).write_bytes(_checksum(scratch))
    return folder


def _checksum(folder: Path) -> bytes:
    return digest_files(sorted(set(folder.iterdir()) - {folder / _CHECKSUM})).encode()


def _is_whole(folder: Path) -> bool:
    """Check the files against their checksum, since damaged weights would load with no error."""
    file = folder / _CHECKSUM
    if folder not in _checked and file.exists() and file.read_bytes() == _checksum(folder):
        _checked.add(folder)
    return folder in _checked and folder.exists()


def quiet_transformers() -> Any:
    tuned_ctranslate2()  # its settings must be made before torch is loaded
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers


def convert_encoder(source: Path, target: Path, name: str, layers: int) -> None:
    """Keep the first layers. The 1.5 GB of embeddings pass through memory a slice at a time."""
    transformers = quiet_transformers()
    from ctranslate2.converters.transformers import BertLoader
    from ctranslate2.specs.model_spec import NumpyVariable
    from safetensors import safe_open

    weights = source / "model.safetensors"
    config = transformers.BertConfig.from_pretrained(source, num_hidden_layers=layers)
    rows, config.vocab_size = config.vocab_size, 1
    table = np.empty((rows, config.hidden_size), np.int8)
    scales = np.empty(rows, np.float32)
    with progress_bar(f"Converting {name}", rows + rows // 2) as advance:
        for start in range(0, rows, _ROWS_AT_ONCE):
            part = slice(start, min(start + _ROWS_AT_ONCE, rows))
            with safe_open(weights, "np") as file:
                values = file.get_slice(_EMBEDDINGS)[part]
            scales[part] = 127 / np.maximum(np.abs(values).max(axis=1), 1e-9)
            table[part] = np.rint(values * scales[part, None])
            advance(len(values))
        model = transformers.BertModel(config)
        with safe_open(weights, "pt") as file:
            state = {
                k: v if k == _EMBEDDINGS else file.get_tensor(k)
                for k, v in model.state_dict().items()
            }
        model.load_state_dict(state)
        config.vocab_size = rows
        spec = BertLoader()(model, transformers.AutoTokenizer.from_pretrained(source))
        embeddings = spec.encoder.embeddings[0]
        embeddings.weight, embeddings.weight_scale = table, scales
        spec.validate()
        # `optimize` would widen the table to float32 again, so it sees one row in its place.
        quantised = embeddings.weight, embeddings.weight_scale
        embeddings.weight = NumpyVariable(np.ones((1, config.hidden_size), np.float32))
        spec.optimize(quantization="int8")
        embeddings.weight, embeddings.weight_scale = quantised
        target.mkdir()
        spec.save(str(target))
        copy_files(source, target, ("tokenizer.json",))
        advance(rows // 2)


def copy_files(source: Path, target: Path, patterns: tuple[str, ...]) -> None:
    for pattern in patterns:
        for file in source.glob(pattern):
            shutil.copyfile(file, target / file.name)
