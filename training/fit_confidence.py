"""Fit models/confidence.json on the model-labelled tags and the tuning gold.

    python -m training.fit_confidence RUN...     the runs that labels/fit-*.tsv were drawn from

Users' runs are of any size and have any wordnet. So each labelled tag is seen six times: with the
evidence of the whole run or of three documents, and with the wordnet, a tenth of it, or none.
The gold is SemEval-2013 d001-d005 (French, Spanish) and SemEval-2015 (Bengali, Chinese).
"""

import random
import sys
import zlib
from collections import defaultdict

import msgspec
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict

from semproj.correction import moves
from semproj.correction.evidence import OtherDocuments, RunCounts, count_document
from semproj.correction.features import (
    Context,
    Dictionaries,
    free_features,
    keep_features,
    move_features,
    pair_features,
)
from semproj.correction.judge import build_judge, confidence_of
from semproj.correction.survey import Opinion, second_opinions, survey_of
from semproj.evaluation import projection
from semproj.inference.machine import Machine
from semproj.inference.weights import load_weights, log_odds, save_weights
from semproj.lexicon.lexicon import Lexicon
from semproj.projection.projector import link_features, project_sentence
from semproj.records import Sentence
from semproj.runs.lexicon import read_lexicon
from semproj.runs.run import Run
from semproj.wordnets.omw import load_target_wordnet
from semproj.wordnets.princeton import FULL, load_wordnet
from training.gold import TUNING, YEAR_OF, gold_pair
from training.label_tags import LABELS, read_labels

WORDNET_WEIGHTS = {1.0: 1.0, 0.1: 0.3, 0.0: 0.3}
"""For each share of the wordnet that is kept, the weight of its examples."""


class Example(msgspec.Struct):
    view: str
    tag: object
    sentence: Sentence
    opinion: Opinion | None
    context: Context
    weight: float
    right: bool | None
    other_senses: dict[str, bool]
    """Whether the word has each of the other senses that were judged."""


def thinned(run, share):
    data = read_lexicon(run, run.tagging("projected").lexicon)
    data.entries = [e for e in data.entries if zlib.crc32(repr(e).encode()) < share * 2**32]
    return Lexicon.from_data(run.language, data)


def merged(parts, lexicon):
    counts = RunCounts()
    for part in parts:
        counts.add(part)
    counts.measure(lexicon)
    return counts


def labelled_tags(run):
    """Return the run's documents, and each labelled tag with its sentence and labels."""
    code = run.language.code
    labels, moved = read_labels(LABELS / f"fit-{code}.tsv"), defaultdict(dict)
    if (path := LABELS / f"fit-{code}-moves.tsv").exists():
        for (tag_id, word, synset), label in read_labels(path).items():
            moved[tag_id, word][synset] = label == "right"
    documents, labelled = defaultdict(list), []
    for sentence in run.sentences("projected"):
        documents[sentence.document.name].append(sentence)
        for tag in sentence.word_tags():
            place = (tag.id, sentence.surface(tag))
            label = labels.get((*place, tag.senses[0].synset))
            if label or place in moved:
                labelled.append((sentence, tag, label and label == "right", moved.get(place, {})))
    return documents, labelled


def machine_examples(run):
    documents, labelled = labelled_tags(run)
    whole_lexicon, english, chooser = thinned(run, 1), load_wordnet(), random.Random(0)
    by_name = {name: count_document(members, whole_lexicon) for name, members in documents.items()}
    ids = {tag.id for _, tag, *_ in labelled}
    alone = {
        s.id: msgspec.structs.replace(s, tags=[tag for tag in s.tags if tag.id in ids])
        for s, *_ in labelled
    }
    opinions = second_opinions(list(alone.values()), whole_lexicon, FULL, Machine(), on_all=True)
    few = [chooser.sample(sorted(documents), 3) for _ in range(10)]
    for share, weight in WORDNET_WEIGHTS.items():
        lexicon = whole_lexicon if share == 1 else thinned(run, share)
        dictionaries = Dictionaries(lexicon, english)
        small = [
            merged((count_document(documents[n], lexicon) for n in names), lexicon) for names in few
        ]
        whole = merged(by_name.values(), lexicon)
        whole.coverage = {pos: np.mean([c.coverage[pos] for c in small]) for pos in whole.coverage}
        for sentence, tag, right, other_senses in labelled:
            name, opinion = sentence.document.name, opinions[tag.id]
            tag = msgspec.structs.replace(tag, evidence=msgspec.structs.replace(tag.evidence))
            tag.evidence.attested = lexicon.wordnet.attests(
                tag.lemma, (s.synset for s in tag.senses)
            )
            if opinion.synset not in lexicon.wordnet.synsets(tag.lemma):
                opinion = msgspec.structs.replace(opinion, synset="", confidence=0, chosen_fit=0)
            trial = chooser.choice(
                [c for c, names in zip(small, few, strict=True) if name not in names]
            )
            for size, others in (
                ("whole", OtherDocuments(whole, by_name[name])),
                ("trial", OtherDocuments(trial, RunCounts())),
            ):
                yield Example(
                    f"{run.language.code}, {size}, wordnet {share}", tag, sentence, opinion,
                    Context(dictionaries, others, True), weight / 2, right, other_senses,
                )  # fmt: skip


def gold_examples(language):
    for choice, weight in (((), 0.6), (("none",), 0.15)):
        bitext = projection.read_gold_bitext(*gold_pair(language))
        lexicon = Lexicon(bitext.language, load_target_wordnet(bitext.language, choice))
        sentences = bitext.sentences
        projection.align(sentences, Machine())
        for sentence in sentences:
            project_sentence(sentence, lexicon)
        survey = survey_of(sentences, lexicon, FULL, Machine())
        judged = build_judge(lexicon, load_wordnet(), [survey]).contexts(sentences)
        contexts = {s.id: context for s, context in zip(sentences, judged, strict=True)}
        for key, gold in bitext.gold(TUNING if YEAR_OF[language] == 2013 else None).items():
            instance = bitext.instances[key]
            if tag := bitext.tag_of(instance):
                yield Example(
                    f"{language}, gold, wordnet {int(not choice)}", tag,
                    instance.sentence, survey.opinions.get(tag.id),
                    contexts[instance.sentence.id], weight,
                    any(sense.synset in gold for sense in tag.senses),
                    defaultdict(bool, dict.fromkeys(gold, True)),
                )  # fmt: skip


def rows_of(model, example):
    """Yield the features and the label of each row that an example gives a model."""
    tag, context = example.tag, example.context
    if model == "moved" and example.opinion:
        features = keep_features(example.sentence, tag, example.opinion, context)
        tag.confidence = confidence_of(tag, features, context)
        for move in moves.proposals(example.sentence, tag, example.opinion, {}, context):
            if move.synset in example.other_senses or not context.by_model:
                features = move_features(tag, move.synset, move.rule, example.opinion, context)
                yield features, example.other_senses[move.synset]
    elif example.right is None:
        return
    elif model == "projected":
        yield link_features(tag.evidence), example.right
    elif model == "kept" and context.by_model:
        yield keep_features(example.sentence, tag, example.opinion, context), example.right
    elif model == "free" and not context.by_model:
        features = keep_features(example.sentence, tag, example.opinion, context)
        odds = log_odds(load_weights("confidence")["kept"], features)
        yield free_features(tag, features, odds, context), example.right
    elif model == "word" and context.by_model:
        pair = (tag.lemma, tag.senses[0].synset, tag.english_lemma, tag.evidence.attested)
        yield pair_features(*pair, context), example.right


def fit(model, examples):
    rows = [(example, *row) for example in examples for row in rows_of(model, example)]
    names = list(dict.fromkeys(name for _, features, _ in rows for name in features))
    matrix = np.array([[features.get(name, 0) for name in names] for _, features, _ in rows], float)
    right, weights = np.array([row[2] for row in rows]), [row[0].weight for row in rows]
    regression = LogisticRegression(C=30 if model == "free" else 2, max_iter=2000)
    chances = cross_val_predict(
        regression, matrix, right, groups=[row[0].tag.id for row in rows], cv=GroupKFold(5),
        method="predict_proba", params={"sample_weight": weights},
    )[:, 1]  # fmt: skip
    views = np.array([row[0].view for row in rows])
    print(f"\n{model}, cross-validated: tags, right, confidence, AUC, kept, precision")
    for view in dict.fromkeys(views):
        predicted, truth = chances[views == view], right[views == view]
        if 0 < truth.mean() < 1 and (predicted >= 0.5).any():
            figures = (
                truth.mean(),
                predicted.mean(),
                roc_auc_score(truth, predicted),
                (predicted >= 0.5).mean(),
                truth[predicted >= 0.5].mean(),
            )
            print(f"{view:26}{len(predicted):5}", *(f"{figure:.3f}" for figure in figures))
    regression.fit(matrix, right, weights)
    values = [regression.intercept_[0], *regression.coef_[0]]
    if model == "kept":  # what `correction/reasons.py` compares a rejected tag with
        own = [features for _, features, is_right in rows if is_right]
        usual = {n: round(np.mean([f[n] for f in own if n in f]), 3) for n in names}
        load_weights("confidence")["usual"] = usual
    # The later models are fitted on what the earlier ones say, so these take effect at once.
    load_weights("confidence")[model] = {
        k: round(float(v), 3) for k, v in zip(["bias", *names], values, strict=True)
    }


def main():
    examples = [e for path in sys.argv[1:] for e in machine_examples(Run.open(path))]
    examples += [example for language in YEAR_OF for example in gold_examples(language)]
    for model in ("projected", "word", "kept", "free", "moved"):
        fit(model, examples)
    save_weights("confidence", load_weights("confidence"))


if __name__ == "__main__":
    main()
