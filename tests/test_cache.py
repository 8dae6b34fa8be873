"""The cache never changes a result."""

import multiprocessing
import os
import shutil
import zipfile
from pathlib import Path

import pytest
import simplemma
from corpora import write
from hypothesis import given, settings
from hypothesis import strategies as st

from semproj.errors import InputError, SemprojWarning
from semproj.formats import corpus as corpora
from semproj.inference import labse
from semproj.lexicon.simplemma_tries import SimplemmaDictionary
from semproj.system import cache
from semproj.system.cache import Cache
from semproj.text.languages import find_language
from semproj.wordnets import omw, princeton, resources

ITEMS = [f"item {number} " * 20 for number in range(5)]


@pytest.fixture(autouse=True)
def _empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("SEMPROJ_CACHE", str(tmp_path / "cache"))


def cache_of(*inputs, code=(), **options):
    return Cache("x", code, inputs, **options)


def fail(*_):
    raise AssertionError("it was made again")


def test_items_are_made_once_for_each_key():
    assert list(cache_of(1).stream(str, lambda: ITEMS)) == ITEMS
    assert list(cache_of(1).stream(str, fail)) == ITEMS
    assert list(cache_of(2).stream(str, lambda: ITEMS[:1])) == ITEMS[:1]


@pytest.mark.parametrize("name", ["index.sense", "wordnet/index.sense", "wordnet.zip"])
def test_a_file_counts_by_its_content_and_not_its_size_date_or_place(name):
    def key(folder, text):
        path = Path(write(f"{folder}/{name}", text))
        if path.suffix == ".zip":
            with zipfile.ZipFile(path, "w") as archive:
                archive.writestr("index.sense", text)
        os.utime(path, (len(folder), len(folder)))
        return cache_of(Path(folder, Path(name).parts[0])).key

    assert key("a", "bank") == key("elsewhere", "bank") != key("a", "tank")


@pytest.mark.parametrize("edited", ["text/normal.py", "text/lang/fr.toml", "records.py"])
def test_a_change_to_the_code_or_a_grammar_changes_the_key(monkeypatch, edited):
    package = shutil.copytree(Path(cache.__file__).parents[1], Path("semproj").resolve())
    monkeypatch.setattr(cache, "__file__", str(package / "system" / "cache.py"))
    monkeypatch.setattr(cache, "code_digest", cache.code_digest.__wrapped__)
    made_by = (corpora.READERS, [labse.__name__])
    corpus_key, vectors_key = (cache_of(code=code).key for code in made_by)
    write(package / edited, (package / edited).read_text("utf-8") + "# edited\n")
    assert cache_of(code=corpora.READERS).key != corpus_key
    assert cache_of(code=[labse.__name__]).key == vectors_key


def test_a_module_that_has_moved_is_not_taken_for_unchanged():
    with pytest.raises(InputError, match="gone"):
        cache_of(code=["semproj.gone"])


@settings(deadline=None)
@given(st.floats(0, 1, exclude_max=True), st.sampled_from(["cut", "flip", "zero"]))
def test_a_damaged_file_gives_the_right_items_and_is_repaired(tmp_path_factory, where, damage):
    stored = cache_of(1)
    stored.path = tmp_path_factory.mktemp("entry") / "x.sqlite"
    list(stored.stream(str, lambda: ITEMS))
    data = stored.path.read_bytes()
    used = [at for at, byte in enumerate(data) if byte]
    at = used[int(where * len(used))]
    rest = {
        "cut": b"",
        "flip": bytes([data[at] ^ 2]) + data[at + 1 :],
        "zero": bytes(len(data) - at),
    }
    stored.path.write_bytes(data[:at] + rest[damage])
    for _ in range(2):  # the first may find the damage only when it is half done
        assert list(stored.stream(str, lambda: ITEMS)) == ITEMS
    assert list(stored.stream(str, fail)) == ITEMS


def test_an_unfinished_stream_is_not_taken_for_the_whole():
    stream = cache_of(1).stream(str, lambda: ITEMS)
    next(stream)
    stream.close()
    assert not cache_of(1).has()
    assert list(cache_of(1).stream(str, lambda: ITEMS)) == ITEMS


def test_two_writers_of_one_entry_both_get_every_item():
    streams = [cache_of(1).stream(str, lambda: ITEMS) for _ in range(2)]
    assert list(zip(*streams, strict=True)) == [(item, item) for item in ITEMS]
    assert list(cache_of(1).stream(str, fail)) == ITEMS


def id_of_the_maker(_):
    return cache_of(1).value(int, os.getpid)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="it forks")
def test_a_value_that_many_processes_need_at_once_is_made_once():
    cache_of(0).value(int, int)  # the file has been used before the fork
    with multiprocessing.get_context("fork").Pool(4) as pool:
        makers = pool.map(id_of_the_maker, range(4))
    assert set(makers) == {cache_of(1).value(int, fail)}


def test_a_cache_that_cannot_be_written_is_done_without():
    write("cache", "a file in the folder's place")
    with pytest.warns(SemprojWarning, match="cannot write to the cache"):
        assert cache_of(1).value(int, lambda: 7) == 7


def test_a_full_file_drops_its_oldest_items():
    stored, keys = cache_of(limit=500_000), [b"%d" % number for number in range(100)]
    for key in keys:
        stored.put({key: bytes(20_000)})
    stored.put({b"too large": bytes(600_000)})
    kept = stored.get([*keys, b"too large"]).keys()
    assert len(kept) >= 15 and kept == set(keys[-len(kept) :])
    assert stored.path.stat().st_size < 520_000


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
    with corpora.open_corpus(str(corpus)) as opened:
        assert not opened._cache().has()
    whole = read(corpus)
    monkeypatch.setattr(corpora, "read_semcor", fail)
    assert read(corpus) == whole and read(corpus, 3) == first == whole[:3]


def test_an_edited_corpus_is_parsed_again(corpus):
    assert "farmer" in read(corpus)[0].english
    write(corpus / "river", (corpus / "river").read_text("utf-8").replace(">farmer<", ">porter<"))
    assert "porter" in read(corpus)[0].english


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
    assert omw.default_wordnet_summary(greek) == (len(parsed), parsed.sources)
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
