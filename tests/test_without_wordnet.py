"""The commands that need all of WordNet, with the sample's small one in its place.

These cover their main paths where the shared data is absent.
"""

import pytest
from corpora import labels_in, raganato, write

from semproj.wordnets.princeton import SAMPLE, load_wordnet

SHORE, LENDER, DOG = "wn:09213565n", "wn:08420278n", "wn:02084071n"


@pytest.fixture(autouse=True)
def _sample_wordnet(monkeypatch):
    modules = ("evaluation.wsd_benchmark", "evaluation.projection", "commands.correct_bitext")
    for module in (*modules, "wordnets.princeton"):
        monkeypatch.setattr(f"semproj.{module}.load_wordnet", lambda *_: load_wordnet(SAMPLE))
    monkeypatch.setattr("semproj.evaluation.projection.FULL", SAMPLE)


@pytest.fixture
def french_wordnet():
    return write("fr.tab", "08420278-n\tfra:lemma\tbanque\n02084071-n\tfra:lemma\tchien\n")


@pytest.mark.parametrize("options", [(), ("--raw",)])
def test_evaluate_wsd(semproj, run, options):
    sentences = [f"Un vieux chien={DOG} court", f"Ma banque={LENDER} refuse de prêter de l'argent"]
    test = raganato("test", "fr", sentences)
    result = semproj("evaluate", "wsd", run, "--test", test, "--predictions", "p.txt", *options)
    assert labels_in("p.txt") == [DOG, LENDER] and "English-only fusion" in result.out


def test_evaluate_projection(semproj, french_wordnet):
    source = raganato("en", "en", [f"The dog={DOG} sleeps", f"The bank={LENDER} lends"])
    target = raganato("fr", "fr", [f"Le chien={DOG} dort", f"La banque={SHORE} prête"])
    files = ("--source", source, "--target", target, "--wordnet", french_wordnet)
    scores = semproj("evaluate", "projection", *files, "--json").json["after"]
    assert (scores["answered"], scores["precision"]) == (2, 50)


def test_correct_bitext(semproj, french_wordnet):
    source = raganato("en", "en", [f"The bank={SHORE} lends money"])
    target = raganato("fr", "fr", [f"La banque={LENDER} prête de l'argent"])
    files = ("--source", source, "--target", target, "--wordnet", french_wordnet)
    semproj("correct-bitext", *files, "--method", "mwn", "--out", "out")
    assert labels_in("out/source.gold.key.txt") == [LENDER]
