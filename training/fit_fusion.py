"""Fit models/fusion.json: how the tagger weighs its evidence, and how sure it is of an answer.

    python -m training.fit_fusion FRENCH_RUN GERMAN_RUN

Only tuning data is read: SemEval-2013 d001-d005, SemEval-2015 d001-d002, SemEval-2007, and the
first 100 lines of the sets in `plain/`. Each is tagged with its wordnet and with none.
"""

import sys
from collections import Counter, defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from semproj.evaluation.wsd_benchmark import WsdBenchmark
from semproj.inference.machine import Machine
from semproj.inference.weights import save_weights
from semproj.runs.training import TrainingOptions, read_training
from semproj.tagging.candidates import CORPUS_FACTS
from semproj.tagging.evidence import BLIND, CLOSED, COSINES, OPEN, SenseEvidence
from semproj.tagging.model import load_table
from semproj.tagging.tagger import Tagger
from semproj.tagging.texts import TagOptions
from training.gold import BABELNET_MAP, DATA, PLAIN_SETS, gold, plain_set

ANSWER_FACTS = ("bias", "odds", "candidates")
CONFIDENCE = (
    *ANSWER_FACTS, "same word", "part of speech", "listed", "listed, senses", "word is listed",
    "second lemma", "multiword", "english frequency", "wiktionaries", "wordnets",
)  # fmt: skip
CORPUS_SENSES = (*CORPUS_FACTS, "familiar frequency")
CORPUS_CONFIDENCE = ("corpus documents", "corpus share", "familiar")
FROM_THE_ENCODER = {*COSINES, "part of speech", "proper name"}
TOGETHER = {"together": 2}
"""The gold has too few multiwords to fit this. It scales a confidence of one half by their own."""
LISTED = 4.5
"""F1 hardly changes with this weight, and a high one lets a user's own small wordnet count."""
TUNING = {2007: None, 2013: "d001-d005", 2015: "d001-d002"}
SEMEVAL = (("fr", 2013), ("es", 2013), ("es", 2015), ("en", 2007), ("en", 2013), ("en", 2015))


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
    """Yield each passage of the plain text, with the instance that each question is, or None.

    A multiword is the instance that it overlaps, and so is the word that has the most of it.
    """
    lines = iter(line for line in bench.lines if line.text)
    instances = {}
    for segments, passage in tagger.passages((line.text for line in bench.lines), TagOptions()):
        sentences = [segment for segment in segments if segment.words]
        for segment in sentences:
            if id(segment.text) not in instances:
                instances[id(segment.text)] = segment.text, next(lines).instances
        ids, overlaps = [None] * len(passage.questions), defaultdict(list)
        for number, question in enumerate(passage.questions):
            sentence, (first, last) = question[:2]
            text, words = sentences[sentence]
            for key, span in instances[id(text)][1].items():
                shared = min(words[last - 1].end, span.stop) - max(words[first].start, span.start)
                if shared > 0:
                    overlaps[key, question.is_single].append((shared, number))
        for (key, _), own in overlaps.items():
            ids[max(own)[1]] = key
        if any(ids):
            yield ids, passage


def cases_of(bench, tagger, plain):
    values, sizes, right, lemmas = [], [], [], []
    for ids, passage in plain_passages(bench, tagger) if plain else bench.passages(tagger):
        evidence = tagger.evidence(passage)
        kept = np.repeat([key in bench.gold for key in ids], evidence.sizes)
        values.append({name: own[kept] for name, own in evidence.values.items()})
        candidates = np.split(evidence.rows, evidence.starts[1:])
        for key, question, rows in zip(ids, passage.questions, candidates, strict=True):
            if key in bench.gold:
                sizes.append(len(rows))
                right += [load_table().synset(row) in bench.gold[key] for row in rows]
                lemmas.append(question.choices.lemma)
    joined = {name: np.concatenate([own[name] for own in values]) for name in values[0]}
    repeats, sizes = Counter(lemmas), np.array(sizes)
    shares = np.array([repeats[lemma] ** -0.5 for lemma in lemmas])
    evidence = SenseEvidence(joined, None, np.cumsum(sizes) - sizes, sizes)
    return Cases(evidence, np.array(right), shares, len(bench.gold))


@cache
def learnt(source, language, wordnet):
    training = read_training([source], language, TrainingOptions(wordnet=wordnet))
    return training.lexicon, training.edition, training.counts()


def gather(runs):
    """Return the cases by kind of choice, and then by set, run and wordnet."""
    found = defaultdict(dict)
    sets = {name: (plain_set(name, "tuning"), None) for name in PLAIN_SETS}
    sets |= {f"{year}-{code}": (bench_of(code, year, False), year) for code, year in SEMEVAL}
    for name, (bench, year) in sets.items():
        code = bench.language.code
        for source in ("none", runs[code]) if code in runs else ("none",):
            for wordnet in ((),) if code == "en" else ((), ("none",)):
                key, known = (name, source, wordnet), learnt(source, bench.language, wordnet)
                tagger = Tagger(*known, Machine())
                if year and not wordnet:
                    found[CLOSED][key] = cases_of(bench_of(code, year, True), tagger, False)
                if code != "en" or not year:
                    found[tagger.kind][key] = cases_of(bench, tagger, True)
                if code != "en" and (source != "none" or not wordnet):
                    tagger = Tagger(*known, Machine())
                    tagger.kind = BLIND
                    found[BLIND][key] = cases_of(bench, tagger, True)
    return found


def joined(cases, names):
    """Return several sets as one. Evidence that a set lacks is zero there."""
    values = {
        name: np.concatenate([c.evidence.values.get(name, 0.0 * c.right) for c in cases])
        for name in names
    }
    sizes = np.concatenate([c.evidence.sizes for c in cases])
    right, shares = (np.concatenate([c[field] for c in cases]) for field in (1, 2))
    evidence = SenseEvidence(values, None, np.cumsum(sizes) - sizes, sizes)
    return Cases(evidence, right, shares, sum(c.instances for c in cases))


def minimised(loss, names, penalty):
    """Return the weights with the least loss, under an L2 penalty."""

    def penalised(weights):
        value, slope = loss(weights)
        return value + penalty * weights @ weights, slope + 2 * penalty * weights

    # A negative weight on a cosine would give two uses of a word each other's senses.
    bounds = [(0 if name in COSINES else None, None) for name in names]
    found = minimize(penalised, np.zeros(len(names)), jac=True, method="L-BFGS-B", bounds=bounds)
    return dict(zip(names, found.x, strict=True))


def fit_senses(cases, names, fixed, penalty=1):
    """Maximise the likelihood of the right candidates. The `fixed` weights stay as they are."""
    evidence, right, shares, _ = joined(cases, [*names, *fixed])
    table = np.array([evidence.values[name] for name in names], float).T
    shares = shares * (np.add.reduceat(right, evidence.starts) > 0)

    def loss(weights):
        chances = evidence.probabilities(fixed | dict(zip(names, weights, strict=True)))
        earned = np.add.reduceat(chances * right, evidence.starts) + 1e-12
        errors = chances * (1 - right / np.repeat(earned, evidence.sizes))
        return -shares @ np.log(earned), table.T @ (errors * np.repeat(shares, evidence.sizes))

    return minimised(loss, names, penalty)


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


def fit(kind, found):
    """Fit on the sets without a run, and then only the corpus's evidence on those with one."""
    untrained = [cases for key, cases in found.items() if key[1] == "none"]
    trained = [cases for key, cases in found.items() if key[1] != "none"]
    names = [name for name in untrained[0].evidence.values if name not in CORPUS_SENSES]
    if kind == BLIND:  # a corpus may be all that it has, so every weight is fitted at once
        names, of_answers = (
            [name for name in own if name not in FROM_THE_ENCODER]
            for own in ((*names, *CORPUS_SENSES), (*CONFIDENCE, *CORPUS_CONFIDENCE))
        )
        senses = fit_senses(found.values(), names, {})
        return {
            "senses": senses,
            "confidence": fit_confidence(found.values(), senses, of_answers, {}),
        }
    fixed = {"listed": LISTED} if kind == OPEN else {}
    senses = fixed | fit_senses(untrained, [name for name in names if name not in fixed], fixed)
    confidence = TOGETHER | fit_confidence(untrained, senses, CONFIDENCE, TOGETHER)
    senses |= fit_senses(trained, CORPUS_SENSES, senses, penalty=2)
    confidence |= fit_confidence(trained, senses, CORPUS_CONFIDENCE, confidence)
    return {"senses": senses, "confidence": confidence}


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
    gathered = gather({"fr": sys.argv[1], "de": sys.argv[2]})
    save({kind: fit(kind, gathered[kind]) for kind in (OPEN, CLOSED, BLIND)})
