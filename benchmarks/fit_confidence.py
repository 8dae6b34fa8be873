"""Fit models/confidence.json on the tuning data, and print its calibration on held-out data.

Tuning: SemEval-2013 d001-d005 (French and Spanish nouns) and SemEval-2015 (Bengali and Chinese,
all parts of speech). Each is used with its wordnet and, at half the weight, with none.
"""

import json
from collections import defaultdict
from pathlib import Path

import msgspec
from sklearn.linear_model import LogisticRegression

from data import HELD_OUT, TUNING, YEAR_OF, gold_pair
from semproj.correction.features import keep_features, move_features
from semproj.evaluation import projection
from semproj.inference.machine import Machine
from semproj.projection import confidence
from semproj.projection.lexicon import Lexicon
from semproj.projection.projector import project_sentence
from semproj.records import Sentence
from semproj.wordnets.omw import load_target_wordnet

WEIGHTS = Path(__file__).parent.parent / "models/confidence.json"


def examples(bitext, wordnet_choice, documents):
    """(model, features, right) for everything that falls on a gold instance."""
    lexicon = Lexicon(bitext.language, load_target_wordnet(bitext.language, wordnet_choice))
    sentences = msgspec.json.decode(msgspec.json.encode(bitext.sentences), type=list[Sentence])
    for sentence in sentences:
        project_sentence(sentence, lexicon)
    judge = projection.judge_for(sentences, lexicon)
    contexts, opinions = {}, {}
    for document, context, pairs in judge.documents(sentences):
        contexts[document[0].document.name] = context
        opinions |= {tag.id: opinion for tag, opinion in pairs}
    for key, gold in bitext.gold(documents).items():
        instance = bitext.instances[key]
        sentence = sentences[instance.sentence]
        context = contexts[sentence.document.name]
        if tag := bitext.tag_of(instance, sentences):
            right = any(sense.synset in gold for sense in tag.senses)
            yield "projected", confidence.link_features(tag.evidence), right
            yield "kept", keep_features(tag, context), right
            for synset in set(judge.proposals(tag, opinions[tag.id]).values()):
                yield "moved", move_features(tag, synset, context), synset in gold


def fit(bitexts):
    rows = defaultdict(list)
    for language, bitext in bitexts.items():
        documents = TUNING if YEAR_OF[language] == 2013 else None
        for choice, weight in (((), 1.0), (("none",), 0.5)):
            for model, features, right in examples(bitext, choice, documents):
                rows[model].append((features, right, weight))
    fitted = {}
    for model, own in rows.items():
        features, right, weights = zip(*own, strict=True)
        matrix = [list(row.values()) for row in features]
        found = LogisticRegression(C=10, max_iter=1000).fit(matrix, right, weights)
        values = [found.intercept_[0], *found.coef_[0]]
        fitted[model] = {
            k: round(v, 3) for k, v in zip(["bias", *features[0]], values, strict=True)
        }
        print(f"{model}: {sum(right)} right of {len(right)}")
    WEIGHTS.write_text(json.dumps(fitted, indent=2) + "\n")
    confidence.weights.cache_clear()


def calibration(bitexts):
    bands = defaultdict(list)
    for language in ("fr", "es"):
        for model, features, right in examples(bitexts[language], (), HELD_OUT):
            if model == "kept":
                chance = confidence.probability(model, features)
                bands[sum(chance >= cut for cut in (0.25, 0.5, 0.8, 0.9))].append((chance, right))
    print("| Mean confidence | Right | Tags |\n|---|---|---|")
    for _, band in sorted(bands.items()):
        chance, right = (sum(column) / len(band) for column in zip(*band, strict=True))
        print(f"| {chance:.2f} | {right:.2f} | {len(band)} |")


def main():
    bitexts = {language: projection.read_gold_bitext(*gold_pair(language)) for language in YEAR_OF}
    for bitext in bitexts.values():
        projection.align(bitext.sentences, Machine())
    fit(bitexts)
    calibration(bitexts)


if __name__ == "__main__":
    main()
