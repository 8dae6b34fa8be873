"""Fit the weights by which lemmas are guessed, on the first 500 sentences of PUD.

    python -m training.fit_lemmas FOLDER

FOLDER holds the runs that `benchmarks.pud` made. The guesses feed the examples, so a second fit may
still move the weights a little.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from semproj.inference.weights import load_weights, save_weights
from semproj.lexicon.guessing import Features, Guesser
from semproj.lexicon.learning import SUPPORT, LemmaLearner, Support
from semproj.lexicon.usage import count_usage
from semproj.runs.lexicon import lexicon_of
from semproj.runs.run import Run
from semproj.text.normal import has_letters, lower
from semproj.wordnets.princeton import load_wordnet
from training.gold import CHECKED_LEMMAS, PUD_PARTS, gold_words, treebank

NAMES = [*Features._fields, SUPPORT]


def gold_lemmas(run):
    """Yield each tagged form with its treebank lemma, unless the wordnet lists only the form."""
    wordnet = lexicon_of(run, "projected").wordnet
    trees = treebank(run.language.code)[PUD_PARTS["tuning"]]
    for sentence, tree in zip(run.sentences("projected"), trees, strict=False):
        gold = {word[:2]: word for word in gold_words(tree, sentence.translation, run.language)}
        for tag in sentence.word_tags():
            first = sentence.words[tag.start]
            word, synsets = gold.get((first.start, first.end)), [tag.senses[0].synset]
            if word and wordnet.attests(word.lemma, synsets) >= wordnet.attests(
                first.text, synsets
            ):
                yield lower(first.text, run.language), first.pos, wordnet.key(word.lemma)


def choices(run):
    """Yield the features of each form's readings, and which of them are right."""
    wordnet = lexicon_of(run, "projected").wordnet
    usage = count_usage(run.sentences("aligned"), run.language)
    forms = sorted({(form, pos) for form, pos, _ in usage.linked if has_letters(form)})
    learner = LemmaLearner(forms, {}, usage, wordnet, load_wordnet(), run.language)
    guesser, support = Guesser(learner.examples, learner.words), Support(learner.readings())
    for form, pos, lemma in sorted(set(gold_lemmas(run))):
        if (form, pos) in learner.attested:
            features = guesser.features(form, pos, learner.attested[form, pos])
            right = [wordnet.key(guess) == lemma for guess, _ in features]
            if any(right):
                yield (
                    [[*row, support.of(form, reading)] for reading, row in features.items()],
                    right,
                )


def main(folder):
    cases = [c for code in sorted(CHECKED_LEMMAS) for c in choices(Run.open(folder / code))]
    features, right = (np.concatenate([case[part] for case in cases]) for part in (0, 1))
    case_of = np.repeat(np.arange(len(cases)), [len(case[1]) for case in cases])

    def loss(values):
        odds = np.exp(features @ values)
        total, wanted = np.bincount(case_of, odds), np.bincount(case_of, odds * right)
        gradient = features.T @ (odds / total[case_of] - odds * right / wanted[case_of])
        return np.log(total / wanted).sum() + values @ values, gradient + 2 * values

    start = [load_weights("lemmas")[name] for name in NAMES]
    fitted = minimize(loss, start, jac=True, method="L-BFGS-B").x.round(2).tolist()
    save_weights("lemmas", dict(zip(NAMES, fitted, strict=True)))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
