"""The translated corpus in the formats that people train with. Each writer returns its counts."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from typing import cast

from semproj.exports.request import ExportRequest
from semproj.exports.selection import Selection
from semproj.formats.bitext import format_links
from semproj.formats.conllu import conllu_sentence
from semproj.formats.raganato import write_raganato
from semproj.formats.semcor import write_semcor
from semproj.formats.ufsac import write_ufsac
from semproj.formats.units import as_semcor, target_side, units
from semproj.records import Sentence, Token
from semproj.runs.output import writing_together
from semproj.text.english import english_words
from semproj.wordnets.labels import LabelKind, Labels

Counts = Counter[str]


def _counted(sentences: Iterator[Sentence], counts: Counts) -> Iterator[Sentence]:
    for sentence in sentences:
        counts["sentences"] += 1
        counts["tags"] += sum(1 for token in sentence.tokens if token.senses and token.meanings)
        yield sentence


def _translations(selection: Selection, counts: Counts) -> Iterator[Sentence]:
    return _counted(
        (target_side(s, selection.min_confidence) for s in selection.sentences()), counts
    )


def export_semcor(request: ExportRequest, *, xml: bool = False) -> Counts:
    selection = request.selection
    counts: Counts = Counter()
    wordnet = selection.wordnet
    sentences = (
        as_semcor(sentence, wordnet, selection.min_confidence, first_sense=xml)
        for sentence in selection.sentences()
    )
    with request.output.folder() as folder:
        counts["files"] = write_semcor(_counted(sentences, counts), folder, xml=xml)
    return counts


def export_nltk(request: ExportRequest) -> Counts:
    """Write SemCor as XML. A word keeps only its first sense, since NLTK cannot resolve two."""
    return export_semcor(request, xml=True)


def export_raganato(request: ExportRequest) -> Counts:
    selection, kind = request.selection, cast(LabelKind, request.options.labels)
    labels = Labels(selection.wordnet, request.options.babelnet_map)
    counts: Counts = Counter()
    inventory: dict[str, set[str]] = {}

    def labels_of(token: Token) -> list[str]:
        return [label for sense in token.meanings if (label := labels.label(sense, kind))]

    def labelled() -> Iterator[Sentence]:
        for sentence in _translations(selection, counts):
            for token in sentence.tokens:
                if token.senses and (names := labels_of(token)):
                    inventory.setdefault(f"{token.lemma}#{token.pos}", set()).update(names)
                elif token.attrs.pop("id", None):
                    counts.update({"tags": -1, "tags that the BabelNet map lacks": 1})
            yield sentence

    with writing_together(request.outputs) as (data, keys, listing):
        write_raganato(labelled(), selection.run.language.tag, labels_of, data, keys)
        for word, names in sorted(inventory.items()):
            listing.write("\t".join([word, *sorted(names)]) + "\n")
    return counts


def export_ufsac(request: ExportRequest) -> Counts:
    counts: Counts = Counter()
    with request.output.text() as file:
        write_ufsac(_translations(request.selection, counts), file)
    return counts


def export_conllu(request: ExportRequest) -> Counts:
    selection = request.selection
    counts: Counts = Counter()
    last_document = None
    task = partial(_conllu_blocks, selection.min_confidence)
    with request.output.text() as file:
        for blocks in selection.map_shards(task, request.workers):
            for document, block, tags in blocks:
                if document != last_document:
                    file.write(f"# newdoc id = {document}\n")
                    last_document = document
                file.write(block)
                counts["tags"] += tags
                counts["sentences"] += 1
    return counts


def _conllu_blocks(
    min_confidence: float, sentences: Iterable[Sentence]
) -> list[tuple[str, str, int]]:
    """Return the document, the CoNLL-U text and the number of tags of each sentence."""
    blocks = []
    for sentence in sentences:
        token_units = list(units(sentence, min_confidence))
        comments = {
            "sent_id": sentence.id,
            "text": sentence.translation,
            "text_en": sentence.english,
        }
        tags = sum(1 for unit in token_units if unit.tag and unit.token.meanings)
        blocks.append((sentence.document.name, conllu_sentence(comments, token_units), tags))
    return blocks


def export_bitext(request: ExportRequest) -> Counts:
    counts: Counts = Counter()

    def side(words: list[str]) -> str:
        return " ".join(word.replace(" ", "_").replace("|||", "¦¦¦") or "_" for word in words)

    with writing_together(request.outputs) as (text, links):
        for sentence in request.selection.sentences():
            target = [word.text for word in sentence.words]
            text.write(f"{side(english_words(sentence))} ||| {side(target)}\n")
            links.write(format_links(sentence.links) + "\n")
            counts.update(sentences=1, links=len(sentence.links))
    return counts
