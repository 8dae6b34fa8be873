"""Placement rules on given links, with a few lines of wordnet and no model."""

import pytest
from corpora import tags_of

from semproj.lexicon.lexicon import Lexicon
from semproj.projection.projector import project_sentence
from semproj.records import POS_OF_LETTER, Document, Link, Sense, Sentence, Token
from semproj.text.english import set_english
from semproj.text.languages import find_language
from semproj.text.normal import normalise
from semproj.text.tokenise import tokenise
from semproj.wordnets.target import Entry, TargetWordnet


def projected(english, language, text, links, wordnet=()):
    """An English word is `text` or `text/lemma/pos`. Its synset is `lemma-pos`."""
    tokens = []
    for word in english.split():
        own, *rest = word.split("/")
        senses = [Sense("-".join(rest), f"{rest[0]}%1")] if rest else []
        tokens.append(
            Token(own, POS_OF_LETTER[rest[1]] if rest else "X", tagged=bool(rest), senses=senses)
        )
    language = find_language(language)
    sentence = Sentence("d.s1", Document("d", "d"), tokens, translation=normalise(text, language))
    set_english(sentence)
    sentence.words = tokenise(sentence.translation, language)
    sentence.links = [Link(*map(int, link.split("-")), 0.7, 0.7) for link in links.split()]
    entries = [Entry(*entry) for entry in wordnet]
    project_sentence(sentence, Lexicon(language, TargetWordnet(entries, [], language)))
    return sentence


def test_the_main_verb_takes_the_sense():
    sentence = projected("he left/leave/v", "fr", "il a quitté", "0-0 1-1 1-2")
    assert tags_of(sentence) == {"quitté": ("quitter", ["leave-v"])}
    sentence = projected("he was/be/v", "fr", "il a été", "0-0 1-1 1-2")
    assert tags_of(sentence) == {"été": ("être", ["be-v"])}


def test_be_is_never_put_on_a_neighbour():
    sentence = projected("I am/be/v hungry", "fr", "j'ai faim", "0-0 1-1 1-2")
    assert (sentence.tags, sentence.left_out) == ([], {1: "no word expresses it"})


def test_adjacent_words_join_and_distant_ones_do_not():
    joined = projected("potatoes/potato/n", "fr", "des pommes de terre", "0-1 0-3")
    assert tags_of(joined) == {"pommes de terre": ("pomme_de_terre", ["potato-n"])}
    apart = projected("potatoes/potato/n", "fr", "des pommes très loin de terre", "0-1 0-5")
    assert list(tags_of(apart)) == ["pommes"] and apart.tags[0].evidence.partial


def test_a_unit_is_found_without_a_wordnet():
    sentence = projected("it took_place/take_place/v", "fr", "il a eu lieu", "0-0 1-2 1-3")
    assert tags_of(sentence) == {"eu lieu": ("avoir_lieu", ["take_place-v"])}


@pytest.mark.parametrize(
    ("language", "text", "lemma"),
    [
        ("fr", "soldats français", "soldat_français"),
        ("fr", "conseils généraux", "conseil_général"),
        ("fr", "classes sociales", "classe_sociale"),
        ("fr", "grandes écoles", "grande_école"),
        ("ru", "средней школе", "средняя_школа"),
        ("ru", "домах культуры", "дом_культуры"),
        ("es", "derechos civiles", "derecho_civil"),
    ],
)
def test_a_plural_multiword_has_real_words_in_its_lemma(language, text, lemma):
    sentence = projected("one_thing/one_thing/n", language, text, "0-0 0-1")
    assert tags_of(sentence) == {text: (lemma, ["one_thing-n"])}


def test_hyphenated_words_take_their_sense_whole():
    assert list(tags_of(projected("above/above/r", "fr", "au-dessus", "0-0"))) == ["au-dessus"]
    sentence = projected("date/date/n", "fr", "un rendez-vous", "0-1", [("date-n", "rendez-vous")])
    assert tags_of(sentence) == {"rendez-vous": ("rendez-vous", ["date-n"])}


def test_two_words_on_one_go_to_the_attested_then_the_head():
    arguments = ("lung/lung/n cancer/cancer/n", "zh", "肺癌", "0-0 1-0")
    assert projected(*arguments).left_out == {0: "word taken"}
    assert projected(*arguments, [("lung-n", "肺癌")]).left_out == {1: "word taken"}


def test_a_german_compound_means_neither_part():
    sentence = projected("election/election/n law/law/n", "de", "Wahlgesetz", "0-0 1-0")
    assert sentence.tags == [] and sentence.left_out[1] == "part of a compound"


def test_an_unlinked_german_noun_keeps_its_capital():
    sentence = projected("he asks/ask/v", "de", "Er fragt die Ärzte", "0-0 1-1")
    assert sentence.words[3].lemma == "Arzt"


def test_a_romanian_participle_has_its_verb_as_lemma():
    sentence = projected("made/make/v", "ro", "făcute", "0-0", [("make-v", "face")])
    assert tags_of(sentence) == {"făcute": ("face", ["make-v"])}


def test_a_separated_particle_joins_the_lemma():
    sentence = projected("it begins/begin/v today", "de", "Es fängt heute an.", "0-0 1-1 2-2")
    assert tags_of(sentence) == {"fängt": ("anfangen", ["begin-v"])}


def test_a_particle_belongs_to_the_verb_of_its_own_clause():
    english = "he began/begin/v and read/read/v"
    sentence = projected(english, "de", "Er fing an und las.", "0-0 1-1 3-2 2-3 3-4")
    assert [tag.lemma for tag in sentence.tags] == ["anfangen", "lesen"]
    wordnet = [("begin-v", "anfangen")]
    sentence = projected(english, "de", "Er fing an zu lesen.", "0-0 1-1 3-4", wordnet)
    assert [tag.lemma for tag in sentence.tags] == ["anfangen", "lesen"]


@pytest.mark.parametrize("links", ["1-1", "1-2", "1-1 1-2"])
def test_a_verb_goes_on_the_noun_with_its_light_verb_whichever_is_linked(links):
    sentence = projected("he worked/work/v", "hi", "उसने काम किया", "0-0 " + links)
    assert tags_of(sentence) == {"काम किया": ("काम_करना", ["work-v"])}
    sentence = projected("he uses/use/v", "bn", "সে ব্যবহার করে", "0-0 " + links)
    assert tags_of(sentence) == {"ব্যবহার করে": ("ব্যবহার_করা", ["use-v"])}


def test_a_light_verb_leaves_an_object_and_a_negation_alone():
    sentence = projected("gave/give/v book/book/n", "hi", "किताब दी", "0-1 1-0")
    assert [tag.lemma for tag in sentence.tags] == ["किताब", "देना"]
    sentence = projected("not worked/work/v", "hi", "काम नहीं किया", "0-1 1-2")
    assert tags_of(sentence) == {"काम": ("काम_करना", ["work-v"])}


def test_an_inflected_adjective_is_no_lemma_though_the_wordnet_lists_it():
    sentence = projected("new/new/a", "fr", "nouvelle", "0-0", [("new-a", "nouvelle")])
    assert sentence.tags[0].lemma == "nouveau"


def test_the_wordnet_chooses_which_clitics_come_off():
    sentence = projected("school/school/n", "ar", "ولمدرستهم", "0-0", [("school-n", "مَدْرَسَة")])
    assert sentence.tags[0].lemma == "مدرسة" and sentence.tags[0].evidence.attested


def test_traditional_chinese_is_attested_without_its_classifier():
    sentence = projected("book/book/n", "zh-Hant", "本書", "0-0", [("book-n", "书")])
    assert sentence.tags[0].lemma == "書" and sentence.tags[0].evidence.attested


def test_the_wordnet_uncrosses_links_whatever_the_vectors_say():
    wordnet = [("dog-n", "inja"), ("cat-n", "ikati")]
    sentence = projected("dog/dog/n cat/cat/n", "zu", "ikati inja", "0-0 1-1", wordnet)
    assert tags_of(sentence) == {"ikati": ("ikati", ["cat-n"]), "inja": ("inja", ["dog-n"])}


def test_a_recognised_link_holds_against_one_entry_of_the_wordnet():
    sentence = projected("dog/dog/n cat/cat/n", "zu", "ikati inja", "0-0 1-1", [("dog-n", "inja")])
    assert [tag.source for tag in sentence.tags] == [0, 1]


def test_damaged_and_untranslated_words_get_no_sense():
    sentence = projected("egg/egg/n skylight/skylight/n", "fr", "\ufffduf skylight", "0-0 1-1")
    assert sentence.left_out == {0: "damaged word", 1: "left in English"}


def test_a_reflexive_pronoun_joins_the_lemma_if_the_wordnet_has_that_sense():
    arguments = ("it happened/happen/v", "fr", "elle s'est déroulée", "0-0 1-3")
    reflexive = projected(*arguments, [("happen-v", "se_dérouler")])
    assert [tag.lemma for tag in reflexive.tags + projected(*arguments).tags] == [
        "se_dérouler",
        "dérouler",
    ]
