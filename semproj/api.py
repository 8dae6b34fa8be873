"""Everything that the commands do, as typed functions. `docs/python.md` has examples."""

from semproj.commands.align import align_file
from semproj.commands.audit import apply_audit, draw_audit, score_audit
from semproj.commands.correct_bitext import correct_bitext
from semproj.commands.evaluate import evaluate_alignment, evaluate_projection, evaluate_wsd
from semproj.commands.export import export
from semproj.commands.languages import describe_language
from semproj.commands.load_tagger import load_tagger
from semproj.commands.options.stages import Job
from semproj.commands.options.tools import BitextJob, Export, WsdTest
from semproj.commands.report import search, write_report
from semproj.commands.review import apply_review
from semproj.commands.run import correct, project, run_all
from semproj.commands.tag import tag_file
from semproj.commands.train import train
from semproj.commands.translate import estimate_requests, translate
from semproj.errors import InputError, ResourceError, RunError, SemprojError, SemprojWarning
from semproj.inference.machine import Machine
from semproj.records import Sentence, Tag
from semproj.runs.run import Run
from semproj.tagging.tagger import Tagger
from semproj.tagging.tags import RankedSense
from semproj.tagging.texts import SenseTag, TaggedText

__all__ = [
    "BitextJob", "Export", "InputError", "Job", "Machine", "RankedSense", "ResourceError", "Run",
    "RunError", "SemprojError", "SemprojWarning", "SenseTag", "Sentence", "Tag", "TaggedText",
    "Tagger", "WsdTest", "align_file", "apply_audit", "apply_review", "correct", "correct_bitext",
    "describe_language", "draw_audit", "estimate_requests", "evaluate_alignment",
    "evaluate_projection", "evaluate_wsd", "export", "load_tagger", "project", "run_all",
    "score_audit", "search", "tag_file", "train", "translate", "write_report",
]  # fmt: skip
