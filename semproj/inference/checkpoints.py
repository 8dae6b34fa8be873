"""Turn a translation model, as its publisher saved it, into a CTranslate2 folder."""

import json
import pickle
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from semproj.errors import InputError
from semproj.inference.convert import copy_files, quiet_transformers
from semproj.inference.hub import TOKENISER_FILES
from semproj.inference.subwords import END, UNKNOWN
from semproj.system.progress import progress_bar

_QUANTISATION = "int8"
_POINTER = b"version https://git-lfs"
_NEVER_WRITTEN = -1e4  # a logit that float16 can hold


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
