"""Draw tags for blind labelling, and store the labels. labels/README.md has the rule.

    python -m training.label_tags draw RUN STAGE POPULATION SIZE SEED SHEET
    python -m training.label_tags moves RUN SIZE SEED SHEET
    python -m training.label_tags store SHEET FILE

`draw` writes SHEET.txt for the judge, and SHEET.key to keep. `moves` does the same for proposed
moves. `store` reads SHEET.answers, with lines such as `17 M`, and adds the labels to FILE.
"""

import csv
import heapq
import random
import sys
from pathlib import Path

from semproj.correction.judge import build_judge
from semproj.correction.judgements import span_of
from semproj.correction.moves import proposals
from semproj.correction.survey import survey_of
from semproj.inference.machine import Machine
from semproj.records import POS_OF_LETTER
from semproj.runs.lexicon import lexicon_of
from semproj.runs.run import Run
from semproj.wordnets.princeton import FULL, load_wordnet

LABELS = Path(__file__).parent / "labels"
NAMES = {"R": "right", "M": "mistranslation", "L": "wrong link", "P": "other part of speech"}
POPULATIONS = {
    "standing": lambda tag: tag.current,
    "moved": lambda tag: tag.current if tag.outcome == "moved" else [],
    "rejected": lambda tag: tag.senses if tag.outcome == "rejected" else [],
}


def marked(text, span):
    return f"{text[: span[0]]}[[{text[slice(*span)]}]]{text[span[1] :]}"


def write_sheet(items, sheet):
    """Each item is a sentence, one of its tags, and the senses to judge."""
    wordnet = load_wordnet()
    with open(f"{sheet}.txt", "w") as text, open(f"{sheet}.key", "w") as key:
        for number, (sentence, tag, senses) in enumerate(items, 1):
            english = sentence.english
            if tag.source is not None:
                english = marked(english, sentence.tokens[tag.source].span)
            meanings = " OR ".join(
                f"{POS_OF_LETTER[s.synset[-1]]} {', '.join(wordnet[s.synset].lemmas[:4])}: "
                f"{wordnet[s.synset].gloss}"
                for s in senses
            )
            translation = marked(sentence.translation, span_of(sentence, tag))
            text.write(f"{number}. {translation}\n   sense: {meanings}\n   en: {english}\n")
            key.write(f"{tag.id}\t{sentence.surface(tag)}\t{senses[0].synset}\n")


def draw(run, stage, population, size, seed, sheet):
    senses_of, chance = POPULATIONS[population], random.Random(int(seed)).random
    tags = ((s, tag) for s in Run.open(run).sentences(stage) for tag in s.word_tags())
    items = ((sentence, tag, senses_of(tag)) for sentence, tag in tags if senses_of(tag))
    write_sheet(heapq.nsmallest(int(size), items, key=lambda _: chance()), sheet)


def draw_moves(run, size, seed, sheet):
    """Draw from the senses that the rules would move tags to, whether or not they are taken."""
    run, chance = Run.open(run), random.Random(int(seed))
    lexicon = lexicon_of(run, "projected")
    sentences = [
        s for s in run.sentences("projected") if chance.random() < 5 * int(size) / run.size
    ]
    survey = survey_of(sentences, lexicon, FULL, Machine())
    contexts = build_judge(lexicon, load_wordnet(), [survey], by_model=True).contexts(sentences)
    items = [
        (sentence, tag, [load_wordnet().sense_in(move.synset)])
        for sentence, context in zip(sentences, contexts, strict=True)
        for tag in sentence.word_tags()
        if tag.id in survey.opinions
        for move in proposals(sentence, tag, survey.opinions[tag.id], {}, context)
    ]
    write_sheet(chance.sample(items, min(int(size), len(items))), sheet)


def store(sheet, file):
    answers = dict(line.split()[:2] for line in Path(f"{sheet}.answers").read_text().splitlines())
    path = Path(file)
    rows = [] if path.exists() else ["tag\tword\tsynset\tlabel"]
    for number, line in enumerate(Path(f"{sheet}.key").read_text().splitlines(), 1):
        rows.append(f"{line}\t{NAMES[answers[str(number)]]}")
    with path.open("a", encoding="utf-8") as labels:
        labels.write("\n".join(rows) + "\n")


def read_labels(path):
    """Return each label by its tag's id, word and synset."""
    with path.open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        return {(row["tag"], row["word"], row["synset"]): row["label"] for row in rows}


if __name__ == "__main__":
    {"draw": draw, "moves": draw_moves, "store": store}[sys.argv[1]](*sys.argv[2:])
