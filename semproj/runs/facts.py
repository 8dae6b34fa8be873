"""The description of how a run was made, for the report and the data cards."""

from semproj.alignment import fit
from semproj.runs.provenance import provenance
from semproj.runs.run import Run


def facts_of(
    run: Run, stage: str, translator: str | None = None, licence: str | None = None
) -> dict[str, str]:
    """Return the run's provenance, with a note on how well the aligner suits the language."""
    facts = provenance(run, stage, translator, licence)
    if likeness := fit.likeness_of(run.stage("aligned").counts):
        facts["Aligner"] += f". {fit.describe(likeness, run.language)}"
    return facts
