"""Fit models/multiwords.json: whether the words of a listed multiword belong together.

    python -m training.fit_multiwords FOLDER FRENCH_RUN

FOLDER is that of `fit_senses`. A document is read with the table that was made without it, and
with the counts of the other documents. It first prints precision and recall on SemCor's documents,
each scored with weights that were fitted on the other folds.
"""

import sys
from collections import Counter, defaultdict
from itertools import islice
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np
from sklearn.linear_model import LogisticRegression

from semproj import api
from semproj.formats.corpus import SEMCOR, open_corpus
from semproj.inference.encoder import load_encoder
from semproj.inference.weights import save_weights
from semproj.records import spans_of
from semproj.tagging import model, together
from semproj.text.sentences import split_sentences
from training.fit_fusion import SEMEVAL, bench_of
from training.gold import PLAIN_SETS, plain_set
from training.sense_texts import FOLDS, fold_of

_EVERY = 2  # of SemCor's sentences, every second one is encoded
_RUN_SENTENCES = 4000
_WEIGHTS = {"semcor": 0.1, "run": 0.2, "gold": 1}
"""For the other languages. Gold examples are few, but they alone come from those languages."""


class Line(NamedTuple):
    text: str
    document: str
    tagged: dict[tuple[int, int], str]
    """The characters of each word or multiword that has a sense, with its lemma."""
    unclear: list[tuple[int, int]] = []  # noqa: RUF012
    """Those of names, and of multiwords that were given no sense."""


class Case(NamedTuple):
    features: dict[str, float]
    is_together: bool
    lemma: str
    document: str


def semcor_lines():
    """Return the sentences in which every content word is tagged."""
    with open_corpus(SEMCOR) as corpus:
        sentences = [s for s in corpus.sentences() if "brownv" not in s.document.path]
    return [
        Line(
            s.english,
            s.document.name,
            {t.span: t.meanings[0].lemma for t in s.tokens if t.meanings},
            [t.span for t in s.tokens if not t.meanings and (t.name or "_" in t.text)],
        )
        for s in sentences
    ]


def run_lines(path):
    sentences = api.Run.open(path).sentences("corrected")
    for s in islice(sentences, 0, 4 * _RUN_SENTENCES, 4):
        spans = [(spans_of(s.words, range(t.start, t.end))[0], t) for t in s.tags]
        tagged = {span: tag.lemma for span, tag in spans if tag.current and not tag.name}
        yield Line(s.translation, s.document.name, tagged, [s for s, _ in spans if s not in tagged])


def gold_lines(bench):
    for line in bench.lines:
        yield Line(line.text, "", {(s.start, s.stop): "" for s in line.instances.values()})


def label(line, words, multiword, is_complete):
    """Return whether the multiword is meant, or None if the line does not say."""
    start, end = span = words[multiword.start].start, words[multiword.end - 1].end
    if multiword.end == multiword.start + 1:
        return line.tagged.get(span) == multiword.lemma if is_complete else None
    if span in line.tagged:
        return True
    if any(a < end and start < b for a, b in line.unclear):
        return None
    overlapping = [(a, b) for a, b in line.tagged if a < end and start < b]
    if any(a <= start and end <= b for a, b in overlapping):
        return None  # a part of a longer one, which would win anyway
    return False if overlapping or is_complete else None


def sentences_of(lines, tagger):
    return [
        (line, words) for line in lines for words in split_sentences(line.text, tagger.language)
    ]


def cases_of(lines, tagger, is_complete=False):
    vocabulary, sentences = tagger.vocabulary, sentences_of(lines, tagger)
    sentences = [pair for pair in sentences if any(vocabulary.multiwords.find(pair[1]))]
    for first in range(0, len(sentences), 500):
        part = sentences[first : first + 500]
        encoded = load_encoder(tagger.machine).encode([[w.text for w in own] for _, own in part])
        _, read = tagger.finder.read([(own, e) for (_, own), e in zip(part, encoded, strict=True)])
        for (line, words), own in zip(part, read, strict=True):
            for row, multiword in enumerate(own.multiwords, len(words)):
                is_together = label(line, words, multiword, is_complete)
                if is_together is not None and together.is_possible(own, multiword, vocabulary):
                    choices = vocabulary.of_word("", tagger.lexicon.key(multiword.lemma))
                    features = together.features_of(own, row, choices, vocabulary)
                    yield Case(features, is_together, multiword.lemma, line.document)


def unseen_cases(lines, tagger, folder, is_complete=False):
    """Return the cases of SemCor or its translation, as the model would see them if it had not."""
    cases = []
    for fold in range(FOLDS):
        model.load_table.cache_clear()
        arrays = dict(np.load(folder / f"without-{fold}.npz"))
        with mock.patch.object(model, "load_arrays", return_value=arrays):
            model.load_table()
        cases += cases_of([s for s in lines if fold_of(s.document) == fold], tagger, is_complete)
    model.load_table.cache_clear()
    return cases


def count(lines, tagger):
    """Return how often each multiword was joined (True) and left apart (False), by document."""
    counts = defaultdict(Counter)
    for line, words in sentences_of(lines, tagger):
        for multiword in tagger.vocabulary.multiwords.find(words):
            if not multiword.apart:
                counts[multiword.lemma, label(line, words, multiword, True)][line.document] += 1
    return counts


def with_counts(case, counts):
    both = (counts[case.lemma, is_together] for is_together in (True, False))
    others = (own.total() - own[case.document] for own in both)
    return case._replace(features=case.features | together.of_counts(*others))


def table(cases):
    return np.array([list(case.features.values()) for case in cases], float)


def fit(cases, weights=None):
    labels = [case.is_together for case in cases]
    return LogisticRegression(solver="newton-cholesky").fit(table(cases), labels, weights)


def weights_of(fitted, names):
    values = [fitted.intercept_[0], *fitted.coef_[0]]
    return {name: round(value, 3) for name, value in zip(("bias", *names), values, strict=True)}


def report(cases, lines):
    """Recall counts every multiword that has a sense in SemCor, found as a candidate or not."""
    chosen = []
    for fold in range(FOLDS):
        fitted = fit([case for case in cases if fold_of(case.document) != fold])
        own = [case for case in cases if fold_of(case.document) == fold]
        chances = fitted.predict_proba(table(own))[:, 1]
        chosen += [c for c, p in zip(own, chances, strict=True) if p >= together.TOGETHER]
    gold = sum("_" in lemma for line in lines for lemma in line.tagged.values())
    for name, found in (("Every listed multiword", cases), ("Decided", chosen)):
        right = sum(case.is_together for case in found)
        print(f"{name}: precision {right / len(found):.1%}, recall {right / gold:.1%} of {gold:,}")


def gather(folder, run):
    english, lines = api.load_tagger(lang="en"), semcor_lines()
    found = {
        "semcor": unseen_cases(lines[::_EVERY], english, folder, is_complete=True),
        "run": unseen_cases(list(run_lines(run)), api.load_tagger(lang="fr"), folder),
        "gold": [],
    }
    benches = [plain_set(name, "tuning") for name in PLAIN_SETS]
    for bench in [*benches, *(bench_of(code, year, False) for code, year in SEMEVAL)]:
        if bench.language.code != "en":
            found["gold"] += cases_of(gold_lines(bench), api.load_tagger(lang=bench.language.tag))
    return found, count(lines, english), lines[::_EVERY]


def main(found, counts, lines):
    english = [with_counts(case, counts) for case in found["semcor"]]
    report(english, lines)
    others = [case for own in found.values() for case in own]
    shares = [_WEIGHTS[name] for name, own in found.items() for _ in own]
    totals = {
        name: {
            lemma: n
            for (lemma, own), c in sorted(counts.items(), key=str)
            if own is kind and (n := c.total())
        }
        for name, kind in (("joined", True), ("left apart", False))
    }
    weights = {
        "counted": weights_of(fit(english), english[0].features),
        "other": weights_of(fit(others, shares), others[0].features),
    }
    save_weights("multiwords", weights | totals)


if __name__ == "__main__":
    main(*gather(Path(sys.argv[1]), sys.argv[2]))
