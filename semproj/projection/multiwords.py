"""Find translations that are more than one word: compounds, phrasal and light verbs."""

from collections.abc import Iterator

from msgspec.structs import replace

from semproj.lexicon.lexicon import AUXILIARY, CONTENT, FUNCTION, HAVE, HELPER
from semproj.lexicon.multiwords import phrase_lemma, stands_at, unspaced_ends
from semproj.projection.pair import LinkedPair, Place
from semproj.records import SURE_LINK, Token
from semproj.text.normal import is_among, lower

_MULTIWORD_LINK = 0.25
"""The certainty that each link needs in a multiword that the wordnet lacks."""
_MAX_WORDS = 5


def listed_multiwords(
    pair: LinkedPair, singles: list[Place], synsets: list[str]
) -> Iterator[Place]:
    """Yield the synsets' multiwords that occur in the translation and include a linked word."""
    phrases = [lemma for synset in synsets for lemma in pair.lexicon.multiwords(synset)]
    for link in [place.link for place in sorted(singles, key=lambda place: -place.strength)]:
        for start, end, lemma in _occurrences(pair, link.target, phrases, synsets):
            content = [i for i in range(start, end) if pair.classes[i] != FUNCTION]
            if content and all(pair.is_free(i, link.source) for i in content):
                yield Place(start, end, lemma, link, attested=True)


def _occurrences(
    pair: LinkedPair, position: int, phrases: list[str], synsets: list[str]
) -> Iterator[tuple[int, int, str]]:
    """Yield the start, end and lemma of each of the synsets' lemmas that covers this position."""
    for lemma in phrases:
        size = len(pair.lexicon.parts(lemma))
        for start in range(position - size + 1, position + 1):
            if stands_at(lemma, pair.spellings, start, pair.lexicon):
                yield start, start + size, lemma
    for start in range(max(position - 1, 0), position + 1):
        for end in unspaced_ends(pair.words, start, 2):
            joined = "".join(word.text for word in pair.words[start:end])
            if pair.lexicon.wordnet.attests(joined, synsets):
                yield start, end, joined


def unlisted_multiwords(pair: LinkedPair, index: int, fitting: list[Place]) -> Iterator[Place]:
    """Yield adjacent words, all linked to this token alone, that the wordnet does not list."""
    token = pair.sentence.tokens[index]
    is_multiword = "_" in token.text or " " in token.text
    if len(pair.links[index]) < 2 and not is_multiword:
        return
    if not fitting or (fitting[0].attested and not is_multiword):
        return
    positions = sorted(
        link.target
        for link in pair.links[index]
        if link.certainty >= _MULTIWORD_LINK
        and pair.best_link[link.target] is link
        and pair.classes[link.target] in (CONTENT, HELPER)
    )
    if token.pos == "VERB" and pair.lexicon.grammar.light:
        return  # `with_light_verb` handles the verbs of these languages
    if token.pos == "VERB":
        positions = _verb_multiword(pair, index, positions) if is_multiword else []
    if len(positions) < 2 or positions[-1] - positions[0] >= _MAX_WORDS:
        return
    words = pair.words[positions[0] : positions[-1] + 1]
    between = (pair.words[i].text for i in range(positions[0], positions[-1]) if i not in positions)
    if all(is_among(text, pair.lexicon.grammar.joiners) for text in between):
        lemma = phrase_lemma(words, token.pos, pair.lexicon)
        link = fitting[0].link if fitting[0].start in positions else pair.best_link[positions[-1]]
        yield Place(positions[0], positions[-1] + 1, lemma, link)


def _verb_multiword(pair: LinkedPair, index: int, positions: list[int]) -> list[int]:
    """Return the positions if they form a verbal multiword, or else none.

    `eu lieu` is a multiword. `a établi` and `peut établir` are not: each is a single main verb.
    """
    endings = tuple(pair.lexicon.grammar.infinitive)
    if not positions or not endings:
        return positions
    verbs = [
        i for i in positions if pair.lexicon.lemmatiser.lemma(pair.words[i].text).endswith(endings)
    ]
    before = pair.best_link.get(positions[0] - 1)
    if not verbs and before and before.source == index and pair.classes[positions[0] - 1] == HAVE:
        return [positions[0] - 1, *positions]
    return positions if verbs == positions[:1] else []


def with_light_verb(pair: LinkedPair, place: Place, token: Token) -> Place:
    """Join a noun and its light verb, whichever is linked: `काम किया` (work did) is one verb."""
    lexicon, words = pair.lexicon, pair.words
    if token.pos != "VERB" or not lexicon.grammar.light or token.senses[0].lemma in AUXILIARY:
        return place
    step = -1 if lexicon.light_verb(words[place.start].text) else 1
    other = place.start + step
    if 0 <= other < len(words) and is_among(words[other].text, lexicon.grammar.negation):
        other += step
    if not 0 <= other < len(words) or not pair.is_free(other, place.link.source):
        return place
    noun, verb = sorted((place.start, other))
    light = lexicon.light_verb(words[verb].text)
    if not light or pair.classes[noun] != CONTENT:
        return place
    lemma = f"{lower(words[noun].text, lexicon.language)}_{light}"
    attested = lexicon.wordnet.attests(lemma, (sense.synset for sense in token.senses))
    best_link = pair.best_link.get(noun)
    translates_other_token = (
        best_link and best_link.source != place.link.source and best_link.certainty >= SURE_LINK
    )
    if not attested and step < 0 and (place.attested or translates_other_token):
        return place
    end = verb + 1 if verb == noun + 1 else noun + 1  # a negation stays out of the token
    return Place(noun, end, lemma, place.link, attested or place.attested)


def with_preposition(pair: LinkedPair, place: Place, token: Token) -> Place:
    """Extend an adverb to its linked preposition: `en particulier`, not `particulier` alone."""
    before = place.start - 1
    if token.pos != "ADV" or place.attested or before < 0:
        return place
    words = pair.words[before : place.end]
    if (
        not is_among(words[0].text, pair.lexicon.grammar.joiners)
        or pair.lexicon.wordnet.has_word(place.lemma, "r")
        or all(link.target != before for link in pair.links[place.link.source])
    ):
        return place
    return replace(place, start=before, lemma=phrase_lemma(words, "ADV", pair.lexicon))
