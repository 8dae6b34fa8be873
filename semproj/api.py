"""Everything that the commands do, as typed functions. `docs/python.md` has examples."""

from semproj.alignment.command import align_file
from semproj.bitext.command import BitextJob, correct_bitext
from semproj.errors import InputError, ResourceError, RunError, SemprojError, SemprojWarning
from semproj.evaluation.alignment import evaluate_alignment
from semproj.evaluation.projection import evaluate_projection
from semproj.exports.command import Export, export
from semproj.exports.review_command import apply_review
from semproj.exports.tagger import train
from semproj.inference.machine import Machine
from semproj.jobs.audit import apply_audit, draw_audit, score_audit
from semproj.jobs.correct import correct
from semproj.jobs.job import Job
from semproj.jobs.project import project
from semproj.jobs.report import search, write_report
from semproj.jobs.run import run_all
from semproj.jobs.translate import estimate_requests, translate
from semproj.jobs.wsd import WsdTest, evaluate_wsd
from semproj.records import Sentence, Tag
from semproj.report.languages import describe_language
from semproj.store.run import Run
from semproj.tagging.command import tag_file
from semproj.tagging.loading import load_tagger
from semproj.tagging.tagger import SenseTag, TaggedText, Tagger

__all__ = [
    "BitextJob", "Export", "InputError", "Job", "Machine", "ResourceError", "Run", "RunError",
    "SemprojError", "SemprojWarning", "SenseTag", "Sentence", "Tag", "TaggedText", "Tagger",
    "WsdTest", "align_file", "apply_audit", "apply_review", "correct", "correct_bitext",
    "describe_language", "draw_audit", "estimate_requests", "evaluate_alignment",
    "evaluate_projection", "evaluate_wsd", "export", "load_tagger", "project", "run_all",
    "score_audit", "search", "tag_file", "train", "translate", "write_report",
]  # fmt: skip
