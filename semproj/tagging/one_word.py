"""Find the word that a caller asks about, and the candidate senses that the caller names."""

from collections.abc import Iterable
from typing import Any

from semproj.errors import InputError
from semproj.lexicon.lexicon import Lexicon
from semproj.tagging.texts import TaggedText
from semproj.wordnets.labels import synset_of_offset
from semproj.wordnets.princeton import WordNet


def locate(text: TaggedText, word: str | tuple[int, int], lexicon: Lexicon) -> tuple[int, int]:
    """Return the characters of a word's first occurrence, as it is written or else inflected."""
    if not isinstance(word, str):
        (start, end), size = word, len(text.tokens) or len(text.text)
        if not 0 <= start < end <= size:
            unit = "tokens" if text.tokens else "characters"
            raise InputError(f"({start}, {end}) is no place in a text of {size} {unit}.")
        return (text.tokens[start][0], text.tokens[end - 1][1]) if text.tokens else (start, end)
    parts = [lexicon.key(part) for part in lexicon.parts(word)]
    for keys_of in (lambda own: [lexicon.key(own.text)], lexicon.spellings_of):
        for wanted in filter(None, ([lexicon.key(word)], parts)):
            for words in text.sentences:
                for start in range(len(words) - len(wanted) + 1):
                    own = words[start : start + len(wanted)]
                    if all(key in keys_of(each) for key, each in zip(wanted, own, strict=True)):
                        return own[0].start, own[-1].end
    if lexicon.language.is_unspaced and word.strip() and (at := text.text.find(word)) >= 0:
        return at, at + len(word)
    raise InputError(f"The text has no word {word!r}. Give it as it is written, or (start, end).")


def synsets_of(candidates: Iterable[Any], english: WordNet) -> tuple[str, ...]:
    """Return the synsets of offsets, sense keys, ILI ids or NLTK's `Synset` objects."""
    found = []
    every: Iterable[Any] = [candidates] if isinstance(candidates, str) else candidates
    for given in every:
        label = f"{given.offset():08}-{given.pos()}" if hasattr(given, "offset") else str(given)
        sense = english.sense_of_key(label)
        synset = sense.synset if sense else synset_of_offset(label) or english.synset_of_ili(label)
        if not synset or synset not in english:
            raise InputError(
                f"{label!r:.60} is no synset of WordNet 3.0. Give an offset such as 08420278-n, "
                "a sense key or an ILI id."
            )
        found.append(synset)
    return tuple(dict.fromkeys(found))
