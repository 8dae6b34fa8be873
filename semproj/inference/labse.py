"""Run the first layers of LaBSE, and pack its vectors for the cache.

Cached vectors depend on this file alone, and any change to it has them all made again.
"""

import hashlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semproj.errors import ResourceError
from semproj.inference.machine import Machine, check_not_gpu, map_batches, tuned_ctranslate2
from semproj.system.progress import Advance

Matrix = NDArray[np.float32]
WIDTH = 768
BATCH_TOKENS = 256
_WINDOW = 510  # LaBSE's 512, less [CLS] and [SEP]
_SUBWORD = np.dtype([("word", "<i4"), ("scale", "<f4"), ("vector", "i1", WIDTH)])


class Encoded(NamedTuple):
    """A sentence as the encoder sees it."""

    vectors: Matrix
    """A row for each subword."""
    words: NDArray[np.int64]
    """The index of the word that each subword belongs to. A word may have no subword."""


class Labse:
    def __init__(self, folder: Path, machine: Machine, compute_type: str) -> None:
        from tokenizers import Tokenizer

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
        batches = _equal_length_batches([len(window) + 2 for window in windows], self._budget)
        vectors = map_batches(self._forward, windows, batches, self._replicas, advance)
        advance(len(sentences) - len(windows))
        return [Encoded(_joined(vectors[part]), words) for part, words in layout]

    def size(self, word: str) -> int:
        """Return the number of a word's subwords."""
        return len(self._tokeniser.encode(word, add_special_tokens=False).ids)

    def _forward(self, batch: list[list[int]]) -> list[Matrix]:
        ctranslate2 = tuned_ctranslate2()
        output = self._model.forward_batch([[self._first, *ids, self._last] for ids in batch])
        states = output.last_hidden_state
        if states.device != "cpu":
            states = states.to(ctranslate2.DataType.float32).to_device(ctranslate2.Device.cpu)
        return list(np.array(states, np.float32)[:, 1:-1])


def _equal_length_batches(lengths: Sequence[int], budget: int) -> list[list[int]]:
    """Return indices in batches of at most `budget` tokens, each of one length, longest first."""
    batches = []
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    for length, group in groupby(order, lengths.__getitem__):
        indices, size = list(group), max(budget // length, 1)
        batches += [indices[start : start + size] for start in range(0, len(indices), size)]
    return batches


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


def sentence_key(words: list[str]) -> bytes:
    """Return a sentence's key. It is the same whether or not a multiword is given as one word."""
    return hashlib.blake2b(" ".join(words).encode(), digest_size=16).digest()


def pack(encoded: Encoded) -> bytes:
    """Return a sentence's vectors in 8 bits."""
    subwords = np.empty(len(encoded.words), _SUBWORD)
    scales = np.maximum(np.abs(encoded.vectors).max(axis=1), 1e-9) / 127
    subwords["word"], subwords["scale"] = encoded.words, scales
    subwords["vector"] = np.rint(encoded.vectors / scales[:, None])
    return subwords.tobytes()


def unpack(packed: bytes, words: list[str]) -> Encoded:
    """Return the vectors of `words`. The stored ones count each part of a multiword as a word."""
    subwords = np.frombuffer(packed, _SUBWORD)
    word_of_part = np.repeat(np.arange(len(words)), [word.count(" ") + 1 for word in words])
    return Encoded(subwords["vector"] * subwords["scale"][:, None], word_of_part[subwords["word"]])
