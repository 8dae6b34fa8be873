"""Find translations that are more than one word: compounds, phrasal and light verbs."""

from collections.abc import Iterator

from msgspec.structs import replace

from semproj.lexicon.lexicon import AUXILIARY, CONTENT, FUNCTION, HAVE, HELPER, PUNCTUATION
from semproj.lexicon.phrase_lemmas import phrase_lemma
from semproj.projection.pair import LinkedPair, Place
from semproj.records import SURE_LINK, Link, Token
from semproj.text.normal import lookup_key, lower

_MULTIWORD_LINK = 0.25
"""The certainty that each link needs in a multiword that the wordnet lacks."""
_MAX_WORDS = 5


def listed_multiwords(
    pair: LinkedPair, singles: list[Place], synsets: list[str]
) -> Iterator[Place]:
    """Yield the synsets' multiwords that occur in the translation and include a linked word."""
    phrases = [phrase for synset in synsets for phrase in pair.lexicon.phrases(synset)]
    for link in [place.link for place in sorted(singles, key=lambda place: -place.strength)]:
        for start, end, lemma in _occurrences(pair, link.target, phrases, synsets):
            content = [i for i in range(start, end) if pair.classes[i] != FUNCTION]
            if content and all(pair.is_free(i, link.source) for i in content):
                yield Place(start, end, lemma, link, attested=True)


def _occurrences(
    pair: LinkedPair, position: int, phrases: list[tuple[str, list[str]]], synsets: list[str]
) -> Iterator[tuple[int, int, str]]:
    """Yield the start, end and lemma of each of the phrases that covers this position."""
    words, spellings = pair.words, pair.lexicon.spellings
    for lemma, parts in phrases:
        first, last = max(position - len(parts) + 1, 0), min(position, len(words) - len(parts))
        for start in range(first, last + 1):
            for offset, part in enumerate(parts):
                if spellings(part).isdisjoint(spellings(words[start + offset].text)):
                    break
            else:
                yield start, start + len(parts), lemma
    for start in (position - 1, position):  # a segmenter may cut what the wordnet writes as one
        if 0 <= start < len(words) - 1 and words[start].end == words[start + 1].start:
            joined = words[start].text + words[start + 1].text
            if pair.lexicon.wordnet.attests(joined, synsets):
                yield start, start + 2, joined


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
    if all(lookup_key(text) in pair.lexicon.grammar.joiners for text in between):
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
    if 0 <= other < len(words) and lookup_key(words[other].text) in lexicon.grammar.negation:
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
        lookup_key(words[0].text) not in pair.lexicon.grammar.joiners
        or pair.lexicon.wordnet.has_word(place.lemma, "r")
        or all(link.target != before for link in pair.links[place.link.source])
    ):
        return place
    return replace(place, start=before, lemma=phrase_lemma(words, "ADV", pair.lexicon))


def with_reflexive(pair: LinkedPair, position: int, lemma: str, synsets: list[str]) -> str:
    """Return the reflexive lemma, `se_dérouler` for `s'est déroulée`, if it is attested."""
    pronouns = pair.lexicon.grammar.reflexive
    before = (lookup_key(word.text) for word in pair.words[max(position - 3, 0) : position])
    if pronouns.isdisjoint(before):
        return lemma
    joined = (pronoun + "_" * pronoun.isalpha() + lemma for pronoun in sorted(pronouns))
    return next((verb for verb in joined if pair.lexicon.wordnet.attests(verb, synsets)), lemma)


def with_particle(pair: LinkedPair, link: Link, lemma: str, synsets: list[str]) -> str:
    """Return the lemma with its separated particle, `anfangen` for `fängt … an`, if it has one.

    The particle must end the clause, unless the wordnet attests the verb that it forms.
    """
    lexicon = pair.lexicon
    if not lexicon.grammar.particles:
        return lemma
    clause = []
    for position in range(link.target + 1, len(pair.words)):
        text = pair.words[position].text
        if pair.classes[position] == PUNCTUATION or text in lexicon.grammar.conjunctions:
            break
        clause.append(text)
    verbs = [text + lemma for text in clause if text in lexicon.grammar.particles]
    if verbs and clause[-1] in lexicon.grammar.particles and lexicon.is_listed(verbs[-1]):
        return verbs[-1]
    if lexicon.wordnet.attests(lemma, synsets):
        return lemma
    return next((verb for verb in verbs if lexicon.wordnet.attests(verb, synsets)), lemma)
