"""The `correct` command: count over the whole run, then judge and mend each shard."""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from semproj.correction import bp
from semproj.correction.judge import METHODS, build_judge
from semproj.correction.overrides import read_overrides
from semproj.correction.review import read_review
from semproj.errors import InputError
from semproj.inference.machine import Machine
from semproj.pipeline import correct_shards as shards
from semproj.pipeline.correct_shards import CorrectSettings
from semproj.pipeline.lexicons import made_by, with_wordnet
from semproj.pipeline.mend import open_endpoint
from semproj.pipeline.options import is_default, is_reset, resolve
from semproj.pipeline.publish import write_translated_semcor
from semproj.pipeline.workers import map_shards, require_cluster
from semproj.progress import notice
from semproj.projection.stored import lexicon_of
from semproj.store import aggregates
from semproj.store.run import Run
from semproj.tagging.evidence import fusion_weights
from semproj.tagging.space import load_space
from semproj.translation.backends.chat_client import typed_address
from semproj.wordnets.princeton import load_wordnet


def correct(
    path: Path,
    *,
    method: str | None = None,
    wordnet: Sequence[str] = (),
    alpha: float | None = None,
    fill: bool | None = None,
    mend: bool | None = None,
    endpoint: str | None = None,
    concurrency: int | None = None,
    machine: Machine | None = None,
) -> Run:
    """Keep, move, mend or reject each tag. An option that is not given keeps the run's value.

    A chat model is asked to mend its translations only if its `endpoint` is given again.
    """
    check_method(method, alpha)
    machine = machine or Machine()
    require_cluster(machine)
    with Run.editing(path) as run:
        lexicon = run.stage("projected").settings["lexicon"]
        known = msgspec.convert(
            run.remembered("corrected") or {"lexicon": lexicon}, CorrectSettings
        )
        own_wordnet = not is_default(wordnet) and bool(wordnet or known.own_wordnet)
        settings = CorrectSettings(
            with_wordnet(run, lexicon, wordnet, known.lexicon) if own_wordnet else lexicon,
            resolve(method and method.lower(), known.method, "both"),
            resolve(alpha, known.alpha, bp.ALPHA),
            resolve(fill, known.fill, False),
            own_wordnet,
            resolve(mend, known.mend, True),
            run.manifest.options.get("quality", "fast"),
            not is_reset(endpoint) if endpoint else known.asks_endpoint,
        )
        endpoint = None if not endpoint or is_reset(endpoint) else endpoint
        _check_endpoint(run, settings, endpoint)
        _correct(run, settings, machine, endpoint, concurrency)
        return run


def correct_locked(run: Run, settings: dict[str, Any], machine: Machine) -> None:
    """Correct a run again with the settings that it has, after its judgements have changed."""
    # Its judges saw the present translations, so a run that was not mended is not mended now.
    _correct(run, msgspec.convert({"mend": False} | settings, CorrectSettings), machine)


def check_method(method: str | None, alpha: float | None) -> None:
    if method and method.lower() not in METHODS and not is_reset(method):
        raise InputError(f"Unknown method {method!r}. Give one of {', '.join(METHODS)}.")
    if alpha is not None:
        bp.check_alpha(alpha)


def _check_endpoint(run: Run, settings: CorrectSettings, endpoint: str | None) -> None:
    own = run.settings("translated").get("endpoint")
    if endpoint and typed_address(endpoint).url != own:
        raise InputError(f"{run.name}: it was not translated at that address. Check --endpoint.")
    if own and settings.mend and settings.method == "both" and not settings.asks_endpoint:
        notice(f"To have doubtful sentences translated again, add --endpoint {own}.")


def _correct(
    run: Run,
    settings: CorrectSettings,
    machine: Machine,
    endpoint: str | None = None,
    concurrency: int | None = None,
) -> None:
    hashes = made_by(run.language) | {
        "tagger": aggregates.hash_of([load_space().digest, fusion_weights()]),
        "overrides": aggregates.put_aggregate(run, "overrides", read_overrides(run)),
        "review": aggregates.put_aggregate(run, "review", read_review(run).verdicts),
    }
    if run.begin("corrected", msgspec.to_builtins(settings) | hashes):
        _pin_tables(run, settings, machine)
        asks = shards.mends(run) and "endpoint" in run.settings("translated")
        with open_endpoint(run, endpoint, concurrency) if asks else nullcontext() as chat:
            machine = Machine(machine.device, machine.threads) if chat else machine
            task, pending = (
                partial(shards.correct_shard, run, machine, chat),
                run.pending("corrected"),
            )
            list(
                map_shards(
                    task, pending, run.manifest.shards, machine, "Correcting", uses_model=True
                )
            )
    aggregates.drop_results(run, keep=shards.bases(run))
    run.finish("corrected")
    write_translated_semcor(run)


def _pin_tables(run: Run, settings: CorrectSettings, machine: Machine) -> None:
    """Survey each shard, and store the judge's tables for the workers."""
    pinned = run.manifest.stages["corrected"].tables
    if pinned and all(aggregates.has_aggregate(run, name) for name in pinned.values()):
        return
    task, sizes = partial(shards.survey_shard, run, machine), run.manifest.shards
    judge = build_judge(
        lexicon_of(run, "corrected"),
        load_wordnet(run.manifest.wordnet),
        map_shards(task, run.shards, sizes, machine, "Asking the tagger", uses_model=True),
        alpha=settings.alpha,
    )
    found = {"evidence": judge.counts, "mapping": judge.mapping}
    run.pin(
        "corrected", {name: aggregates.put_aggregate(run, name, own) for name, own in found.items()}
    )
