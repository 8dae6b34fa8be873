"""Find a proper name in the translation, where it is tagged as a single token."""

from semproj.lexicon.lexicon import FUNCTION, PUNCTUATION, join_words
from semproj.projection.pair import LinkedPair, Place
from semproj.records import Link

_LONGEST_GAP = 2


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
