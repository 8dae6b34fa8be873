"""Score the ranking of French wordnet entries against reference wordnets.

python -m benchmarks.lexicon RUN     a French run that was made with `--wordnet none`
"""

import sys

import numpy as np

from training.fit_pairs import judged_pairs

SIZES = (8_000, 12_000, 16_000, 20_000, 24_000, 32_000)


def main():
    counts, pairs, is_listed, held_out = judged_pairs(sys.argv[1])
    counts.rank(pairs)
    order = np.argsort([-pair.confidence for pair in pairs], kind="stable")
    print("| Best pairs | Least confidence | Found, % | Found among held-out synsets, % |")
    print("|---|---|---|---|")
    for size in (*(size for size in SIZES if size < len(pairs)), len(pairs)):
        best = order[:size]
        figures = (100 * is_listed[part].mean() for part in (best, best[held_out[best]]))
        cells = (f"{size:,}", f"{pairs[best[-1]].confidence:.2f}", *(f"{f:.1f}" for f in figures))
        print(f"| {' | '.join(cells)} |")
    shares = np.cumsum(is_listed[order]) / np.arange(1, len(pairs) + 1)
    print(f"\nThe best {np.flatnonzero(shares >= 0.65).max(initial=-1) + 1:,} pairs reach 65%.")


if __name__ == "__main__":
    main()
