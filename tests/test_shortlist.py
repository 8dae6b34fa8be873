"""The shortlist that a decoder learns, and the ways back to the whole vocabulary."""

import numpy as np
import pytest
import tiny_models

from semproj.inference import shortlist
from semproj.inference.decoder import Decoder, Search
from semproj.inference.machine import Machine
from semproj.inference.shortlist import Observation, choose_tokens, margins_of, vocabulary_map
from semproj.inference.translators import choose_model, prepare_model
from semproj.text.languages import find_language

SHORT = Search(shortlist=True)


def load(model, code, threads=1):
    language = find_language(code)
    folder = prepare_model(choose_model(language, str(model), ""))
    return Decoder(folder, folder.name, language, Machine("cpu", threads))


def texts_of(outputs):
    return [output.text for output in outputs]


def test_a_token_that_came_close_is_kept_though_never_written():
    vocabulary = ["▁chien", "▁chat", "▁loup", "▁Hund", "▁Katze", "hien", "▁câine"]
    observations = [
        Observation([0], margins_of(np.array([[9, 6, 7, 1, 0, 0, 0], [2, 0, -9, -9, -9, -9, -9]]))),
        Observation([1], margins_of(np.array([[5, 9, 0, 0, 4, 0, 0]]))),
    ]
    # Without its own sentence, chien would have needed a margin of 4. Katze's is 5.
    assert choose_tokens(observations, vocabulary) == ["hien", "▁chat", "▁chien", "▁loup"]


def test_a_shortlist_of_nearly_everything_is_not_used():
    assert choose_tokens([Observation([0], np.arange(4.0))], list("abcd")) == []


def test_a_source_token_allows_itself_and_its_parts():
    target = ["▁le", "▁terror", "error", "or", "Europe"]
    lines = vocabulary_map({"▁le"}, ["▁terror", "▁Europe", "▁the"], target).decode().splitlines()
    assert lines == ["\t▁le", "▁terror\terror ▁terror", "▁Europe\tEurope"]


def test_t5_writes_the_same_with_a_learnt_shortlist_on_any_number_of_threads(monkeypatch):
    one, two = load("t5-small", "de"), load("t5-small", "de", threads=2)
    texts = tiny_models.english()[:40]
    for decoder in (one, two):
        monkeypatch.setenv("SEMPROJ_CACHE", f"cache-{id(decoder)}")
        decoder.learn_shortlist(texts)
    assert one.shortlist == two.shortlist and 1000 < len(one.shortlist) < 24_000
    assert "▁Hund" in one.shortlist and "▁pentru" not in one.shortlist
    assert one.decode(texts[:12], SHORT) == two.decode(texts[:12], Search())


@pytest.fixture
def crippled(monkeypatch):
    """A decoder whose shortlist lacks the French for dog."""
    decoder = load("t5-small", "fr")
    tokens = {"▁Le", "▁chat", "▁est", "▁petit", ".", "</s>"}
    monkeypatch.setenv("SEMPROJ_CACHE", "cache")
    monkeypatch.setattr(shortlist, "choose_tokens", lambda *_: sorted(tokens))
    decoder.learn_shortlist(["Yes."])
    return decoder


def test_the_ways_back_to_the_whole_vocabulary(crippled):
    cat, dog = "The cat is small.", "The dog is small."
    assert (
        "chien" not in texts_of(crippled.decode([cat, dog], SHORT))[1]
    )  # the check passes on `cat`
    assert all("chien" in text for text in texts_of(crippled.decode([dog, dog], SHORT)))
    assert "chien" in texts_of(crippled.decode([cat, dog], Search()))[1]
    crippled.learn_shortlist([])
    assert "chien" in texts_of(crippled.decode([cat, dog], SHORT))[1]


@pytest.mark.parametrize("name", ["marian-inc", "m2m", "nllb"])
def test_each_family_can_learn_and_use_one(models, monkeypatch, name):
    monkeypatch.setenv("SEMPROJ_CACHE", "cache")
    monkeypatch.setattr(shortlist, "_WORTHWHILE", 1)  # random weights favour no language
    decoder, texts = load(models / name, "bn"), tiny_models.english()[:8]
    decoder.learn_shortlist(texts)
    assert decoder.shortlist
    assert decoder.decode(texts[:2], SHORT)[1] == decoder.decode(texts[1:2], Search())[0]
