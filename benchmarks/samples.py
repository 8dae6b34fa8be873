"""What `--sample N` covers of SemCor, beside its first N sentences.

python -m benchmarks.samples
"""

from benchmarks.measure import header, row
from semproj.formats.corpus import SEMCOR, open_corpus
from semproj.runs.stages.source import most_senses

SIZES = (40, 2000, 3500, 5000, 10_000)


def measure(name, sentences):
    synsets = {sense.synset for s in sentences for token in s.tokens for sense in token.meanings}
    tokens = sum(len(s.tokens) for s in sentences)
    row(name, f"{len(synsets):,}", f"{tokens:,}", tokens / len(sentences))


if __name__ == "__main__":
    with open_corpus(SEMCOR) as corpus:
        everything = list(corpus.sentences())
    header("Sentences", "Synsets", "English tokens", "In a sentence")
    for size in SIZES:
        measure(f"--sample {size}", [everything[at] for at in most_senses(everything, size, 0)])
        measure(f"--limit {size}", everything[:size])
