"""The encoder's cache, which must save work and never change a result."""

from pathlib import Path

import numpy as np
import pytest
import tiny_models
from corpora import snapshot
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from semproj.alignment.similarity import mutual_best
from semproj.inference.encoder import ENGLISH, Encoder, load_encoder, unit
from semproj.inference.labse import Labse
from semproj.inference.machine import Machine


@pytest.fixture
def encoder(monkeypatch):
    """The real encoder, with an empty cache."""
    loaded = load_encoder(Machine())
    loaded.model()
    monkeypatch.setenv("SEMPROJ_CACHE", "cache")
    return loaded


@pytest.fixture
def encoded_sentences(monkeypatch):
    """Every sentence that reaches the model."""
    seen, encode = [], Labse.encode

    def spy(self, sentences, advance):
        seen.extend(" ".join(words) for words in sentences)
        return encode(self, sentences, advance)

    monkeypatch.setattr(Labse, "encode", spy)
    return seen


def empty_the_cache():
    for file in Path("cache").glob("entries/*vectors.sqlite"):
        file.unlink()


def test_vectors_are_the_same_alone_in_a_batch_and_from_the_cache(encoder):
    sentences = [text.split() for text in tiny_models.english()[:20]]
    together = encoder.encode(sentences, cache=ENGLISH)
    cached = Encoder(Machine()).encode(sentences, cache=ENGLISH)  # it could not load a model
    empty_the_cache()
    alone = [encoder.encode([words], cache=ENGLISH)[0] for words in sentences]
    for first, *others in zip(together, cached, alone, strict=True):
        assert all(np.array_equal(first.vectors, other.vectors) for other in others)
        assert all(np.array_equal(first.words, other.words) for other in others)


def test_eight_bits_lose_almost_nothing(encoder):
    sentence = [["Le", "chien", "traverse", "la", "rivière", "à", "la", "nage", "."]]
    (exact,), (rounded,) = encoder.encode(sentence), encoder.encode(sentence, cache=ENGLISH)
    assert np.vecdot(unit(exact.vectors), unit(rounded.vectors)).min() > 0.999


def test_a_multiword_shares_the_entry_of_its_words(encoder, encoded_sentences):
    apart, joined = ["a", "", "hot", "dog", "\u200b", "!"], ["a", "", "hot dog", "\u200b", "!"]
    assert encoder.encode([apart], cache=ENGLISH)[0].words.tolist() == [0, 2, 3, 5]
    assert encoder.encode([joined], cache=ENGLISH)[0].words.tolist() == [0, 2, 2, 4]
    assert len(encoded_sentences) == 1
    assert encoder.encode([joined])[0].words.tolist() == [0, 2, 2, 4]


def test_empty_sentences_have_no_vectors(encoder):
    for _ in range(2):
        encoded = encoder.encode([[], [""], ["\u200b"]], cache=ENGLISH)
        assert [each.vectors.shape for each in encoded] == [(0, 768)] * 3


def test_no_sentence_is_encoded_twice_across_commands(semproj, own_cache, encoded_sentences):
    Path("fr.txt").write_text("\n".join(tiny_models.FRENCH), "utf-8")
    given = ("--lang", "fr", "--corpus", "sample", "--translations", "fr.txt")
    for name in ("first", "second"):
        semproj("translate", *given, "--out", name)
    for command in ("project", "correct", "train"):
        semproj(command, "first")
    assert len(encoded_sentences) == len(set(encoded_sentences)) >= 2 * len(tiny_models.FRENCH)
    encoded_sentences.clear()
    for command in ("project", "correct"):
        semproj(command, "second")
    assert encoded_sentences == []
    assert snapshot("first/corrected") == snapshot("second/corrected")


def test_a_damaged_vector_is_made_again(encoder, encoded_sentences):
    sentence = [tiny_models.english()[0].split()]
    (before,) = encoder.encode(sentence, cache=ENGLISH)
    (file,) = Path("cache").glob("entries/*vectors.sqlite")
    data = file.read_bytes()
    last_page = len(data) - 4096
    file.write_bytes(data[: last_page + 100] + b"damage" + data[last_page + 106 :])
    (after,) = encoder.encode(sentence, cache=ENGLISH)
    assert len(encoded_sentences) == 2 and np.array_equal(before.vectors, after.vectors)


@given(arrays(np.float32, array_shapes(min_dims=2, max_dims=2), elements=st.integers(0, 4)))
def test_mutual_best_is_the_argmax_of_simalign(scores):
    from simalign import SentenceAligner

    forward, backward = SentenceAligner.get_alignment_matrix(scores)
    assert np.array_equal(mutual_best(scores), forward * backward)
