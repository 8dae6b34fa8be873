"""Train taggers on a corpus and score them on a test set in Raganato's format."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from semproj import __version__
from semproj.errors import InputError
from semproj.evaluation import scoring
from semproj.evaluation.gold import check_gold, select_documents, write_predictions
from semproj.evaluation.overlap import without_test
from semproj.evaluation.training import Training, read_training
from semproj.formats import raganato
from semproj.inference.catalogue import ENCODER
from semproj.inference.encoder import load_encoder
from semproj.inference.machine import Machine
from semproj.progress import notice
from semproj.records import LETTER_OF_POS, Token
from semproj.significance import Comparison
from semproj.store.scores import StoredScore, save_score
from semproj.tagging.bayes import NaiveBayes
from semproj.tagging.embeddings import Embedder
from semproj.tagging.problems import Problem, word_key
from semproj.tagging.taggers import ENGLISH_EMBEDDING, ENGLISH_FREQUENCY, TAGGERS, Taggers
from semproj.wordnets.labels import Labels
from semproj.wordnets.omw import load_target_wordnet
from semproj.wordnets.princeton import load_wordnet
from semproj.wordnets.target import TargetWordnet

FIRST_SENSE = "first sense"


@dataclass(frozen=True)
class WsdTest:
    data: Path
    inventory: Path | None = None
    babelnet_map: Path | None = None
    documents: str | None = None


@dataclass
class WsdScores:
    tagger: str
    scores: dict[str, scoring.Score]
    by_pos: dict[str, scoring.Score]
    comparisons: dict[str, Comparison]
    """`tagger` first, and the named one second."""
    signature: str


class Bench:
    """A test set, on which any number of corpora can be tried."""

    def __init__(self, test: WsdTest, machine: Machine) -> None:
        self.language = raganato.find_file_language(test.data)
        self._english = load_wordnet()
        labels = Labels(self._english, test.babelnet_map)
        sentences = list(raganato.read_raganato(test.data, labels))
        names = select_documents([sentence.document.name for sentence in sentences], test.documents)
        self._sentences = [sentence for sentence in sentences if sentence.document.name in names]
        scored = [
            token for sentence in self._sentences for token in sentence.tokens if token.tagged
        ]
        self.gold = {
            token.attrs["id"]: [sense.synset for sense in token.senses] for token in scored
        }
        self.pos = {token.attrs["id"]: token.pos for token in scored}
        check_gold(list(self.gold.values()), test.data)
        self._inventory = (
            raganato.read_inventory(test.inventory, labels) if test.inventory else None
        )
        self._embedder = Embedder(lambda: load_encoder(machine), self._english)

    def taggers(self, training: Training) -> Taggers:
        sentences, english = (
            without_test(side, self._sentences) for side in (training.sentences, training.english)
        )
        if not any(token.meanings for sentence in sentences for token in sentence.tokens):
            raise InputError(
                "Every tagged training sentence is in the test set. Train on other text, or split "
                "it with `semproj export --dev`."
            )
        if dropped := len(training.sentences) - len(sentences):
            notice(f"{dropped:,} training sentences are in the test set, and are left out.")
        bayes = NaiveBayes(sentences)
        needs_wordnet = self._inventory is None and self.language.code != "en"
        wordnet = load_target_wordnet(self.language) if needs_wordnet else TargetWordnet()
        problems = [
            Problem(token.attrs["id"], sentence, position, self._candidates(token, bayes, wordnet))
            for sentence in self._sentences
            for position, token in enumerate(sentence.tokens)
            if "id" in token.attrs
        ]
        return Taggers(problems, bayes, sentences, english, self._embedder, self._english)

    def _candidates(self, token: Token, bayes: NaiveBayes, wordnet: TargetWordnet) -> list[str]:
        """Commonest in English first, which is every tagger's back-off."""
        word, own = word_key(token), self._english_senses(token)
        if self._inventory is not None:
            found = set(self._inventory.get(word, ()))
        else:
            listed = own or [s for s in wordnet.synsets(token.lemma) if _has_pos(s, token)]
            found = {*listed, *bayes.counts(word)}
        rank = {synset: position for position, synset in enumerate(own)}
        return sorted(found, key=lambda s: (rank.get(s, len(own)), -self._english.frequency(s), s))

    def _english_senses(self, token: Token) -> list[str]:
        """For an English test set, the word's senses in WordNet's order."""
        is_english = self.language.code == "en"
        return [s for s in self._english.synsets(token.lemma) if is_english and _has_pos(s, token)]


def _has_pos(synset: str, token: Token) -> bool:
    return LETTER_OF_POS.get(token.pos, synset[-1]) == synset[-1]


def evaluate_wsd(
    train: Sequence[str],
    test: WsdTest,
    *,
    tagger: str = "fusion",
    compare: str | None = None,
    stage: str | None = None,
    min_confidence: float = 0.0,
    predictions: Path | None = None,
    machine: Machine | None = None,
) -> WsdScores:
    """`train` and `compare` name runs or tagged corpora; `compare` may also be a stage."""
    if tagger not in TAGGERS:
        raise InputError(f"Unknown tagger {tagger!r}. Give one of {', '.join(TAGGERS)}.")
    bench = Bench(test, machine or Machine())

    def read(names: Sequence[str], own_stage: str | None) -> Training:
        return read_training(names, bench.language, own_stage, min_confidence, test.babelnet_map)

    training, rival = read(train, stage), None
    if compare in ("projected", "corrected"):
        rival = read(train, compare)
    elif compare:
        rival = read([compare], stage)
    taggers = bench.taggers(training)
    names = TAGGERS if tagger in ("embedding", "fusion") else TAGGERS[:2]
    answers = {name: taggers.answers(name) for name in names}
    baseline = FIRST_SENSE if bench.language.code == "en" else ENGLISH_FREQUENCY
    others = {baseline: taggers.answers(ENGLISH_FREQUENCY)}
    if bench.language.code != "en":
        others[ENGLISH_EMBEDDING] = taggers.answers(ENGLISH_EMBEDDING)
    if rival:
        others[f"{tagger} on {compare}"] = bench.taggers(rival).answers(tagger)
    chosen, gold = answers[tagger], bench.gold
    if predictions:
        write_predictions(chosen, gold, predictions)
    found = WsdScores(
        tagger,
        {name: scoring.score(own, gold) for name, own in (answers | others).items()},
        {
            pos: scoring.score(chosen, {key: gold[key] for key in gold if bench.pos[key] == pos})
            for pos in sorted(set(bench.pos.values()))
        },
        {name: scoring.compare(chosen, own, gold) for name, own in others.items()},
        f"train:{training.signature}|min-confidence:{min_confidence}|test:{test.data.name}|"
        f"documents:{test.documents or 'all'}|"
        f"candidates:{test.inventory.name if test.inventory else 'wordnet+corpus'}|"
        f"encoder:{ENCODER.signature}|semproj:{__version__}",
    )
    if len(train) == len(training.runs) == 1:
        run, digest = training.runs[0]
        figures = {name: (score.f1, *score.f1_interval) for name, score in found.scores.items()}
        save_score(
            run, StoredScore(f"WSD: F1 on {test.data.name}", found.signature, figures, digest)
        )
    return found
