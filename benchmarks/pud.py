"""Project English PUD onto its translations, and score the tagged words against the treebanks.

    python -m benchmarks.pud --out FOLDER [--languages ru,pl] [--part tuning]

English words get their first sense. A run learns from all 1,000 sentences, and is scored on the
last 500, or with `--part tuning` on the first 500. Runs in FOLDER are resumed.
"""

import argparse
from collections import Counter
from pathlib import Path

from lxml import etree

from semproj import api
from semproj.records import LETTER_OF_POS
from semproj.text.languages import find_language
from semproj.text.normal import key_function
from semproj.wordnets.princeton import load_wordnet
from training.gold import CHECKED_LEMMAS, PUD_PARTS, gold_words, treebank

LANGUAGES = "ar,hi,id,ko,pl,ru,tr"
CLOSED_CLASSES = {"ADP", "CCONJ", "SCONJ", "PRON", "PART"}


def id_of(tree):
    """The treebank's id begins with the six characters that name the document."""
    name = tree.metadata["sent_id"]
    return f"{name[:6]}.s{name[6:]}"


def write_english(stem):
    wordnet, corpus, keys = load_wordnet(), etree.Element("corpus", lang="en"), []
    documents = {}
    for tree in treebank("en"):
        name = id_of(tree)
        if name[:6] not in documents:
            documents[name[:6]] = etree.SubElement(corpus, "text", id=name[:6])
        sentence = etree.SubElement(documents[name[:6]], "sentence", id=name)
        for word in tree.filter(id=lambda number: isinstance(number, int)):
            pos = word["upos"]
            synsets = (s for s in wordnet.synsets(word["lemma"]) if s[-1] == LETTER_OF_POS.get(pos))
            synset = next(synsets, None)
            element = etree.SubElement(sentence, "instance" if synset else "wf")
            element.text = word["form"]
            element.attrib.update({"lemma": word["lemma"], "pos": pos})
            if synset:
                element.set("id", f"{name}.t{word['id']}")
                keys.append(f"{element.get('id')} {wordnet.sense_in(synset, word['lemma']).key}\n")
    etree.ElementTree(corpus).write(f"{stem}.data.xml", encoding="utf-8", pretty_print=True)
    Path(f"{stem}.gold.key.txt").write_text("".join(keys), "utf-8")


def score(sentences, trees, language, errors=None):
    counts, key = Counter(), key_function(language)
    by_id = {sentence.id: sentence for sentence in sentences}
    for tree in trees:
        sentence = by_id[id_of(tree)]
        gold = gold_words(tree, sentence.translation, language)
        counts["english"] += sum(bool(token.senses) for token in sentence.tokens)
        for tag in sentence.word_tags():
            start, end = sentence.words[tag.start].start, sentence.words[tag.end - 1].end
            under = [word for word in gold if word.start < end and start < word.end]
            open_class = [word for word in under if word.pos not in CLOSED_CLASSES | {"PUNCT"}]
            counts.update(tags=1, attested=tag.evidence.attested)
            counts["closed"] += bool(under) and not open_class
            if errors is not None and under and not open_class:
                errors["closed", sentence.surface(tag).lower(), tag.english_lemma] += 1
            if tag.end == tag.start + 1 and under and len(open_class) <= 1:
                wanted, form = (open_class or under)[0].lemma, sentence.surface(tag)
                is_right = key(tag.lemma) == key(wanted)
                counts.update(words=1, right=is_right, bare=key(form) == key(wanted))
                if errors is not None and not is_right:
                    errors[sentence.words[tag.start].pos, form.lower(), tag.lemma, wanted] += 1
    return counts


def share(counts, part, whole):
    return f"{100 * counts[part] / counts[whole]:.1f}"


def row(code, folder, part):
    language, trees = find_language(code), treebank(code)
    lines = (f"{id_of(tree)}\t{tree.metadata['text']}\n" for tree in trees)
    (folder / f"{code}.tsv").write_text("".join(lines), "utf-8")
    corpus, translations = str(folder / "en.data.xml"), folder / f"{code}.tsv"
    api.translate(api.Job(code, corpus, translations=translations, out=folder / code))
    scores = {}
    for lemmas in ["learn"] * (code in CHECKED_LEMMAS) + ["default"]:
        (run,) = api.project([folder / code], lemmas=lemmas)
        scores[lemmas] = score(run.sentences("projected"), trees[part], language)
    counts, aligned = scores["default"], run.stage("aligned").counts
    lemmas = ["", "", ""]
    if code in CHECKED_LEMMAS:
        wanted = [(counts, "bare"), (scores["learn"], "right"), (counts, "right")]
        lemmas = [share(own, name, "words") for own, name in wanted]
    return [
        language.name,
        f"{run.manifest.likeness:.2f}",
        str(aligned["mismatched"] + aligned["slipped"]),
        share(counts, "tags", "english"),
        share(counts, "attested", "tags"),
        f"{100 * counts['closed'] / counts['tags']:.2f}",
        *lemmas,
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--languages", default=LANGUAGES)
    parser.add_argument("--part", choices=PUD_PARTS, default="test")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    write_english(options.out / "en")
    print(
        "| Language | Likeness | Flagged, of 1,000 | Projected, % | Attested, % | On closed "
        "classes, % | Gold lemma: bare form | learnt | default |\n" + "|---" * 9 + "|"
    )
    for code in options.languages.split(","):
        print("| " + " | ".join(row(code, options.out, PUD_PARTS[options.part])) + " |", flush=True)


if __name__ == "__main__":
    main()
