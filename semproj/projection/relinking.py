"""Correct word links with the wordnet, by linking tokens to their attested translations."""

from collections import defaultdict

from semproj.lexicon.lexicon import CONTENT, Lexicon
from semproj.records import Link, Sentence

_TRUSTED_SIMILARITY = 0.4
"""The similarity from which the encoder's link is trusted. Below it, a link is a guess."""
_NEW_LINK_SCORES = (0.5, 0.5)
"""The similarity and certainty of a link that the wordnet makes."""


def relink(sentence: Sentence, lexicon: Lexicon) -> None:
    """Link each token to the word that the wordnet has in its synset, if there is exactly one.

    A token that is already linked to an attested word is left alone. A trusted link is broken only
    if both of its words get a new link, as when two links were crossed.
    """
    if not lexicon.wordnet or not sentence.is_translated:
        return
    in_synset: dict[str, list[int]] = defaultdict(list)
    wanted = {sense.synset for token in sentence.tokens for sense in token.meanings}
    for position, word in enumerate(sentence.words):
        if lexicon.class_of(word) == CONTENT:
            for synset in wanted & lexicon.possible_synsets(word.lemma or word.text):
                in_synset[synset].append(position)
    attested = {
        index: positions
        for index, token in enumerate(sentence.tokens)
        if (positions := {at for sense in token.meanings for at in in_synset.get(sense.synset, ())})
    }
    agreed = [link for link in sentence.links if link.target in attested.get(link.source, ())]
    settled, taken = {link.source for link in agreed}, {link.target for link in agreed}
    free = {
        index: positions - taken for index, positions in attested.items() if index not in settled
    }
    moves = {index: min(positions) for index, positions in free.items() if len(positions) == 1}
    targets = list(moves.values())
    moves = {index: position for index, position in moves.items() if targets.count(position) == 1}

    def is_blocked(index: int, position: int) -> bool:
        """Return whether the new link would break a trusted one and leave a word unlinked."""
        return any(
            link.similarity >= _TRUSTED_SIMILARITY
            and not (link.source in moves and link.target in targets)
            for link in sentence.links
            if link.source == index or link.target == position
        )

    moves = {index: at for index, at in moves.items() if not is_blocked(index, at)}
    if moves:
        kept = (
            link
            for link in sentence.links
            if link.source not in moves and link.target not in moves.values()
        )
        sentence.links = [*kept, *(Link(*move, *_NEW_LINK_SCORES) for move in moves.items())]
