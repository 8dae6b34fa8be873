"""MWN and BP as published, on the papers' own terms."""

from pathlib import Path

import pytest
from corpora import labels_in, raganato, write

pytestmark = pytest.mark.usefixtures("shared")
SHORE, LENDER, FACTORY = "wn:09213565n", "wn:08420278n", "wn:03956922n"


def tab(name, code, words):
    rows = (
        f"{synset}\t{code}:lemma\t{word}\n" for word, synsets in words.items() for synset in synsets
    )
    return write(name, "".join(rows))


@pytest.fixture
def corrected(semproj):
    def correct(pairs, method, *options):
        source = raganato("en", "en", [english for english, _ in pairs])
        target = raganato("fr", "fr", [french for _, french in pairs])
        write("links.txt", "0-0\n" * len(pairs))
        files = (
            "--source",
            source,
            "--target",
            target,
            "--alignments",
            "links.txt",
            "--out",
            "out",
        )
        counts = semproj("correct-bitext", *files, "--method", method, "--json", *options).json
        return labels_in("out/source.gold.key.txt"), labels_in("out/target.gold.key.txt"), counts

    return correct


def test_mwn_line_by_line(corrected):
    english = tab("en.tab", "eng", {"bank": "AB", "plant": "PQ"})
    french = tab("fr.tab", "fra", {"rive": "AD", "banque": "B", "plante": "PQ"})
    pairs = [
        ("bank=A", "rive=D"),
        ("bank=A", "banque=B"),
        ("plant=P", "plante=Q"),
        ("bank=B", "rive=D"),
    ]
    source, target, _ = corrected(pairs, "mwn", "--wordnet", english, french)
    assert (source, target) == (list("ABPB"), list("ABQD"))


@pytest.mark.parametrize(
    ("links", "last", "mapped"),
    [
        ([(SHORE, "berge=x")] * 9 + [(SHORE, "rive=y")], "x", 1),
        ([(SHORE, "berge=x")] * 8 + [(SHORE, "rive=y")] * 2, "y", 0),
        ([(SHORE, "berge=x")] * 9 + [(SHORE, "côté=y")], "y", 1),
        ([(SHORE, "berge=x")] * 9 + [(LENDER, "berge=x")] * 3 + [(SHORE, "rive=y")], "y", 0),
        # A sense that the word does not have is filtered, and adds no weight.
        ([(SHORE, "berge=x")] * 9 + [(SHORE, "berge=y")] * 5 + [(SHORE, "rive=y")], "x", 1),
    ],
)
def test_bp_line_by_line(corrected, links, last, mapped):
    french = tab("fr.tab", "fra", {"rive": "xy", "berge": "x", "côté": "y"})
    pairs = [(f"bank={english}", target) for english, target in links]
    source, target, counts = corrected(pairs, "bp", "--wordnet", french)
    assert source == [english for english, _ in links]
    assert (target[-1], counts["mapped synsets"]) == (last, mapped)
    assert ("09213565-n\tx\t9\t10\t9" in Path("out/mapping.tsv").read_text()) == bool(mapped)


def test_filters_are_counted_and_labels_keep_their_kind(corrected):
    dog, poodle = "02084071-n", "02113335-n"
    french = tab(
        "fr.tab",
        "fra",
        {"banque": ["08420278-n"], "usine": ["03956922-n"], "caniche": [dog, poodle]},
    )
    pairs = [
        ("bank=bank%1:17:01::", f"banque={LENDER}"),
        ("bank=bank%1:17:01::", f"banque={FACTORY}"),
        ("bank=bank%1:17:01::", f"usine={FACTORY}"),
        ("dog=dog%1:05:00::", "caniche=wn:02113335n"),
        ("bank=bank%1:17:01::,bank%1:06:00::", f"banque={LENDER}"),
    ]
    source, target, counts = corrected(pairs, "mwn", "--wordnet", french)
    assert source == ["bank%1:14:00::", *labels_in("en.gold.key.txt")[1:]]
    assert target == labels_in("fr.gold.key.txt")
    assert [n for name, n in counts.items() if name.startswith(("filtered", "left alone"))] == [
        1,
        1,
        1,
        1,
    ]


def test_our_aligner_and_an_audit_of_the_folder(semproj):
    source = raganato("en", "en", [f"The bank={SHORE} lends money"])
    target = raganato("fr", "fr", [f"La banque={LENDER} prête de l'argent"])
    french = tab("fr.tab", "fra", {"banque": ["08420278-n"]})
    semproj(
        "correct-bitext",
        "--source",
        source,
        "--target",
        target,
        "--method",
        "mwn",
        "--wordnet",
        french,
        "--out",
        "out",
    )
    assert labels_in("out/source.gold.key.txt") == [LENDER]
    semproj("audit", "out", "--to", "sheet")
    header, row = Path("sheet.csv").read_text().splitlines()
    assert "The [[bank]] lends" in row
    write("sheet.csv", f"{header}\n{row}{1 + (row.index('financial') > row.index('sloping'))}")
    assert (
        semproj("audit", "out", "--score", "sheet.csv", "--json").json["by_rule"]["mwn: source"][
            "correction_right"
        ]
        == 1
    )


def test_bad_options_and_links(semproj, corrected):
    corrected([(f"bank={SHORE}", f"rive={SHORE}")], "bp")
    command = (
        "correct-bitext",
        "--source",
        "en.data.xml",
        "--target",
        "fr.data.xml",
        "--method",
        "bp",
        "--alignments",
        "links.txt",
    )
    assert "more than 0.5" in semproj.refuses(*command, "--out", "out", "--alpha", 0.5)
    assert "holds other files" in semproj.refuses(*command, "--out", ".")
    write("links.txt", "1-1\n")
    assert "links.txt, line 1" in semproj.refuses(*command, "--out", "out")
    assert Path("out/summary.json").exists()


def test_eurosense(semproj):
    def annotation(language, anchor, label):
        return (
            f'<annotation lang="{language}" type="NASARI" anchor="{anchor}" '
            f'lemma="{anchor}">bn:0000000{label}n</annotation>'
        )

    annotations = [
        ("en", "bank", 1),
        ("fr", "banque", 2),
        ("en", "Paris", 9),
        ("fr", "Paris", 9),
        ("de", "Bank", 2),
    ]
    texts = '<text lang="en">the Paris bank</text><text lang="fr">la banque de Paris</text>'
    body = "".join(annotation(*row) for row in annotations)
    write(
        "e.xml",
        f'<corpus><sentence id="0">{texts}<annotations>{body}</annotations></sentence></corpus>',
    )
    write("map.tsv", f"bn:00000001n\t{SHORE}\nbn:00000002n\t{LENDER}\n")
    options = (
        "--langs",
        "en,fr",
        "--babelnet-map",
        "map.tsv",
        "--wordnet",
        tab("fr.tab", "fra", {"banque": ["08420278-n"]}),
    )
    counts = semproj(
        "correct-bitext", "--source", "e.xml", *options, "--method", "mwn", "--out", "out", "--json"
    ).json
    assert (counts["corrected: source"], counts["left alone: outside WordNet"]) == (1, 1)
    assert 'lemma="bank">bn:00000002n' in Path("out/source.xml").read_text()
