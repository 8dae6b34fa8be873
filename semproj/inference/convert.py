"""Convert models, as their publishers saved them, into CTranslate2 folders in the cache."""

import json
import pickle
import re
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from filelock import FileLock

from semproj.errors import InputError
from semproj.inference.catalogue import EncoderEntry
from semproj.inference.hub import TOKENISER_FILES
from semproj.inference.machine import tuned_ctranslate2
from semproj.inference.subwords import END, UNKNOWN
from semproj.inference.weights import load_arrays
from semproj.system.cache import cache_folder
from semproj.system.files import digest_files, replacing
from semproj.system.progress import progress_bar

_CHECKSUM = ".sha256"
_QUANTISATION = "int8"
_POINTER = b"version https://git-lfs"
_NEVER_WRITTEN = -1e4  # a logit that float16 can hold
_EMBEDDINGS = "embeddings.word_embeddings.weight"
_ROWS_AT_ONCE = 20_000
_checked: set[Path] = set()


def folder_for(key: str) -> Path:
    return cache_folder() / re.sub(r"[^\w.@-]+", "--", key)


def converted(key: str, build: Callable[[Path], None]) -> Path:
    """Return the cached folder for `key`. Of two processes, one builds it and the other waits."""
    folder = folder_for(key)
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
    """Import transformers, with its warnings and progress bars off."""
    tuned_ctranslate2()  # its settings must be made before torch is loaded
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    return transformers


def copy_files(source: Path, target: Path, patterns: tuple[str, ...]) -> None:
    for pattern in patterns:
        for file in source.glob(pattern):
            shutil.copyfile(file, target / file.name)


def convert_encoder(source: Path, target: Path, encoder: EncoderEntry) -> None:
    """Save the first layers in int8. The 1.5 GB of embeddings are read a slice at a time."""
    transformers = quiet_transformers()
    import numpy as np
    from ctranslate2.converters.transformers import BertLoader
    from safetensors import safe_open

    weights = source / "model.safetensors"
    config = transformers.BertConfig.from_pretrained(source, num_hidden_layers=encoder.layers)
    rows, config.vocab_size = config.vocab_size, 1
    matrix = np.empty((rows, config.hidden_size), np.int8)
    scales = np.empty(rows, np.float32)
    with progress_bar(f"Converting {encoder.name}", rows + rows // 2) as advance:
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
        for names, factors in load_arrays("adapter").items() if encoder.adapter else ():
            # Two thin matrices, one above the other. Their product is added to the named maps.
            maps = [state[name].numpy() for name in names.split()]
            down, up = np.split(factors.astype(np.float32), [maps[0].shape[1]])
            for own, change in zip(maps, np.split(up @ down.T, len(maps)), strict=True):
                own += change
        model.load_state_dict(state)
        config.vocab_size = rows
        spec = BertLoader()(model, transformers.AutoTokenizer.from_pretrained(source))
        # `optimize` would widen the matrix to float32 again, so it sees one column in its place.
        embeddings = spec.encoder.embeddings[0]
        embeddings.weight = np.ones((rows, 1), np.float32)
        spec.validate()
        spec.optimize(quantization=_QUANTISATION)
        embeddings.weight, embeddings.weight_scale = matrix, scales
        spec.validate()
        target.mkdir()
        spec.save(str(target))
        copy_files(source, target, ("tokenizer.json",))
        advance(rows // 2)


def convert_translator(source: Path, target: Path, name: str) -> None:
    """Write a folder that holds all that is needed to translate, tokeniser included."""
    for file in source.iterdir():
        if file.is_file() and file.stat().st_size < 200 and file.read_bytes().startswith(_POINTER):
            raise InputError(f"{name}: {file.name} is only a pointer. Run `git lfs pull` there.")
    target.mkdir()
    copy_files(source, target, TOKENISER_FILES)
    if (source / "model.bin").exists():  # it is converted already
        copy_files(source, target, ("model.bin", "config.json", "*vocabulary.*"))
        return
    from safetensors import SafetensorError

    with progress_bar(f"Converting {name}", None):
        try:
            _convert(source, target)
        except (
            ValueError, KeyError, TypeError, EOFError, OSError, RuntimeError,
            SafetensorError, pickle.UnpicklingError,
        ) as error:  # fmt: skip
            if getattr(error, "errno", None) and not isinstance(error, FileNotFoundError):
                raise
            cause = str(error).partition("\n")[0] or "a file is cut short"
            raise InputError(
                f"{name}: cannot convert it ({cause}). "
                "Give a whole Marian, M2M-100, NLLB or T5 model."
            ) from None


def _convert(source: Path, target: Path) -> None:
    transformers = quiet_transformers()
    import torch

    config = transformers.AutoConfig.from_pretrained(source, trust_remote_code=False)
    makers = {"marian": _marian, "m2m_100": _m2m_100, "t5": _t5}
    if config.model_type not in makers:
        raise ValueError(f"its type is {config.model_type}")
    model, loading = transformers.AutoModelForSeq2SeqLM.from_pretrained(
        source, dtype=torch.float32, trust_remote_code=False, output_loading_info=True
    )
    # The library fills a missing weight with random numbers. Positions are computed, not stored.
    if missing := sorted(key for key in loading["missing_keys"] if "embed_positions" not in key):
        raise ValueError(f"its weights lack {missing[0]}")
    with torch.no_grad():
        spec = makers[config.model_type](model, source, target)
        spec.config.eos_token, spec.config.unk_token = END, UNKNOWN
        spec.validate()
        spec.optimize(quantization=_QUANTISATION)
        spec.save(str(target))


def _marian(model: Any, source: Path, _target: Path) -> Any:
    from ctranslate2.converters.transformers import BartLoader

    config = model.config
    _require(source, "source.spm", "target.spm", "vocab.json")
    if config.tie_word_embeddings and config.share_encoder_decoder_embeddings:
        _tie_embeddings(model)
    # CTranslate2's own Marian loader takes <pad> to be the last token, with a zero embedding,
    # which fine-tuning undoes. Here it starts the decoder and is never written, as in transformers.
    model.final_logits_bias[0, config.decoder_start_token_id] = _NEVER_WRITTEN
    config.normalize_before = config.normalize_embedding = False
    spec = BartLoader().get_model_spec(model)
    source_ids = json.loads((source / "vocab.json").read_bytes())
    own_target = source / "target_vocab.json"
    target_ids = json.loads(own_target.read_bytes()) if own_target.exists() else source_ids
    return _with_vocabularies(spec, model, source_ids, target_ids)


def _m2m_100(model: Any, source: Path, target: Path) -> Any:
    """NLLB has this architecture too, with another tokeniser."""
    from ctranslate2.converters.transformers import M2M100Loader

    transformers = quiet_transformers()
    if model.config.tie_word_embeddings:
        _tie_embeddings(model)
    if not _is_nllb(source):
        _require(source, "vocab.json", "sentencepiece.bpe.model")
        tokeniser = transformers.M2M100Tokenizer.from_pretrained(source)
        ids = tokeniser.encoder | tokeniser.lang_token_to_id  # vocab.json lacks the languages
    else:
        ids = _save_tokeniser(transformers.NllbTokenizer, source, target)
    return _with_vocabularies(M2M100Loader().get_model_spec(model), model, ids, ids)


def _t5(model: Any, source: Path, target: Path) -> Any:
    from ctranslate2.converters.transformers import T5Loader

    ids = _save_tokeniser(quiet_transformers().T5Tokenizer, source, target)
    return _with_vocabularies(T5Loader().get_model_spec(model), model, ids, ids)


def _is_nllb(source: Path) -> bool:
    """NLLB's settings name its tokeniser's class. Those of M2M-100 may name none."""
    return any(b"NllbTokenizer" in path.read_bytes() for path in source.glob("*config.json"))


def _require(source: Path, *names: str) -> None:
    for name in names:
        if not (source / name).exists():
            raise ValueError(f"it has no {name}")


def _tie_embeddings(model: Any) -> None:
    """Give the encoder, the decoder and the output layer one matrix, as the config says.

    Some tc-big checkpoints hold a stale `lm_head.weight` beside the true embeddings. transformers
    then leaves the two apart, and may fill an embedding that was not saved from the stale one.
    """
    head, body = model.lm_head, model.model
    layers = [body.shared, body.encoder.embed_tokens, body.decoder.embed_tokens]
    true = next((layer for layer in layers if not layer.weight.equal(head.weight)), head).weight
    for layer in (head, *layers):
        layer.weight = true


def _save_tokeniser(kind: Any, source: Path, target: Path) -> dict[str, int]:
    """Save the tokeniser as transformers builds it, and return each token's id."""
    if not any(source.glob("*.model")) and not (source / "tokenizer.json").exists():
        raise ValueError("it has no tokenizer.json or sentencepiece model")
    tokeniser = kind.from_pretrained(source)
    (target / "tokenizer.json").write_text(tokeniser.backend_tokenizer.to_str(), "utf-8")
    return tokeniser.get_vocab()


def _with_vocabularies(
    spec: Any, model: Any, source_ids: Mapping[str, int], target_ids: Mapping[str, int]
) -> Any:
    source_tokens = _by_id(source_ids, len(model.get_encoder().embed_tokens.weight))
    target_tokens = _by_id(target_ids, len(model.lm_head.weight))
    spec.register_source_vocabulary(source_tokens)
    spec.register_target_vocabulary(target_tokens)
    spec.config.decoder_start_token = target_tokens[model.config.decoder_start_token_id]
    return spec


def _by_id(ids: Mapping[str, int], size: int) -> list[str]:
    """Return a token for each row of the embeddings. A gap in the ids must shift nothing."""
    tokens = {index: token for token, index in ids.items()}
    return [tokens.get(index, f"<unused_{index}>") for index in range(size)]
