"""Whole words and true lemmas: in a run, in the tagger, and from the user's own files."""

import json
from pathlib import Path

import pytest
from corpora import sentences_of, tags_of, write
from hypothesis import given
from hypothesis import strategies as st
from test_projection_rules import projected

from semproj import api
from semproj.correction.judgements import PairVerdict, Review, apply_review
from semproj.lexicon.lemmas import Lemmatiser
from semproj.lexicon.lexicon import Lexicon
from semproj.lexicon.usage import count_usage, learn_phrases
from semproj.text.languages import find_language
from semproj.text.tokenise import tokenise
from semproj.wordnets.target import TargetWordnet

DOG, CAT, GARDEN = "02084071-n", "02121620-n", "03417345-n"


@pytest.mark.parametrize(
    ("language", "form", "pos", "lemma"),
    [
        ("tr", "düşüşten", "NOUN", "düşüş"),
        ("tr", "kalıcı", "ADJ", "kalıcı"),
        ("tr", "gerçeklik", "NOUN", "gerçeklik"),
        ("tr", "kitabı", "NOUN", "kitap"),
        ("tr", "ağzında", "NOUN", "ağız"),
        ("tr", "sebep", "VERB", "sebep"),
        ("tr", "başlıyorlar", "VERB", "başlamak"),
        ("tr", "gelmedi", "VERB", "gelmek"),
        ("tr", "edildi", "VERB", "etmek"),
        ("tr", "öldürdü", "VERB", "öldürmek"),
        ("bn", "কিনারার", "NOUN", "কিনারা"),
        ("bn", "তাকিয়ে", "VERB", "তাকানো"),
        ("bn", "লিখেছে", "VERB", "লেখা"),
        ("bn", "রেখে", "VERB", "রাখা"),
        ("ru", "стали", "NOUN", "сталь"),
        ("ru", "стали", "VERB", "стать"),
        ("es", "corta", "VERB", "cortar"),
        ("vi", "nghề nghiệp", "NOUN", "nghề_nghiệp"),
    ],
)
def test_a_lemma_is_a_word_of_the_language(language, form, pos, lemma):
    assert Lemmatiser(find_language(language)).lemma(form, pos) == lemma


def test_polish_lemmas_depend_on_the_part_of_speech():
    pytest.importorskip("morfeusz2")
    lemma = Lemmatiser(find_language("pl")).lemma
    assert [lemma("mamy", "VERB"), lemma("mamy", "NOUN")] == ["mieć", "mama"]


def test_japanese_words_bring_their_lemmas():
    words = tokenise("本を読んで、毎日勉強しています。", find_language("ja"))
    assert [w.lemma for w in words if w.pos == "VERB"] == ["読む", "勉強する"]
    assert [w.text for w in words if w.pos == "AUX"] == ["い", "ます"]


@given(st.lists(st.sampled_from(["bắt", "đầu", "Hà", "Nội", "3,5", "(", "...", "a-b", "😀"])))
def test_vietnamese_words_hold_every_character_once(pieces):
    text = " ".join(pieces)
    words = tokenise(text, find_language("vi"))
    assert all(text[word.start : word.end] == word.text for word in words)
    assert "".join(word.text for word in words).replace(" ", "") == text.replace(" ", "")


@pytest.mark.parametrize(
    ("english", "language", "text", "links", "surface", "lemma"),
    [
        ("they begin/begin/v", "vi", "Họ bắt đầu", "0-0 1-1", "bắt đầu", "bắt_đầu"),
        ("caused/cause/v", "tr", "sebep oldu", "0-0", "sebep oldu", "sebep_olmak"),
        ("emerged/emerge/v", "tr", "ortaya çıktı", "0-0", "ortaya çıktı", "ortaya_çıkmak"),
        ("emerged/emerge/v", "tr", "ortaya çıktı", "0-0 0-1", "ortaya çıktı", "ortaya_çıkmak"),
        ("put_to_death/put_to_death/v", "tr", "idam etti", "0-1", "idam etti", "idam_etmek"),
        ("clergy/clergy/n", "tr", "din adamları", "0-0 0-1", "din adamları", "din_adamı"),
        ("kept/keep/v", "bn", "রেখে দিলেন", "0-0", "রেখে", "রাখা"),
        ("the work/work/n", "az", "Bu İŞ", "0-0 1-1", "İŞ", "iş"),
        ("the DNA/dna/n", "az", "Bu DNT", "0-0 1-1", "DNT", "DNT"),
        ("read/read/v", "ja", "読みました", "0-0 0-1", "読み", "読む"),
    ],
)
def test_the_words_that_translate_one_word_take_its_tag(
    english, language, text, links, surface, lemma
):
    found = tags_of(projected(english, language, text, links))
    assert {form: own[0] for form, own in found.items()} == {surface: lemma}


def test_a_light_verb_further_on_is_a_part_of_the_tag():
    (tag,) = projected("believe/believe/v", "hi", "यकीन नहीं है", "0-0").tags
    assert (tag.lemma, tag.positions) == ("यकीन_होना", [0, 2])


def test_a_light_verb_never_carries_an_idiom_alone():
    english = "man/man/n put_to_death/put_to_death/v"
    sentence = projected(english, "bn", "লোককে দেওয়া", "0-0 1-1")
    assert (list(tags_of(sentence)), list(sentence.left_out)) == (["লোককে"], [1])


def test_an_attested_word_gives_way_to_the_phrase_around_it():
    arguments = "the bill/bill/n", "fr", "le projet de loi"
    attested, phrase = [("bill-n", "loi")], [("other-n", "projet de loi")]
    assert list(tags_of(projected(*arguments, "0-0 1-3", attested))) == ["loi"]
    assert list(tags_of(projected(*arguments, "1-1 1-3", attested))) == ["projet de loi"]
    assert list(tags_of(projected(*arguments, "1-3", attested + phrase))) == ["projet de loi"]


def test_a_run_learns_a_phrase_only_if_it_is_the_usual_one():
    usual = [projected("bill/bill/n", "fr", "projet de loi", "0-2")] * 3
    alone = [projected("bill/bill/n", "fr", "la loi", "0-1")] * 3
    for sentences, phrases in ((usual, [("bill", "projet de loi")]), (usual + alone, [])):
        assert learn_phrases(count_usage(sentences, find_language("fr"))) == phrases


def test_a_particle_is_a_part_of_its_verb():
    (tag,) = projected("began/begin/v", "de", "Er fing gestern an zu lesen", "0-1").tags
    assert (tag.lemma, tag.start, tag.end, tag.apart) == ("anfangen", 1, 2, (3,))


def reviewed(sentence, *verdicts):
    french = find_language("fr")
    apply_review([sentence], Review(verdicts), Lexicon(french, TargetWordnet(language=french)))
    return {form: lemma for form, (lemma, _) in tags_of(sentence).items()}


def test_a_corrected_lemma_holds_for_its_form_under_every_sense():
    verdict = PairVerdict("wire-n", "fil", True, "fils", ("fils",))
    sentence = projected("son/son/n thread/thread/n", "fr", "fils et fil", "0-0 1-2")
    sentence.tags[0].lemma = "fil"
    assert reviewed(sentence, verdict) == {"fils": "fils", "fil": "fil"}


def test_a_longer_lemma_widens_the_tag_only_where_the_rest_stands_beside_it():
    verdict = PairVerdict("bill-n", "loi", True, "projet_de_loi", ("loi",))
    sentence = projected("bill/bill/n law/law/n", "fr", "projets de loi et loi", "0-2 1-4")
    assert reviewed(sentence, verdict) == {"projets de loi": "projet_de_loi", "loi": "loi"}


@pytest.mark.parametrize(
    ("language", "text", "lemmas"),
    [
        ("en", "I live in the city.", ["live", "city"]),
        ("en", "The dog doesn't bark.", ["dog", "bark"]),
        ("en", "The bird calls at dawn.", ["bird", "call", "dawn"]),
        ("en", "He paid for the book.", ["pay", "book"]),
        ("en", "The child was sick with fever.", ["child", "sick", "fever"]),
        ("en", "She picked the book up.", ["pick_up", "book"]),
        ("en", "He walked up the hill to the post office.", ["walk", "hill", "post_office"]),
        ("en", "The team won the match.", ["team", "win", "match"]),
        ("es", "Trabajo en un banco.", ["trabajar", "banco"]),
        ("es", "Se dio cuenta del error.", ["darse_cuenta", "error"]),
        ("es", "Corta las cebollas.", ["cortar", "cebolla"]),
        ("de", "Das Kind schläft ein.", ["Kind", "einschlafen"]),
        ("ja", "本を読みました。", ["本", "読む"]),
        ("vi", "Họ bắt đầu làm việc.", ["bắt_đầu", "làm_việc"]),
    ],
)
def test_the_tagger_decides_which_words_belong_together(shared, language, text, lemmas):
    (tagged,) = api.load_tagger(lang=language).tag(text)
    assert [tag.lemma for tag in tagged.tags] == lemmas


def test_a_tag_has_the_spans_of_all_its_parts(shared):
    (tagged,) = api.load_tagger(lang="de").tag("Das Fest findet morgen statt.")
    (tag,) = (tag for tag in tagged.tags if tag.lemma == "stattfinden")
    assert (tag.start, tag.end, tag.spans) == (9, 15, ((9, 15), (23, 28)))


def wordnet_size(run):
    return api.Run.open(run).projection.lexicon.size


def test_wordnets_add_up_unless_none_is_among_them(semproj, run):
    before = wordnet_size(run)
    first, second = (write(f"{w}.tab", f"{DOG}\tfra:lemma\t{w}\n") for w in ("clebs", "cabot"))
    semproj("project", run, "--wordnet", first, "--wordnet", second)
    assert wordnet_size(run) == before + 2
    for more, size in (([], before + 2), (["--wordnet", "none"], 2)):
        write(first, f"{DOG}\tfra:lemma\tclebs\n")
        semproj("project", run, "--wordnet", first, *more)
        write(first, f"{DOG}\tfra:lemma\tclebs\n{CAT}\tfra:lemma\tgreffier\n")
        semproj("project", run)
        assert wordnet_size(run) == size


def test_tag_takes_the_users_own_words(semproj, shared):
    write("in.txt", "Les clébards dorment dans le jardin.\n")
    options = ["--lang", "fr", "--format", "jsonl", "--no-guess", "--min-confidence", 0]
    options += ["--wordnet", write("more.tab", f"{DOG}\tfra:lemma\tcabot\n")]
    options += ["--lemmas", write("lemmas.tsv", "form\tlemma\nclébards\tcabot\n")]
    options += ["--function-words", write("function.txt", "les\ndans\nle\njardin\n")]
    tags = json.loads(semproj("tag", "in.txt", *options).out)["tags"]
    assert [tag["lemma"] for tag in tags] == ["cabot", "dormir"]


def test_a_grammar_of_the_users_own_is_remembered_and_goes_into_the_tagger(semproj, run):
    def lemmas():
        return {tag.lemma for s in sentences_of(run, "projected").values() for tag in s.word_tags()}

    word = min(
        tag.lemma for s in sentences_of(run).values() for tag in s.word_tags() if _is_plain(s, tag)
    )
    grammar = write("fr.toml", f'\ufeffFunction = ["le, la, l\', de", "{word}"]\r\n')
    semproj("project", run, "--wordnet", "none", "--grammar", grammar)
    semproj("project", run)
    assert word not in lemmas()
    semproj("train", run)
    assert word in api.load_tagger(run).lexicon.function_words
    semproj("project", run, "--grammar", "default")
    assert word in lemmas()


def _is_plain(sentence, tag):
    return tag.lemma.isalpha() and tag.lemma.endswith("ière") and sentence.surface(tag) == tag.lemma


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("function = le la", "not TOML"),
        ('functoin = "le"', "`functoin` is no field"),
        ('head_last = "yes"', "true or false"),
        ('fold = "ab:c"', "cannot take 'ab:c'"),
        ("", "sets nothing"),
    ],
)
def test_a_bad_grammar_is_refused_with_its_cause(semproj, run, text, cause):
    assert cause in semproj.refuses("project", run, "--grammar", write("fr.toml", text))


def test_translations_in_conllu_keep_their_words_and_lemmas(semproj, shared):
    rows = [
        "1\tLe\tle\tDET", "2\tclébard\tcabot\tNOUN", "3-4\tdu\t_\t_", "3\tde\tde\tADP",
        "4\tle\tle\tDET", "5\tjardin\tjardinet\tNOUN",
    ]  # fmt: skip
    text = "# sent_id = 0\n" + "".join(row + "\t_" * 6 + "\n" for row in rows) + "\n"
    corpus = write("en.txt", "The dog of the garden\n")
    options = ["--corpus", corpus, "--translations", write("fr.conllu", text), "--out", "run"]
    semproj("run", "--lang", "fr", *options)
    (sentence,) = sentences_of("run", "projected").values()
    assert sentence.translation == "Le clébard du jardin"
    assert [tag.lemma for tag in sentence.tags] == ["cabot", "jardinet"]


def test_a_guessed_lemma_stays_out_of_a_wordnet_until_it_is_reviewed(semproj, shared):
    corpus, translations = write("en.txt", "The dogs sleep in the garden.\n"), "tr.txt"
    write(translations, "Zıpzıpolar bahçede uyuyor.\n")
    semproj("run", "--lang", "tr", "--corpus", corpus, "--translations", translations, "--out", "r")
    semproj("correct", "r", "--method", "mwn")

    def exported():
        semproj("export", "r", "--format", "omw", "--to", "tr.tab")
        return Path("tr.tab").read_text("utf-8")

    assert "bahçe" in exported() and "zıpzıpo" not in exported()
    semproj("review", "r", write("sheet.csv", f"synset,lemma,verdict\n{DOG},zıpzıpo,yes\n"))
    assert "zıpzıpo" in exported()
