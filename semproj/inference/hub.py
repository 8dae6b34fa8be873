"""Fetch a model's data files from the Hugging Face hub. Its code is never fetched."""

import fnmatch
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from semproj.errors import InputError, ModelRefusedError, ResourceError

TOKENISER_FILES = (
    "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json",
    "vocab.json", "target_vocab.json", "vocab.txt", "*.spm", "*.model",
)  # fmt: skip
_WEIGHTS = ("model*.safetensors*", "pytorch_model*.bin*", "model.bin")


def resolve_revision(name: str, revision: str | None) -> str:
    """The commit that a branch, tag or commit stands for."""
    return _download(name, "config.json", revision).parent.name


def download(name: str, revision: str) -> Path:
    from huggingface_hub import list_repo_files

    with _explained(name):
        files = [file for file in list_repo_files(name, revision=revision) if "/" not in file]
    weights = next(filter(None, (fnmatch.filter(files, pattern) for pattern in _WEIGHTS)), [])
    others = (*TOKENISER_FILES, "generation_config.json", "*vocabulary.*")
    for file in [*(f for pattern in others for f in fnmatch.filter(files, pattern)), *weights]:
        _download(name, file, revision)
    return _download(name, "config.json", revision).parent


def _download(name: str, file: str, revision: str | None) -> Path:
    from huggingface_hub import hf_hub_download

    with _explained(name):
        return Path(hf_hub_download(name, file, revision=revision))


@contextmanager
def _explained(name: str) -> Iterator[None]:
    from huggingface_hub.errors import HFValidationError

    try:
        yield
    except HFValidationError:
        raise InputError(f"{name}: neither a folder nor a hub name. Check --model.") from None
    except Exception as error:  # the hub's client lets its HTTP library's errors through
        if isinstance(error, OSError) and error.filename:
            raise
        # A refusal and a dead network have one class; only the cause tells them apart.
        responses = (getattr(link, "response", None) for link in (error, error.__cause__))
        status = next((r.status_code for r in responses if r is not None), None)
        if status in (401, 403, 404):
            raise ModelRefusedError(
                f"The hub does not serve {name} (HTTP {status}). Check the name and revision."
            ) from None
        reason = f"HTTP {status}" if status else getattr(error, "strerror", None) or "no answer"
        raise ResourceError(
            f"Could not fetch {name} from the hub ({reason}). Check the network and run the "
            "command again, or give --model a folder or a model that was used before."
        ) from None
