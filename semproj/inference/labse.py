"""Convert, load and run the first layers of LaBSE."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semproj.errors import ResourceError
from semproj.inference import convert, hub
from semproj.inference.catalogue import ENCODER
from semproj.inference.machine import (
    Machine,
    check_not_gpu,
    equal_length_batches,
    map_batches,
    tuned_ctranslate2,
)
from semproj.system.progress import Advance, progress_bar

Matrix = NDArray[np.float32]
WIDTH = 768
BATCH_TOKENS = 256
_WINDOW = 510  # LaBSE's 512, less [CLS] and [SEP]
_CACHE_KEY = f"{ENCODER.name}@{ENCODER.revision}-{ENCODER.layers}"
_EMBEDDINGS = "embeddings.word_embeddings.weight"
_ROWS_AT_ONCE = 20_000


class Encoded(NamedTuple):
    """A sentence as the encoder sees it."""

    vectors: Matrix
    """A row for each subword."""
    words: NDArray[np.int64]
    """The index of the word that each subword belongs to. A word may have no subword."""


class Labse:
    def __init__(self, machine: Machine, compute_type: str) -> None:
        from tokenizers import Tokenizer

        folder = prepare_encoder()
        self._replicas, self._budget = machine.replicas, BATCH_TOKENS * machine.batch_factor
        with ThreadPoolExecutor(1) as pool:  # each takes a second, and neither holds the GIL
            tokeniser = pool.submit(Tokenizer.from_file, str(folder / "tokenizer.json"))
            self._model = _load_model(folder, machine, compute_type)
        self._tokeniser = tokeniser.result()
        self._tokeniser.no_truncation()
        self._tokeniser.no_padding()
        self._first, self._last = map(self._tokeniser.token_to_id, ("[CLS]", "[SEP]"))

    def encode(self, sentences: Sequence[list[str]], advance: Advance) -> list[Encoded]:
        """Return each sentence's vectors. One longer than the model's window is read in parts.

        Padding would change int8 results a little. So a batch holds sentences of one length only,
        and a sentence's vectors do not depend on what it is encoded with.
        """
        windows: list[list[int]] = []
        layout = []
        for words in sentences:
            subwords = self._tokeniser.encode(words, is_pretokenized=True, add_special_tokens=False)
            ids, first = subwords.ids, len(windows)
            windows += [ids[start : start + _WINDOW] for start in range(0, len(ids), _WINDOW)]
            layout.append((slice(first, len(windows)), np.array(subwords.word_ids, np.int64)))
        batches = equal_length_batches([len(window) + 2 for window in windows], self._budget)
        vectors = map_batches(self._forward, windows, batches, self._replicas, advance)
        advance(len(sentences) - len(windows))
        return [Encoded(_joined(vectors[part]), words) for part, words in layout]

    def _forward(self, batch: list[list[int]]) -> list[Matrix]:
        ctranslate2 = tuned_ctranslate2()
        output = self._model.forward_batch([[self._first, *ids, self._last] for ids in batch])
        states = output.last_hidden_state
        if states.device != "cpu":
            states = states.to(ctranslate2.DataType.float32).to_device(ctranslate2.Device.cpu)
        return list(np.array(states, np.float32)[:, 1:-1])


def _joined(parts: list[Matrix]) -> Matrix:
    if len(parts) == 1:
        return parts[0]
    return np.concatenate(parts) if parts else np.zeros((0, WIDTH), np.float32)


def _load_model(folder: Path, machine: Machine, compute_type: str) -> Any:
    try:
        return tuned_ctranslate2().Encoder(
            str(folder),
            machine.ct2_device,
            compute_type=compute_type,
            inter_threads=machine.replicas,
            intra_threads=1,
        )
    except RuntimeError as error:
        check_not_gpu(error)
        raise ResourceError(
            f"{folder}: cannot load the model ({error}). Delete the folder to have it rebuilt."
        ) from None


def is_downloaded() -> bool:
    return convert.folder_for(_CACHE_KEY).exists()


def prepare_encoder() -> Path:
    """Return the converted encoder's folder. It is downloaded and converted on first use."""
    return convert.converted(
        _CACHE_KEY, lambda target: _convert(hub.download(ENCODER.name, ENCODER.revision), target)
    )


def _convert(source: Path, target: Path) -> None:
    """Save the first layers in int8. The 1.5 GB of embeddings are read a slice at a time."""
    transformers = convert.quiet_transformers()
    from ctranslate2.converters.transformers import BertLoader
    from ctranslate2.specs.model_spec import NumpyVariable
    from safetensors import safe_open

    weights = source / "model.safetensors"
    config = transformers.BertConfig.from_pretrained(source, num_hidden_layers=ENCODER.layers)
    rows, config.vocab_size = config.vocab_size, 1
    matrix = np.empty((rows, config.hidden_size), np.int8)
    scales = np.empty(rows, np.float32)
    with progress_bar(f"Converting {ENCODER.name}", rows + rows // 2) as advance:
        for start in range(0, rows, _ROWS_AT_ONCE):
            part = slice(start, min(start + _ROWS_AT_ONCE, rows))
            with safe_open(weights, "np") as file:
                values = file.get_slice(_EMBEDDINGS)[part]
            scales[part] = 127 / np.maximum(np.abs(values).max(axis=1), 1e-9)
            matrix[part] = np.rint(values * scales[part, None])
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
        embeddings.weight, embeddings.weight_scale = matrix, scales
        spec.validate()
        # `optimize` would widen the matrix to float32 again, so it sees one row in its place.
        quantised = embeddings.weight, embeddings.weight_scale
        embeddings.weight = NumpyVariable(np.ones((1, config.hidden_size), np.float32))
        spec.optimize(quantization="int8")
        embeddings.weight, embeddings.weight_scale = quantised
        target.mkdir()
        spec.save(str(target))
        convert.copy_files(source, target, ("tokenizer.json",))
        advance(rows // 2)
