"""Write a run's wordnet entries as a sheet for review, an OMW tab file or WN-LMF."""

from collections import Counter
from itertools import groupby

from lxml import etree

from semproj import __version__
from semproj.exports.entries import chosen_entries, count_entries, main_selection
from semproj.exports.ranking import CandidateEntry
from semproj.exports.request import ExportRequest
from semproj.system.tables import write_table

LICENCE = "https://wordnet.princeton.edu/license-and-commercial-use"
COLUMNS = (
    "synset", "lemma", "gloss", "english", "verdict", "corrected_lemma", "example",
    "english_example", "forms", "count", "documents", "confidence", "new", "ili", "pair",
)  # fmt: skip
_LMF_HEAD = (
    '<?xml version="1.0" encoding="UTF-8"?>\n'
    '<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-1.1.dtd">\n'
)


def _status(request: ExportRequest) -> str:
    return "reviewed" if request.options.accepted_only else "automatic"


def write_sheet(request: ExportRequest) -> Counter[str]:
    options, language = request.options, request.selection.run.language
    entries, english = chosen_entries(request), main_selection(request).wordnet
    if options.new_only and not options.accepted_only:  # list only what is still to be reviewed
        entries = [entry for entry in entries if not entry.accepted]
    rows = (
        (
            entry.synset, entry.lemma, english[entry.synset].gloss,
            ", ".join(english[entry.synset].lemmas).replace("_", " "),
            "yes" if entry.accepted else "", "", entry.example, entry.english_example,
            ", ".join(sorted(entry.forms, key=entry.forms.__getitem__, reverse=True)), entry.count,
            entry.documents, entry.confidence, "yes" if entry.is_new else "no",
            english.ili(entry.synset), f"{language.tag} {entry.synset} {entry.lemma}",
        )
        for entry in entries
    )  # fmt: skip
    with request.output.scratch() as scratch:
        write_table(scratch, request.output.path.suffix, COLUMNS, rows, ",")
    return count_entries(entries)


def write_omw(request: ExportRequest) -> Counter[str]:
    entries, code = chosen_entries(request), request.selection.run.language.iso3
    with request.output.text() as file:
        name = f"semproj {_status(request)} lexicon"
        file.write(f"# {name}\t{code}\t{LICENCE}\tsee the data card\n")
        for entry in sorted(entries, key=lambda entry: entry.synset):
            file.write(f"{entry.synset}\t{code}:lemma\t{entry.lemma}\n")
    return count_entries(entries)


def write_lmf(request: ExportRequest) -> Counter[str]:
    """Write WN-LMF. Synset ids end in their WordNet 3.0 offset, as the OMW's do."""
    entries, language = chosen_entries(request), request.selection.run.language
    english, name = main_selection(request).wordnet, f"semproj-{language.tag}"
    root = etree.Element(
        "LexicalResource", nsmap={"dc": "https://globalwordnet.github.io/schemas/dc/"}
    )
    wordnet = etree.SubElement(
        root, "Lexicon", id=name, label=f"{_status(request).title()} {language.name} lexicon",
        language=language.tag, email="unknown", license=LICENCE, version=__version__,
    )  # fmt: skip

    def word(entry: CandidateEntry) -> tuple[str, str]:
        return entry.lemma, entry.synset[-1]

    for number, ((lemma, pos), senses) in enumerate(groupby(sorted(entries, key=word), word)):
        element = etree.SubElement(wordnet, "LexicalEntry", id=f"{name}-w{number}")
        etree.SubElement(element, "Lemma", writtenForm=lemma, partOfSpeech=pos)
        for entry in sorted(senses, key=lambda entry: -entry.count):
            sense = etree.SubElement(
                element, "Sense", id=f"{name}-w{number}-{entry.synset}",
                synset=f"{name}-{entry.synset}", confidenceScore=str(entry.confidence),
            )  # fmt: skip
            etree.SubElement(sense, "Count").text = str(entry.count)
    for synset in sorted({entry.synset for entry in entries}):
        etree.SubElement(
            wordnet, "Synset", id=f"{name}-{synset}", ili=english.ili(synset),
            partOfSpeech=synset[-1],
        )  # fmt: skip
    with request.output.text() as file:
        file.write(_LMF_HEAD + etree.tostring(root, encoding="unicode", pretty_print=True))
    return count_entries(entries)
