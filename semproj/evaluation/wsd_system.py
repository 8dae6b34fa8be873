"""A tagger and its baselines, trained without the sentences of the test set."""

from dataclasses import replace
from functools import cached_property

from semproj.errors import InputError
from semproj.evaluation.overlap import fingerprints, without_test
from semproj.evaluation.wsd_benchmark import Guesses, Instance, WsdBenchmark
from semproj.formats.corpus import SEMCOR, open_corpus
from semproj.runs.training import Training
from semproj.system.progress import warn
from semproj.tagging.bayes import NaiveBayes
from semproj.tagging.candidates import Vocabulary
from semproj.tagging.corpus import SenseCounts
from semproj.tagging.evidence import EMBEDDING, Answer
from semproj.tagging.folder import SavedTagger
from semproj.tagging.tagger import Tagger
from semproj.tagging.texts import TagOptions
from semproj.wordnets import princeton

TAGGERS = ("mfs", "nb", "embedding", "fusion")
FIRST_SENSE, ENGLISH_FREQUENCY = "first sense", "English-only mfs"
ENGLISH_EMBEDDING, ENGLISH_FUSION = "English-only embedding", "English-only fusion"


class WsdSystem:
    """Answers one test set. If `plain` is given, it tags the plain text with those settings."""

    def __init__(
        self, bench: WsdBenchmark, source: Training | SavedTagger, plain: TagOptions | None = None
    ) -> None:
        self._bench, self._plain = bench, plain
        if isinstance(source, SavedTagger):
            _check_saved(source, bench)
            self.signature, edition = source.manifest.signature, source.manifest.wordnet
            self._lexicon, self._corpus = source.lexicon(), source.corpus()
        else:
            source = _without_test(source, bench)
            self.signature, edition = source.signature, source.edition
            self._lexicon, self._corpus = source.lexicon, source.counts()
        self.source = source
        # An inventory names synsets that the sample's small WordNet lacks.
        self._edition = princeton.FULL if bench.inventory else edition

    def shown_with(self, name: str) -> list[str]:
        """Return the named tagger, and the others that take little extra time to score."""
        if self._plain:
            return [name]
        if name in ("mfs", "nb"):
            return ["mfs", "nb"]
        has_sentences = isinstance(self.source, Training) and (self._corpus or self._uses_semcor)
        return list(TAGGERS) if has_sentences else ["embedding", "fusion"]

    def baselines(self, name: str) -> list[str]:
        """Return the taggers that use no translation, where they differ from this one."""
        if self._plain:
            return [ENGLISH_FUSION] if self._corpus else []
        if self._bench.language.code == "en":
            has_untrained = self._corpus and name in ("embedding", "fusion")
            return [FIRST_SENSE, ENGLISH_FUSION] if has_untrained else [FIRST_SENSE]
        if self._corpus:
            return [ENGLISH_FREQUENCY, ENGLISH_EMBEDDING, ENGLISH_FUSION]
        return [ENGLISH_FREQUENCY]

    def guesses(self, name: str) -> Guesses:
        bench = self._bench
        if name in (FIRST_SENSE, ENGLISH_FREQUENCY, "mfs", "nb"):
            instances = bench.instances(self._vocabulary)
            return {instance.id: Answer(self._by_counts(name, instance)) for instance in instances}
        tagger = self.tagger if name in TAGGERS else self._untrained
        if self._plain:
            return bench.from_plain_text(tagger, self._plain)
        weights = EMBEDDING if name.endswith("embedding") else tagger.weights_among_given
        return bench.from_given_words(tagger, weights)

    def _by_counts(self, name: str, instance: Instance) -> str:
        _, sentence, position, candidates = instance
        if name == "nb":
            return self._bayes.choose(sentence, position, candidates)
        if name == "mfs":
            return max(candidates, key=self._bayes.counts(sentence.tokens[position]).__getitem__)
        return candidates[0]

    @cached_property
    def tagger(self) -> Tagger:
        return Tagger(self._lexicon, self._edition, self._corpus, self._bench.machine)

    @cached_property
    def _untrained(self) -> Tagger:
        return Tagger(self._lexicon, self._edition, SenseCounts(), self._bench.machine)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self._lexicon, princeton.load_wordnet(self._edition), self._corpus)

    @property
    def _uses_semcor(self) -> bool:
        is_named = isinstance(self.source, Training) and self.source.has_semcor
        return is_named and self._bench.language.code == "en"

    @cached_property
    def _bayes(self) -> NaiveBayes:
        if isinstance(self.source, SavedTagger):
            raise InputError(
                f"{self.source.path}: mfs and nb learn from sentences, which a saved tagger does "
                "not keep. Give the run or the corpus."
            )
        sentences, bench = self.source.sentences, self._bench
        if self._uses_semcor:
            with open_corpus(SEMCOR) as corpus:
                semcor = without_test(list(corpus.sentences()), bench.sentences, bench.language)
            sentences = [*sentences, *semcor]
        return NaiveBayes(sentences, self._lexicon)


def _without_test(training: Training, bench: WsdBenchmark) -> Training:
    kept = without_test(training.sentences, bench.sentences, bench.language)
    if dropped := len(training.sentences) - len(kept):
        if not any(token.meanings for sentence in kept for token in sentence.tokens):
            raise InputError(
                "Every tagged training sentence is in the test set. Train on other text, or split "
                "it with `semproj export --dev`."
            )
        warn(f"{dropped:,} training sentences are in the test set, and are left out.")
    return replace(training, sentences=kept)


def _check_saved(saved: SavedTagger, bench: WsdBenchmark) -> None:
    if saved.language.code != bench.language.code:
        raise InputError(
            f"{saved.path}: it is for {saved.language.name}, and the test set is in "
            f"{bench.language.name}. Give a tagger in the test set's language."
        )
    if shared := saved.sentences() & fingerprints(bench.sentences, bench.language):
        raise InputError(
            f"{saved.path}: it was trained on {len(shared):,} of the test sentences. Give its run "
            "or corpus instead, so that they can be left out."
        )
