"""WordNet's own example sentences as a corpus, each with its one word tagged."""

import re
from collections.abc import Iterator

from semproj.records import OTHER, POS_OF_LETTER, PUNCTUATION, Document, Sentence, Token
from semproj.text.normal import is_punctuation
from semproj.wordnets.princeton import WordNet

_TOKEN = re.compile(r"\w+(?=n't)|n't|'(?:s|ll|d|re|ve|m)\b|\w+(?:[-.]\w+)*|\S")
_SYNSETS_IN_DOCUMENT = 100


def read_examples(wordnet: WordNet) -> Iterator[Sentence]:
    """Yield the examples in which a lemma of their synset occurs exactly once."""
    with_examples = (synset for synset in wordnet if wordnet[synset].examples)
    for index, synset in enumerate(with_examples):
        name = f"examples{index // _SYNSETS_IN_DOCUMENT:03}"
        for number, example in enumerate(wordnet[synset].examples, 1):
            if tokens := _tagged(_TOKEN.findall(example), synset, wordnet):
                yield Sentence(f"{name}.{synset}{number}", Document(name, name), tokens)


def _tagged(words: list[str], synset: str, wordnet: WordNet) -> list[Token] | None:
    """Return an example's tokens, or None unless one lemma of the synset occurs exactly once."""
    import simplemma

    forms = [{word.lower(), simplemma.lemmatize(word.lower(), "en").lower()} for word in words]
    matches = {
        (start, start + len(parts)): lemma
        for lemma in wordnet[synset].lemmas
        if (parts := lemma.lower().split("_"))
        for start in range(len(words) - len(parts) + 1)
        if all(part in forms[start + offset] for offset, part in enumerate(parts))
    }
    longest = [
        span
        for span in matches
        if not any(other != span and other[0] <= span[0] < span[1] <= other[1] for other in matches)
    ]
    if len(longest) != 1:
        return None
    start, end = longest[0]
    lemma = matches[start, end].lower()
    tokens = [Token(word, PUNCTUATION if is_punctuation(word) else OTHER) for word in words]
    sense = wordnet.sense_in(synset, lemma)
    text, pos = "_".join(words[start:end]), POS_OF_LETTER[synset[-1]]
    tokens[start:end] = [Token(text, pos, lemma, tagged=True, senses=[sense])]
    return tokens
