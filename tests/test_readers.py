"""Corpus files: every container gives the same sentences, and bad ones are refused by name."""

import io
import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest
from corpora import raganato, write
from spreadsheets import save_csv

from semproj.formats import corpus as corpora
from semproj.formats.corpus import open_corpus
from semproj.formats.raganato import read_inventory, read_keys
from semproj.system import limits
from semproj.wordnets.labels import Labels
from semproj.wordnets.princeton import load_wordnet
from semproj.wordnets.resources import SAMPLE

DOG = "dog=dog%1:05:00::"
RIVER = (SAMPLE / "tagfiles/river").read_text("utf-8")


@pytest.fixture(autouse=True)
def _sample_wordnet(request, monkeypatch):
    """Read users' corpora with the bundled part of WordNet, unless a test asks for `shared`."""
    if "shared" not in request.fixturenames:
        monkeypatch.setattr(corpora, "edition_of", lambda name: "sample")
        monkeypatch.setattr(corpora, "packages_for", lambda name: [])


def read(corpus):
    with open_corpus(str(corpus)) as opened:
        return list(opened.sentences())


@pytest.fixture
def refusal(semproj):
    return lambda corpus: semproj.refuses(
        "export", "--corpus", corpus, "--format", "text", "--to", "en.txt"
    )


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_an_archive_equals_its_folder(kind):
    assert read(shutil.make_archive("c", kind, SAMPLE.parent, "sample")) == read(SAMPLE)


@pytest.mark.parametrize(
    "change",
    [
        lambda t: "\ufeff" + t,
        lambda t: t.replace("\n", "\r\n"),
        lambda t: t.replace("<wf", "<WF").replace("wf>", "WF>"),
        lambda t: t.replace(" lemma=", "\n  lemma="),
    ],
)
def test_sgml_as_saved_elsewhere(change):
    assert read(write("a/river", change(RIVER))) == read(write("b/river", RIVER))


def test_a_truncated_file_is_named_and_loses_nothing(semproj, refusal, run):
    write("cut/river", RIVER[:2000])
    assert "cut/river, line" in refusal("cut") and "cut short" in refusal("cut")
    before = (run / "manifest.json").read_bytes()
    options = ("--lang", "fr", "--model", "t5-small", "--out", run, "--overwrite")
    semproj.refuses("translate", "--corpus", "cut", *options)
    assert (run / "manifest.json").read_bytes() == before


@pytest.mark.parametrize("name", ["br-a02", "b.data.xml"])
def test_an_emptied_file_does_not_drop_out_of_its_corpus(refusal, name):
    write("flat/river", RIVER)
    write(f"flat/{name}", "\0" * 100)
    assert f"{name} does not start like" in refusal("flat")


def test_a_member_with_no_name(refusal):
    with zipfile.ZipFile("c.zip", "w") as archive:
        archive.writestr("river", RIVER)
    Path("c.zip").write_bytes(Path("c.zip").read_bytes().replace(b"river", b"\0iver"))
    assert "has no name" in refusal("c.zip")


def test_a_zip_with_windows_folders():
    with zipfile.ZipFile("c.zip", "w") as archive:
        archive.writestr("tagfiles\\", "")
        archive.writestr("tagfiles\\river", RIVER)
    with open_corpus("c.zip") as corpus:
        assert {sentence.document.name for sentence in corpus.sentences()} == {"river"}


def test_a_truncated_archive(refusal):
    path = Path(shutil.make_archive("c", "gztar", SAMPLE))
    path.write_bytes(path.read_bytes()[:3000])
    assert "cut short" in refusal(path)


def test_an_archive_with_a_wrong_checksum(refusal):
    path = Path(shutil.make_archive("c", "gztar", SAMPLE))
    content = bytearray(path.read_bytes())
    content[-6] ^= 1
    path.write_bytes(content)
    assert "damaged" in refusal(path)


def test_archive_members_stay_inside(refusal):
    with zipfile.ZipFile("c.zip", "w") as archive:
        archive.writestr("../escaped", RIVER)
    assert "points outside" in refusal("c.zip")


def test_an_oversized_member_is_refused_unread(refusal, monkeypatch):
    monkeypatch.setattr(limits, "ARCHIVE_MEMBER_BYTES", 100)
    with tarfile.open("c.tar.gz", "w:gz") as archive:
        info = tarfile.TarInfo("big")
        info.size = 101
        archive.addfile(info, io.BytesIO(b" " * 101))
    assert "over the limit" in refusal("c.tar.gz")


def test_document_names_cannot_leave_the_run():
    path = raganato("c", "en", ["a river=river%1:17:00::"])
    write(path, path.read_text().replace('text id="d001"', 'text id="../../x"'))
    assert "/" not in read(path)[0].document.path


def test_entities_are_not_expanded(refusal):
    write("secret.txt", "hidden")
    path = raganato("c", "en", ["a river=river%1:17:00::"])
    doctype = '<!DOCTYPE corpus [<!ENTITY e SYSTEM "secret.txt">]>'
    write(path, doctype + path.read_text().replace(">a<", ">&e;<"))
    assert "entities" in refusal(path)


def test_limits(refusal):
    assert "5,000 words" in refusal(raganato("long", "en", ["word " * 5001 + DOG]))
    assert len(read(raganato("fine", "en", ["word " * 1999 + DOG]))[0].tokens) == 2000
    assert "nested" in refusal(write("deep.sgml", "<contextfile>" + "<p>" * 100))
    write("fine.gold.key.txt", "x" * limits.LINE_BYTES)
    assert "line 1: it is over the limit" in refusal("fine.data.xml")


def test_keys_of_another_file_are_noticed(refusal):
    path = raganato("c", "en", ["a river=river%1:17:00::"])
    write("c.gold.key.txt", "d009.s001.t001 river%1:17:00::\n")
    assert "d009.s001.t001" in refusal(path)


def test_ufsac_satellites_and_names(shared):
    words = (
        '<word surface_form="Dupont" lemma="person" pos="NNP" wn30_key="person%1:03:00::"/>'
        '<word surface_form="several" lemma="several" pos="JJ" wn30_key="several%3:00:00:some:00"/>'
    )
    path = write(
        "c.xml",
        f"<corpus><document><paragraph><sentence>{words}</sentence></paragraph></document></corpus>",
    )
    name, adjective = read(path)[0].tokens
    assert name.name == "person" and not name.meanings
    assert adjective.senses[0].synset == "02268268-a"


def test_wordnet_examples_tag_their_one_word(shared):
    with open_corpus("wordnet-examples") as corpus:
        sentences = list(corpus.sentences(200))
    assert sentences[0].english == "able to swim"
    assert [t.text for t in sentences[0].tokens if t.senses] == ["able"]
    assert all(sum(bool(t.senses) for t in s.tokens) == 1 for s in sentences)


MILLION = 10**6
LONG_SENTENCES = {
    "sgml": lambda: (
        f"<contextfile><context><s>{'<wf pos=NN>word</wf>' * MILLION}</s></context></contextfile>"
    ),
    "xml": lambda: (
        f"<contextfile><context><s>{'<wf>word</wf>' * MILLION}</s></context></contextfile>"
    ),
    "data.xml": lambda: (
        f"<corpus><text><sentence>{'<wf>word</wf>' * MILLION}</sentence></text></corpus>"
    ),
    "ufsac.xml": lambda: (
        f"<corpus><document><sentence>{'<word/>' * MILLION}</sentence></document></corpus>"
    ),
}


@pytest.mark.parametrize("ending", LONG_SENTENCES)
def test_a_million_words_are_refused_before_they_are_parsed(refusal, ending):
    """The file is cut short, which a reader that went to its end would say."""
    write("long.gold.key.txt", "d.s.t1 dog%1:05:00::\n")
    assert "5,000 words" in refusal(write(f"long.{ending}", LONG_SENTENCES[ending]()[:-40]))


def test_a_long_sentence_is_refused_before_the_keys_are_read(refusal):
    path = raganato("long", "en", [DOG, "word " * 5001])
    write("long.gold.key.txt", "d001.s001.t001 no-label\n")
    assert "5,000 words" in refusal(path)


@pytest.mark.parametrize("separator", [" ", "\t", ",", ";"])
def test_keys_and_inventories_as_spreadsheets_save_them(shared, separator):
    dog, hound = "wn:02084071n", "wn:02087551n"
    rows = [["Keys"], ["id", "label"], [], ["d.s.t1", dog, hound], ["d.s.t2", dog, ""]]
    assert read_keys(save_csv("k", rows, separator)) == {"d.s.t1": [dog, hound], "d.s.t2": [dog]}
    rows = [["word", "senses"], ["Chien,_courant#NOUN", dog, hound]]
    assert read_inventory(save_csv("i", rows, separator), Labels(load_wordnet())) == {
        ("chien,_courant", "NOUN"): ["02084071-n", "02087551-n"]
    }
