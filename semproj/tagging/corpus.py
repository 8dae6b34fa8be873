"""Learn from a tagged corpus in the target language which senses each word has, and how often."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec import Struct

from semproj.lexicon.lexicon import Lexicon
from semproj.records import Sentence


class WordSense(Struct, frozen=True, array_like=True, gc=False):
    lemma: str
    synset: str
    count: int
    documents: int


class SenseCounts(Struct):
    senses: list[WordSense] = []
    lemmas: dict[str, list[str]] = {}
    """The lemmas that the corpus gives each form, commonest first, unless that is the form."""

    def __bool__(self) -> bool:
        return bool(self.senses)


def count_senses(sentences: Iterable[Sentence], lexicon: Lexicon) -> SenseCounts:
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
    )
