"""`correct --fill`: tag the remaining words with a naive Bayes tagger trained on the run."""

from collections.abc import Iterable

from semproj.correction.fill import add_filled, untagged_positions
from semproj.formats.units import target_side, units
from semproj.lexicon.lexicon import Lexicon
from semproj.records import LETTER_OF_POS, Sentence
from semproj.tagging.bayes import NaiveBayes
from semproj.tagging.problems import Problem
from semproj.wordnets.princeton import WordNet


class TaggerFill:
    def __init__(self, sentences: Iterable[Sentence], lexicon: Lexicon, english: WordNet) -> None:
        self._lexicon, self._english = lexicon, english
        self._tagger = NaiveBayes([target_side(sentence) for sentence in sentences])

    def fill(self, sentences: Iterable[Sentence]) -> None:
        for sentence in sentences:
            untagged = set(untagged_positions(sentence, self._lexicon))
            positions = [unit.words.start for unit in units(sentence)]
            plain = target_side(sentence)
            for index, position in enumerate(positions):
                if position in untagged and plain.tokens[index].pos in LETTER_OF_POS:
                    self._fill_word(sentence, position, Problem("", plain, index, []))

    def _fill_word(self, sentence: Sentence, position: int, problem: Problem) -> None:
        """Tag one word. The confidence is the sense's share of its tags, and is not calibrated."""
        counts = self._tagger.counts(problem.word)
        if counts:
            problem = problem._replace(candidates=sorted(counts))
            synset = problem.candidates[self._tagger.posterior(problem).argmax()]
            share = round(counts[synset] / (counts.total() + 2), 3)
            attested = self._lexicon.wordnet.attests(problem.token.lemma, [synset])
            add_filled(sentence, position, self._english.sense_in(synset), share, attested)
