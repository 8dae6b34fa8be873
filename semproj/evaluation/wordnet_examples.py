"""Make a test set from the example sentences of a language's wordnet."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from semproj.errors import InputError
from semproj.formats.corpus import EXAMPLES
from semproj.lexicon.lexicon import Lexicon
from semproj.records import POS_OF_LETTER, Document, Sentence, Token, Word
from semproj.system import limits
from semproj.system.progress import notice, track
from semproj.system.reading import require_file, uncompressed_name
from semproj.tagging.candidates import Vocabulary
from semproj.tagging.corpus import SenseCounts
from semproj.tagging.vectors import Span
from semproj.text.file_kinds import head_of, root_element
from semproj.text.languages import Language
from semproj.text.normal import normalise
from semproj.text.tokenise import tokenise
from semproj.wordnets.omw import load_with_examples
from semproj.wordnets.princeton import load_wordnet

CAVEAT = (
    "This score leaves out every word but the one that a sentence illustrates, the senses that "
    "their wordnet lacks, and the forms that semproj cannot lemmatise. If the tagger has the same "
    "wordnet, the right sense is always listed. Compare taggers by it, but do not read it as the "
    "share of right tags in running text."
)


def is_wordnet(test: Path) -> bool:
    """Return whether `--test` names a wordnet, and not a corpus."""
    if str(test) == EXAMPLES:
        return True
    is_table = uncompressed_name(test).suffix.lower() in (".tab", ".tsv")
    return is_table or root_element(head_of(require_file(test))) == "LexicalResource"


def example_sentences(language: Language, files: Sequence[str]) -> list[Sentence]:
    """Return each example as a document with one instance. With no `files`, OMW's are read."""
    source = ", ".join(files) or f"The open wordnet of {language.name}"
    if language.code == "en":
        raise InputError(
            "The sense model was trained on the English WordNet's examples. Give another test set."
        )
    wordnet, examples = load_with_examples(language, files)
    vocabulary = Vocabulary(Lexicon(language, wordnet), load_wordnet(), SenseCounts())
    synsets_of: dict[str, set[str]] = defaultdict(set)
    for synset, text in examples:
        limits.check_sentence(text, f"{source}, an example of {synset}")
        synsets_of[normalise(text, language)].add(synset)
    sentences: list[Sentence] = []
    found = 0
    for text, synsets in track(synsets_of.items(), "Reading the examples", len(synsets_of)):
        words = tokenise(text, language)
        instances = _instances(words, synsets, vocabulary)
        found += bool(instances)
        for span, lemmas in instances.items():
            sentences.append(_sentence(f"e{len(sentences) + 1:05}", text, words, span, lemmas))
    if not sentences:
        raise InputError(
            f"{source}: it has no example sentence with a word of its synset. Give --test a "
            "wordnet file that has some, such as one of TUFS Basic Vocabulary."
        )
    notice(f"The illustrated word was found once in {found:,} of {len(synsets_of):,} examples.")
    return sentences


def _instances(
    words: list[Word], synsets: set[str], vocabulary: Vocabulary
) -> dict[Span, dict[str, str]]:
    """Return the words that a sentence illustrates, each with its lemma in its right synsets."""
    singles = [((at, at + 1), vocabulary.of_word(w.text, w.lemma)) for at, w in enumerate(words)]
    longest = sorted(vocabulary.multiwords.find(words), key=lambda each: each.start - each.end)
    known = [*((each[:2], vocabulary.of_word("", each.lemma)) for each in longest), *singles]
    instances: dict[Span, dict[str, str]] = defaultdict(dict)
    for synset in sorted(synsets):
        places = [(span, own.lemmas[synset]) for span, own in known if synset in own.lemmas]
        if places:
            (start, end), lemma = places[0]
            if all(start <= span[0] and span[1] <= end for span, _ in places):
                instances[start, end][synset] = lemma
    return instances


def _sentence(
    name: str, text: str, words: list[Word], span: Span, lemmas: dict[str, str]
) -> Sentence:
    tokens = [Token(word.text, span=(word.start, word.end)) for word in words]
    start, end = words[span[0]].start, words[span[1] - 1].end
    synset, lemma = next(iter(lemmas.items()))
    senses = list(map(load_wordnet().sense_in, lemmas))
    attrs, pos = {"id": f"{name}.t1"}, POS_OF_LETTER[synset[-1]]
    tokens[slice(*span)] = [Token(text[start:end], pos, lemma, attrs, True, senses, (start, end))]
    return Sentence(name, Document(name, name), tokens, translation=text)
