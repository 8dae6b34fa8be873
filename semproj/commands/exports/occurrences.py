"""Find the words of a translation whose sense is known, as evidence for wordnet entries."""

from collections import Counter
from collections.abc import Iterator
from functools import cache, lru_cache

from msgspec import Struct

from semproj.lexicon.lemmas import Lemmatiser
from semproj.records import LETTER_OF_POS, Sentence, Token
from semproj.text.languages import find_language
from semproj.text.normal import has_letters
from semproj.wordnets.princeton import WordNet


class Occurrence(Struct, gc=False):
    """One use of a lemma in a known sense."""

    synset: str
    lemma: str
    form: str
    english_lemma: str
    similarity: float
    confidence: float | None
    """The confidence of the word's tag, or None if it has no tag."""
    is_guess: bool
    is_rejected: bool = False


def find_occurrences(sentence: Sentence, english: WordNet) -> Iterator[Occurrence]:
    """Yield the sentence's tags, and its translations of English words that have only one sense.

    Names are left out. So are filled-in and hinted tags, since they only repeat the wordnet.
    """
    for tag in sentence.word_tags():
        evidence = tag.evidence
        is_own = tag.origin == "verified" or (tag.source is not None and not evidence.hinted)
        if is_own and has_letters(tag.lemma):
            for sense in tag.current or tag.senses:
                yield Occurrence(
                    sense.synset, tag.lemma, sentence.surface(tag), tag.english_lemma,
                    evidence.similarity, tag.confidence, evidence.guessed_lemma, not tag.current,
                )  # fmt: skip
    # In the sample's small WordNet, nearly every word has one sense.
    if english.is_whole and not sentence.verified:
        yield from _monosemous_words(sentence, english)


def _monosemous_words(sentence: Sentence, english: WordNet) -> Iterator[Occurrence]:
    """Yield the words that are linked one-to-one to an untagged English word with one sense.

    This matters because half of SemCor has tags on its verbs only.
    """
    links = [link for link in sentence.links if _is_untagged_word(sentence.tokens[link.source])]
    if not links:
        return
    sources = Counter([link.source for link in sentence.links])
    targets = Counter([link.target for link in sentence.links])
    tagged = {position for tag in sentence.tags for position in tag.positions}
    for link in links:
        token, word = sentence.tokens[link.source], sentence.words[link.target]
        if (
            word.pos == token.pos
            and sources[link.source] == targets[link.target] == 1
            and link.target not in tagged
            and link.source not in sentence.hints
            and word.start in sentence.usable_span(token)
            and word.text.replace(" ", "").isalpha()
            and word.text.lower() != token.text  # it may have been left in English
            and (sense := _only_sense(token.text, token.pos, english))
        ):
            synset, english_lemma = sense
            yield Occurrence(
                synset, word.lemma, word.text, english_lemma, link.similarity, None, word.guessed
            )


def _is_untagged_word(token: Token) -> bool:
    """Return whether the token is a content word, and no name, that nobody has tried to tag.

    SemCor marks with `ot` the words for which its annotators found no sense.
    """
    is_untagged = not token.tagged and token.pos in LETTER_OF_POS and not token.name
    return is_untagged and token.text.islower() and "ot" not in token.attrs


@lru_cache(2**17)
def _only_sense(text: str, pos: str, english: WordNet) -> tuple[str, str] | None:
    """Return the word's synset and lemma, if it has exactly one sense in this part of speech."""
    senses = {
        synset: lemma
        for lemma in dict.fromkeys([text, _english_lemmatiser().lemma(text, pos)])
        for synset in english.synsets(lemma)
        if synset[-1] == LETTER_OF_POS[pos]
    }
    return senses.popitem() if len(senses) == 1 else None


@cache
def _english_lemmatiser() -> Lemmatiser:
    return Lemmatiser(find_language("en"))
