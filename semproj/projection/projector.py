"""Put each English sense on the words that translate it, or record why it was left out."""

from collections import Counter
from collections.abc import Iterable

from semproj.inference.weights import tag_probability
from semproj.lexicon import lexicon as classes
from semproj.lexicon.lexicon import Lexicon, join_words
from semproj.projection.pair import LinkedPair, Place
from semproj.projection.placement import fault_of, name_places, word_places
from semproj.projection.relinking import relink
from semproj.records import CLOSED_CLASSES, OTHER, PUNCTUATION, Evidence, Sentence, Tag, Token


def project_sentence(sentence: Sentence, lexicon: Lexicon) -> None:
    """Set the sentence's tags, its reasons for what is left out, and its words' lemmas."""
    relink(sentence, lexicon)
    pair = LinkedPair(sentence, lexicon)
    reasons: dict[int, str] = {}
    options: dict[int, list[Place]] = {}
    for index, token in enumerate(sentence.tokens):
        if token.tagged or token.name:
            options[index], reasons[index] = _places_for(pair, index, token)
    chosen = _choose_places(options, sentence)
    if lexicon.grammar.compounds:
        for index, place in list(chosen.items()):
            if _is_compound(pair, index, place):
                del chosen[index]
                reasons[index] = "part of a compound"
    sentence.left_out = {
        index: reason
        for index, reason in reasons.items()
        if index not in chosen and sentence.tokens[index].tagged
    }
    tags = (_tag(pair, index, place) for index, place in chosen.items())
    sentence.tags = sorted(tags, key=lambda tag: tag.start)
    _set_lemmas(pair)
    sentence.near = []


def _places_for(pair: LinkedPair, index: int, token: Token) -> tuple[list[Place], str]:
    """Return the token's places, and the reason to give if it ends with none."""
    if token.tagged and not token.senses:
        return [], "dead key"
    if "missing" in pair.sentence.flags:
        return [], "no translation"
    if not pair.sentence.usable_span(token):
        return [], "bad translation"
    places = name_places(pair, index) if token.name else word_places(pair, index)
    if not places:
        return [], "no word expresses it" if pair.links[index] else "no link"
    if fault := fault_of(pair, places[0], token):
        return [], fault
    return [place for place in places if not fault_of(pair, place, token)], "word taken"


def _choose_places(options: dict[int, list[Place]], sentence: Sentence) -> dict[int, Place]:
    """Return at most one place for each token, so that no two places overlap.

    When tokens compete for a word, names win, then attested senses, then the head of an English
    noun phrase, then the stronger link. A token that loses tries its next place.
    """

    def precedence(index: int, place: Place) -> tuple[bool, ...]:
        after = options.get(index + 1)
        modifies = bool(after and after[0].start == place.start and tokens[index + 1].pos == "NOUN")
        return not tokens[index].name, not place.attested, modifies

    tokens = sentence.tokens
    chosen: dict[int, Place] = {}
    taken: set[int] = set()
    for rank in range(max(map(len, options.values()), default=0)):
        waiting = [i for i, places in options.items() if i not in chosen and rank < len(places)]
        waiting.sort(key=lambda i: (precedence(i, options[i][rank]), -options[i][rank].strength))
        for index in waiting:
            place = options[index][rank]
            if taken.isdisjoint(place.positions):
                chosen[index] = place
                taken.update(place.positions)
    return chosen


def _neighbours_on_same_word(pair: LinkedPair, index: int, place: Place) -> list[Token]:
    """Return the content words beside the token that are linked to its word and to no other."""
    tokens = pair.sentence.tokens
    return [
        tokens[other]
        for other in (index - 1, index + 1)
        if 0 <= other < len(tokens)
        and tokens[other].pos not in (OTHER, PUNCTUATION)
        and (links := pair.links[other])
        and all(place.start <= link.target < place.end for link in links)
    ]


def _is_compound(pair: LinkedPair, index: int, place: Place) -> bool:
    """Return whether the word is a compound: `Wahlgesetz` is neither "election" nor "law"."""
    token = pair.sentence.tokens[index]
    if token.name or place.attested:
        return False
    return any(
        "NOUN" in (token.pos, other.pos) for other in _neighbours_on_same_word(pair, index, place)
    )


def _tag(pair: LinkedPair, index: int, place: Place) -> Tag:
    token = pair.sentence.tokens[index]
    partial = place.partial or (
        not place.attested and bool(_neighbours_on_same_word(pair, index, place))
    )
    evidence = Evidence(place.link.similarity, place.link.certainty, place.attested, partial)
    if not token.name:
        evidence.guessed_lemma = _is_guess(pair, place, token)
    if hints := pair.sentence.hints.get(index):
        words = pair.words[place.start : place.end]
        written = {place.lemma, join_words(words, [word.text for word in words])}
        key = pair.lexicon.key
        evidence.hinted = not set(map(key, written)).isdisjoint(map(key, hints))
    return Tag(
        id=f"{pair.sentence.id}.t{index:03}",
        origin="projected",
        source=index,
        senses=token.senses,
        start=place.start,
        end=place.end,
        lemma=place.lemma,
        evidence=evidence,
        confidence=tag_probability("projected", link_features(evidence)),
        name=token.name,
        apart=place.apart,
    )


def _is_guess(pair: LinkedPair, place: Place, token: Token) -> bool:
    """Return whether the lemma is a guess, or for a multiword any part that has been changed."""
    lexicon, words = pair.lexicon, [pair.words[position] for position in sorted(place.positions)]
    if place.attested or lexicon.is_listed(place.lemma) or any(word.lemma for word in words):
        return False
    pos = pair.part_of_speech(place.start, token.pos)
    if len(words) == 1:
        is_inflected = token.pos == "VERB" or token.text.lower() != token.senses[0].lemma
        return lexicon.is_guess(words[0].text, pos, place.lemma, is_inflected)
    written = {part for word in words for part in lexicon.key(word.text).split("_")}
    changed = (part for part in place.lemma.split("_") if lexicon.key(part) not in written)
    return any(all(lexicon.is_guess(word.text, pos, part) for word in words) for part in changed)


def _set_lemmas(pair: LinkedPair) -> None:
    """Set each word's lemma, and give it the part of speech of its linked English word."""
    sentence = pair.sentence
    single = {tag.start: tag for tag in sentence.tags if tag.end == tag.start + 1}
    for position, (word, kind) in enumerate(zip(sentence.words, pair.classes, strict=True)):
        best_link, tag = pair.best_link.get(position), single.get(position)
        if tag and tag.source is not None:
            word.pos, word.lemma = sentence.tokens[tag.source].pos, tag.lemma
            word.guessed = tag.evidence.guessed_lemma
            continue
        if kind == classes.PUNCTUATION:
            word.pos = PUNCTUATION
        elif word.pos in CLOSED_CLASSES:
            pass
        elif kind in classes.AUXILIARY:
            word.pos = "VERB"
        elif best_link and kind != classes.FUNCTION:
            word.pos = sentence.tokens[best_link.source].pos.replace(PUNCTUATION, OTHER)
        pos = pair.part_of_speech(position, word.pos)
        is_given, word.lemma = bool(word.lemma), pair.lexicon.lemma(word, pos)
        word.guessed = not is_given and pair.lexicon.is_guess(word.text, pos, word.lemma)


def count_projected(sentences: Iterable[Sentence]) -> Counter[str]:
    """Count what became of the English tags. `senses`, `names` and `left out` add up to all."""
    counts: Counter[str] = Counter(senses=0, names=0, attested=0)
    for sentence in sentences:
        counts.update(f"left out: {reason}" for reason in sentence.left_out.values())
        for tag in sentence.tags:
            if tag.senses:
                counts["names" if tag.name else "senses"] += 1
                counts["attested"] += tag.evidence.attested
                counts["guessed lemmas"] += tag.evidence.guessed_lemma
    return counts


def link_features(evidence: Evidence) -> dict[str, float]:
    """Return the features of a tag that has been projected but not yet corrected."""
    return {
        "similarity": evidence.similarity,
        "attested": evidence.attested,
        "partial": evidence.partial,
    }
