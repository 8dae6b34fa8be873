"""What a run was made from, in words, for data cards and reports."""

from pathlib import Path

from semproj.store.manifest import COMMAND_OF_STAGE, options_of
from semproj.store.run import Run

_CORPORA = {
    "semcor": "SemCor 3.0 (Princeton University; mapped to WordNet 3.0 by Rada Mihalcea), "
    "under Princeton's licence",
    "wordnet-examples": "the example sentences of WordNet 3.0, under Princeton's licence",
    "sample": "semproj's sample (model-labelled), MIT",
}


def provenance(run: Run, stage: str) -> dict[str, str]:
    source, translated, tagged = map(run.settings, ("source", "translated", stage))
    corpus = _CORPORA.get(source["corpus"], f"{source['corpus']}, under its own licence")
    limit = f", first {source['limit']:,} sentences" if source["limit"] else ""
    facts = {
        "Language": f"{run.language.name} ({run.language.tag})",
        "Corpus": f"{corpus}{limit}; sha256 {source['sha256'][:12]}",
    }
    if model := translated.get("model"):
        facts["Translation"] = (
            f"{model['name']}@{model['revision'][:12]} ({model['licence']}), beam "
            f"{translated['beam']}, {translated['quality']}, {translated['compute_type']}"
        )
    else:
        facts["Translation"] = f"{translated['translations']}; sha256 {translated['sha256'][:12]}"
    encoder = run.settings("aligned")["encoder"]
    facts["Aligner"] = (
        f"{encoder['name']}@{encoder['revision'][:12]} ({encoder['licence']}), "
        f"{encoder['layers']} layers"
    )
    lexicon = tagged["lexicon"]
    facts["Lemmas"] = " + ".join(filter(None, (lexicon["lemmas"], lexicon["lemmatiser"]))) or "none"
    sources = (f"{s['name']} ({s['licence'] or 'licence not stated'})" for s in lexicon["sources"])
    facts["Wordnets"] = "; ".join(sources) or "none"
    facts["Senses"] = "Princeton WordNet 3.0"
    facts["Correction"] = (
        f"method {tagged['method']}, alpha {tagged['alpha']}" if stage == "corrected" else "none"
    )
    facts["Made by"] = f"semproj {tagged['semproj']}"
    return facts


def commands(run: Run, stage: str) -> list[list[str]]:
    """The commands that make the run again."""
    source, translated = run.settings("source"), run.settings("translated")
    translate = ["--lang", run.language.tag, "--corpus", source["corpus"], "--out", run.name]
    translate += ["--limit", str(source["limit"])] if source["limit"] else []
    translate += ["--babelnet-map", source["babelnet_map"]] if "babelnet_map" in source else []
    if model := translated.get("model"):
        revision = "" if Path(model["name"]).is_absolute() else f"@{model['revision']}"
        translate += ["--model", model["name"] + revision]
        translate += ["--beam", str(translated["beam"]), "--quality", translated["quality"]]
    else:
        translate += ["--translations", translated["translations"]]
    stages = ["projected", "corrected"] if stage == "corrected" else ["projected"]
    return [["semproj", "translate", *translate]] + [
        ["semproj", COMMAND_OF_STAGE[name], run.name, *options_of(run.settings(name))]
        for name in stages
    ]
