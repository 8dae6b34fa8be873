"""Find translations that are more than one word: compounds, phrasal and light verbs."""

from collections.abc import Iterator

from msgspec.structs import replace

from semproj.lexicon.lexicon import AUXILIARY, CONTENT, FUNCTION, HAVE, HELPER, PUNCTUATION
from semproj.lexicon.multiwords import joinings, stands_at
from semproj.lexicon.phrase_lemmas import phrase_lemma
from semproj.lexicon.usage import neighbours
from semproj.projection.pair import LinkedPair, Place
from semproj.records import SURE_LINK, Token
from semproj.text.normal import is_among

_MULTIWORD_LINK = 0.25
"""The certainty that each link needs in a multiword that the wordnet lacks."""
_SHARED_LINK = 0.35
"""The same, where the wordnet attests one of the words alone."""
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
        for end, joined in enumerate(joinings(pair.words, start, 3, pair.lexicon), start + 2):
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
    if token.pos == "VERB" and not pair.lexicon.grammar.uninflected:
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


def with_neighbours(pair: LinkedPair, place: Place, token: Token) -> Place:
    """Extend a place over a neighbour that translates nothing else: `projet de loi` for "bill".

    The run or the wordnet must know the phrase, or else both words must be surely linked.
    """
    lexicon, index = pair.lexicon, place.link.source
    for other in neighbours(pair.forms, place.start, place.end, lexicon.grammar.joiners):
        link = pair.best_link.get(other)
        if pair.classes[other] != CONTENT or (link and link.source != index) or place.apart:
            continue
        start, end = min(place.start, other), max(place.end, other + 1)
        lemma = phrase_lemma(pair.words[start:end], token.pos, lexicon)
        is_usual = (token.senses[0].lemma, " ".join(pair.forms[start:end])) in lexicon.phrases
        is_listed = lexicon.wordnet.has_word(lemma, token.senses[0].synset[-1])
        is_linked = link and min(link.certainty, place.link.certainty) >= _SHARED_LINK
        # A verb's neighbour is often its auxiliary, or its object.
        is_plain = token.pos != "VERB" or lexicon.grammar.uninflected
        if is_listed or (is_plain and (is_usual or is_linked)):
            attested = lexicon.wordnet.attests(lemma, (sense.synset for sense in token.senses))
            return Place(start, end, lemma, place.link, attested)
    return place


def with_light_verb(pair: LinkedPair, place: Place, token: Token) -> Place:
    """Join a noun and the verb after it, whichever is linked: `काम किया` (work did) is one verb."""
    lexicon, words, index = pair.lexicon, pair.words, place.link.source
    if token.pos != "VERB" or not lexicon.grammar.light or token.senses[0].lemma in AUXILIARY:
        return place
    noun, verb = place.start, _verb_after(pair, place.start, index)
    if verb is None or not _may_be_noun(pair, noun):
        noun, verb = place.start - 1, place.start
        noun -= noun > 0 and is_among(words[noun].text, lexicon.grammar.negation)
        if noun < 0 or not _may_be_noun(pair, noun) or not lexicon.is_verb(words[verb].text):
            return place
    lemma = f"{pair.forms[noun]}_{lexicon.lemma(words[verb], 'VERB')}"
    attested = lexicon.wordnet.attests(lemma, (sense.synset for sense in token.senses))
    if verb == place.start and not attested and not _belongs_to_verb(pair, noun, place):
        return place
    end, apart = (verb + 1, ()) if verb == noun + 1 else (noun + 1, (verb,))
    return Place(noun, end, lemma, place.link, attested or place.attested, apart=apart)


def _may_be_noun(pair: LinkedPair, position: int) -> bool:
    lexicon, word = pair.lexicon, pair.words[position]
    is_listed = lexicon.wordnet.has_word(lexicon.lemma(word, "NOUN"), "n")
    return pair.classes[position] == CONTENT and (is_listed or not lexicon.is_verb(word.text))


def _verb_after(pair: LinkedPair, position: int, index: int) -> int | None:
    """Return the next verb of the clause, if it is free. Only a light one may stand further off."""
    lexicon = pair.lexicon
    for at in range(position + 1, min(position + _MAX_WORDS, len(pair.words))):
        text = pair.words[at].text
        if pair.classes[at] == PUNCTUATION or lexicon.light_verb(text) or lexicon.is_verb(text):
            is_near = at == position + 1 or lexicon.light_verb(text)
            is_own = pair.classes[at] not in (PUNCTUATION, FUNCTION) and pair.is_free(at, index)
            # A word that may itself be the verb needs a link or a light verb right beside it.
            is_bound = at == position + 1 and (at in pair.best_link or lexicon.light_verb(text))
            is_whole = lexicon.is_verb(pair.words[position].text) and not is_bound
            return at if is_near and is_own and not is_whole else None
    return None


def _belongs_to_verb(pair: LinkedPair, noun: int, verb: Place) -> bool:
    """Return whether the word before a linked verb is a part of it, and not its object."""
    link, index = pair.best_link.get(noun), verb.link.source
    if link and link.source == index:
        return link.certainty >= _SHARED_LINK or pair.classes[verb.start] == HELPER
    is_light = bool(pair.lexicon.light_verb(pair.words[verb.start].text))
    is_near = not link and any(other.target == noun for other in pair.runners_up[index])
    is_free = pair.is_free(noun, index) and (not link or link.certainty < SURE_LINK)
    return not verb.attested and (is_near or (is_light and is_free))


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
