"""List the words of the translation that could take an English token's sense."""

from functools import partial

from msgspec.structs import replace

from semproj.lexicon.lexicon import (
    AUXILIARY,
    BE,
    CONTENT,
    FUNCTION,
    HAVE,
    HELPER,
    PUNCTUATION,
    join_words,
)
from semproj.lexicon.multiwords import WholeVerb, whole_verb
from semproj.projection import multiwords
from semproj.projection.pair import LinkedPair, Place
from semproj.records import DAMAGE, SURE_LINK, Link, Token
from semproj.text.normal import has_inner_capital, is_among

_UNLINKED_SIMILARITY = 0.35
"""The similarity at which two words are paired when neither has a link."""
_LONGEST_GAP = 2  # words inside a name that are not linked to it
_NEGATIONS = {"not", "n't"}


def word_places(pair: LinkedPair, index: int) -> list[Place]:
    """Return the places for the sense of a token that is not a name, the best first.

    Multiwords come before single words, and those that the wordnet attests before the others.
    """
    token = pair.sentence.tokens[index]
    synsets = [sense.synset for sense in token.senses]
    singles = [
        _single_word(pair, link, token, synsets)
        for link in (*pair.links[index], *pair.runners_up[index])
        if pair.classes[link.target] != PUNCTUATION
    ]
    fitting = [place for place in singles if _can_express(pair, place, token, singles)]
    fitting.sort(
        key=lambda place: (
            pair.classes[place.start] != CONTENT and not place.attested,
            -place.strength,
        )
    )
    places = [
        *multiwords.listed_multiwords(pair, singles, synsets),
        *multiwords.unlisted_multiwords(pair, index, fitting),
    ]
    places.sort(key=lambda place: (not place.attested, place.start - place.end))
    for place in fitting:
        whole = multiwords.with_light_verb(pair, place, token)
        whole = multiwords.with_neighbours(pair, place, token) if whole is place else whole
        if whole is not place or not _is_idiom_on_light_verb(pair, place, token):
            places.append(whole)
    linked = {link.target for link in pair.links[index] if pair.classes[link.target] == CONTENT}
    places = [multiwords.with_preposition(pair, place, token) for place in places]
    return [
        place
        if place.attested or linked.issubset(place.positions)
        else replace(place, partial=True)
        for place in places
    ]


def _is_idiom_on_light_verb(pair: LinkedPair, place: Place, token: Token) -> bool:
    """Alone, the verb in "give the death penalty" would teach that "give" means "execute"."""
    is_light = pair.classes[place.start] == HELPER and token.pos == "VERB"
    return is_light and "_" in token.senses[0].lemma and not place.attested


def _single_word(pair: LinkedPair, link: Link, token: Token, synsets: list[str]) -> Place:
    """Return the linked word as a place, with the lemma that it would have for this token."""
    word = pair.words[link.target]
    lemma = pair.lexicon.lemma(word, pair.part_of_speech(link.target, token.pos), synsets)
    if lemma.isupper() and not word.lemma and not _may_be_acronym(pair, link, lemma):
        lemma = pair.lexicon.lemmatiser.lemma(pair.forms[link.target], token.pos)
    elif token.text == word.text and has_inner_capital(pair.words, link.target):
        is_known = pair.lexicon.lemmatiser.knows(word.text, token.pos)
        if not is_known or word.text == lemma.capitalize():
            lemma = token.text  # a name such as Rousseau keeps its capital
    fits, verb = partial(pair.lexicon.wordnet.attests, synsets=synsets), WholeVerb(lemma)
    if token.pos == "VERB":
        verb, reflexive = whole_verb(pair.words, link.target, lemma, fits, pair.lexicon)
        verb = reflexive or verb
    return Place(link.target, link.target + 1, verb.lemma, link, fits(verb.lemma), apart=verb.apart)


def _may_be_acronym(pair: LinkedPair, link: Link, lemma: str) -> bool:
    """A short word in capitals is no acronym if it is unlisted and translates one plain word."""
    token = pair.sentence.tokens[link.source]
    is_plain = "_" not in token.text and (
        token.text[1:].islower() or pair.sentence.english.isupper()
    )
    return not is_plain or pair.lexicon.is_listed(lemma)


def _can_express(pair: LinkedPair, place: Place, token: Token, others: list[Place]) -> bool:
    """Return whether a single word may take the token's sense.

    "not", "be" and "have" need one of their usual translations. A content word needs a link, or
    else must be attested or similar. A function word or an auxiliary must be linked and attested,
    and is used only if the token is linked to no content word.
    """
    link, kind = place.link, pair.classes[place.start]
    linked = link in pair.links[link.source]
    sure = linked and link.certainty >= SURE_LINK and pair.best_link[link.target] is link
    lemma = token.senses[0].lemma
    grammar = pair.lexicon.grammar
    if lemma in _NEGATIONS:
        if grammar.negation:
            return is_among(pair.words[link.target].text, grammar.negation)
        return sure
    if lemma in (BE, HAVE):
        if kind == lemma or is_among(place.lemma, getattr(grammar, lemma)):
            return pair.is_free(link.target, link.source) and not _is_auxiliary(pair, link)
        return kind in (CONTENT, HELPER) and sure and (place.attested or not grammar.be)
    if kind in (CONTENT, HELPER):
        if linked or place.attested:
            return linked or pair.is_free(link.target, link.source)
        both_unlinked = not pair.links[link.source] and link.target not in pair.best_link
        return both_unlinked and link.similarity >= _UNLINKED_SIMILARITY
    has_content = any(
        pair.classes[other.start] == CONTENT and other.link in pair.links[link.source]
        for other in others
    )
    if not place.attested or not linked or has_content:
        return False
    return sure if kind == FUNCTION or token.pos != "VERB" else not _is_auxiliary(pair, link)


def _is_auxiliary(pair: LinkedPair, link: Link) -> bool:
    """Return whether the linked word only marks the tense of a verb, as in `est parti`."""
    for position in range(link.target + 1, min(link.target + 4, len(pair.words))):
        best_link, kind = pair.best_link.get(position), pair.classes[position]
        pos = pair.sentence.tokens[best_link.source].pos if best_link else ""
        if kind in AUXILIARY:
            return True
        is_negation = is_among(pair.words[position].text, pair.lexicon.grammar.negation)
        if pos != "ADV" and not is_negation:
            return kind in (CONTENT, HELPER) and pos == "VERB"
    return False


def fault_of(pair: LinkedPair, place: Place, token: Token) -> str | None:
    """Return the reason why the words at a place cannot take any sense, or None."""
    words = pair.words[place.start : place.end]
    if any(DAMAGE in word.text for word in words):
        return "damaged word"
    if place.attested:
        return None
    english = token.text.lower().replace(" ", "_").split("_")
    copied = (word.text for word in words if word.text.islower() and word.text in english)
    if any(pair.lexicon.is_foreign(text) for text in copied):
        return "left in English"
    return None


def name_places(pair: LinkedPair, index: int) -> list[Place]:
    """Return the places where the name is spelt as in English, then those linked to it."""
    sentence, words = pair.sentence, pair.words
    links = pair.links[index]
    spelling = sentence.english[slice(*sentence.tokens[index].span)]
    usable = sentence.usable_span(sentence.tokens[index])
    ends = {word.end: position + 1 for position, word in enumerate(words)}
    spans = [
        (start, ends[word.start + len(spelling)])
        for start, word in enumerate(words)
        if spelling
        and word.start in usable
        and sentence.translation.startswith(spelling, word.start)
        and word.start + len(spelling) in ends
    ]
    spans.sort(key=lambda span: -sum(span[0] <= link.target < span[1] for link in links))
    spans += sorted(_linked_spans(pair, index), key=lambda span: span[0] - span[1])
    places = []
    for start, end in spans:
        inside = (link for link in links if start <= link.target < end)
        lemma = join_words(words[start:end], [word.text for word in words[start:end]])
        places.append(Place(start, end, lemma, next(inside, Link(index, start, 1.0, 0.5))))
    return places


def _linked_spans(pair: LinkedPair, index: int) -> list[tuple[int, int]]:
    """Return the spans of words linked to the name, joined across short gaps such as `de`."""

    def is_filler(position: int) -> bool:
        return pair.classes[position] == FUNCTION or pair.words[position].text in "-.&"

    spans: list[tuple[int, int]] = []
    for position in sorted(link.target for link in pair.links[index]):
        if (
            pair.classes[position] in (FUNCTION, PUNCTUATION)
            or pair.best_link[position].source != index
        ):
            continue
        gap = range(spans[-1][1], position) if spans else None
        if gap is not None and len(gap) <= _LONGEST_GAP and all(map(is_filler, gap)):
            spans[-1] = (spans[-1][0], position + 1)
        else:
            spans.append((position, position + 1))
    return spans
