"""Senses that take more than one word of the translation."""

from collections.abc import Iterator

from semproj.projection.lexicon import CONTENT, FUNCTION, HAVE, HELPER, PUNCTUATION, join_words
from semproj.projection.pair import LinkedPair, Place
from semproj.records import Token
from semproj.text.lemmas import in_dictionary
from semproj.text.normal import lookup_key

UNIT = 0.25
"""The certainty asked of each word of a multiword that the wordnet lacks."""
_LONGEST_UNIT = 5


def known_phrases(pair: LinkedPair, singles: list[Place], synsets: list[str]) -> Iterator[Place]:
    """Multiwords of the synset that stand in the sentence, over a word linked to the token."""
    for link in (place.link for place in sorted(singles, key=lambda place: -place.strength)):
        for start, end, lemma in _phrases_over(pair, link.target, synsets):
            content = [i for i in range(start, end) if pair.classes[i] != FUNCTION]
            if content and all(pair.is_free(i, link.source) for i in content):
                yield Place(start, end, lemma, link, attested=True)


def _phrases_over(
    pair: LinkedPair, position: int, synsets: list[str]
) -> Iterator[tuple[int, int, str]]:
    words, spellings = pair.words, pair.lexicon.spellings
    for lemma, parts in (phrase for s in synsets for phrase in pair.lexicon.phrases(s)):
        first, last = max(position - len(parts) + 1, 0), min(position, len(words) - len(parts))
        for start in range(first, last + 1):
            if all(
                spellings(part) & spellings(words[start + i].text) for i, part in enumerate(parts)
            ):
                yield start, start + len(parts), lemma
    for start in (position - 1, position):  # a segmenter may cut what the wordnet writes as one
        if 0 <= start < len(words) - 1 and words[start].end == words[start + 1].start:
            joined = words[start].text + words[start + 1].text
            if pair.lexicon.wordnet.attests(joined, synsets):
                yield start, start + 2, joined


def units(pair: LinkedPair, index: int, fitting: list[Place]) -> Iterator[Place]:
    """Adjacent words, all linked to this token alone, that the wordnet does not list."""
    token = pair.sentence.tokens[index]
    is_multiword = "_" in token.text or " " in token.text
    if not fitting or (fitting[0].attested and not is_multiword):
        return
    own = sorted(
        link.target
        for link in pair.links[index]
        if link.certainty >= UNIT
        and pair.owner[link.target] is link
        and pair.classes[link.target] in (CONTENT, HELPER)
    )
    if token.pos == "VERB":
        own = _verb_unit(pair, index, own) if is_multiword else []
    if len(own) < 2 or own[-1] - own[0] >= _LONGEST_UNIT:
        return
    words = pair.words[own[0] : own[-1] + 1]
    between = (pair.words[i].text for i in range(own[0], own[-1]) if i not in own)
    if all(lookup_key(text) in pair.lexicon.grammar.joiners for text in between):
        lemma = pair.lexicon.phrase_lemma(words, token.pos)
        link = fitting[0].link if fitting[0].start in own else pair.owner[own[-1]]
        yield Place(own[0], own[-1] + 1, lemma, link)


def _verb_unit(pair: LinkedPair, index: int, own: list[int]) -> list[int]:
    """`eu lieu` is a unit; `a établi` and `peut établir` are one verb."""
    endings = tuple(pair.lexicon.grammar.infinitive)
    if not own or not endings:
        return own
    verbs = [i for i in own if pair.lexicon.lemmatiser.lemma(pair.words[i].text).endswith(endings)]
    before = pair.owner.get(own[0] - 1)
    if not verbs and before and before.source == index and pair.classes[own[0] - 1] == HAVE:
        return [own[0] - 1, *own]
    return own if verbs == own[:1] else []


def with_light_verb(pair: LinkedPair, place: Place, token: Token) -> Place:
    """In `ব্যবহার করা` (use do) it takes both words to make the verb."""
    light = pair.lexicon.grammar.light
    if token.pos != "VERB" or not light or place.end == len(pair.words):
        return place
    noun, verb = pair.words[place.start : place.end + 1]
    verb_lemma = pair.lexicon.lemmatiser.lemma(verb.text, "VERB")
    if (
        pair.classes[place.start] != CONTENT
        or lookup_key(verb_lemma) not in light
        or not pair.is_free(place.end, place.link.source)
    ):
        return place
    lemma = join_words([noun, verb], [noun.text, verb_lemma])
    attested = pair.lexicon.wordnet.attests(lemma, (sense.synset for sense in token.senses))
    return Place(place.start, place.end + 1, lemma, place.link, attested or place.attested)


def with_preposition(pair: LinkedPair, place: Place, token: Token) -> Place:
    """`en particulier` is an adverb; `particulier` alone is not."""
    before = place.start - 1
    if token.pos != "ADV" or place.attested or before < 0:
        return place
    words = pair.words[before : place.end]
    if (
        lookup_key(words[0].text) not in pair.lexicon.grammar.joiners
        or pair.lexicon.wordnet.has_word(place.lemma, "r")
        or all(link.target != before for link in pair.links[place.link.source])
    ):
        return place
    return place._replace(start=before, lemma=pair.lexicon.phrase_lemma(words, "ADV"))


def with_reflexive(pair: LinkedPair, position: int, lemma: str, synsets: list[str]) -> str:
    """`s'est déroulée` has the lemma `se_dérouler`, where the wordnet says so."""
    pronouns = pair.lexicon.grammar.reflexive
    before = (lookup_key(word.text) for word in pair.words[max(position - 3, 0) : position])
    if pronouns.isdisjoint(before):
        return lemma
    joined = (pronoun + "_" * pronoun.isalpha() + lemma for pronoun in sorted(pronouns))
    return next((own for own in joined if pair.lexicon.wordnet.attests(own, synsets)), lemma)


def with_particle(pair: LinkedPair, position: int, lemma: str) -> str:
    """`fängt … an` has the lemma `anfangen`. The particle ends the clause."""
    particles = pair.lexicon.grammar.particles
    if not particles:
        return lemma
    ends = (
        i
        for i in range(position + 1, len(pair.words))
        if pair.classes[i] == PUNCTUATION or pair.words[i].text in pair.lexicon.grammar.conjunctions
    )
    particle = pair.words[next(ends, len(pair.words)) - 1].text
    is_separated = particle in particles and in_dictionary(particle + lemma, pair.lexicon.language)
    return particle + lemma if is_separated else lemma
