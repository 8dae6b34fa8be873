"""Find SemCor and the wordnets on NLTK's data path, and download those that are missing."""

import zipfile
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path

from semproj.errors import ResourceError
from semproj.progress import bar

Location = Path | zipfile.Path
OMW = "omw-1.4"
EXTENDED_OMW = "extended_omw"
SAMPLE = Path(str(files("semproj.data"))) / "sample"
_STAND_INS = {OMW: ["omw-2.0"]}


def find(package: str) -> Path | None:
    """The package's zip file, which arrives whole, or else its folder, which may not."""
    import nltk.data

    for name in (package, *_STAND_INS.get(package, [])):
        for root in nltk.data.path:
            for path in (Path(root, "corpora", f"{name}.zip"), Path(root, "corpora", name)):
                if path.exists():
                    return path
    return None


def require(packages: Iterable[str], trial: str = "semproj run --lang fr --corpus sample") -> None:
    missing = [name for name in packages if not find(name) and not _download(name)]
    if missing:
        names = " ".join(missing)
        raise ResourceError(
            f"Missing NLTK data, and the download failed: {', '.join(missing)}. "
            "Get it in one way:\n"
            f"  python -m nltk.downloader {names}\n"
            "  conda install -c conda-forge nltk_data\n"
            "  set NLTK_DATA to a folder that has them under corpora/\n"
            f"This works without it: {trial}"
        )


def path_of(package: str) -> Path:
    require([package])
    path = find(package)
    assert path is not None
    return path


def root_of(package: str) -> Location:
    path = path_of(package)
    if path.is_dir():
        return path
    try:
        return zipfile.Path(path, f"{path.stem}/")
    except zipfile.BadZipFile:
        raise ResourceError(
            f"{path}: the file is cut short. Delete it and run: python -m nltk.downloader {package}"
        ) from None


def _download(package: str) -> bool:
    from nltk.downloader import Downloader, ProgressMessage

    with bar(f"Downloading {package}", 100) as advance:
        reached = 0
        for message in Downloader().incr_download(package):
            if isinstance(message, ProgressMessage):
                advance(int(message.progress) - reached)
                reached = int(message.progress)
    return find(package) is not None
