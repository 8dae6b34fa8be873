"""The three `evaluate` commands, and the scorer's rules."""

from pathlib import Path

import pytest
from corpora import labels_in, raganato, write

from semproj.evaluation.overlap import without_test
from semproj.evaluation.scoring import calibration, compare, score, select_documents
from semproj.formats.raganato import read_raganato
from semproj.tagging.evidence import Answer
from semproj.text.languages import find_language
from semproj.wordnets.labels import Labels
from semproj.wordnets.princeton import load_wordnet

SHORE, LENDER = "wn:09213565n", "wn:08420278n"
SEASON, COIL, DOG = "wn:15237044n", "wn:04288272n", "wn:02084071n"


def test_the_standard_scorers_rules():
    gold = {"a": ["x", "y"], "b": ["x"], "c": ["x"], "d": ["x"]}
    found = score({"a": ["y"], "b": ["x", "z"], "c": ["z"], "no key": ["x"]}, gold)
    assert (found.precision, found.recall, found.f1) == (50, 37.5, 42.86)
    assert found.f1_interval[0] < found.f1 < found.f1_interval[1]


def test_calibration():
    guesses = {"a": ("x", 0.95), "b": ("x", 0.95), "c": ("y", 0.35), "d": ("x", 0.35)}
    guesses = {key: Answer(*own) for key, own in (guesses | {"no key": ("y", 1.0)}).items()}
    found = calibration(guesses, dict.fromkeys("abcd", ("x",)))
    assert (found.confident_half, found.error) == (100, 0.1)


def test_mcnemar_is_exact():
    gold = {str(number): ["x"] for number in range(10)}
    found = compare(dict(list(gold.items())[:9]), {"9": ["x"]}, gold)
    assert (found.only_first, found.only_second, round(found.p_value, 4)) == (9, 1, 0.0215)


@pytest.mark.parametrize(("gold", "aer"), [("1-1 2-3 3-2", 0), ("0-0 1p2 2-2", 40)])
def test_alignment_error_rate(semproj, gold, aer):
    write("x.src-tgt", "the black cat ||| le chat noir\n")
    write("x.gold", gold)
    assert semproj("evaluate", "alignment", "x.src-tgt", "--json").json["aer"] == aer


def test_simalign_is_scored_as_a_baseline(semproj):
    write("x.tsv", "the black cat\tle chat noir\t0-0 1-2 2-1\n")
    ours, baseline = (
        semproj("evaluate", "alignment", "x.tsv", "--json", *option).json
        for option in ((), ("--simalign",))
    )
    assert baseline["aer"] == 0 and baseline["signature"] != ours["signature"]


def test_links_that_may_count_from_either_end(semproj):
    write("x.tsv", "the black cat\tle chat noir\t1-2 2-1\n")
    assert "--first" in semproj.refuses("evaluate", "alignment", "x.tsv")
    write("x.tsv", "the black cat\tle chat noir\t0-0 1-2 2-1\n")
    assert "word 0" in semproj.refuses("evaluate", "alignment", "x.tsv", "--first", 1)


def test_alignment_on_real_gold(semproj, shared):
    assert (
        semproj("evaluate", "alignment", shared / "data/alignment/roen.src-tgt", "--json").json[
            "aer"
        ]
        < 22.5
    )


def test_naive_bayes_uses_the_context_and_beats_the_first_sense(semproj, shared):
    water, money = (
        f"we fish by the river bank={SHORE} today",
        f"my savings bank={LENDER} lends money",
    )
    train, test = (
        raganato("train", "en", [water] * 3 + [money] * 2),
        raganato("test", "en", [f"Now {water}", f"Now {money}"]),
    )
    write(
        "test.gold.key.txt",
        Path("test.gold.key.txt").read_text().replace(LENDER, "bank%1:14:00:: bank%1:06:00::"),
    )
    found = semproj(
        "evaluate",
        "wsd",
        train,
        "--test",
        test,
        "--tagger",
        "nb",
        "--predictions",
        "p.txt",
        "--json",
    ).json
    assert {name: own["f1"] for name, own in found["scores"].items()} == {
        "mfs": 50,
        "nb": 100,
        "first sense": 50,
    }
    assert labels_in("p.txt") == [SHORE, LENDER]


def test_a_development_set_is_not_trained_on(semproj, shared, run):
    split = semproj("export", run, "--format", "raganato", "--to", "fr", "--dev", 0.3, "--json")
    size = split.json["fr.dev"]["sentences"]
    found = semproj("evaluate", "wsd", run, "--test", "fr.dev.data.xml", "--tagger", "nb")
    assert f"{size} training sentences are in the test set" in " ".join(found.err.split())
    same = raganato("same", "en", [f"a dog={DOG}"])
    assert "Train on other text" in semproj.refuses("evaluate", "wsd", same, "--test", same)


def test_a_test_sentence_teaches_the_tagger_nothing(semproj, shared):
    sentence = f"my bank={LENDER} lends"
    train = raganato("train", "en", [f"a dog={DOG}", sentence])
    command = ("evaluate", "wsd", train, "--tagger", "nb", "--json", "--test")
    for text, f1 in ((sentence, 0), (f"Now {sentence}", 100)):
        assert semproj(*command, raganato("test", "en", [text])).json["scores"]["nb"]["f1"] == f1


def test_a_translation_of_the_test_set_is_known_by_its_ids_and_senses(shared):
    def read(stem, sentences):
        return list(read_raganato(raganato(stem, "en", sentences), Labels(load_wordnet())))

    test = read("test", [f"chien={DOG}", f"rive={SHORE}", f"banque={LENDER}"])
    original = read("original", [f"dog={DOG}", f"bank={SHORE}", f"bank={SHORE}", f"a={COIL}"])
    unrelated = read("unrelated", [f"dog={DOG}", f"spring={COIL}", f"spring={SEASON}"])
    assert without_test(original, test, find_language("fr")) == original[3:]
    assert without_test(unrelated, test, find_language("fr")) == unrelated


def test_ranges_of_documents_whose_names_hold_hyphens():
    names = ["br-a01", "br-a02", "br-b13", "br-c01"]
    assert select_documents(names, "br-a01-br-a02, br-c01") == {"br-a01", "br-a02", "br-c01"}


def test_a_run_with_an_inventory_and_a_comparison(semproj, shared, run):
    sentences = [
        f"Les fleurs poussent au printemps={SEASON}",
        "La banque=bn:00000002n prête de l'argent",
        f"Un toutou={DOG}",
    ]
    test = raganato("test", "fr", sentences)
    write("map.tsv", f"bn:00000002n\t{LENDER}\n")
    write(
        "inventory.txt", f"printemps#NOUN\t{SEASON}\t{COIL}\nbanque#NOUN\t{SHORE}\tbn:00000002n\n"
    )
    command = ("evaluate", "wsd", "--test", test, "--inventory", "inventory.txt")
    assert "--babelnet-map" in semproj.refuses(*command)
    found = semproj(*command, "--babelnet-map", "map.tsv", "--compare", "projected", "--json").json
    assert (found["scores"]["fusion"]["precision"], found["scores"]["fusion"]["recall"]) == (
        100,
        66.67,
    )
    assert list(found["comparisons"]) == [
        "English-only mfs",
        "English-only embedding",
        "English-only fusion",
        "fusion on projected",
    ]
    semproj("report")
    assert "WSD: F1 on test.data.xml" in (run / "report.html").read_text()
    assert "test set's language" in semproj.refuses(
        "evaluate", "wsd", "--test", raganato("es", "es", [f"perro={DOG}"])
    )


def test_the_saved_tagger_is_the_one_that_is_scored_and_plain_text_hides_the_gold(
    semproj, shared, run
):
    sentences = [f"Les chiens={DOG}=faux courent", f"La banque={LENDER}=faux prête de l'argent"]
    test = raganato("test", "fr", [*sentences, f"Un toutou={DOG}"])
    command = ("evaluate", "wsd", "--test", test, "--json")
    found = semproj(*command, run, "--raw").json
    assert (found["scores"]["fusion"]["precision"], found["scores"]["fusion"]["answered"]) == (
        100,
        2,
    )
    assert list(found["scores"]) == ["fusion", "English-only fusion"]
    assert semproj(*command, run).json["scores"]["fusion"]["answered"] == 0
    semproj("train", run)
    assert semproj(*command, run / "tagger", "--raw").json == found
    assert "as plain text: 80.0" in (run / "tagger/README.md").read_text("utf-8")
    for file in run.glob("scores/*.json"):
        file.write_text(file.read_text().replace("|semproj:", "|semproj:older-"))
    semproj("train", run)
    assert "not been scored" in (run / "tagger/README.md").read_text("utf-8")
    semproj("export", run, "--format", "raganato", "--to", "own")
    assert "was trained on" in semproj.refuses(
        "evaluate", "wsd", run / "tagger", "--test", "own.data.xml"
    )


def test_a_run_is_scored_with_its_own_wordnet_and_lemmas(semproj, shared, run):
    write("own.tab", "02084071-n\tfra:lemma\tclébard\n")
    write("lemmas.tsv", "form\tlemma\nclebs\tclébard\n")
    test = raganato("test", "fr", [f"Le vieux clebs={DOG} aboie dans le jardin"])
    semproj("project", run, "--wordnet", "own.tab", "--lemmas", "lemmas.tsv")
    Path("own.tab").unlink()
    command = ("evaluate", "wsd", run, "--test", test, "--raw", "--json")
    assert semproj(*command).json["scores"]["fusion"]["f1"] == 100
    assert semproj(*command, "--wordnet", "none").json["scores"]["fusion"]["f1"] == 0


@pytest.mark.parametrize("options", [(), ("--raw",)])
def test_projection_is_blind_to_the_gold_and_skips_unpaired_documents(semproj, shared, options):
    source = raganato(
        "en", "en", [f"The dog={DOG} sleeps", f"The bank={LENDER} lends", "One", "Two"], 2
    )
    command = (
        "evaluate",
        "projection",
        "--source",
        source,
        "--target",
        "fr.data.xml",
        "--predictions",
        "p.txt",
        "--json",
        *options,
    )
    for label, precision in ((LENDER, 100), (SHORE, 50)):
        raganato("fr", "fr", [f"Le chien={DOG} dort", f"La banque={label} prête", f"Un={DOG}"], 2)
        found = semproj(*command).json
        assert labels_in("p.txt") == [DOG, LENDER]
        assert (found["after"]["precision"], found["documents_left_out"]) == (precision, ["d002"])
