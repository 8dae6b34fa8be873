"""Run a converted translation model on pieces of text."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from semproj.errors import ResourceError
from semproj.inference import shortlist as shortlists
from semproj.inference.families import prompt_for
from semproj.inference.machine import (
    Machine,
    check_not_gpu,
    length_sorted_batches,
    map_batches,
    tuned_ctranslate2,
)
from semproj.inference.subwords import END, Subwords, read_vocabulary
from semproj.system.cache import Cache
from semproj.system.progress import Advance, ignore
from semproj.text.languages import Language
from semproj.text.normal import normalise

Tokens = list[str]
PREPARATION = 2
"""Raise it when a model would be given other pieces or tokens, so that no run mixes the two."""
BATCH_TOKENS = 2048
_SMALL_MODEL_BYTES = 150 * 2**20  # t5-small and most of OPUS-MT
_LOGITS = 2**25
"""The limit on a batch's tokens times the vocabulary, while every token's logits are kept."""
_LONGEST_EXAMPLE = 300  # the shortlist is learnt from sentences of at most so many characters
_MOST_TOKENS = 500  # Marian has 512 positions


class Hypothesis(NamedTuple):
    text: str
    finished: bool
    """False if the model was stopped at the length limit."""


@dataclass(frozen=True)
class Search:
    """How the model searches for a translation."""

    beam: int = 1
    no_repeat: int = 0
    length_factor: float = 2.2
    """The limit on output tokens for each source token, so that a loop ends soon."""
    shortlist: bool = False
    """Whether to try the decoder's shortlist before the whole vocabulary."""
    batch_tokens: int = BATCH_TOKENS


def batch_tokens_for(folder: Path) -> int:
    """Return the batch size for a converted model. Larger is faster, but needs more memory."""
    is_small = (folder / "model.bin").stat().st_size < _SMALL_MODEL_BYTES
    return 2 * BATCH_TOKENS if is_small else BATCH_TOKENS


def _normaliser_for(family: str) -> Callable[[str], str]:
    """Return what made the punctuation of a family's training text plain.

    The tokenisers of OPUS-MT and NLLB leave this step out, and read `’`, `“` or `—` as unknown.
    """
    if family not in ("marian", "nllb"):
        return str
    from sacremoses import MosesPunctNormalizer

    return MosesPunctNormalizer("en").normalize


class Decoder:
    def __init__(self, folder: Path, name: str, language: Language, machine: Machine) -> None:
        self.language = language
        self.prompt = prompt_for(folder, name, language)
        self.compute_type = machine.compute_type(half_is_safe=self.prompt.family != "t5")
        self._folder, self._machine = folder, machine
        try:
            self._subwords = Subwords(folder)
            self._model = self._load()
            # CTranslate2's own converters for Marian and Fairseq set this.
            self._adds_end = json.loads((folder / "config.json").read_bytes()).get("add_source_eos")
        except (RuntimeError, ValueError, OSError) as error:
            check_not_gpu(error)
            raise ResourceError(
                f"{name}: cannot load it ({str(error).splitlines()[0]}). "
                "Give a model with its weights and its tokeniser's files."
            ) from None
        self._normalise = _normaliser_for(self.prompt.family)
        self._vocabulary = read_vocabulary(folder, "target")
        self._ids = {token: index for index, token in enumerate(self._vocabulary)}
        self.shortlist: frozenset[str] = frozenset()
        """The tokens that `learn_shortlist` chose, if any."""
        self._learnt_from: list[str] = []

    def _load(self, files: dict[str, Any] | None = None) -> Any:
        return tuned_ctranslate2().Translator(
            str(self._folder),
            self._machine.ct2_device,
            compute_type=self.compute_type,
            inter_threads=self._machine.replicas,
            intra_threads=1,
            files=files,
        )

    def tokens(self, text: str) -> list[str]:
        """Return the subwords of an English text."""
        return self._subwords.of_source(self._normalise(text))

    def can_write(self, letter: str) -> bool:
        return letter in self._ids

    def source_tokens(self, text: str) -> list[str]:
        """Return all that the encoder reads for an English text: prompt, subwords and end."""
        return [*self.prompt.source_tokens, *self.tokens(self.prompt.text + text), END]

    def decode(
        self, texts: Sequence[str], search: Search, advance: Advance = ignore
    ) -> list[Hypothesis]:
        sources = [self.source_tokens(text) for text in texts]
        if search.shortlist and self.shortlist:
            found = self._with_shortlist(sources, search, advance)
        else:
            found = self._hypotheses(sources, search, advance)
        return list(map(self._hypothesis, found))

    def _with_shortlist(
        self, sources: list[Tokens], search: Search, advance: Advance
    ) -> list[Tokens]:
        """Translate a sample in full, and use the shortlist for the rest if it would have done."""
        every = shortlists.CHECKED_EVERY
        checked = self._hypotheses(sources[::every], search, advance)
        blocked = sum(
            not shortlists.not_copied(written, source) <= self.shortlist
            for source, written in zip(sources[::every], checked, strict=True)
        )
        is_enough = blocked <= shortlists.MOST_BLOCKED * len(checked)
        others = [source for index, source in enumerate(sources) if index % every]
        rest = iter(self._hypotheses(others, search, advance, use_vmap=is_enough))
        return [next(rest) if i % every else checked[i // every] for i in range(len(sources))]

    def _hypotheses(
        self, sources: list[Tokens], search: Search, advance: Advance, *, use_vmap: bool = False
    ) -> list[Tokens]:
        def run(batch: list[Tokens]) -> list[Tokens]:
            return [r.hypotheses[0] for r in self._translate(batch, search, use_vmap=use_vmap)]

        budget = search.batch_tokens * self._machine.batch_factor // search.beam
        batches = length_sorted_batches([len(source) for source in sources], budget)
        return map_batches(run, sources, batches, self._machine.replicas, advance)

    def _translate(self, batch: list[Tokens], search: Search, **options: bool) -> Any:
        prefix = list(self.prompt.target_tokens)
        longest = max(map(len, batch)) - len(self.source_tokens("")) + 1
        return self._model.translate_batch(
            [source[:-1] for source in batch] if self._adds_end else batch,
            [prefix] * len(batch) if prefix else None,
            beam_size=search.beam,
            no_repeat_ngram_size=search.no_repeat,
            max_input_length=0,
            max_decoding_length=min(int(longest * search.length_factor) + 10, _MOST_TOKENS),
            return_end_token=True,
            **options,
        )

    def learn_shortlist(self, texts: Sequence[str]) -> None:
        """Set the shortlist from some of the corpus's English. With no texts, there is none.

        It depends on the model, the language and the texts alone, and is kept in the cache.
        A GPU gains too little from one.
        """
        usable = [text for text in texts if len(text) <= _LONGEST_EXAMPLE]
        examples = usable[:: max(1, len(usable) // shortlists.SENTENCES)][: shortlists.SENTENCES]
        if examples == self._learnt_from or self._machine.ct2_device != "cpu":
            return
        tokens: frozenset[str] = frozenset()
        if examples:
            code = [__name__, shortlists.__name__, Subwords.__module__]
            model = [self._folder.name, self.compute_type, tuned_ctranslate2().__version__]
            cache = Cache("shortlists", code, [model, self.prompt, examples])
            tokens = frozenset(cache.value(list[str], lambda: self._choose_shortlist(examples)))
        if tokens:
            # CTranslate2 reads the map only while it loads, and the folder serves every language.
            files = {file.name: file.read_bytes() for file in self._folder.iterdir()}
            source_vocabulary = read_vocabulary(self._folder, "source")
            vmap = shortlists.vocabulary_map(tokens, source_vocabulary, self._vocabulary)
            self._model = self._load(files | {"vmap.txt": vmap})
        self.shortlist, self._learnt_from = tokens, examples

    def _choose_shortlist(self, texts: list[str]) -> list[str]:
        size = len(self._vocabulary)

        def observation(source: Tokens, result: Any) -> shortlists.Observation:
            written = shortlists.not_copied(result.hypotheses[0], source)
            margins = shortlists.margins_of(np.stack(result.logits[0]).reshape(-1, size))
            return shortlists.Observation([self._ids[token] for token in written], margins)

        def observe(batch: list[Tokens]) -> list[shortlists.Observation]:
            results = self._translate(batch, Search(), return_logits_vocab=True)
            return list(map(observation, batch, results))

        sources = [self.source_tokens(text) for text in texts]
        batches = length_sorted_batches([len(source) for source in sources], _LOGITS // size)
        observations = map_batches(observe, sources, batches, self._machine.replicas, ignore)
        return shortlists.choose_tokens(observations, self._vocabulary)

    def _hypothesis(self, tokens: Tokens) -> Hypothesis:
        return Hypothesis(
            normalise(self._subwords.text(tokens), self.language), tokens[-1:] == [END]
        )


@lru_cache(1)  # a command for many languages holds one model at a time
def load_decoder(folder: Path, name: str, language: Language, machine: Machine) -> Decoder:
    return Decoder(folder, name, language, machine)
