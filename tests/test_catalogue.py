"""Which model a language gets, and which of a model's codes stands for the language."""

import tomllib
from importlib.resources import files
from pathlib import Path

import pytest

from semproj.errors import ResourceError
from semproj.inference import catalogue, hub
from semproj.inference.language_codes import code_for
from semproj.inference.translators import choose_model
from semproj.text.languages import find_language


def defaults(code):
    entries = catalogue.entries_for(find_language(code))
    return [entry.name.partition("/")[2] for entry in entries if entry.can_be_default]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("fr", ["opus-mt-tc-big-en-fr", "opus-mt-en-fr", "m2m100_418M", "t5-small"]),
        ("cs", ["opus-mt-tc-big-en-ces_slk", "opus-mt-en-cs", "m2m100_418M"]),
        ("sk", ["opus-mt-tc-big-en-ces_slk", "opus-mt-en-sk", "m2m100_418M"]),
        ("hi", ["m2m100_418M", "opus-mt-en-inc"]),
        ("ur", ["m2m100_418M"]),
        ("bn", ["opus-mt-en-inc", "m2m100_418M"]),
        ("sw", ["opus-mt-en-sw", "m2m100_418M"]),
        ("bs", ["m2m100_418M", "opus-mt-tc-base-en-sh"]),  # FLORES comes before Tatoeba
        ("no", ["opus-mt-tc-big-en-gmq", "m2m100_418M"]),
        ("zh", ["opus-mt-en-zh", "m2m100_418M"]),
        ("zh-TW", ["opus-mt-en-zh"]),
        ("pt-BR", ["opus-mt-tc-big-en-pt", "m2m100_418M"]),
        ("sr-Latn", ["opus-mt-tc-base-en-sh"]),
        *((code, []) for code in ("ka", "am", "kk", "uz", "as", "or", "bi", "haw")),
    ],
)
def test_defaults_in_the_order_of_their_scores(code, expected):
    assert defaults(code) == expected


def test_no_default_is_below_the_floor_or_non_commercial(semproj):
    listed = semproj("languages", "--json").json
    with_default = [row["default"] for row in listed if row["default"]]
    for default in with_default:
        assert default["score"]["chrf"] >= default["score"]["floor"] >= 17.5
        assert default["score"]["source"] and "-NC" not in default["licence"]
    manual = (Path(__file__).parents[1] / "docs/models.md").read_text("utf-8")
    assert f"| A default model | {len(with_default)} |" in manual
    assert f"| All | {len(listed)} |" in manual


def test_every_published_score_belongs_to_a_listed_model_and_language():
    scores = tomllib.loads(files("semproj.models").joinpath("scores.toml").read_text("utf-8"))
    for name, published in scores.items():
        for code, chrf in (
            pair for by_code in published["chrf"].values() for pair in by_code.items()
        ):
            entries = {entry.name: entry for entry in catalogue.entries_for(find_language(code))}
            assert 0 < chrf < 1 and entries[name].score, (name, code)


def test_with_no_good_free_model_the_run_stops_and_gives_the_commands(semproj):
    error = semproj.refuses("run", "--lang", "Georgian", "--corpus", "sample")
    assert "m2m100_418M has chrF 12.9 on FLORES, and a default needs 35" in error
    assert "CC-BY-NC-4.0, non-commercial" in error
    assert (
        "--model facebook/nllb-200-distilled-600M" in error and "--model facebook/m2m" not in error
    )
    assert "--endpoint" in error and "--translations" in error


def test_a_model_with_no_score_is_offered_but_not_taken():
    with pytest.raises(ResourceError, match=r"(?s)none is the default.*--model \S+opus-mt-en-bi"):
        choose_model(find_language("bi"), None, "")


def test_a_poor_model_can_be_asked_for(monkeypatch):
    monkeypatch.setattr(hub, "optional_file", lambda *_: None)
    notices = []
    monkeypatch.setattr("semproj.inference.translators.warn", notices.append)
    model = choose_model(find_language("ka"), f"m2m100_418M@{'a' * 40}", "")
    assert (model.name, model.licence) == ("facebook/m2m100_418M", "MIT")
    assert "translates Georgian poorly" in notices[0]


def test_languages_shows_score_size_and_licence(semproj):
    shown = semproj("languages", "German").out
    assert "opus-mt-en-de (chrF 63.6 on FLORES, 0.3 GB, CC-BY-4.0): default" in shown
    assert "t5-small (no published score, 0.2 GB, Apache-2.0): fallback" in shown


CHINESE = ["cmn", "cmn_Hans", "cmn_Hant", "lzh_Hans", "wuu", "yue", "yue_Hant"]
SERBO_CROATIAN = ["bos_Latn", "cnr", "cnr_Latn", "hbs", "hbs_Cyrl", "hrv", "srp_Cyrl", "srp_Latn"]


@pytest.mark.parametrize(
    ("language", "codes", "expected"),
    [
        ("zh", CHINESE, "cmn_Hans"),
        ("zh-Hant", CHINESE, "cmn_Hant"),
        ("zh-TW", CHINESE, "cmn_Hant"),
        ("zh-Hant", ["zh", "zh_CN", "zh_TW"], "zh_TW"),
        ("zh-Hant", ["zh"], None),
        ("pt-BR", ["pob", "por"], "pob"),
        ("pt", ["pob", "por"], "por"),
        ("pt-PT", ["pob", "por"], "por"),
        ("pt-BR", ["pt", "pt_PT", "pt_br"], "pt_br"),
        ("pt-BR", ["por_Latn"], "por_Latn"),
        ("sr", SERBO_CROATIAN, "srp_Cyrl"),
        ("sr-Latn", SERBO_CROATIAN, "srp_Latn"),
        ("ro", ["mol", "ron"], "ron"),
        ("no", ["nno", "nob", "nor"], "nob"),
        ("ko", ["kor_Hang"], "kor_Hang"),
        ("fa", ["pes_Arab", "prs_Arab"], "pes_Arab"),
        ("ar", ["acm_Arab", "arb_Arab", "arb_Latn"], "arb_Arab"),
        ("ps", ["pbt_Arab"], "pbt_Arab"),
        ("nso", ["ns"], "ns"),
    ],
)
def test_script_and_region_choose_the_models_code(language, codes, expected):
    assert code_for(find_language(language), codes) == expected
