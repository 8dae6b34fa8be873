"""Small files in the real formats, and ways to look into a run."""

from pathlib import Path
from xml.sax.saxutils import escape

from semproj.runs.run import Run


def write(name, text, encoding="utf-8"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode(encoding))
    return Path(name)


def raganato(stem, language, sentences, per_document=1000):
    """A word is `text`, or `text=label` or `text=label=lemma` for an instance."""
    lines, keys = [f'<corpus lang="{language}">'], []
    for start in range(0, len(sentences), per_document):
        document = f"d{start // per_document + 1:03}"
        lines.append(f'<text id="{document}">')
        for number, sentence in enumerate(sentences[start : start + per_document], 1):
            lines.append(f'<sentence id="{document}.s{number:03}">')
            for position, word in enumerate(sentence.split()):
                text, label, lemma = [*word.split("="), "", ""][:3]
                if label:
                    instance = f"{document}.s{number:03}.t{position:03}"
                    lines.append(
                        f'<instance id="{instance}" lemma="{lemma or text}" pos="NOUN">'
                        f"{text}</instance>"
                    )
                    keys.append(f"{instance} {label.replace(',', ' ')}\n")
                else:
                    lines.append(f'<wf pos="X">{escape(text)}</wf>')
            lines.append("</sentence>")
        lines.append("</text>")
    write(f"{stem}.gold.key.txt", "".join(keys))
    return write(f"{stem}.data.xml", "\n".join([*lines, "</corpus>\n"]))


def labels_in(key_file):
    return [line.split(maxsplit=1)[1] for line in Path(key_file).read_text().splitlines()]


def sentences_of(folder, stage=None):
    run = Run.open(folder)
    return {sentence.id: sentence for sentence in run.sentences(stage or run.tagged_stage())}


def tags_of(sentence):
    """Each standing tag's lemma and synsets, by its words."""
    return {
        sentence.surface(tag): (tag.lemma, [sense.synset for sense in tag.current])
        for tag in sentence.tags
        if tag.current
    }


def snapshot(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file() and path.name != ".lock")
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


def french_lines(run):
    return [sentence.translation for sentence in sentences_of(run, "translated").values()]
