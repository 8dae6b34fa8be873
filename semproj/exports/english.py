"""Write the English sentences, for a person or another program to translate."""

from collections import Counter

import msgspec

from semproj.exports.request import ExportRequest
from semproj.system.progress import warn
from semproj.system.tables import write_table
from semproj.text.languages import find_language
from semproj.translation.backends.chat_format import batch_requests
from semproj.translation.backends.prompt import TEMPLATE, Prompter, read_template
from semproj.wordnets.princeton import load_wordnet

_MOST_IN_BATCH = 50_000


def write_text(request: ExportRequest) -> Counter[str]:
    counts: Counter[str] = Counter()
    with request.output.text() as file:
        for sentence in request.english:
            counts["sentences"] += 1
            file.write((sentence.english or "-") + "\n")  # translators drop empty lines
    return counts


def write_tsv(request: ExportRequest) -> Counter[str]:
    """Write TSV, or CSV or a workbook if the name of the file asks for one."""
    rows = ((sentence.id, sentence.english) for sentence in request.english)
    with request.output.scratch() as scratch:
        size = write_table(scratch, request.output.path.suffix, ["id", "english"], rows, "\t")
    return Counter(sentences=size)


def write_prompts(request: ExportRequest) -> Counter[str]:
    """Write a request for each sentence, in the batch format of OpenAI-compatible services."""
    options = request.options
    assert options.lang and options.model
    template = read_template(options.prompt) if options.prompt else TEMPLATE
    prompter = Prompter(template, find_language(options.lang), load_wordnet(request.edition))
    counts: Counter[str] = Counter()
    with request.output.text() as file:
        for line in batch_requests(request.english, prompter, options.model):
            file.write(msgspec.json.encode(line).decode() + "\n")
            counts["requests"] += 1
    if counts["requests"] > _MOST_IN_BATCH:
        warn(
            f"OpenAI accepts at most {_MOST_IN_BATCH:,} requests in a batch, so split this file "
            "into smaller ones. Each line is one request."
        )
    return counts
