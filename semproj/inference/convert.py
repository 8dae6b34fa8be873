"""The user's cache of models converted to CTranslate2."""

import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from filelock import FileLock

from semproj.inference.machine import tuned_ctranslate2
from semproj.system.files import cache_folder, digest_files, replacing

_CHECKSUM = ".sha256"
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
