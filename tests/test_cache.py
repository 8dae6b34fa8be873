"""The cache of parsed corpora, wordnets and dictionaries never changes a result."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import simplemma
from corpora import write
from hypothesis import given
from hypothesis import strategies as st

from semproj.formats import corpus as corpora
from semproj.lexicon.simplemma_tries import SimplemmaDictionary
from semproj.system import cache
from semproj.text.languages import find_language
from semproj.wordnets import omw, princeton, resources

ITEMS = [f"item {number} " * 20 for number in range(5)]


@pytest.fixture(autouse=True)
def _empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("SEMPROJ_CACHE", str(tmp_path / "cache"))


def entries():
    return sorted(Path("cache/parsed").glob("*.zip"))


def fail(*_):
    raise AssertionError("it was made again")


def test_items_are_made_once_for_each_key():
    first, second = cache.entry_path("x", [1]), cache.entry_path("x", [2])
    assert list(cache.cached_stream(first, str, lambda: ITEMS)) == ITEMS
    assert list(cache.cached_stream(first, str, fail)) == ITEMS
    assert list(cache.cached_stream(second, str, lambda: ITEMS[:1])) == ITEMS[:1]


@given(st.floats(0, 1, exclude_max=True), st.sampled_from(["cut", "flip", "zero"]))
def test_a_damaged_entry_gives_the_right_items_and_is_repaired(tmp_path_factory, where, damage):
    path = tmp_path_factory.mktemp("entry") / "x-1.zip"
    list(cache.cached_stream(path, str, lambda: ITEMS))
    data = path.read_bytes()
    at = int(where * len(data))
    rest = {
        "cut": b"",
        "flip": bytes([data[at] ^ 1]) + data[at + 1 :],
        "zero": bytes(len(data) - at),
    }
    path.write_bytes(data[:at] + rest[damage])
    assert list(cache.cached_stream(path, str, lambda: ITEMS)) == ITEMS
    assert list(cache.cached_stream(path, str, fail)) == ITEMS


def test_an_unfinished_stream_leaves_nothing():
    stream = cache.cached_stream(cache.entry_path("x", 1), str, lambda: ITEMS)
    next(stream)
    stream.close()
    assert not list(Path("cache/parsed").iterdir())


def test_two_writers_of_one_entry_both_get_every_item():
    path = cache.entry_path("x", 1)
    streams = [cache.cached_stream(path, str, lambda: ITEMS) for _ in range(2)]
    assert list(zip(*streams, strict=True)) == [(item, item) for item in ITEMS]
    assert list(cache.cached_stream(path, str, fail)) == ITEMS


def test_a_value_that_many_need_at_once_is_made_once():
    path, made = cache.entry_path("x", 1), []

    def load(_):
        return cache.cached_value(path, int, lambda: made.append(1) or 7)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(load, range(4))) == [7] * 4
    assert made == [1]


def test_a_cache_that_cannot_be_written_is_done_without():
    write("cache", "a file in the folder's place")
    assert cache.cached_value(cache.entry_path("x", 1), int, lambda: 7) == 7


def test_the_entries_unused_for_longest_go_when_the_cache_is_full(monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 3500)
    paths = [cache.entry_path("x", number) for number in range(5)]
    for number, path in enumerate(paths[:3]):
        cache.cached_value(path, bytes, lambda: os.urandom(1000))
        os.utime(path, (number, number))
    cache.cached_value(paths[0], bytes, fail)
    cache.cached_value(paths[3], bytes, lambda: os.urandom(1000))
    assert len(cache.cached_value(paths[4], bytes, lambda: os.urandom(2000))) == 2000
    assert [path.exists() for path in paths] == [True, False, True, True, False]


@pytest.fixture
def corpus(monkeypatch):
    """A user's copy of the sample, which is cached although it is small."""
    monkeypatch.setattr(corpora, "_CACHED_FROM_BYTES", 0)
    monkeypatch.setattr(corpora, "edition_of", lambda name: "sample")
    monkeypatch.setattr(corpora, "packages_for", lambda name: [])
    return shutil.copytree(resources.SAMPLE / "tagfiles", Path("tagfiles"))


def read(corpus, limit=None):
    with corpora.open_corpus(str(corpus)) as opened:
        return list(opened.sentences(limit))


def test_a_corpus_is_parsed_once_and_a_limit_does_not_parse_it_all(corpus, monkeypatch):
    first = read(corpus, 3)
    assert not entries()
    whole = read(corpus)
    monkeypatch.setattr(corpora, "read_semcor", fail)
    assert read(corpus) == whole and read(corpus, 3) == first == whole[:3]


def test_an_edited_corpus_is_parsed_again(corpus):
    assert "farmer" in read(corpus)[0].english
    write(corpus / "river", (corpus / "river").read_text("utf-8").replace(">farmer<", ">porter<"))
    assert "porter" in read(corpus)[0].english


def test_what_is_cached_from_wordnet_notices_a_changed_copy(monkeypatch):
    index = Path(write("wordnet/index.sense", "bank%1:14:00:: 08420278 2 20\n"))
    monkeypatch.setattr(resources, "path_of", lambda package: index.parent)
    before = princeton.cache_key(princeton.FULL)
    assert princeton.cache_key(princeton.FULL) == before
    index.write_text("")
    assert princeton.cache_key(princeton.FULL) != before


def test_the_trie_answers_as_simplemma_does():
    dictionaries = [SimplemmaDictionary("fr") for _ in ("built", "read from the cache")]
    words = ["chevaux", "Chevaux", "e\u0301te\u0301", "dit-il", "reblanchissons", "zzzq", "ONU"]
    for dictionary in dictionaries:
        for word in words:
            assert dictionary.lemmatize(word) == simplemma.lemmatize(word, "fr")
            assert dictionary.is_known(word) == simplemma.is_known(word, "fr")
        assert "cheval" in dictionary.lemmas and "chevaux" not in dictionary.lemmas


def test_a_cached_wordnet_equals_the_parsed_one(shared, monkeypatch):
    load, greek = omw._default_wordnet.__wrapped__, find_language("el")
    parsed = load(greek, princeton.FULL)
    monkeypatch.setattr(omw, "read_packaged", fail)
    cached = load(greek, princeton.FULL)
    assert len(cached) > 20_000
    assert (cached.entries(), cached.sources) == (parsed.entries(), parsed.sources)


def test_wordnet_look_ups_find_a_lemma_and_not_its_neighbours_in_the_index():
    lines = [
        "dog%2:38:00:: 00000003 1 2",
        "dog%1:18:01:: 00000002 2 0",
        "dog's%1:05:00:: 00000004 1 0",
    ]
    wordnet = princeton.WordNet(
        [*lines, "dog%1:19:00:: 00000001 1 42", "do%2:36:00:: 00000005 1 1"]
    )
    assert wordnet.synsets("Dog") == ["00000001-n", "00000003-v", "00000002-n"]
    assert wordnet.sense_in("00000002-n", "dog").key == "dog%1:18:01::"
    assert wordnet.frequency("00000001-n") == 42 and wordnet.synsets("d") == []
    assert [wordnet.sense_of_key(key) for key in ("dog%1:18", "zebra%1:05:00::", "")] == [None] * 3
