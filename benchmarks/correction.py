"""What `correct` does.

    python -m benchmarks.correction RUN [labels] [trial] [gold] [swaps]

`labels` and `trial` read RUN. The others use the gold data alone.
"""

import random
import sys
from collections import Counter
from pathlib import Path

from sklearn.metrics import roc_auc_score

from benchmarks.measure import header, row
from semproj import api
from semproj.correction.judge import build_judge
from semproj.correction.judgements import span_of
from semproj.correction.survey import survey_of
from semproj.evaluation import projection
from semproj.runs.lexicon import lexicon_of
from semproj.system.significance import wilson_interval
from semproj.text.tokenise import tokenise
from semproj.wordnets.princeton import FULL, load_wordnet
from training.gold import HELD_OUT, YEAR_OF, gold_pair
from training.label_tags import POPULATIONS, read_labels

LABELS = Path(__file__).parent / "labels"
MACHINE = api.Machine()


def share(rows):
    low, high = wilson_interval(sum(rows), len(rows))
    return f"{100 * sum(rows) / len(rows):.1f}% of {len(rows)} ({low:.1f} to {high:.1f})"


def labels(run):
    """Score each labelled sample on its tags that the run has, with the same outcome."""
    paths = sorted(LABELS.glob(f"test-{run.language.code}-*.tsv"))
    samples = {path.stem: read_labels(path) for path in paths}
    found = {name: [] for name in samples}
    for sentence in run.sentences("corrected"):
        for tag in sentence.word_tags():
            key = (tag.id, sentence.surface(tag), (tag.current or tag.senses)[0].synset)
            for name in (name for name in samples if key in samples[name]):
                if POPULATIONS[name.rpartition("-")[2]](tag):
                    found[name].append((tag.confidence, samples[name][key] == "right"))
    counts = run.stage("corrected").counts
    print(counts)
    for name, rows in found.items():
        chances, right = zip(*rows, strict=True)
        print(f"{name}: {share(right)} right; AUC {roc_auc_score(right, chances):.2f}")
        for low, high in ((0, 0.5), (0.5, 0.7), (0.7, 0.9), (0.9, 1.01)):
            if band := [is_right for chance, is_right in rows if low <= chance < high]:
                print(f"  confidence {low} to {min(high, 1)}: {share(band)}")
    standing, rejected = (
        found.get(f"test-{run.language.code}-{n}") for n in ("standing", "rejected")
    )
    if standing and rejected:
        sizes = (counts["kept"] + counts["moved"] + counts["filled"], counts["rejected"])
        weights = [
            n / len(own) for n, own in zip(sizes, (standing, rejected), strict=True) for _ in own
        ]
        chances, right = zip(*standing, *rejected, strict=True)
        print(f"All tags: AUC {roc_auc_score(right, chances, sample_weight=weights):.2f}")


def trial(run):
    """Compare the first 200 sentences judged alone with the same in the whole run."""
    lexicon, sentences = lexicon_of(run, "corrected"), run.read("projected", 0)[:200]
    survey = survey_of(sentences, lexicon, FULL, MACHINE)
    judge = build_judge(lexicon, load_wordnet(), [survey], by_model=True)
    for sentence, context in zip(sentences, judge.contexts(sentences), strict=True):
        judge.judge(sentence, survey.opinions, context)
    for name, own in (("alone", sentences), ("in the whole run", run.read("corrected", 0)[:200])):
        tags = [tag for s in own for tag in s.word_tags() if tag.source is not None]
        kept = sum(tag.outcome == "kept" for tag in tags)
        print(f"{name}: {kept} kept of {len(tags)}")


def gold_projection(_run):
    """Print precision at recall on raw words, and in brackets on the documents not tuned on."""

    def cell(score):
        return f"{score.precision:.1f} at {score.recall:.1f}"

    header("Language", "Projection", "+ rejections and moves", "+ fill-in (the default)")
    for language, year in YEAR_OF.items():
        parts = []
        for documents in (None, HELD_OUT) if year == 2013 else (None,):
            found = api.evaluate_projection(*gold_pair(language), raw=True, documents=documents)
            parts.append(map(cell, (found.before, found.after_projected, found.after)))
        row(language, *(" (".join(own) + ")" * len(own[1:]) for own in zip(*parts, strict=True)))


def raw_bitext(language):
    return projection.read_gold_bitext(*gold_pair(language), raw=True)


def swaps(_run):
    """In each human translation, put a word for another sense in the place of one tagged word."""
    english, chance = load_wordnet(), random.Random(0)
    for language in ("fr", "es"):
        clean, bitext, swapped = raw_bitext(language), raw_bitext(language), {}
        lexicon = projection.project(clean, (), MACHINE)
        for sentence, changed in zip(clean.sentences, bitext.sentences, strict=True):
            options = [
                (tag, word)
                for tag in sentence.word_tags()
                if tag.evidence.attested and tag.end == tag.start + 1
                for other in english.synsets(tag.english_lemma)
                if other[-1] == tag.senses[0].synset[-1]
                for word in lexicon.wordnet.words(other)
                if word.isalpha()
                and word.islower()
                and not lexicon.wordnet.attests(word, (sense.synset for sense in tag.senses))
            ]
            if options:
                tag, word = chance.choice(options)
                (start, end), text = span_of(sentence, tag), sentence.translation
                changed.translation = text[:start] + word + text[end:]
                changed.words = tokenise(changed.translation, bitext.language)
                swapped[sentence.id] = start
        projection.correct(bitext.sentences, projection.project(bitext, (), MACHINE), MACHINE)
        counts = Counter()
        for sentence in bitext.sentences:
            for tag in (tag for tag in sentence.word_tags() if tag.source is not None):
                is_swapped = span_of(sentence, tag)[0] == swapped.get(sentence.id)
                counts[is_swapped, tag.outcome == "kept"] += 1
        others = counts[False, True] + counts[False, False]
        print(
            f"{language}: {1 - counts[True, True] / len(swapped):.1%} of {len(swapped)} swapped "
            f"words lose the tag; {counts[False, True] / others:.1%} of {others} others keep theirs"
        )


PARTS = {"labels": labels, "trial": trial, "gold": gold_projection, "swaps": swaps}

if __name__ == "__main__":
    for part in sys.argv[2:] or PARTS:
        PARTS[part](api.Run.open(sys.argv[1]))
