"""Describe what a run was made from, for data cards and reports.

People publish these, so a file is named without the folders that led to it, and an endpoint by
its host alone, since its path can hold a token.
"""

import re
from pathlib import Path, PureWindowsPath
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from semproj.runs.manifest import COMMAND_OF_STAGE
from semproj.runs.run import Run
from semproj.runs.scores import current_audit
from semproj.system.significance import percent, wilson_interval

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
    stages = dict.fromkeys(("projected", stage))
    sources = [s for name in stages for s in run.settings(name)["lexicon"]["sources"]]
    encoder = run.settings("aligned")["encoder"]
    parts = [
        corpus_part(run.settings("source")["corpus"]),
        Part("Senses", "Princeton WordNet 3.0", PRINCETON),
        _translation_part(run, translator),
        _model_part("Aligner", encoder),
        *(Part("Wordnet", s["name"], _known(s["licence"]), s["url"]) for s in sources),
    ]
    return list(dict.fromkeys(p._replace(licence=p.licence or licence or "") for p in parts))


def _known(licence: str | None) -> str:
    return "" if not licence or re.search("unknown|not stated|its own", licence) else licence


def _model_part(role: str, model: dict[str, Any]) -> Part:
    name = model["name"]
    url = f"https://huggingface.co/{name}" if _is_on_hub(name) else ""
    return Part(role, model_name(name), _known(model["licence"]), url)


def _translation_part(run: Run, translator: str | None) -> Part:
    settings = run.settings("translated")
    if settings.get("model"):
        return _model_part("Translation", settings["model"])
    name = translator or run.manifest.options.get("translator")
    if "endpoint" in settings:
        model = f"the chat model {model_name(settings['chat_model'])}"
        return Part("Translation", f"{model} ({name})" if name else model, "")
    return Part("Translation", name or "a translator who is not named", "")


def provenance(
    run: Run, stage: str, translator: str | None = None, licence: str | None = None
) -> dict[str, str]:
    """Return a line of text on each part of the run, by its heading."""
    source, tagged = run.settings("source"), run.settings(stage)
    parts = parts_of(run, stage, translator, licence)
    encoder, lexicon = run.settings("aligned")["encoder"], tagged["lexicon"]
    lemmas = (lexicon["lemmas"] and file_name(lexicon["lemmas"]), lexicon["lemmatiser"])

    def described(role: str) -> str:
        return "; ".join(part.described for part in parts if part.role == role)

    return {
        "Language": f"{run.language.name} ({run.language.tag})",
        "Corpus": f"{described('Corpus')}{_extent(source)}; sha256 {source['sha256'][:12]}",
        "Translation": f"{described('Translation')}, {_how_translated(run)}",
        "Aligner": f"{described('Aligner')}, revision {encoder['revision'][:12]}, "
        f"{encoder['layers']} layers",
        "Lemmas": " + ".join(filter(None, lemmas)) or "none",
        "Wordnets": described("Wordnet") or "none",
        "Senses": "Princeton WordNet 3.0",
        "Correction": _correction(run, stage),
        "Made by": f"semproj {tagged['semproj']}",
    }


def _extent(source: dict[str, Any]) -> str:
    limit = f", first {source['limit']:,} sentences" if source.get("limit") else ""
    sample = f", a sample of {source['sample']:,} sentences" if source.get("sample") else ""
    return limit + sample


def _quality(run: Run) -> str | None:
    """Return the run's `--quality`. Version 0.1 kept it among the translator's settings."""
    return run.manifest.options.get("quality") or run.settings("translated").get("quality")


def _correction(run: Run, stage: str) -> str:
    if stage != "corrected":
        return "none"
    settings, mended = run.settings(stage), run.stage(stage).counts.get("mended")
    mending = f"; {mended:,} tags were mended by translating again" if mended else ""
    return f"method {settings['method']}, alpha {settings['alpha']}{mending}"


def _how_translated(run: Run) -> str:
    settings = run.settings("translated")
    if model := settings.get("model"):
        quality = f", quality {_quality(run)}" if _quality(run) else ""
        decoding = f"beam {settings['beam']}{quality}, {settings['compute_type']}"
        return f"revision {model['revision'][:12]}, {decoding}"
    if "endpoint" in settings:
        hints = "with" if settings.get("hints") else "without"
        return (
            f"at {urlsplit(settings['endpoint']).hostname}, {hints} hints from the wordnet, "
            f"prompted with: {settings['prompt']}"
        )
    return f"from {file_name(settings['translations'])}; sha256 {settings['sha256'][:12]}"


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
        f"blind by {judges}{agreement}."
        + " This was measured before the latest judgements were applied."
        * is_earlier,
    )


def run_name(run: Run) -> str:
    return f"runs/{file_name(run.path)}"


def commands(run: Run, stage: str) -> list[list[str]]:
    """Return the commands that make the run again, in a folder that holds the files they name."""
    source = run.settings("source")
    translate = {
        "lang": run.language.tag,
        "corpus": file_name(source["corpus"]),
        "out": run_name(run),
        "limit": source.get("limit"),
        "sample": source.get("sample"),
        "seed": source.get("seed"),
        "babelnet-map": source.get("babelnet_map") and file_name(source["babelnet_map"]),
        **_translation_options(run.settings("translated")),
        "quality": _quality(run),
        "translator": run.manifest.options.get("translator"),
    }
    stages = dict.fromkeys(("projected", stage))
    return [["semproj", "translate", *as_options(translate)]] + [
        ["semproj", COMMAND_OF_STAGE[name], run_name(run), *_tagging_options(run.settings(name))]
        for name in stages
    ]


def _translation_options(settings: dict[str, Any]) -> dict[str, object]:
    if model := settings.get("model"):
        revision = f"@{model['revision']}" if _is_on_hub(model["name"]) else ""
        name = model_name(model["name"]) + revision
        return {"model": name, "beam": settings["beam"]}
    if "endpoint" in settings:
        hints = "hints" if settings.get("hints") else "no-hints"
        name = model_name(settings["chat_model"])
        return {"endpoint": "URL", "model": name, hints: True}
    return {"translations": file_name(settings["translations"])}


def _tagging_options(settings: dict[str, Any]) -> list[str]:
    lexicon = settings["lexicon"]
    wordnets = [word for name in lexicon["wordnet"] for word in ("--wordnet", file_name(name))]
    if "method" in settings:
        options = as_options({name: settings[name] for name in ("method", "alpha", "fill")})
        options += ["--no-mend"] if settings.get("mend") is False else []
        return options + (wordnets if settings.get("own_wordnet") else [])
    given = (name for name in ("lemmas", "function_words") if lexicon.get(name))
    return wordnets + as_options({name: file_name(lexicon[name]) for name in given})


def as_options(values: dict[str, object]) -> list[str]:
    """Spell options as on the command line. None and False are left out."""
    words = []
    for name, value in values.items():
        if value is not None and value is not False:
            words += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
    return words
