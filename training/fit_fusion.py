"""Fit models/fusion.json: how the tagger weighs its evidence, and how sure it is of an answer.

Usage: python -m training.fit_fusion RUN     RUN is all of SemCor in French.

Only tuning documents are read: SemEval-2013 d001-d005, SemEval-2015 d001-d002 and SemEval-2007.
"""

import sys
from collections import Counter
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from semproj.evaluation.wsd_benchmark import WsdBenchmark
from semproj.evaluation.wsd_system import WsdSystem
from semproj.inference.weights import save_weights
from semproj.runs.training import TrainingOptions, read_training
from semproj.tagging.candidates import CORPUS_FACTS
from semproj.tagging.evidence import CORPUS_COSINES, COSINES, SenseEvidence
from semproj.tagging.tagger import TagOptions
from training.gold import BABELNET_MAP, DATA, gold

ANSWER_FACTS = ("bias", "odds", "probability", "candidates")
CONFIDENCE = (
    *ANSWER_FACTS, "same word", "same word, gloss", "part of speech", "listed", "borrowed",
    "guessed", "second lemma", "multiword", "english frequency", "wordnets",
)  # fmt: skip
CORPUS_SENSES = (*CORPUS_FACTS, *CORPUS_COSINES, "familiar frequency")
CORPUS_CONFIDENCE = ("corpus documents", "corpus share", "familiar")
LIKENESSES = {*COSINES, *CORPUS_COSINES}
"""A negative weight on one of these would give two uses of a word each other's senses."""
TUNING = {2007: None, 2013: "d001-d005", 2015: "d001-d002"}
SETS = (("fr", 2013), ("es", 2013), ("es", 2015), ("en", 2007), ("en", 2013), ("en", 2015))


class Cases(NamedTuple):
    """The evidence for one set's instances, and which of their candidates are right."""

    evidence: SenseEvidence
    right: np.ndarray
    shares: np.ndarray
    """A word's instances count less the more there are, so that no word decides the weights."""
    instances: int


def bench_of(language, year, inventory):
    listed = DATA / f"wsd/inventory.{language}.txt" if inventory and language != "en" else None
    return WsdBenchmark(gold(language, year), listed, BABELNET_MAP, TUNING[year])


def plain_passages(bench, tagger):
    """Yield each passage of the plain text, with the instance that each question is, or None."""
    lines = iter(line for line in bench.lines if line.text)
    instances = {}
    for segments, passage in tagger.passages((line.text for line in bench.lines), TagOptions()):
        sentences = [segment for segment in segments if segment.words]
        for segment in sentences:
            if segment.words is segment.text.sentences[0]:
                instances[id(segment.text)] = segment.text, next(lines).instances
        ids = []
        for question in passage.questions:
            text, words = sentences[question.sentence]
            start, end = words[question.span[0]].start, words[question.span[1] - 1].end
            spans = {own: key for key, own in instances[id(text)][1].items()}
            ids.append(spans.get(range(start, end)))
        if ids:
            yield ids, passage


def cases_of(bench, tagger, plain):
    values, sizes, right, lemmas = [], [], [], []
    for ids, passage in plain_passages(bench, tagger) if plain else bench.passages(tagger):
        evidence = tagger.evidence(passage)
        kept = np.repeat([key in bench.gold for key in ids], evidence.sizes)
        values.append({name: own[kept] for name, own in evidence.values.items()})
        for key, question in zip(ids, passage.questions, strict=True):
            if key in bench.gold:
                sizes.append(len(question.choices.synsets))
                right += [synset in bench.gold[key] for synset in question.choices.synsets]
                lemmas.append(question.choices.lemma)
    joined = {name: np.concatenate([own[name] for own in values]) for name in values[0]}
    repeats, sizes = Counter(lemmas), np.array(sizes)
    shares = np.array([repeats[lemma] ** -0.5 for lemma in lemmas])
    evidence = SenseEvidence(joined, np.cumsum(sizes) - sizes, sizes)
    return Cases(evidence, np.array(right), shares, len(bench.gold))


def gather(run):
    """Return the cases by source, language, year and whether the text was plain."""
    found = {}
    sources = [("none", (), own) for own in SETS]
    sources += [(run, wordnet, SETS[0]) for wordnet in ((), ("none",)) if run]
    for source, wordnet, (language, year) in sources:
        for plain in (True,) if wordnet else (False,) if language == "en" else (False, True):
            bench = bench_of(language, year, not plain)
            training = read_training([source], bench.language, TrainingOptions(wordnet=wordnet))
            tagger = WsdSystem(bench, training).tagger
            kind = "wordnet" if source == "none" else "bare corpus" if wordnet else "corpus"
            found[kind, language, year, plain] = cases_of(bench, tagger, plain)
    return found


def joined(cases, names):
    """Return several sets as one. Evidence that a set lacks is zero there."""
    values = {
        name: np.concatenate([c.evidence.values.get(name, 0.0 * c.right) for c in cases])
        for name in names
    }
    sizes = np.concatenate([c.evidence.sizes for c in cases])
    right, shares = (np.concatenate([c[field] for c in cases]) for field in (1, 2))
    evidence = SenseEvidence(values, np.cumsum(sizes) - sizes, sizes)
    return Cases(evidence, right, shares, sum(c.instances for c in cases))


def minimised(loss, names, penalty):
    """Return the weights with the least loss, under an L2 penalty."""

    def penalised(weights):
        value, slope = loss(weights)
        return value + penalty * weights @ weights, slope + 2 * penalty * weights

    bounds = [(0 if name in LIKENESSES else None, None) for name in names]
    found = minimize(penalised, np.zeros(len(names)), jac=True, method="L-BFGS-B", bounds=bounds)
    return dict(zip(names, found.x, strict=True))


def fit_senses(cases, names, fixed):
    """Maximise the likelihood of the right candidates. The `fixed` weights stay as they are."""
    evidence, right, shares, _ = joined(cases, [*names, *fixed])
    table = np.array([evidence.values[name] for name in names], float).T
    shares = shares * (np.add.reduceat(right, evidence.starts) > 0)

    def loss(weights):
        chances = evidence.probabilities(fixed | dict(zip(names, weights, strict=True)))
        earned = np.add.reduceat(chances * right, evidence.starts) + 1e-12
        errors = chances * (1 - right / np.repeat(earned, evidence.sizes))
        return -shares @ np.log(earned), table.T @ (errors * np.repeat(shares, evidence.sizes))

    return minimised(loss, names, 2 if fixed else 1)


def fit_confidence(cases, senses, names, fixed):
    """Fit a logistic regression from what is known of an answer to whether it is right."""
    evidence, right, shares, _ = joined(cases, {*senses, *names, *fixed} - set(ANSWER_FACTS))
    chances = evidence.probabilities(senses)
    best = evidence.best(chances)
    values, right = evidence.of_answers(chances, best), right[best]
    table = np.array([values[name] for name in names], float).T
    offset = sum(weight * values[name] for name, weight in fixed.items())
    shares = np.sqrt(shares)  # calibration is measured on all instances alike

    def loss(weights):
        odds = offset + table @ weights
        misses = np.logaddexp(0, odds) - right * odds
        return shares @ misses, table.T @ (shares * (expit(odds) - right))

    return minimised(loss, names, 2)


def fit(found):
    """Fit on the sets without a run, and then only the corpus's evidence on those with one."""
    untrained = {key: cases for key, cases in found.items() if key[0] == "wordnet"}
    trained = {key: cases for key, cases in found.items() if key[0] != "wordnet"}
    plain, trained_plain = ([c for key, c in own.items() if key[3]] for own in (untrained, trained))
    english = [cases for key, cases in untrained.items() if key[1] == "en"]
    names = [name for name in plain[0].evidence.values if name not in CORPUS_FACTS]
    senses = fit_senses(untrained.values(), names, {})
    confidence = fit_confidence(plain, senses, CONFIDENCE, {})
    added = fit_senses(trained.values(), CORPUS_SENSES, senses)
    return {
        "wordnet": {"senses": senses, "confidence": confidence},
        "english": {
            "senses": senses,
            "confidence": fit_confidence(english, senses, CONFIDENCE, {}),
        },
        "corpus": {
            "senses": added,
            "confidence": fit_confidence(
                trained_plain, senses | added, CORPUS_CONFIDENCE, confidence
            ),
        },
    }


def save(tables):
    rounded = {
        kind: {
            part: {name: round(weight, 3) for name, weight in own.items() if round(weight, 3)}
            for part, own in table.items()
        }
        for kind, table in tables.items()
    }
    save_weights("fusion", rounded)


if __name__ == "__main__":
    save(fit(gather(sys.argv[1])))
