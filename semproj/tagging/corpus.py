"""Learn each word's senses, and a vector for each, from a tagged corpus in the target language."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from semproj.inference.encoder import WIDTH, Matrix, cache_for, load_encoder, unit
from semproj.inference.machine import Machine
from semproj.lexicon.lexicon import Lexicon
from semproj.records import Sentence
from semproj.tagging.examples import MOST_EXAMPLES, Examples
from semproj.tagging.space import load_space
from semproj.text.english import english_words, set_english
from semproj.text.languages import Language


class WordSense(Struct, frozen=True, array_like=True, gc=False):
    lemma: str
    synset: str
    count: int
    documents: int


class SenseCounts(Struct):
    senses: list[WordSense] = []
    lemmas: dict[str, list[str]] = {}
    """The lemmas that the corpus gives each form, commonest first, unless that is the form."""


class MeanVectors(NamedTuple):
    """The mean encoder vector of each word sense: 8-bit values, and a scale for each row."""

    values: NDArray[np.int8]
    scales: Matrix

    def take(self, rows: Sequence[int]) -> "MeanVectors":
        return MeanVectors(self.values[list(rows)], self.scales[list(rows)])


NO_VECTORS = MeanVectors(np.zeros((0, WIDTH), np.int8), np.zeros(0, np.float32))


class CorpusSenses:
    """The word senses of a corpus, with vectors that are made when they are first needed.

    `means` returns the vectors of some rows of `counts.senses`, and may have to encode them.
    """

    def __init__(
        self,
        counts: SenseCounts | None = None,
        means: Callable[[Sequence[int]], MeanVectors] = NO_VECTORS.take,
    ) -> None:
        self.counts, self.means = counts or SenseCounts(), means
        self._of_synset: dict[str, list[int]] = defaultdict(list)
        for row, sense in enumerate(self.counts.senses):
            self._of_synset[sense.synset].append(row)
        # A last row of zeros stands for what the corpus lacks.
        width = load_space().width
        self.word_vectors = np.zeros((len(self.counts.senses) + 1, width), np.float32)
        self.synset_sums = np.zeros((len(self._of_synset) + 1, width), np.float32)
        self._synset_rows: dict[str, int] = {}

    def __bool__(self) -> bool:
        return bool(self.counts.senses)

    @classmethod
    def fit(
        cls, sentences: Sequence[Sentence], lexicon: Lexicon, machine: Machine
    ) -> "CorpusSenses":
        """Count the senses now. A sentence is encoded only when one of its senses is needed."""
        counts, language = _count(sentences, lexicon), lexicon.language

        def group(lemma: str, synset: str) -> str:
            return f"{lexicon.key(lemma)} {synset}"

        @cache
        def examples() -> Examples:
            return Examples.of(
                sentences,
                lambda sentence: token_words(sentence, language),
                lambda token: [group(token.lemma or token.text, s.synset) for s in token.meanings],
            )

        def means(rows: Sequence[int]) -> MeanVectors:
            groups = [group(counts.senses[row].lemma, counts.senses[row].synset) for row in rows]
            encoder, store = load_encoder(machine), cache_for(language)
            vectors = examples().means(groups, encoder, store, "Encoding the corpus").words
            scales = np.maximum(np.abs(vectors).max(axis=1), 1e-9) / np.float32(127)
            return MeanVectors(np.rint(vectors / scales[:, None]).astype(np.int8), scales)

        return cls(counts, means)

    def synset_rows(self, synsets: Iterable[str]) -> NDArray[np.intp]:
        """Return each prepared synset's row in `synset_sums`."""
        return np.array([self._synset_rows.get(synset, -1) for synset in synsets], np.intp)

    def prepare(self, synsets: Iterable[str]) -> None:
        """Fill in the vectors of these synsets, and of their words."""
        new = sorted({s for s in synsets if s in self._of_synset and s not in self._synset_rows})
        if not new:
            return
        rows = [row for synset in new for row in self._of_synset[synset]]
        means = self.means(rows)
        shifted = load_space().shifted(means.values * means.scales[:, None])
        self.word_vectors[rows] = unit(shifted)
        sizes = np.minimum([self.counts.senses[row].count for row in rows], MOST_EXAMPLES)
        starts = np.cumsum([0, *(len(self._of_synset[synset]) for synset in new[:-1])])
        first = len(self._synset_rows)
        self.synset_sums[first : first + len(new)] = np.add.reduceat(
            shifted * sizes[:, None].astype(np.float32), starts
        )
        self._synset_rows.update(zip(new, range(first, first + len(new)), strict=True))


def _count(sentences: Iterable[Sentence], lexicon: Lexicon) -> SenseCounts:
    documents: dict[tuple[str, str], list[str]] = defaultdict(list)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for token in sentence.tokens:
            for sense in token.meanings:
                key = lexicon.key(token.lemma or token.text)
                documents[key, sense.synset].append(sentence.document.name)
                spellings[key][token.lemma or token.text] += 1
                forms[lexicon.key(token.text)][key] += 1
    return SenseCounts(
        [
            WordSense(spellings[key].most_common(1)[0][0], synset, len(names), len(set(names)))
            for (key, synset), names in sorted(documents.items())
        ],
        {
            form: [key for key, _ in keys.most_common()]
            for form, keys in sorted(forms.items())
            if list(keys) != [form]
        },
    )


def token_words(sentence: Sentence, language: Language) -> list[str]:
    """Return one string for each token of a tagged corpus, as the encoder should read it."""
    if language.code != "en":
        return [token.text.replace("_", " ") for token in sentence.tokens]
    if not sentence.english:
        set_english(sentence)
    return english_words(sentence)
