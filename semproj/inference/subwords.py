"""Cut text into a translation model's subwords, and join subwords into text.

Only sentencepiece and tokenizers are used, so a converted model loads without torch or
transformers, and needs no settings that name a tokeniser class.
"""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from semproj.errors import InputError
from semproj.records import DAMAGE

END = "</s>"
UNKNOWN = "<unk>"
_CONTROL = re.compile(
    r"</?s>|<pad>|<mask>|<(?:extra_id|unused)_\d+>|>>\w+<<|__[a-z]{2,3}__|[a-z]{3}_[A-Z][a-z]{3}"
)


class _SentencePiece:
    def __init__(self, path: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        # From bytes, because the library cannot open every Unicode path on Windows.
        self._model = SentencePieceProcessor(model_proto=path.read_bytes())

    def split(self, text: str) -> list[str]:
        return self._model.encode(text, out_type=str)

    def join(self, tokens: list[str]) -> str:
        return self._model.decode_pieces(tokens) if tokens else ""


class _TokenizerJson:
    def __init__(self, path: Path) -> None:
        from tokenizers import Tokenizer

        self._model = Tokenizer.from_buffer(path.read_bytes())
        self._model.no_truncation()
        self._model.no_padding()
        self._model.encode_special_tokens = True

    def split(self, text: str) -> list[str]:
        return self._model.encode(text, add_special_tokens=False).tokens

    def join(self, tokens: list[str]) -> str:
        return self._model.decoder.decode(tokens)


_Segmenter = _SentencePiece | _TokenizerJson


def _segmenters(folder: Path) -> tuple[_Segmenter, _Segmenter]:
    """Return the segmenters of the source and the target, by the files that are there."""
    if (folder / "source.spm").exists():
        return _SentencePiece(folder / "source.spm"), _SentencePiece(folder / "target.spm")
    for name, kind in (
        ("tokenizer.json", _TokenizerJson),
        ("sentencepiece.bpe.model", _SentencePiece),
        ("spiece.model", _SentencePiece),
    ):
        if (folder / name).exists():
            both = kind(folder / name)
            return both, both
    raise ValueError("it has no source.spm, tokenizer.json or sentencepiece model")


class Subwords:
    def __init__(self, folder: Path) -> None:
        self._source, self._target = _segmenters(folder)

    def of_source(self, text: str) -> list[str]:
        """Control tokens are spelt out, so that text cannot end a sentence or name a language."""
        tokens = self._source.split(text)
        return [part for t in tokens for part in (list(t) if _CONTROL.fullmatch(t) else [t])]

    def text(self, tokens: Sequence[str]) -> str:
        """Join what the model wrote. An unknown token leaves a visible mark."""
        kept = [DAMAGE if t == UNKNOWN else t for t in tokens if not _CONTROL.fullmatch(t)]
        return self._target.join(kept).replace("▁", " ").strip()


def read_vocabulary(folder: Path, side: str) -> list[str]:
    """Return a converted model's `source` or `target` tokens, in the order of their ids."""
    for stem in ("shared_vocabulary", f"{side}_vocabulary"):
        if (path := folder / f"{stem}.json").exists():
            return json.loads(path.read_bytes())
        if (path := folder / f"{stem}.txt").exists():
            return path.read_text("utf-8").split("\n")[:-1]
    raise InputError(f"{folder}: it has no vocabulary. Give a whole translation model.")
