"""What a run learns of a language that has no lemmatiser and that the encoder never saw."""

import random
from pathlib import Path

import msgspec
import pytest
from corpora import write

from semproj.alignment.aligner import align_pairs
from semproj.alignment.fit import check_pairs
from semproj.inference.encoder import load_encoder
from semproj.inference.machine import Machine
from semproj.lexicon.learning import learn
from semproj.lexicon.lexicon import FUNCTION, Lexicon, LexiconData
from semproj.lexicon.usage import count_usage
from semproj.projection.projector import project_sentence
from semproj.records import Document, Link, Sense, Sentence, Token
from semproj.runs.run import Run
from semproj.runs.stages import align
from semproj.runs.stages.project import project_again
from semproj.text.english import english_words, set_english
from semproj.text.languages import find_language
from semproj.text.tokenise import tokenise
from semproj.wordnets.princeton import WordNet
from semproj.wordnets.target import Entry, TargetWordnet

ZULU, FRENCH = find_language("zu"), find_language("fr")
SAMPLE = ("--lang", "fr", "--corpus", "sample")


def invented(count, seed=1):
    chooser = random.Random(seed)
    syllables = [consonant + vowel for consonant in "bdfghklmpqstvxz" for vowel in "aeiou"]
    return list(dict.fromkeys("".join(chooser.choices(syllables, k=3)) for _ in range(count)))


STEMS = invented(150)
ENGLISH = WordNet(f"thing{n}%1:01:00:: {n:08} 1 0" for n in range(len(STEMS)))


def corpus():
    """`in thing` is `ku umuSTEM`; the plural has `aba-`, and both may take `-ni`."""
    for number, stem in enumerate(STEMS):
        forms = {f"umu{stem}": "", f"aba{stem}": "s", f"aba{stem}ni": "s", f"umu{stem}ni": "'s"}
        for form, ending in forms.items():
            senses = [Sense(f"{number:08}-n", f"thing{number}%1:01:00::")]
            tokens = [Token("in"), Token(f"thing{number}{ending}", "NOUN", "", {}, True, senses)]
            sentence = Sentence(form, Document("d", "d"), tokens, translation=f"ku {form}")
            set_english(sentence)
            sentence.words = tokenise(sentence.translation, ZULU)
            sentence.links = [Link(0, 0, 0.7, 0.9), Link(1, 1, 0.7, 0.9)]
            yield sentence


def learnt_lexicon(listed):
    wordnet = TargetWordnet(Entry(f"{n:08}-n", f"umu{STEMS[n]}") for n in range(listed))
    learnt = learn(count_usage(corpus(), ZULU), Lexicon(ZULU, wordnet), ENGLISH)
    return Lexicon(ZULU, wordnet, learnt=learnt)


@pytest.mark.parametrize("listed", [0, 50])
def test_changes_at_both_ends_are_learnt_with_or_without_a_wordnet(listed):
    lexicon, sentences = learnt_lexicon(listed), list(corpus())
    for sentence in sentences:
        project_sentence(sentence, lexicon)
    tags = [tag for sentence in sentences for tag in sentence.tags]
    assert [tag.lemma for tag in tags] == [f"umu{stem}" for stem in STEMS for _ in range(4)]
    assert not any(tag.evidence.guessed_lemma for tag in tags)  # the run has each as a word
    assert lexicon.is_guess("abazyx", "NOUN", "umuzyx")


def test_nothing_is_guessed_where_the_wordnet_lists_the_forms_themselves():
    sentences = list(corpus())
    entries = [Entry(own.tokens[1].senses[0].synset, own.id) for own in sentences[::4]]
    lexicon = Lexicon(ZULU, TargetWordnet(entries))
    learnt = learn(count_usage([*sentences[::4], sentences[3]], ZULU), lexicon, ENGLISH)
    project_sentence(sentences[3], Lexicon(ZULU, lexicon.wordnet, learnt=learnt))
    (tag,) = sentences[3].tags
    assert tag.lemma == sentences[3].id and not tag.evidence.guessed_lemma


def test_what_was_learnt_is_saved_and_serves_new_words():
    saved = msgspec.json.encode(learnt_lexicon(50).to_data())
    lexicon = Lexicon.from_data(ZULU, msgspec.json.decode(saved, type=LexiconData))
    assert lexicon.lemmatiser.lemma("Abalimelani", "NOUN") == "umulimela"
    assert lexicon.function_words == {"ku"} and lexicon.word_class("Ku") == FUNCTION


def test_the_corpus_links_a_language_that_the_encoder_never_saw(sample_run):
    nouns = [
        "dog",
        "river",
        "house",
        "school",
        "table",
        "bread",
        "horse",
        "window",
        "garden",
        "doctor",
        "money",
        "letter",
    ]
    chooser, words = random.Random(2), dict(zip(nouns, invented(len(nouns), 3), strict=True))
    english = [chooser.sample(nouns, 4) for _ in range(150)]
    pairs = [(own, [words[word] for word in chooser.sample(own, 4)]) for own in english]
    encoder = load_encoder(Machine())
    linked = [
        words[source[link.source]] == target[link.target]
        for (source, target), links in zip(pairs, align_pairs(pairs, encoder), strict=True)
        for link in links
    ]
    assert sum(linked) > 0.95 * max(len(linked), 600)
    for language in (ZULU, FRENCH):  # so it can refuse nothing
        check = check_pairs(pairs, language, encoder)
        assert not check.can_tell and all(check.fits)


def with_ids(run, exchange=lambda ids: ids):
    sentences = list(Run.open(run).sentences("translated"))
    ids = exchange([sentence.id for sentence in sentences])
    rows = (f"{name}\t{s.translation}\n" for name, s in zip(ids, sentences, strict=True))
    return write("fr.tsv", "".join(rows))


def test_translations_under_the_wrong_ids_take_no_tags(semproj, sample_run):
    path = with_ids(sample_run, lambda ids: [ids[33], *ids[1:33], ids[0], *ids[34:]])
    semproj("translate", *SAMPLE, "--translations", path)
    assert "2 translations do not say what their English says" in semproj("project").out
    sentences = list(Run.open("runs/fr-sample").sentences("projected"))
    assert [i for i, own in enumerate(sentences) if not own.tags] == [0, 33]
    assert sentences[0].flags[-1] == "mismatched" and not sentences[0].is_translated


def test_a_file_with_most_ids_wrong_is_refused(semproj, sample_run):
    path = with_ids(sample_run, lambda ids: ids[7:] + ids[:7])
    assert "--trust-translations" in semproj.refuses("run", *SAMPLE, "--translations", path)
    assert not Path("runs/fr-sample/semcor").exists()
    semproj("run", *SAMPLE, "--translations", path, "--trust-translations")


def test_right_translations_of_similar_neighbours_have_not_slipped(sample_run):
    pairs = [
        ("The man walked to the old house", "Le type a gagné à pied la vieille demeure"),
        ("The man walked to the house", "L' homme a marché vers la maison"),
    ]
    sentences = Run.open(sample_run).sentences("aligned")
    others = [(english_words(own), [word.text for word in own.words]) for own in sentences]
    words = [(english.split(), french.split()) for english, french in pairs]
    check = check_pairs(words + others, FRENCH, load_encoder(Machine()))
    assert check.can_tell and all(check.fits)


def test_fluent_text_on_the_same_subject_is_no_translation():
    pairs = [
        ("The farmer sat on the bank of the river", "Il faut que les poissons aient de l' eau"),
        ("The bank lent him money", "Voici une question sur les prix en France"),
        ("He grows potatoes in a large field", "Je voudrais manger des légumes ce soir"),
        ("His dog sleeps under a tree", "Les animaux sont nos meilleurs amis"),
        ("The children swim in the lake", "C' est une belle journée pour jouer dehors"),
        ("She opened the window", "Cette maison a trois portes"),
    ]
    words = [(english.split(), french.split()) for english, french in pairs]
    check = check_pairs(words, FRENCH, load_encoder(Machine()))
    assert check.can_tell and not check.most_fit


def test_only_translated_sentences_are_encoded(semproj, sample_run, monkeypatch):
    rows = with_ids(sample_run).read_text("utf-8").splitlines()
    semproj("translate", *SAMPLE, "--translations", write("part.tsv", "\n".join(rows[:5])))
    encoder, sizes = load_encoder(Machine()), []
    encode = type(encoder).encode

    def counting(self, sentences, *rest, **options):
        sizes.append(len(sentences))
        return encode(self, sentences, *rest, **options)

    monkeypatch.setattr(type(encoder), "encode", counting)
    semproj("project")
    assert sizes == [5, 5]


def test_links_are_not_current_after_the_encoder_changed(semproj, run, monkeypatch):
    other = msgspec.structs.replace(align.ENCODER, layers=align.ENCODER.layers + 1)
    monkeypatch.setattr(align, "ENCODER", other)
    assert "made again, for other settings (encoder)" in " ".join(
        semproj("project", run).err.split()
    )


def test_the_users_function_words_replace_the_others_and_are_remembered(semproj, run):
    def tagged():
        sentences = Run.open(run).sentences("projected")
        return {own.surface(tag) for own in sentences for tag in own.tags}

    semproj("project", run, "--wordnet", "none", "--function-words", write("f.txt", "Rivière\n"))
    Path("f.txt").unlink()
    semproj("project", run, "--lemmas", "learn")
    assert "rivière" not in tagged()
    semproj("project", run, "--function-words", "default")
    assert "rivière" in tagged()


def test_a_changed_translation_is_projected_again(sample_run):
    run = Run.open(sample_run)
    sentence = next(run.sentences("projected"))
    sentence.translation = "Le fermier était assis sur la berge du fleuve."
    sentence.hints = {index: ["berge"] for index in range(len(sentence.tokens))}
    project_again(run, [sentence], Machine())
    hinted = {tag.lemma: tag.evidence.hinted for tag in sentence.tags}
    assert hinted["berge"] and not hinted["fleuve"]
