"""Keep the test set out of the training text, in whichever language it stands there."""

from collections.abc import Sequence

from semproj.correction.evidence import by_document
from semproj.records import Sentence


def without_test(corpus: Sequence[Sentence], test: Sequence[Sentence]) -> list[Sentence]:
    scored = [sentence for sentence in test if _synsets(sentence)]
    texts = set(map(_letters, scored))
    ids = _ids_of_shared_documents(corpus, scored)
    return [s for s in corpus if s.id not in ids and _letters(s) not in texts]


def _ids_of_shared_documents(corpus: Sequence[Sentence], test: Sequence[Sentence]) -> set[str]:
    """Unrelated corpora use the same ids, so most of a document's senses must agree as well."""
    gold = {sentence.id: _synsets(sentence) for sentence in test}
    agreeing = {s.id for s in corpus if s.id in gold and gold[s.id] & _synsets(s)}
    documents = ({s.id for s in members} for members in by_document(test))
    return {name for ids in documents if 2 * len(ids & agreeing) > len(ids) for name in ids}


def _synsets(sentence: Sentence) -> set[str]:
    return {sense.synset for token in sentence.tokens for sense in token.meanings}


def _letters(sentence: Sentence) -> str:
    """The same however the words are split or joined."""
    text = "".join(token.text for token in sentence.tokens)
    return text.replace("_", "").replace(" ", "").casefold()
