"""Find SemCor and the wordnets on NLTK's data path, and download those that are missing."""

import os
import sys
import zipfile
from collections.abc import Iterable, Iterator
from importlib.resources import files
from pathlib import Path

from semproj.errors import ResourceError
from semproj.system.progress import progress_bar

Location = Path | zipfile.Path
OMW = "omw-1.4"
EXTENDED_OMW = "extended_omw"
SAMPLE = Path(str(files("semproj.data"))) / "sample"
_OTHER_VERSIONS = {OMW: ["omw-2.0"]}


def find(package: str) -> Path | None:
    """Return the package's zip file, or else its folder, which may be only partly unpacked."""
    for name in (package, *_OTHER_VERSIONS.get(package, [])):
        for root in _data_path():
            for path in (Path(root, "corpora", f"{name}.zip"), Path(root, "corpora", name)):
                if path.exists():
                    return path
    return None


def _data_path() -> Iterator[str]:
    """Yield NLTK's data folders. The usual ones come first, since importing NLTK is slow."""
    if "nltk" not in sys.modules:
        folders = [*os.environ.get("NLTK_DATA", "").split(os.pathsep), "~/nltk_data"]
        yield from map(os.path.expanduser, filter(None, folders))
    import nltk.data

    yield from nltk.data.path


def require(packages: Iterable[str], trial: str = "semproj run --lang fr --corpus sample") -> None:
    """Download the packages that are missing. `trial` is a command that needs none of them."""
    missing = [name for name in packages if not find(name)]
    for index, name in enumerate(missing):
        if failure := _download(name):
            raise ResourceError(
                f"Could not download NLTK's {name} ({failure}). Run `python -m nltk.downloader "
                f"{' '.join(missing[index:])}` when that is fixed, or set NLTK_DATA to a folder "
                f"that has the data under corpora/. `{trial}` needs no data."
            )


def path_of(package: str) -> Path:
    """Return the package's zip file or folder, after downloading it if it is missing."""
    require([package])
    path = find(package)
    assert path is not None
    return path


def root_of(package: str) -> Location:
    """Return the folder of the package's files, which may be inside its zip file."""
    path = path_of(package)
    if path.is_dir():
        return path
    try:
        return zipfile.Path(path, f"{path.stem}/")
    except zipfile.BadZipFile:
        raise ResourceError(
            f"{path}: the file is cut short. Delete it and run: python -m nltk.downloader {package}"
        ) from None


def _download(package: str) -> str | None:
    """Download a package. Return why that failed, in one line, or None."""
    from nltk.downloader import Downloader, ErrorMessage, ProgressMessage

    failure = "it did not arrive on NLTK's data path"
    with progress_bar(f"Downloading {package}", 100) as advance:
        reached = 0
        try:
            for message in Downloader().incr_download(package):
                if isinstance(message, ErrorMessage):
                    failure = str(message.message).removeprefix(f"Error loading {package}: ")
                elif isinstance(message, ProgressMessage):
                    advance(int(message.progress) - reached)
                    reached = int(message.progress)
        except Exception as error:  # NLTK lets its XML parser's errors through, among others
            failure = f"{type(error).__name__}: {error}"
    return None if find(package) else " ".join(failure.split())
