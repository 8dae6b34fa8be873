"""Describe what a run was made from, for data cards and reports.

People publish these, so a file is named without the folders that led to it, and an endpoint by
its host alone, since its path can hold a token.
"""

import re
from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from typing import NamedTuple
from urllib.parse import urlsplit

from msgspec.structs import asdict

from semproj.alignment import fit
from semproj.inference.catalogue import EncoderEntry
from semproj.inference.translators import Model
from semproj.runs.run import Run
from semproj.runs.scores import current_audit
from semproj.runs.settings import ALIGNERS, CorrectChoices, CorrectSettings, LexiconSettings
from semproj.system.significance import percent, wilson_interval
from semproj.translation.settings import BackendSettings, EndpointSettings, ModelSettings

PRINCETON = "Princeton's WordNet licence"
_CORPORA = {
    "semcor": (
        "SemCor 3.0 (Princeton University; mapped to WordNet 3.0 by Rada Mihalcea)",
        "Princeton's SemCor licence",
    ),
    "wordnet-examples": ("the example sentences of WordNet 3.0", PRINCETON),
    "sample": ("semproj's sample (model-labelled)", "MIT"),
}
_HUB_NAME = re.compile(r"\w[\w.-]*/[\w.:@-]+")
_MODEL_FILE = (".gguf", ".bin", ".safetensors")


class Part(NamedTuple):
    """A corpus, model or wordnet that went into the data."""

    role: str
    name: str
    licence: str
    """The licence, or an empty string if it is unknown."""
    url: str = ""

    @property
    def described(self) -> str:
        return f"{self.name} ({self.licence or 'licence unknown'})"


def file_name(path: Path | str) -> str:
    """Return the last part of a path that was typed on any system."""
    name = PureWindowsPath(path).name
    return name if name not in ("", "..") else Path(path).resolve().name


def model_name(name: str) -> str:
    """Return a model's name on the hub, or else the name of its folder or file."""
    return name if _is_on_hub(name) else file_name(name)


def _is_on_hub(name: str) -> bool:
    return bool(_HUB_NAME.fullmatch(name)) and not name.endswith(_MODEL_FILE)


def corpus_part(corpus: str) -> Part:
    return Part("Corpus", *_CORPORA.get(corpus, (file_name(corpus), "")))


def parts_of(
    run: Run, stage: str, translator: str | None = None, licence: str | None = None
) -> list[Part]:
    """Return the corpus, translator, models and wordnets.

    `translator` replaces the name that the run has. `licence` is that of the parts that state none.
    """
    sources = [*run.projection.lexicon.sources, *run.tagging(stage).lexicon.sources]
    parts = [
        corpus_part(run.source.corpus),
        Part("Senses", "Princeton WordNet 3.0", PRINCETON),
        _translation_part(run.backend, translator or run.options.translator),
        _model_part("Aligner", run.alignment.encoder),
        *(Part("Wordnet", each.name, _known(each.licence), each.url) for each in sources),
    ]
    return list(dict.fromkeys(p._replace(licence=p.licence or licence or "") for p in parts))


def _known(licence: str | None) -> str:
    return "" if not licence or re.search("unknown|not stated|its own", licence) else licence


def _model_part(role: str, model: Model | EncoderEntry) -> Part:
    url = f"https://huggingface.co/{model.name}" if _is_on_hub(model.name) else ""
    return Part(role, model_name(model.name), _known(model.licence), url)


def _translation_part(backend: BackendSettings, name: str | None) -> Part:
    if isinstance(backend, ModelSettings):
        return _model_part("Translation", backend.model)
    if isinstance(backend, EndpointSettings):
        model = f"the chat model {model_name(backend.chat_model)}"
        return Part("Translation", f"{model} ({name})" if name else model, "")
    return Part("Translation", name or "a translator who is not named", "")


def facts_of(
    run: Run, stage: str, translator: str | None = None, licence: str | None = None
) -> dict[str, str]:
    """Return a line of text on each part of the run, by its heading."""
    source, lexicon = run.source, run.tagging(stage).lexicon
    parts = parts_of(run, stage, translator, licence)
    lemmas = (lexicon.lemmas and file_name(lexicon.lemmas), lexicon.lemmatiser)
    extent = f", first {source.limit:,} sentences" if source.limit else ""
    extent += f", a sample of {source.sample:,} sentences" if source.sample else ""

    def described(role: str) -> str:
        return "; ".join(part.described for part in parts if part.role == role)

    return {
        "Language": f"{run.language.name} ({run.language.tag})",
        "Corpus": f"{described('Corpus')}{extent}; sha256 {source.sha256[:12]}",
        "Translation": f"{described('Translation')}, {_how_translated(run)}",
        "Aligner": f"{described('Aligner')}, {_how_aligned(run)}",
        "Lemmas": " + ".join(filter(None, lemmas)) or "none",
        "Wordnets": described("Wordnet") or "none",
        "Senses": "Princeton WordNet 3.0",
        "Correction": _how_corrected(run) if stage == "corrected" else "none",
        "Made by": f"semproj {run.tagging(stage).semproj}",
    }


def _how_translated(run: Run) -> str:
    backend = run.backend
    if isinstance(backend, ModelSettings):
        quality = f", quality {run.options.quality}" if run.options.quality else ""
        decoding = f"beam {backend.beam}{quality}, {backend.compute_type}"
        return f"revision {backend.model.revision[:12]}, {decoding}"
    if isinstance(backend, EndpointSettings):
        return (
            f"at {urlsplit(backend.endpoint).hostname}, {'with' if backend.hints else 'without'} "
            f"hints from the wordnet, prompted with: {backend.prompt}"
        )
    return f"from {file_name(backend.translations)}; sha256 {backend.sha256[:12]}"


def _how_aligned(run: Run) -> str:
    encoder, likeness = run.alignment.encoder, run.manifest.likeness
    links = ", with SimAlign's Itermax" if run.alignment.aligner == "simalign" else ""
    suitability = f". {fit.describe(likeness, run.language)}" if likeness else ""
    return f"revision {encoder.revision[:12]}, {encoder.layers} layers{links}{suitability}"


def _how_corrected(run: Run) -> str:
    mended = run.stage("corrected").counts.get("mended")
    mending = f"; {mended:,} tags were mended by translating again" if mended else ""
    return f"method {run.correction.method}, alpha {run.correction.alpha}{mending}"


class AuditFigure(NamedTuple):
    precision: str
    details: str


def audit_figure(run: Run, stage: str, min_confidence: float = 0.0) -> AuditFigure | None:
    """Return the precision that an audit found for the tags of that confidence or more."""
    audit = current_audit(run, stage)
    marks = [right for conf, right in audit.tags if conf >= min_confidence] if audit else []
    if not audit or not marks:
        return None
    low, high = wilson_interval(sum(marks), len(marks))
    judges = f"{len(audit.judges)} judge{'s' * (len(audit.judges) > 1)}"
    judges += f" ({', '.join(audit.judges)})" if all(audit.judges) else ""
    agreement = "" if audit.alpha is None else f", with Krippendorff's α of {audit.alpha:.2f}"
    is_earlier = audit.digest != run.stage(stage).digest
    return AuditFigure(
        f"{percent(sum(marks), len(marks)):.1f}%",
        f"of {len(marks):,} random tags were right (95% interval {low:.1f} to {high:.1f}), judged "
        f"{'blind ' * audit.is_blind}by {judges}{agreement}."
        + " This audit was not blind: the tags were shown, in whole sentences."
        * (not audit.is_blind)
        + " This was measured before the latest judgements were applied." * is_earlier,
    )


def run_name(run: Run) -> str:
    return f"runs/{file_name(run.path)}"


def commands(run: Run, stage: str) -> list[list[str]]:
    """Return the commands that make the run again, in a folder that holds the files they name."""
    source, name, lexicon = run.source, run_name(run), run.projection.lexicon
    translate = {
        "lang": run.language.tag,
        "corpus": file_name(source.corpus),
        "out": name,
        "limit": source.limit,
        "sample": source.sample,
        "seed": source.seed,
        "after": f"runs/{file_name(source.after[-1])}" if source.after else None,
        "babelnet_map": source.babelnet_map and file_name(source.babelnet_map),
        **_translation_options(run.backend),
        "quality": run.options.quality,
        "translator": run.options.translator,
    }
    project = {
        "lemmas": lexicon.lemmas and file_name(lexicon.lemmas),
        "function_words": lexicon.function_words and file_name(lexicon.function_words),
        "grammar": next((path.name for path in run.input_paths("grammar")), None),
        "aligner": run.alignment.aligner if run.alignment.aligner != ALIGNERS[0] else None,
    }
    lines = [
        ["semproj", "translate", *as_options(translate)],
        ["semproj", "project", name, *_wordnet_options(lexicon), *as_options(project)],
    ]
    if stage == "corrected":
        lines.append(["semproj", "correct", name, *_correction_options(run.correction)])
    return lines


def _translation_options(backend: BackendSettings) -> dict[str, object]:
    if isinstance(backend, ModelSettings):
        revision = f"@{backend.model.revision}" if _is_on_hub(backend.name) else ""
        return {"model": model_name(backend.name) + revision, "beam": backend.beam}
    if isinstance(backend, EndpointSettings):
        hints = "hints" if backend.hints else "no-hints"
        return {"endpoint": "URL", "model": model_name(backend.name), hints: True}
    return {"translations": file_name(backend.name)}


def _wordnet_options(lexicon: LexiconSettings) -> list[str]:
    return [word for name in lexicon.wordnet_option for word in ("--wordnet", file_name(name))]


def _correction_options(settings: CorrectSettings) -> list[str]:
    options: dict[str, object] = {}
    for name, default in asdict(CorrectChoices()).items():
        value = getattr(settings, name)
        options |= {f"no_{name}": not value} if default is True else {name: value}
    return as_options(options) + _wordnet_options(settings.lexicon) * settings.own_wordnet


def as_options(values: Mapping[str, object]) -> list[str]:
    """Spell options as on the command line. None and False are left out."""
    words = []
    for name, value in values.items():
        if value is not None and value is not False:
            words += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
    return words
