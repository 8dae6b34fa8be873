"""Learn from a tagged corpus in the target language which senses each word has, and how often."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct

from semproj.lexicon.lexicon import Lexicon
from semproj.lexicon.multiwords import Multiwords
from semproj.records import Sentence, Word


class WordSense(Struct, frozen=True, array_like=True, gc=False):
    lemma: str
    synset: str
    count: int
    documents: int


class SenseCounts(Struct):
    senses: list[WordSense] = []
    lemmas: dict[str, list[str]] = {}
    """The lemmas that the corpus gives each form, commonest first, unless that is the form."""
    apart: dict[str, int] = {}
    """How often the words of each of its multiwords stand side by side, and are not one."""

    def __bool__(self) -> bool:
        return bool(self.senses)


def count_senses(sentences: Sequence[Sentence], lexicon: Lexicon) -> SenseCounts:
    documents: dict[tuple[str, str], list[str]] = defaultdict(list)
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for token in sentence.tokens:
            for sense in token.meanings:
                key = lexicon.key(token.lemma or token.text)
                documents[key, sense.synset].append(sentence.document.name)
                spellings[key][token.lemma or token.text] += 1
                forms[lexicon.key(token.text)][key] += 1
    return SenseCounts(
        [
            WordSense(spellings[key].most_common(1)[0][0], synset, len(names), len(set(names)))
            for (key, synset), names in sorted(documents.items())
        ],
        {
            form: [key for key, _ in keys.most_common()]
            for form, keys in sorted(forms.items())
            if list(keys) != [form]
        },
        _count_apart(sentences, spellings, lexicon),
    )


def _count_apart(
    sentences: Sequence[Sentence], lemmas: Iterable[str], lexicon: Lexicon
) -> dict[str, int]:
    """A multiword that is meant is one token, so any that is found among tokens is not."""
    multiwords, counts = Multiwords(lemmas, lexicon, lambda lemma: [""]), Counter[str]()
    for sentence in sentences:
        words = [Word(token.text, 2 * at, 2 * at + 1) for at, token in enumerate(sentence.tokens)]
        counts.update(lexicon.key(each.lemma) for each in multiwords.listed_in(words))
    return dict(sorted(counts.items()))
