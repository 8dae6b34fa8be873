"""The translated corpus in the formats that people train with. Each writer returns its counts."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import msgspec

from semproj import files
from semproj.errors import InputError
from semproj.exports.selection import Selection
from semproj.formats.bitext import format_links
from semproj.formats.raganato import write_raganato
from semproj.formats.semcor import write_semcor
from semproj.formats.ufsac import write_ufsac
from semproj.projection.tokens import Unit, as_semcor, target_side, units
from semproj.records import PUNCTUATION, Sentence, Token
from semproj.text.english import english_words
from semproj.wordnets.labels import LabelKind, Labels, offset_label

Counts = Counter[str]
FOLDER_MARK = ".semproj-export"
STEM_ENDINGS = {
    "raganato": (".data.xml", ".gold.key.txt", ".inventory.txt"),
    "bitext": (".src-tgt", ".links"),
}


def files_of(kind: str, to: Path) -> list[Path]:
    return [Path(f"{to}{ending}") for ending in STEM_ENDINGS.get(kind, [""])]


def _counted(sentences: Iterator[Sentence], counts: Counts) -> Iterator[Sentence]:
    for sentence in sentences:
        counts.update(sentences=1, tags=sum(bool(token.meanings) for token in sentence.tokens))
        yield sentence


def _plain(selection: Selection, counts: Counts) -> Iterator[Sentence]:
    return _counted(
        (target_side(s, selection.min_confidence) for s in selection.sentences()), counts
    )


def export_semcor(selection: Selection, folder: Path, *, xml: bool = False) -> Counts:
    """With `xml` it is for NLTK, whose reader can resolve only one sense on a word."""
    check_replaceable(folder)
    counts: Counts = Counter()
    sentences = (
        as_semcor(sentence, selection.wordnet, selection.min_confidence, first_sense=xml)
        for sentence in selection.sentences()
    )
    with files.replacing(folder.resolve()) as scratch:
        counts["files"] = write_semcor(_counted(sentences, counts), scratch, xml=xml)
        (scratch / FOLDER_MARK).write_text("\n".join(_listing(scratch)), "utf-8")
    return counts


def check_replaceable(folder: Path) -> None:
    if folder.is_file() or (any(folder.glob("*")) and not (folder / FOLDER_MARK).exists()):
        raise InputError(f"{folder}: it holds other files. Give --to a new or empty folder.")
    listed = (folder / FOLDER_MARK).read_text("utf-8").splitlines() if any(folder.glob("*")) else []
    if foreign := sorted(set(_listing(folder)) - set(listed)):
        raise InputError(
            f"{folder}: {foreign[0]} is no part of the last export. Move it, or change --to."
        )


def _listing(folder: Path) -> list[str]:
    found = (file for file in folder.rglob("*") if file.is_file())
    names = (file.relative_to(folder).as_posix() for file in found)
    return sorted(name for name in names if name not in (FOLDER_MARK, ".DS_Store"))


def export_raganato(selection: Selection, stem: Path, labels: Labels, kind: LabelKind) -> Counts:
    counts: Counts = Counter()
    inventory: dict[str, set[str]] = {}

    def labels_of(token: Token) -> list[str]:
        return [label for sense in token.meanings if (label := labels.label(sense, kind))]

    def labelled() -> Iterator[Sentence]:
        for sentence in _plain(selection, counts):
            for token in sentence.tokens:
                if found := labels_of(token):
                    inventory.setdefault(f"{token.lemma}#{token.pos}", set()).update(found)
                elif token.attrs.pop("id", None):
                    counts.update({"tags": -1, "tags that the BabelNet map lacks": 1})
            yield sentence

    paths = files_of("raganato", stem)
    with files.writing_together(paths) as (data, keys, listing):
        write_raganato(labelled(), selection.run.language.tag, labels_of, data, keys)
        for word, found in sorted(inventory.items()):
            listing.write("\t".join([word, *sorted(found)]) + "\n")
    return counts


def export_ufsac(selection: Selection, path: Path) -> Counts:
    counts: Counts = Counter()
    with files.writing(path) as file:
        write_ufsac(_plain(selection, counts), file)
    return counts


def export_conllu(selection: Selection, path: Path) -> Counts:
    counts: Counts = Counter()
    document = None
    with files.writing(path) as file:
        for sentence in selection.sentences():
            if sentence.document.name != document:
                document = sentence.document.name
                file.write(f"# newdoc id = {document}\n")
            file.write(f"# sent_id = {sentence.id}\n# text = {sentence.translation}\n")
            file.write(f"# text_en = {sentence.english}\n")
            for number, unit in enumerate(units(sentence, selection.min_confidence), 1):
                file.write(_conllu_line(number, unit, sentence))
                counts["tags"] += bool(unit.token.meanings)
            file.write("\n")
            counts["sentences"] += 1
    return counts


def _conllu_line(number: int, unit: Unit, sentence: Sentence) -> str:
    token, tag, words = unit
    start, end = sentence.words[words[0]].start, sentence.words[words[-1]].end
    misc = []
    if tag and token.meanings:
        misc += [
            f"Confidence={tag.confidence}",
            f"Origin={tag.origin}",
            "Sense=" + ",".join(offset_label(sense.synset) for sense in token.meanings),
        ]
    if sentence.translation[end : end + 1].strip():
        misc.append("SpaceAfter=No")
    pos = "PROPN" if token.name else "PUNCT" if token.pos == PUNCTUATION else token.pos
    form, no_syntax = sentence.translation[start:end], ["_"] * 5
    return (
        "\t".join([str(number), form, token.lemma, pos, *no_syntax, "|".join(misc) or "_"]) + "\n"
    )


def export_jsonl(selection: Selection, path: Path) -> Counts:
    """Parallel lists with no nulls, so that Arrow infers one schema from any part of the file."""
    counts: Counts = Counter()
    with files.writing(path) as file:
        for sentence in selection.sentences():
            found = list(units(sentence, selection.min_confidence))
            tags = [unit.tag if unit.token.meanings else None for unit in found]
            record = {
                "id": sentence.id,
                "document": sentence.document.name,
                "english": sentence.english,
                "text": sentence.translation,
                "tokens": [unit.token.text for unit in found],
                "lemmas": [unit.token.lemma for unit in found],
                "pos": [unit.token.pos for unit in found],
                "senses": [
                    " ".join(offset_label(s.synset) for s in u.token.meanings) for u in found
                ],
                "confidence": [tag.confidence if tag else 0.0 for tag in tags],
                "origin": [tag.origin if tag else "" for tag in tags],
            }
            file.write(msgspec.json.encode(record).decode() + "\n")
            counts.update(sentences=1, tags=sum(tag is not None for tag in tags))
    return counts


def export_bitext(selection: Selection, stem: Path) -> Counts:
    counts: Counts = Counter()

    def side(words: list[str]) -> str:
        return " ".join(word.replace(" ", "_").replace("|||", "¦¦¦") or "_" for word in words)

    with files.writing_together(files_of("bitext", stem)) as (text, links):
        for sentence in selection.sentences():
            target = [word.text for word in sentence.words]
            text.write(f"{side(english_words(sentence))} ||| {side(target)}\n")
            links.write(format_links(sentence.links) + "\n")
            counts.update(sentences=1, links=len(sentence.links))
    return counts
