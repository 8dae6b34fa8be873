"""The texts that the sense model learns from, each with the senses of some of its words.

Texts and languages are in folds. A word is only ever scored against rows that were made without
its own fold, so the model cannot learn to recognise an example that it has seen.
"""

import gzip
import random
import re
import zlib
from collections import Counter, defaultdict
from functools import cache
from typing import NamedTuple

import conllu
from lxml import etree

from semproj.formats.corpus import EXAMPLES, SEMCOR, open_corpus
from semproj.inference.catalogue import ENCODER_LANGUAGES
from semproj.text.english import english_words
from semproj.text.languages import find_language
from semproj.wordnets import omw
from semproj.wordnets.princeton import load_wordnet
from training.gold import DATA, PUD_PARTS

FOLDS = 4
UNSEEN_LANGUAGES = {"km", "ur", "vi"}
"""No word of these is given a sense in training, so their scores stand for such languages."""
_PASSAGE_SENTENCES = 25
_MOST_TRANSLATIONS = 12
_REPLACED = 0.7
_GLOSS_WORDS = 24


class Label(NamedTuple):
    start: int
    end: int
    synset: str
    rivals: tuple[str, ...] = ()
    """All the senses of the word's lemma."""


class Text(NamedTuple):
    words: list[str]
    labels: list[Label]
    fold: int = 0
    passage: str = ""
    """Texts with the same name here are neighbours. With none, a text stands alone."""
    id: str = ""


def fold_of(name):
    return zlib.crc32(name.encode()) % FOLDS


def english_label(start, end, sense):
    rivals = (s for s in load_wordnet().synsets(sense.lemma) if s[-1] == sense.synset[-1])
    return Label(start, end, sense.synset, tuple(rivals))


def corpus_texts(name, are_neighbours):
    texts = []
    with open_corpus(name) as corpus:
        for number, sentence in enumerate(corpus.sentences()):
            tokens, document = enumerate(sentence.tokens), sentence.document.name
            labels = [english_label(i, i + 1, t.meanings[0]) for i, t in tokens if t.meanings]
            fold = fold_of(document if are_neighbours else sentence.id)
            passage = f"{document} {number // _PASSAGE_SENTENCES}" if are_neighbours else ""
            words = english_words(sentence)
            texts += [Text(words, labels, fold, passage, sentence.id)] if labels else []
    return texts


@cache
def semcor():
    return corpus_texts(SEMCOR, are_neighbours=True)


@cache
def examples():
    """Return WordNet's own example sentences, with the word that each illustrates."""
    return corpus_texts(EXAMPLES, are_neighbours=False)


@cache
def definitions():
    """Return the tagged definitions of the Princeton WordNet Gloss Corpus."""
    wordnet, texts = load_wordnet(), []
    for path in sorted(DATA.glob("glosses/*.xml.gz")):
        with gzip.open(path) as file:
            for _, definition in etree.iterparse(file, tag="def"):
                tokens, labels = list(definition.iter("wf", "cf")), []
                for index, token in enumerate(tokens):
                    tag = token.find(".//id")
                    if tag is not None and (sense := wordnet.sense_of_key(tag.get("sk"))):
                        end, group = index + 1, token.get("coll")
                        while group and end < len(tokens) and tokens[end].get("coll") == group:
                            end += 1
                        labels.append(english_label(index, end, sense))
                words = ["".join(token.itertext()).strip() for token in tokens]
                texts += [Text(words, labels, fold_of(definition.get("id")))] if labels else []
    return texts


def glosses():
    """Return `lemma, lemma: definition` for every synset, with a label on the lemmas."""
    wordnet, texts = load_wordnet(), []
    for synset in wordnet:
        lemmas = ", ".join(wordnet[synset].lemmas[:4]).replace("_", " ")
        gloss = " ".join(wordnet[synset].gloss.split()[:_GLOSS_WORDS])
        texts.append(Text([lemmas, ":", gloss], [Label(0, 1, synset)]))
    return texts


class Dictionary(NamedTuple):
    """What the open wordnets and Wiktionary's translations say, in the encoder's languages."""

    words: dict[str, dict[str, list[str]]]
    """By synset and language."""
    senses: dict[tuple[str, str], set[str]]
    """By language and word."""
    wiktionaries: Counter
    wordnets: Counter
    """How many of each have a word for a synset."""


@cache
def dictionary():
    found = Dictionary(defaultdict(dict), defaultdict(set), Counter(), Counter())
    wordnet = load_wordnet()
    for code in sorted(set(ENCODER_LANGUAGES) - UNSEEN_LANGUAGES - {"en", "bs", "hr"}):
        language = find_language(code)
        files = [f for f in omw.packaged_files(language, omw.PACKAGES) if "cldr" not in f.name]
        # Wiktionary's words come first: people chose them, and some wordnets are automatic.
        for file in sorted(files, key=lambda file: "wikt" not in file.name):
            own = defaultdict(list)
            for synset, lemma in omw.read_packaged(file, language).entries:
                if synset in wordnet and not re.search(r"[\d(+]", lemma):
                    own[synset].append(lemma.replace("_", " "))
                    found.senses[code, own[synset][-1]].add(synset)
            (found.wiktionaries if "wikt" in file.name else found.wordnets).update(own.keys())
            for synset, lemmas in own.items():
                found.words[synset].setdefault(code, lemmas)
    return found


def foreign_label(position, synset, code, word):
    return Label(position, position + 1, synset, tuple(sorted(dictionary().senses[code, word])))


def translations():
    """Return words of other languages, each alone, for the synsets that are in common use."""
    known, wordnet, chance = dictionary(), load_wordnet(), random.Random(0)
    chosen = defaultdict(list)
    for synset, by_language in sorted(known.words.items()):
        if known.wiktionaries[synset] or wordnet.frequency(synset):
            codes = sorted(by_language)
            for code in chance.sample(codes, min(len(codes), _MOST_TRANSLATIONS)):
                word = chance.choice(by_language[code])
                chosen[code, word].append(foreign_label(0, synset, code, word))
    return [Text([word], labels, fold_of(code)) for (code, word), labels in chosen.items()]


def switched():
    """Return the English texts with most of their tagged words in one other language."""
    known, chance, texts = dictionary().words, random.Random(0), []
    rich = [text for text in semcor() if len(text.labels) >= 3]
    for text in [*rich, *examples(), *definitions()]:
        codes = [c for own in text.labels for c in known.get(own.synset, ())]
        if not (codes := [code for code in codes if fold_of(code) == text.fold]):
            continue
        # The square root gives a language with few words more than its share.
        counts = Counter(codes)
        (code,) = chance.choices(list(counts), [count**0.5 for count in counts.values()])
        words, labels = list(text.words), []
        for start, end, synset, _ in text.labels:
            if code in known.get(synset, ()) and (not labels or chance.random() < _REPLACED):
                word = chance.choice(known[synset][code])
                words[start:end] = [word] + [""] * (end - start - 1)
                labels.append(foreign_label(start, synset, code, word))
        texts.append(Text(words, labels, text.fold, text.passage))
    return texts


def treebanks():
    """Return the tuning part of each treebank: by file, each sentence's words and their tags."""
    found = {}
    for path in sorted([*DATA.glob("pud/*.gz"), *DATA.glob("treebanks/*.gz")]):
        is_pud = "pud" in path.parent.name + path.name
        if is_pud or "-dev." in path.name:
            with gzip.open(path, "rt", encoding="utf-8") as file:
                trees = list(conllu.parse_incr(file))
            name = path.name[:2] + ("" if is_pud else "-dev")
            found[name] = list(map(written_words, trees[PUD_PARTS["tuning"]] if is_pud else trees))
    return found


def written_words(tree):
    """Return each word as it is written. One with clitics has the tag of its content word."""
    words, last_part = [], 0
    for token in tree:
        number = token["id"]
        if isinstance(number, tuple):
            if number[1] == "-":
                words.append([token["form"], "ADP"])
                last_part = number[2]
        elif number > last_part:
            words.append([token["form"], token["upos"]])
        elif token["upos"] in ("NOUN", "VERB", "ADJ", "ADV", "PROPN"):
            words[-1][1] = token["upos"]
    return words
