"""Other people's files, laid out as they are published: each is read, or refused by its kind."""

import bz2
import gzip
import io
import lzma
import shutil
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest
from corpora import raganato, write
from spreadsheets import save_csv, save_xlsx

from semproj.errors import InputError
from semproj.evaluation.alignment import read_gold
from semproj.formats import corpus as corpora
from semproj.formats import tmx
from semproj.formats.bitext import read_pairs, unescape
from semproj.formats.tagged_bitext import RaganatoBitext
from semproj.inference.machine import Machine
from semproj.lexicon.word_files import read_function_words, read_lemma_table
from semproj.review.lexicon_sheet import read_sheet
from semproj.system.tables import read_table
from semproj.tagging.plain_english import open_english
from semproj.text.file_kinds import kind_of_file
from semproj.text.languages import find_language
from semproj.wordnets.omw import load_target_wordnet
from semproj.wordnets.princeton import load_wordnet
from semproj.wordnets.resources import SAMPLE

DOG, RIVER = "dog=dog%1:05:00::", "river=river%1:17:00::"
FRENCH = find_language("fr")
COMPRESS = {".gz": gzip.compress, ".xz": lzma.compress, ".bz2": bz2.compress}
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'


@pytest.fixture(autouse=True)
def _sample_wordnet(monkeypatch):
    monkeypatch.setattr(corpora, "edition_of", lambda name: "sample")
    monkeypatch.setattr(corpora, "packages_for", lambda name: [])


def read(corpus):
    with open_english(str(corpus), None, Machine(), tagged=False) as opened:
        return list(opened.sentences())


def export(corpus):
    return "export", "--corpus", corpus, "--format", "text", "--to", "en.txt"


def compressed(path, ending):
    """Replace the file by its compressed form, as `gzip` does."""
    packed = Path(f"{path}{ending}")
    packed.write_bytes(COMPRESS[ending](Path(path).read_bytes()))
    Path(path).unlink()
    return packed


CONLLU = "1\tDogs\tdog\tNOUN\tNNS\t_\t2\tnsubj\t_\t_\n2\tbark\tbark\tVERB\tVBP\t_\t0\troot\t_\t_\n"
NAF = '<NAF xml:lang="en" version="v3">\n<text>\n<wf id="w1" sent="1">Dogs</wf>\n</text>\n</NAF>\n'
NOT_PROSE = [
    ("XML with the root element <NAF>", (DECLARATION + "<!-- <corpus> -->\n" + NAF).encode()),
    ("XML with the root element <NAF>", NAF.encode("utf-16")),
    ("<doc>", b"<doc>\r\nDogs bark.\r\n</doc>\r\n"),
    ("<p>", b"<p>Dogs bark.</p>\n<p>Cats do not.</p>\n"),
    ("<corpus>", b'<corpus><document><sentence text="Dogs bark."/></document></corpus>'),
    ("HTML", b"<!DOCTYPE html>\n<html><body>Dogs bark.</body></html>"),
    ("JSON", b'{"text": "Dogs bark."}\n{"text": "Cats do not."}\n'),
    ("JSON", b'[\n  "Dogs bark.",\n  "Cats do not."\n]\n'),
    ("CoNLL-U", f"# text = Dogs bark\n{CONLLU}".encode()),
    ("CoNLL-U", gzip.compress(CONLLU.encode(), mtime=0)),
    ("PDF", b"%PDF-1.4\n1 0 obj\n"),
    ("RTF", rb"{\rtf1\ansi Dogs bark.}"),
    ("Office", b"PK\x03\x04\x14\x00\x06\x00"),
    ("binary", b"SQLite format 3\x00\x10\x00\x01\x01"),
]


@pytest.mark.parametrize(("kind", "content"), NOT_PROSE, ids=[kind for kind, _ in NOT_PROSE])
def test_markup_and_data_are_never_read_as_prose(semproj, monkeypatch, kind, content):
    Path("input").write_bytes(content)
    assert kind in semproj.refuses(*export("input"))
    if kind == "CoNLL-U":  # `tag` reads its rows
        return
    assert kind in semproj.refuses("tag", "input", "--lang", "en")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(content))))
    assert kind in semproj.refuses("tag", "-", "--lang", "en")


def test_unknown_xml_is_named_wherever_it_lies(semproj):
    path = write("folder/a.xml", NAF)
    assert all("<NAF>" in semproj.refuses(*export(corpus)) for corpus in (path, path.parent))


@pytest.mark.parametrize(
    "line",
    ["<unk> said so.", "<b>Dogs</b> bark.", "<3 dogs", "[1] Dogs bark.", '["Dogs"] bark.', "BZh"],
)
def test_prose_may_start_with_a_bracket(line):
    path = write("en.txt", f"{line}\nCats do not.\n")
    assert kind_of_file(path) is None and read(path)[0].english == line


@pytest.mark.parametrize("separator", ["\t", " ||| "])
def test_two_columns_are_not_one_sentence(semproj, separator):
    path = write("both.txt", f"Dogs bark.{separator}Ils aboient.\nYes.{separator}Oui.\n")
    assert "several columns" in semproj.refuses(*export(path))


UFSAC = (
    '<corpus>\n<document>\n<paragraph>\n<sentence>\n<word surface_form="dogs" lemma="dog" '
    'pos="NNS" wn30_key="dog%1:05:00::"/>\n</sentence>\n</paragraph>\n</document>\n</corpus>\n'
)


@pytest.mark.parametrize("ending", COMPRESS)
def test_a_compressed_corpus_equals_the_plain_one(semproj, ending):
    paths = [
        raganato("c", "en", [f"a {DOG}", f"the {RIVER}"]),
        write("u.xml", UFSAC),
        write("en.txt", "Dogs bark.\n"),
        Path(shutil.copy(SAMPLE / "tagfiles/river", "river")),
    ]
    expected = [read(path) for path in paths]
    compressed("c.gold.key.txt", ending)
    packed = [compressed(path, ending) for path in paths]
    assert [read(path) for path in packed] == expected
    assert expected[0][0].tokens[1].senses[0].synset == "02084071-n"
    assert corpora.short_name(str(packed[0])) == "c"
    content = packed[1].read_bytes()
    for damaged in (content[:-12], content[:30] + bytes(20) + content[50:]):
        packed[1].write_bytes(damaged)
        assert "cut short or damaged" in semproj.refuses(*export(packed[1]))


def test_a_folder_may_hold_a_file_both_plain_and_compressed():
    compressed(write("folder/u.xml", UFSAC), ".xz")
    assert len(read("folder")) == 1
    write("folder/u.xml", UFSAC)
    assert len(read("folder")) == 1


def test_a_compressed_bitext_is_rewritten_as_the_xml_that_its_name_says(tmp_path):
    source = raganato("en", "en", [DOG])
    content = source.read_bytes()
    bitext = RaganatoBitext(compressed(source, ".xz"), raganato("fr", "fr", [DOG]), tmp_path, 1)
    assert len(list(bitext.rewrite(tmp_path))) == 1
    assert Path("source.data.xml").read_bytes() == content


def semcor_and_omsti(language="en"):
    """One declaration, two roots with `source` semcor and mun, and one key file for both."""
    first = raganato("a", "en", [f"a {DOG}"]).read_text().replace(">", ' source="semcor">', 1)
    second = raganato("b", language, [RIVER]).read_text().replace(">", ' source="mun">', 1)
    keys = "d001.s001.t001 dog%1:05:00::\nd002.s001.t000 river%1:17:00::\n"
    write("semcor+omsti.gold.key.txt", keys)
    return write("semcor+omsti.data.xml", DECLARATION + first + second.replace("d001", "d002"))


def test_both_roots_of_semcor_and_omsti_are_read(semproj):
    path = semcor_and_omsti()
    assert [(s.id, s.tokens[-1].senses[0].synset) for s in read(path)] == [
        ("d001.s001", "02084071-n"), ("d002.s001", "09411430-n")
    ]  # fmt: skip
    write(path, path.read_text().removesuffix("</corpus>\n"))
    assert "cut short" in semproj.refuses(*export(path))
    assert "line 12: a <corpus> in another" in semproj.refuses(*export(semcor_and_omsti("fr")))


def test_moses_escapes_are_undone_in_every_bitext(semproj):
    english, french = "It doesn&apos;t &quot; &#124;", "l&apos; &#91; &amp;"
    pair = (["It", "doesn't", '"', "|"], ["l'", "[", "&"])
    path = compressed(write("a.src-tgt", f"{english} ||| {french}\n"), ".gz")
    gold = compressed(write("a.gold", "0-0\n"), ".xz")
    assert list(read_pairs(path)) == [pair]
    for file in (path, gold, write("a.tsv", f"{english}\t{french}\t0-0\n")):
        assert read_gold(file, None, 0)[0] == [pair]
    assert "unescaped in 1 line" in semproj(*export(write("train.en", english))).err
    assert Path("en.txt").read_text() == "It doesn't \" |\n"
    assert unescape("R&D; &notes; &copy &amp;lt;") == "R&D; &notes; &copy &lt;"


def memory(*units, attribute="xml:lang", encoding="UTF-8", root='<tmx version="1.4">'):
    def unit(texts):
        variants = (
            f'<tuv {attribute}="{tag}"><note>A note</note><seg>{text}</seg></tuv>'
            for tag, text in texts.items()
        )
        return f'<tu><prop type="x-file">a.docx</prop>{"".join(variants)}</tu>\n'

    text = (
        f'<?xml version="1.0" encoding="{encoding}"?>\n<!DOCTYPE tmx SYSTEM "tmx14.dtd">\n{root}\n'
        '<header creationtool="t" creationtoolversion="1" segtype="sentence" o-tmf="t" '
        'adminlang="en" srclang="*all*" datatype="plaintext"/>\n'
        f"<body>\n{''.join(map(unit, units))}</body>\n</tmx>\n"
    )
    return write("memory.tmx", text, encoding)


def translations(path, language):
    return list(tmx.read_translations(path, find_language(language)))


@pytest.mark.parametrize(
    "layout",
    [
        {},
        {"attribute": "lang", "encoding": "UTF-16", "root": '<tmx version="1.1">'},
        {"root": '<tmx xmlns="http://www.lisa.org/tmx14" version="1.4">'},
    ],
)
def test_tmx_gives_its_english_and_its_translations_the_same_ids(layout):
    bold = '<bpt i="1">&lt;b title="<sub>Tip</sub>"&gt;</bpt>dog<ept i="1">&lt;/b&gt;</ept>s'
    path = memory(
        {"EN-GB": f"The {bold} <hi>sleep</hi>.", "DE-DE": "Sie ruhen.", "FR-FR": "Ils dorment."},
        {"fr": "Sans anglais."},
        {"en": "Not yet.", "fr": " "},
        {"fr_CA": "Un été<ph>&lt;br/&gt;</ph>chaud<ph/>.", "en-US": "A hot\n summer."},
        **layout,
    )
    assert [(sentence.id, sentence.english) for sentence in read(path)] == [
        ("d001.s1", "The dogs sleep."), ("d001.s2", "Not yet."), ("d001.s3", "A hot summer.")
    ]  # fmt: skip
    assert translations(compressed(path, ".gz"), "fr") == [
        ("d001.s1", "The dogs sleep.", "Ils dorment.", 6),
        ("d001.s3", "A hot summer.", "Un été chaud.", 9),
    ]


def test_tmx_varieties_are_told_apart():
    path = memory(
        {"en": "bus", "pt-BR": "ônibus", "pt-PT": "autocarro", "zh-TW": "公車", "no": "buss"}
    )
    for language, word in {"pt-PT": "autocarro", "zh-Hant": "公車", "nb": "buss"}.items():
        assert translations(path, language)[0][2] == word
    with pytest.raises(InputError, match="line 6: the unit has pt-BR and pt-PT"):
        translations(path, "pt")
    with pytest.raises(InputError, match="Its languages are en, no, pt-BR, pt-PT, zh-TW"):
        translations(path, "zh")
    with pytest.raises(InputError, match="no unit has English"):
        read(memory({"fr": "Oui.", "de": "Ja."}))


def lexicon(kind, name, content):
    return (
        f'<{kind} id="{name}" label="{name}" language="fr" email="a@example.org" license="CC0" '
        f'version="1">{content}</{kind}>'
    )


def entry(lemma, synset):
    return (
        f'<LexicalEntry id="w-{lemma}"><Lemma writtenForm="{lemma}" partOfSpeech="n"/>'
        f'<Sense id="s-{lemma}" synset="{synset}"/></LexicalEntry>'
    )


def wordnet_entries(path):
    return set(load_target_wordnet(FRENCH, ["none", str(path)], "sample").entries())


@pytest.mark.parametrize("own", ["more-1-n", "more-09411430-n"])
def test_a_wordnet_extension_keeps_external_and_own_synsets(own):
    base = lexicon("Lexicon", "base", entry("caisse", "base-07710616-n"))
    extension = lexicon(
        "LexiconExtension",
        "more",
        f'<Extends id="base" version="1"/>{entry("toutou", "base-02084071-n")}'
        f'{entry("banque", own)}<ExternalLexicalEntry id="w-caisse">'
        f'<Sense id="s-2" synset="{own}"/></ExternalLexicalEntry>'
        f'<ExternalSynset id="base-02084071-n"/><Synset id="{own}" ili="i81364"/>',
    )
    both = {("02084071-n", "toutou"), ("08420278-n", "banque")}
    path = write("w.xml", f"{DECLARATION}<LexicalResource>{extension}</LexicalResource>")
    assert wordnet_entries(compressed(path, ".xz")) == both
    write(path, f"{DECLARATION}<LexicalResource>{base}{extension}</LexicalResource>")
    assert wordnet_entries(path) == both | {("07710616-n", "caisse"), ("08420278-n", "caisse")}


@pytest.mark.parametrize(
    "content",
    [
        "<SYNSETS><SYNSET><ID>FR-1</ID><SYNONYM><LITERAL>chien</LITERAL></SYNONYM></SYNSET></SYNSETS>",
        '<LexicalResource><Lexicon><LexicalEntry><Lemma><feat att="writtenForm" val="chien"/>'
        "</Lemma></LexicalEntry></Lexicon></LexicalResource>",
        '{"@context": "x", "@graph": []}',
        '<#chien> a ontolex:Form ;\n  ontolex:writtenRep "chien"@fr , "chienne"@fr .\n',
        "02084071 05 n 01 chien 0 000 | un animal\n",
    ],
)
def test_a_wordnet_in_another_layout_is_told_the_formats(content):
    path = write("dict/wordnet", content)
    with tarfile.open("wordnet.tar.xz", "w:xz") as archive:
        archive.add("dict")
    for given in (path, "dict", "wordnet.tar.xz"):
        with pytest.raises(InputError, match="WN-LMF XML, or of OMW tab"):
            wordnet_entries(given)


def test_a_broken_first_row_of_a_wordnet_is_no_title():
    path = write("w.tab", "02084071-n\tfra lemma\tchien\n09411430-n\tfra:lemma\trivière\n")
    with pytest.raises(InputError, match="line 1: expected a synset"):
        wordnet_entries(path)


@pytest.mark.parametrize("reader", [read_function_words, read_lemma_table])
def test_markup_is_no_list_of_words(reader):
    with pytest.raises(InputError, match="<words>"):
        reader(write("w.txt", "<words>\n<w>le la</w>\n</words>\n"), FRENCH)


def reviewed(**cells):
    row = {
        "synset": "02084071-n", "lemma": "chien", "gloss": "an animal", "english": "dog",
        "verdict": "", "corrected_lemma": "", "example": "Le chien dort.", "forms": "chien",
        "new": "yes", "pair": "fr 02084071-n chien",
    } | cells  # fmt: skip
    path = save_csv("review.csv", [row.keys(), row.values()])
    return [row.verdict for row in read_sheet(path, FRENCH, load_wordnet("sample"))]


@pytest.mark.parametrize("column", ["lemma", "gloss", "english", "corrected_lemma", "example"])
@pytest.mark.parametrize("word", ["no", "Non.", "OUI", "нет", "na\u0303o", "✓", "?", "0"])
def test_a_verdict_in_the_wrong_column_is_refused(column, word):
    with pytest.raises(InputError, match="line 2: a verdict seems to be in the wrong column"):
        reviewed(**{column: word})


def test_a_lemma_may_be_spelt_like_a_verdict():
    assert reviewed(verdict="yes", corrected_lemma="non") == reviewed(verdict="yes", lemma="non")
    assert reviewed(verdict="yes", corrected_lemma="non") != reviewed(verdict="yes")
    assert reviewed(lemma="non", example="Non.", pair="fr 02084071-n non") == []


def workbook_with(rows):
    with zipfile.ZipFile(save_xlsx("plain.xlsx", [["a", "b"]])) as plain:
        parts = {name: plain.read(name).decode() for name in plain.namelist()}
    with zipfile.ZipFile("t.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text.replace("</sheetData>", f"{rows}</sheetData>"))
    return Path("t.xlsx")


def test_a_workbook_costs_only_what_it_holds():
    rows = '<row r="2"><c r="XFD2" s="1"/></row><row r="9999999999"><c><v>7</v></c></row>'
    assert list(read_table(workbook_with(rows))) == [(1, ["a", "b"]), (9999999999, ["7"])]
    with pytest.raises(InputError, match="line 2: it has a value in column 16,384"):
        list(read_table(workbook_with('<row r="2"><c r="XFD2"><v>7</v></c></row>')))
    with pytest.raises(InputError, match="Delete the formatted empty rows"):
        list(read_table(workbook_with('<row><c s="1"/></row>' * 100_000)))
