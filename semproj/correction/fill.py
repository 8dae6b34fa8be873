"""Give senses to words that projection left without one."""

from collections.abc import Iterable

from semproj.correction.features import Context
from semproj.formats.units import target_side, units
from semproj.lexicon.lexicon import CONTENT, Lexicon
from semproj.records import DAMAGE, LETTER_OF_POS, OTHER, Evidence, Sense, Sentence, Tag
from semproj.tagging.bayes import NaiveBayes
from semproj.text.normal import has_inner_capital
from semproj.wordnets.princeton import INSTANCE_OF, WordNet

_MIN_CONFIDENCE = 0.7
"""The confidence that a filled tag needs: about the precision of projected tags."""


def untagged_positions(sentence: Sentence, lexicon: Lexicon) -> list[int]:
    """Return the positions of the content words that have no tag, not even a rejected one."""
    if set(sentence.flags) - {"unk", "short", "long"}:
        return []
    covered = {position for tag in sentence.tags for position in tag.positions}
    # Leave out parts of names and multiwords, which do not mean what they would alone, and
    # translations of English function words, which may only look like nouns.
    tokens = sentence.tokens
    covered.update(
        link.target
        for link in sentence.links
        if (token := tokens[link.source]).attrs.get("pos", "").startswith("NNP")
        or token.name
        or (token.attrs.get("cmd") == "ignore" and sentence.words[link.target].pos == OTHER)
        or ("_" in token.text and "_" not in sentence.words[link.target].lemma)
    )
    return [
        position
        for position, word in enumerate(sentence.words)
        if position not in covered
        and DAMAGE not in word.text
        and not (word.text.isascii() and len(word.text) <= 2)  # mostly symbols and units
        and lexicon.class_of(word) == CONTENT
    ]


def fill_single_senses(sentence: Sentence, context: Context) -> None:
    """Tag words that have one sense in the wordnet, if such tags are reliable in this run."""
    for position in untagged_positions(sentence, context.lexicon):
        word = sentence.words[position]
        synsets = context.lexicon.wordnet.synsets(word.lemma)
        if len(synsets) != 1:
            continue
        (synset,) = synsets
        # A name needs a capital and a common noun must have none: "oh" is not Ohio.
        is_name = bool(context.english.related(synset, INSTANCE_OF))
        is_capital = has_inner_capital(sentence.words, position)
        if is_name != is_capital and (is_name or not context.lexicon.grammar.capital_nouns):
            continue
        agreement = context.others.whole.single_sense_agreement[synset[-1]]
        count, total = context.others.share_of_lemma(word.lemma, synset)
        confidence = round((count + agreement) / (total + 1), 3)
        if LETTER_OF_POS.get(word.pos, "n") == synset[-1] and confidence >= _MIN_CONFIDENCE:
            add_filled(sentence, position, context.english.sense_in(synset), confidence, True)


def add_filled(
    sentence: Sentence, position: int, sense: Sense, confidence: float, attested: bool
) -> None:
    lemma = sentence.words[position].lemma
    tag_id, evidence = f"{sentence.id}.f{position:03}", Evidence(attested=attested)
    sentence.tags.append(
        Tag(tag_id, "filled", None, [sense], position, position + 1, lemma, evidence, confidence)
    )
    sentence.tags.sort(key=lambda tag: tag.start)


class TaggerFill:
    """`--fill`: tags the remaining words with naive Bayes, trained on the run."""

    def __init__(self, sentences: Iterable[Sentence], lexicon: Lexicon, english: WordNet) -> None:
        self._lexicon, self._english = lexicon, english
        self._tagger = NaiveBayes([target_side(sentence) for sentence in sentences], lexicon)

    def fill(self, sentences: Iterable[Sentence]) -> None:
        for sentence in sentences:
            untagged = set(untagged_positions(sentence, self._lexicon))
            positions = [unit.words.start for unit in units(sentence)]
            plain = target_side(sentence)
            for index, position in enumerate(positions):
                if position in untagged and plain.tokens[index].pos in LETTER_OF_POS:
                    self._fill_word(sentence, position, plain, index)

    def _fill_word(self, sentence: Sentence, position: int, plain: Sentence, index: int) -> None:
        """Tag one word. The confidence is the sense's share of its tags, and is not calibrated."""
        counts = self._tagger.counts(plain.tokens[index])
        if counts:
            synset = self._tagger.choose(plain, index, sorted(counts))
            share = round(counts[synset] / (counts.total() + 2), 3)
            attested = self._lexicon.wordnet.attests(plain.tokens[index].lemma, [synset])
            add_filled(sentence, position, self._english.sense_in(synset), share, attested)
