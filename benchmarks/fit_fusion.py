"""Fit models/fusion.json on SemEval-2013 French d001-d005, with taggers trained on a French run.

Usage: python benchmarks/fit_fusion.py RUN
"""

import json
import sys
from collections import Counter
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp

from data import BABELNET_MAP, DATA, TUNING, gold
from semproj.evaluation.training import read_training
from semproj.evaluation.wsd import Bench, WsdTest
from semproj.inference.machine import Machine

PENALTY = 0.5


def main():
    bench = Bench(
        WsdTest(gold("fr"), DATA / "wsd/inventory.fr.txt", BABELNET_MAP, TUNING), Machine()
    )
    taggers = bench.taggers(read_training([sys.argv[1]], bench.language, None, 0.0, None))
    problems = [
        p
        for p in taggers.problems
        if len(p.candidates) > 1 and set(p.candidates) & set(bench.gold.get(p.id, ()))
    ]
    repeats = Counter(problem.word for problem in problems)
    names = list(taggers.evidence(problems[0]))
    rows = [
        (
            np.array(list(taggers.evidence(p).values())).T,
            np.isin(p.candidates, bench.gold[p.id]),
            repeats[p.word] ** -0.5,  # so that a few frequent words do not decide the weights
        )
        for p in problems
    ]

    def loss(weights):
        misses = (
            share * (logsumexp(x @ weights) - logsumexp(x[right] @ weights))
            for x, right, share in rows
        )
        return sum(misses) + PENALTY * weights @ weights

    fitted = dict(
        zip(names, minimize(loss, np.zeros(len(names)), method="L-BFGS-B").x.round(3), strict=True)
    )
    (Path(__file__).parent.parent / "models/fusion.json").write_text(
        json.dumps(fitted, indent=2) + "\n"
    )


if __name__ == "__main__":
    main()
