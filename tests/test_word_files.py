"""Users' wordnets, lemma tables and lists of function words, and the packaged wordnets."""

from pathlib import Path

import nltk.data
import pytest
from corpora import write
from hypothesis import given
from hypothesis import strategies as st

from semproj.errors import InputError
from semproj.lexicon.lemmas import Lemmatiser
from semproj.lexicon.word_files import read_function_words, read_lemma_table
from semproj.text.languages import find_language
from semproj.wordnets import omw, resources
from semproj.wordnets.files import PACKAGED_NAME, from_rows
from semproj.wordnets.labels import Labels
from semproj.wordnets.omw import load_target_wordnet, read_wordnet_file
from semproj.wordnets.princeton import load_wordnet

FRENCH, ZULU = find_language("fr"), find_language("zu")
FORMS = {"abantu": "umuntu", "komuntu": "umuntu", "izinja": "inja", "nezinja": "inja"}


def table(row):
    return "".join(row.format(form=form, lemma=lemma) + "\n" for form, lemma in FORMS.items())


@pytest.mark.parametrize(
    "text",
    [
        table("{form}\t{lemma}"),
        table("{lemma}\t{form}"),
        table("{lemma} {form}"),
        table('"{form}","{lemma}"'),
        table("{lemma}\t{form}\tN;PL"),
        table("{form}\tNOUN\t{lemma}"),
        "form\tlemma\ttag\n" + table("{form}\t{lemma}\tNCMP000"),
        "count\tform\tlemma\n" + table("7\t{form}\t{lemma}"),
        "\ufeffMy words\r\nLemma;Form\r\n" + table("{lemma};{form}\r\n"),
        "# text = a, b\n1-2\tab\t_\t_\t_\t_\t_\t_\t_\t_\n"
        + table("1\t{form}\t{lemma}\tNOUN\t_\tCase=Nom|Number=Plur\t0\troot\t_\t_"),
        "form\tlemma\nabantu\tumuntu\nkomuntu\tumuntu\nlemma\tform\ninja\tizinja\ninja\tnezinja\n",
        "abantu\tumuntu\nkomuntu\tumuntu\nlemma\tform\ninja\tizinja\ninja\tnezinja\n",
    ],
)
def test_lemma_tables(text):
    read = read_lemma_table(write("t.tsv", text), ZULU)
    assert {form: lemma for form, lemma in read.items() if "\t" not in form} == FORMS


def test_the_wordnet_shows_which_column_has_the_lemmas_or_the_table_is_refused():
    path = write("t.tsv", "inja\tizinja\ninkomo\tizinkomo\n")
    assert read_lemma_table(path, ZULU, {"inja"}.__contains__)["izinkomo"] == "inkomo"
    with pytest.raises(InputError, match="Add a header"):
        read_lemma_table(path, ZULU)


@pytest.mark.parametrize(
    "text",
    [
        table("{form}\tNOUN"),
        table("{form}\tNCMP000"),
        table("{form}\t17"),
        table("{form}\t{lemma}\tNCMP000"),
        table("7\t{form}\t{lemma}"),
        "ukuhamba\thamba\tV;IMP\nukudla\tidla\tV;IMP\n",
    ],
)
def test_a_table_with_unclear_columns_needs_a_header(text):
    with pytest.raises(InputError, match="Add a header"):
        read_lemma_table(write("t.tsv", text), ZULU)


def test_a_table_gives_each_part_of_speech_its_lemma():
    path = write("t.tsv", "form\tpos\tlemma\nhamba\tVERB\tukuhamba\nhamba\tNOUN\tuhambo\n")
    lemmatiser = Lemmatiser(ZULU, read_lemma_table(path, ZULU))
    assert [lemmatiser.lemma("Hamba", pos) for pos in ("NOUN", "VERB")] == ["uhambo", "ukuhamba"]


@given(st.sets(st.text("bcdfghk", min_size=4, max_size=7), min_size=1, max_size=9), st.booleans())
def test_paradigms_are_read_in_either_order(tmp_path_factory, lemmas, lemma_first):
    expected = {prefix + lemma: lemma for lemma in lemmas for prefix in ("aba", "izi")}
    rows = (pair[:: -1 if lemma_first else 1] for pair in expected.items())
    path = tmp_path_factory.mktemp("table") / "t.tsv"
    path.write_text("\n".join(map("\t".join, rows)))
    assert read_lemma_table(path, ZULU) == expected


@pytest.mark.parametrize(
    "text", ["na\nKu\n", "\ufeff# mine\r\nna, ku\r\n", "My list\nword;count\nna;9\nku;7\n", "ku na"]
)
def test_function_word_lists(text):
    assert read_function_words(write("f.txt", text), ZULU) == ["ku", "na"]


@pytest.mark.parametrize(
    "text",
    [
        "# Mine\tfra\turl\tMIT\n00001740-s\tfra:lemma\tà "
        "l'aise\n00001740-s\tlemma\tGAP!\n00001740-s\tsqi:lemma\tujë\n",
        '\ufeffMy wordnet\r\nsynset;type;lemma\r\n00001740-a;FRA:Lemma;"à l’aise"\r\n;;\r\n\r\n',
        '<LexicalResource><Lexicon language="fr"><LexicalEntry><Lemma '
        'writtenForm="a\u0300 l\'aise"/>'
        '<Sense synset="omw-fr-00001740-a"/></LexicalEntry></Lexicon></LexicalResource>',
    ],
)
def test_wordnet_files(text):
    wordnet = read_wordnet_file(write("w.tab", text), [FRENCH])[FRENCH]
    assert len(wordnet) == 1 and wordnet.synsets("à_l'aise") == {"00001740-a"}


def test_a_plus_marks_an_ending_only_where_it_stands_before_one():
    japanese = find_language("ja")
    rows = "00001740-v\tlemma\t注意+する\n06901764-n\tlemma\tC++\n"
    wordnet = read_wordnet_file(write("w.tab", rows), [japanese])[japanese]
    assert [entry.lemma for entry in wordnet.entries()] == ["注意", "注意する", "C++"]


@pytest.mark.parametrize(
    ("code", "listed", "written"),
    [
        ("he", "!סֵפֶר", "ספר"),
        ("he", "שֻׁלְחָן", "שולחן"),
        ("ar", "أَرْض", "ارض"),
        ("zh-Hant", "书", "書"),
        ("sr", "ljubav", "Љубав"),
        ("hr", "књига", "knjiga"),
        ("ro", "[se] ocupa", "ocupa"),
        ("ro", "|se| ivi", "se ivi"),
        ("sk", "držať (dych)", "držať"),
        ("fr", "chien\tʃjɛ̃", "chien"),
    ],
)
def test_look_ups_see_through_spelling(code, listed, written):
    language = find_language(code)
    path = write("w.tab", f"02084071-n\tlemma\t{listed}\n")
    assert read_wordnet_file(path, [language])[language].attests(written, ["02084071-n"])


def lmf(*synsets):
    entries = "".join(
        f'<LexicalEntry id="w{i}"><Lemma writtenForm="{lemma}" partOfSpeech="n"/>'
        f'<Sense id="w{i}_1" synset="{name}"/></LexicalEntry>'
        for i, (lemma, name, _) in enumerate(synsets)
    )
    rest = "".join(f'<Synset id="{name}" ili="{ili}"/>' for _, name, ili in synsets)
    return f'<LexicalResource><Lexicon language="fr">{entries}{rest}</Lexicon></LexicalResource>'


@pytest.mark.parametrize("dog", ["odenet-7-n", "mine-02086723-n"])
def test_ili_ids_lead_to_wordnet_30(shared, monkeypatch, dog):
    notices = []
    monkeypatch.setattr(omw, "warn", notices.append)
    path = write("w.xml", lmf(("chien", dog, "i46360"), ("texto", "mine-8-n", "in")))
    wordnet = load_target_wordnet(FRENCH, ["none", str(path)])
    assert wordnet.entries() == [("02084071-n", "chien")] and wordnet.sources[0].dropped == 1
    assert "1 of its 2 lemmas are left out" in notices[0]


def test_the_sample_has_the_ili_ids_of_the_whole_wordnet(shared):
    sample, whole = load_wordnet("sample"), load_wordnet()
    assert [whole.ili(synset) for synset in ("00001740-a", "00001740-n")] == ["i1", "i35545"]
    assert all(sample.ili(synset) == whole.ili(synset) for synset in sample)


def test_wordnet_31_offsets_are_recognised_and_mapped(shared, monkeypatch):
    path = write("w.tab", "02086723-n\tlemma\tchien\n09434308-n\tlemma\trivière\n")
    keys = ["wn:02086723n", "wn:09434308n"]
    with pytest.raises(InputError, match=r"nltk\.downloader wordnet31"):
        load_target_wordnet(FRENCH, [str(path)])
    with pytest.raises(InputError, match=r"WordNet 3\.1"):
        Labels(load_wordnet()).for_file(keys, "keys")
    Path("corpora/wordnet31").mkdir(parents=True)
    index = "dog%1:05:00:: 02086723 1 42\nriver%1:17:00:: 09434308 1 55\n"
    write("corpora/wordnet31/index.sense", index)
    monkeypatch.setattr(nltk.data, "path", [*nltk.data.path, str(Path.cwd())])
    assert load_target_wordnet(FRENCH, [str(path)]).synsets("rivière") == {"09411430-n"}
    assert Labels(load_wordnet()).for_file(keys, "keys").synsets(keys[0], "") == ["02084071-n"]


def test_no_packaged_wordnet_loses_rows_to_its_language_code(shared):
    folders = (folder for name in omw.PACKAGES for folder in resources.root_of(name).iterdir())
    lost, checked = {}, 0
    for file in (file for folder in folders if folder.is_dir() for file in folder.iterdir()):
        with file.open("rb") as opened:
            lines = opened.read(20_000).decode(errors="ignore").split("\n")[:-1]
        rows = [line.split("\t") for line in lines if "lemma\t" in line and "GAP!" not in line]
        if (name := PACKAGED_NAME.fullmatch(file.name)) and len(rows) >= 200:
            language = find_language(name[1].lstrip("*").replace("roa-jer", "nrf"))
            found = from_rows((line.split("\t") for line in lines), [language], file.name)
            checked += 1
            if len(found[language].entries) < 0.99 * len(rows):
                lost[file.name] = {row[1] for row in rows}
    assert checked > 100 and not lost


def test_serbo_croatian_and_arabic_files_are_found(shared):
    assert load_target_wordnet(find_language("bs")).attests("knjiga", ["06410904-n"])
    arabic = omw.packaged_files(find_language("ar"), [resources.EXTENDED_OMW])[-1]
    assert len(omw.read_packaged(arabic, find_language("ar")).entries) > 9_300
