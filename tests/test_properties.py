"""Properties of the readers, the writers and projection, on generated input."""

import csv
import json
import re
import tempfile
import unicodedata
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semproj.formats.raganato import read_raganato, write_raganato
from semproj.formats.semcor import read_semcor, sense_attributes, write_semcor
from semproj.formats.ufsac import read_ufsac, write_ufsac
from semproj.formats.units import units
from semproj.inference.machine import length_sorted_batches
from semproj.lexicon.lexicon import Lexicon
from semproj.projection.projector import project_sentence
from semproj.records import DAMAGE, Document, Link, Sentence, Token
from semproj.system.files import open_text
from semproj.text.english import set_english
from semproj.text.languages import find_language
from semproj.text.normal import clean, normalise
from semproj.text.tokenise import tokenise
from semproj.translation.backends import pieces
from semproj.translation.backends.file import FileBackend
from semproj.translation.given.entries import Source
from semproj.translation.given.pairing import read_translations
from semproj.translation.translator import Translator
from semproj.wordnets.labels import Labels
from semproj.wordnets.omw import load_target_wordnet
from semproj.wordnets.princeton import load_wordnet

WORDNET = load_wordnet("sample")
FRENCH = find_language("fr")
LEXICON = Lexicon(FRENCH, load_target_wordnet(FRENCH, edition="sample"))
awkward = st.sampled_from(
    ["&", "&amp;", "<s>", "</wf>", "a=b c=", '"', "n't", "]]>", "*", "f", "``", "<!--"]
)
texts = (awkward | st.text(min_size=1, max_size=8)).map(clean).filter(bool)
senses = st.lists(st.sampled_from(list(WORDNET)), max_size=2, unique=True).map(
    lambda found: [WORDNET.sense_in(s) for s in found]
)


@st.composite
def sentences(draw):
    tokens = []
    for index, (text, own) in enumerate(draw(st.lists(st.tuples(texts, senses), max_size=8))):
        attrs = {"id": f"d.s1.t{index}", **sense_attributes(own, WORDNET)} if own else {}
        tokens.append(Token(text, "NOUN", text, attrs | {"tlemma": text}, bool(own), own))
    return Sentence("d.s1", Document("d", "d"), tokens, {"snum": "1"})


def content(sentence):
    return [(token.text, token.senses) for token in sentence.tokens]


@given(sentences(), st.booleans())
def test_semcor_round_trip(sentence, xml):
    with tempfile.TemporaryDirectory() as folder:
        write_semcor([sentence], Path(folder), xml=xml)
        (back,) = read_semcor(Path(folder, "d.xml" if xml else "d"), "d", WORDNET, "d")
    assert content(back) == content(sentence)
    assert [token.attrs for token in back.tokens] == [token.attrs for token in sentence.tokens]


@given(sentences().filter(lambda sentence: any(token.senses for token in sentence.tokens)))
def test_raganato_and_ufsac_round_trip(sentence):
    with tempfile.TemporaryDirectory() as folder:
        data, keys, ufsac = (
            Path(folder, name) for name in ("c.data.xml", "c.gold.key.txt", "u.xml")
        )
        with open_text(data) as xml, open_text(keys) as key_file:
            write_raganato(
                [sentence], "en", lambda token: [s.key for s in token.senses], xml, key_file
            )
        with open_text(ufsac) as file:
            write_ufsac([sentence], file)
        for (back,) in (read_raganato(data, Labels(WORDNET)), read_ufsac(ufsac, WORDNET)):
            assert content(back) == content(sentence)


@given(st.text(max_size=60), st.sampled_from(["fr", "sw", "bn", "zh", "ar"]))
def test_words_hold_every_character_in_order(text, code):
    language = find_language(code)
    text = normalise(text, language)
    words = tokenise(text, language)
    assert "".join(word.text for word in words) == text.replace(" ", "")
    assert all(text[word.start : word.end] == word.text != "" for word in words)


MARKUP = re.compile(r"(?<!\w)([*_`]).+\1|&#?\w+;|<.*>", re.DOTALL)
visible = st.characters(categories=["L", "M", "N", "P", "S", "Zs"])
typed = st.sampled_from(
    [*"\"'«»,;|:.- \n\u200c\u200d\u200e\u200f", "o`q", "r*in", "a_b", "ş", "Note : A.", "Ã©", "1. "]
)
prose = (
    st.lists(st.text(visible, max_size=6) | typed, max_size=12)
    .map("".join)
    .filter(lambda text: any(map(str.isalpha, text)) and not MARKUP.search(text))
)


def save(rows, path):
    """Write ids and texts as the usual library for the format does."""
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
            book.active.cell(book.active.max_row, 2).data_type = "s"
        book.save(path)
        return
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".txt":
            file.writelines(text.replace("\n", " ") + "\n" for _, text in rows)
        elif path.suffix == ".jsonl":
            file.writelines(json.dumps({"id": key, "text": text}) + "\n" for key, text in rows)
        else:
            csv.writer(file, delimiter="," if path.suffix == ".csv" else "\t").writerows(rows)


@pytest.mark.parametrize("suffix", [".txt", ".tsv", ".csv", ".xlsx", ".jsonl"])
@given(st.lists(prose, min_size=1, max_size=3), st.sampled_from(["fr", "ro", "uz", "zh", "ar"]))
def test_a_users_text_reaches_the_corpus_as_written(suffix, texts, code):
    texts, language = [*texts, "Fin."], find_language(code)  # so that no list is made by chance
    ids = [f"d.s{number}" for number in range(len(texts))]
    found = [Sentence(key, Document("d", "d"), [], english="The dog sleeps.") for key in ids]
    source = Source(ids, [sentence.english for sentence in found], is_part=False)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "mine" + suffix)
        save(list(zip(ids, texts, strict=True)), path)
        replies = read_translations(path, source, language, trusted=True)
    Translator(FileBackend(replies), language, trusted=True).translate(found)
    for sentence, text in zip(found, texts, strict=True):
        written = unicodedata.normalize("NFC", " ".join(text.split()))
        assert (sentence.translation, sentence.repairs) == (written, [])
        assert "".join(word.text for word in tokenise(written, language)) == written.replace(
            " ", ""
        )


@given(st.text("ab .,;?A", max_size=300))
def test_pieces_lose_nothing(text):
    parts = [
        p for part in pieces.split_sentences(text) for p in pieces.fit(part, lambda t: len(t) < 20)
    ]
    assert "".join(parts).replace(" ", "") == text.replace(" ", "")
    assert all(len(part) < 20 for part in parts)


@given(st.lists(st.integers(1, 60)))
def test_batches_hold_each_item_once_within_budget(lengths):
    batches = length_sorted_batches(lengths, 100)
    assert sorted(index for batch in batches for index in batch) == list(range(len(lengths)))
    assert all(len(batch) * max(lengths[index] for index in batch) <= 100 for batch in batches)


french = st.lists(
    st.sampled_from(f"a eu lieu le de pomme terre est , rive {DAMAGE}uf en pas".split()),
    max_size=10,
)


@given(sentences(), french, st.sets(st.tuples(st.integers(0, 7), st.integers(0, 9))))
def test_projection_accounts_for_every_tag_whatever_the_links(sentence, words, links):
    set_english(sentence)
    sentence.translation = " ".join(words)
    sentence.words = tokenise(sentence.translation, FRENCH)
    sentence.links = [
        Link(i, j, 0.6, 0.6)
        for i, j in sorted(links)
        if i < len(sentence.tokens) and j < len(words)
    ]
    project_sentence(sentence, LEXICON)
    tagged = [index for index, token in enumerate(sentence.tokens) if token.tagged]
    assert sorted([*(tag.source for tag in sentence.tags), *sentence.left_out]) == tagged
    assert [i for unit in units(sentence) for i in unit.words] == list(range(len(words)))
    assert sum(unit.tag is not None for unit in units(sentence)) == len(sentence.tags)
    for tag in sentence.tags:
        assert tag.senses == sentence.tokens[tag.source].senses
        assert DAMAGE not in sentence.surface(tag)
