"""Everything that is here only so that the runs of earlier versions keep opening."""

from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from semproj.runs.inputs import CORRECTION_WORDNET, InputFile, Inputs
from semproj.runs.manifest import STAGES, Manifest
from semproj.runs.settings import CorrectSettings

_NOT_FILES = (None, "semcor", "sample", "wordnet-examples", "none", "learn")


def migrated(manifest: Manifest) -> Manifest:
    """Fill in what the manifests of earlier versions do not say."""
    if corrected := manifest.stages.get("corrected"):
        settings, projected = corrected.settings, manifest.stages["projected"].settings
        differs = settings["lexicon"]["wordnet"] != projected["lexicon"]["wordnet"]
        settings.setdefault("own_wordnet", differs)
    if translated := manifest.stages.get("translated"):
        quality = manifest.options.quality or translated.settings.get("quality")
        manifest.options = replace(manifest.options, quality=quality)
    if aligned := manifest.stages.get("aligned"):
        hundredths = aligned.counts.pop("likeness in hundredths", 0)
        manifest.likeness = manifest.likeness or hundredths / 100 or None
    manifest.inputs = _inputs_in_settings(manifest) | manifest.inputs
    return manifest


def _inputs_in_settings(manifest: Manifest) -> Inputs:
    """Return the files that the settings name, which is all that version 0.2.0 kept of them."""
    stored = manifest.withdrawn | {name: stage.settings for name, stage in manifest.stages.items()}
    source, translated, _, projected, corrected = (stored.get(name, {}) for name in STAGES)
    lexicon = projected.get("lexicon", {})
    typed = {
        **{option: [source.get(option)] for option in ("corpus", "babelnet_map")},
        **{option: [lexicon.get(option)] for option in ("lemmas", "function_words")},
        "wordnet": lexicon.get("wordnet", []),
        CORRECTION_WORDNET: corrected["lexicon"]["wordnet"] if corrected.get("own_wordnet") else [],
    }
    inputs = {
        option: [InputFile(path) for path in paths if path not in _NOT_FILES]
        for option, paths in typed.items()
    }
    if path := translated.get("translations"):
        inputs["translations"] = [InputFile(path, sha256=translated["sha256"])]
    return {option: named for option, named in inputs.items() if named}


def settings_as_judged(manifest: Manifest) -> CorrectSettings:
    """Return the settings that the tags were made with. Version 0.1 mended no translation."""
    return msgspec.convert({"mend": False} | manifest.stages["corrected"].settings, CorrectSettings)


def is_unrecorded_output(file: Path) -> bool:
    """Return whether a file is SemCor markup. Runs of version 0.1 kept no record of their files."""
    with suppress(OSError), file.open("rb") as stream:
        return stream.read(12) == b"<contextfile"
    return False
