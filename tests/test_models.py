"""Each model family's real conversion and loading, on tiny random models; and the hub's answers."""

import json
import os
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import sentencepiece
import transformers
from corpora import sentences_of

from semproj.errors import InputError, ModelRefusedError, ResourceError
from semproj.inference import convert, hub
from semproj.inference.machine import map_batches
from semproj.text.languages import find_language
from semproj.translation.models import choose_model, prepare_model
from semproj.translation.prompts import prompt_for
from semproj.wordnets.resources import SAMPLE

TINY = {
    "d_model": 16, "encoder_layers": 1, "decoder_layers": 1, "encoder_attention_heads": 2,
    "decoder_attention_heads": 2, "encoder_ffn_dim": 16, "decoder_ffn_dim": 16,
}  # fmt: skip


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    root = tmp_path_factory.mktemp("models")
    transformers.set_seed(0)
    sentencepiece.SentencePieceTrainer.train(
        input=str(SAMPLE / "english.tsv"),
        model_prefix=str(root / "sp"),
        vocab_size=200,
        minloglevel=2,
    )
    spm = str(root / "sp.model")
    pieces = sentencepiece.SentencePieceProcessor(model_file=spm).id_to_piece(list(range(3, 200)))

    def vocabulary(tokens):
        (root / "vocab.json").write_text(json.dumps({token: i for i, token in enumerate(tokens)}))
        return str(root / "vocab.json")

    for name, extra, target in (
        ("marian-fr", [], "fr"),
        ("marian-inc", [">>ben<<", ">>hin<<"], "inc"),
    ):
        tokens = ["</s>", "<unk>", *extra, *pieces, "<pad>"]
        pad = len(tokens) - 1
        config = transformers.MarianConfig(
            vocab_size=len(tokens),
            pad_token_id=pad,
            decoder_start_token_id=pad,
            eos_token_id=0,
            **TINY,
        )
        transformers.MarianMTModel(config).save_pretrained(root / name)
        tokeniser = transformers.MarianTokenizer(
            spm, spm, vocabulary(tokens), source_lang="en", target_lang=target
        )
        tokeniser.save_pretrained(root / name)
    tokens = ["<s>", "<pad>", "</s>", "<unk>", *pieces]
    m2m = transformers.M2M100Tokenizer(vocabulary(tokens), spm)
    nllb = transformers.NllbTokenizer(vocab={token: i for i, token in enumerate(tokens)}, merges=[])
    for name, tokeniser, size in (("m2m", m2m, len(tokens) + 108), ("nllb", nllb, len(nllb))):
        config = transformers.M2M100Config(vocab_size=size, **TINY)
        transformers.M2M100ForConditionalGeneration(config).save_pretrained(root / name)
        tokeniser.save_pretrained(root / name)
    return root


@pytest.fixture
def own_cache(sample_run, monkeypatch, tmp_path):
    """So that the tiny models stay out of the user's cache."""
    (tmp_path / "cache").mkdir()
    for encoder in convert.cache_folder().glob("*LaBSE*"):
        (tmp_path / "cache" / encoder.name).symlink_to(encoder)
    monkeypatch.setenv("SEMPROJ_CACHE", str(tmp_path / "cache"))


def prompt(folder, code):
    language = find_language(code)
    model = choose_model(language, str(folder), "")
    return prompt_for(prepare_model(model, language), model.name, language)


@pytest.mark.parametrize(
    ("name", "code", "source", "target"),
    [
        ("marian-fr", "fr", (), ()),
        ("marian-inc", "bn", (">>ben<<",), ()),
        ("m2m", "bn", ("__en__",), ("__bn__",)),
        ("nllb", "zh-TW", ("eng_Latn",), ("zho_Hant",)),
        ("nllb", "fa", ("eng_Latn",), ("pes_Arab",)),
    ],
)
def test_each_family_is_told_its_language(semproj, models, own_cache, name, code, source, target):
    assert prompt(models / name, code)[2:] == (source, target)
    semproj(
        "translate",
        "--lang",
        code,
        "--corpus",
        "sample",
        "--limit",
        2,
        "--model",
        models / name,
        "--out",
        "r",
    )
    for sentence in sentences_of("r", "translated").values():
        assert sentence.flags  # random weights write rubbish, and that must be noticed
        assert not sentence.translation.startswith(target)


@pytest.mark.parametrize(
    ("name", "code"), [("marian-fr", "de"), ("marian-inc", "ta"), ("m2m", "sg"), ("nllb", "haw")]
)
def test_a_language_that_the_model_lacks_is_an_error(models, own_cache, name, code):
    with pytest.raises(InputError, match="cannot translate English into"):
        prompt(models / name, code)


def test_t5_is_not_asked_for_spanish(semproj):
    assert "only French, German" in semproj.refuses(
        "translate", "--lang", "es", "--corpus", "sample", "--model", "google-t5/t5-small"
    )


def test_a_converted_folder_works_too(semproj, models, own_cache):
    convert.convert_translator(models / "m2m", Path("converted"), "m2m")
    options = ("--lang", "bn", "--corpus", "sample", "--limit", 2)
    semproj("translate", *options, "--model", "converted", "--out", "a")
    semproj("translate", *options, "--model", models / "m2m", "--out", "b")
    assert sentences_of("a", "translated") == sentences_of("b", "translated")


def test_two_conversions_of_one_model_do_not_collide(own_cache):
    built = []

    def build(target):
        built.append(target)
        target.mkdir()
        threading.Event().wait(0.2)
        (target / "whole").touch()

    with ThreadPoolExecutor(2) as pool:
        folders = list(pool.map(lambda _: convert.converted("model", build), "ab"))
    assert len(built) == 1 and all((folder / "whole").exists() for folder in folders)


def test_a_batch_is_halved_when_memory_runs_out():
    def run(batch):
        if len(batch) > 2:
            raise RuntimeError("CUDA failed with error out of memory")
        return [-item for item in batch]

    assert map_batches(run, range(7), [list(range(7))], 1, lambda _: None) == [
        0,
        -1,
        -2,
        -3,
        -4,
        -5,
        -6,
    ]


def test_only_a_refusal_moves_on_to_the_next_model(monkeypatch):
    def answer(name, _revision):
        if "opus" in name:
            raise failure
        return "a" * 40

    monkeypatch.setattr(hub, "resolve_revision", answer)
    failure = ModelRefusedError("403")
    assert choose_model(find_language("fr"), None, "").name == "facebook/m2m100_418M"
    failure = ResourceError("no answer")
    with pytest.raises(ResourceError, match="no answer"):
        choose_model(find_language("fr"), None, "")


class Refusing(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_error(403)

    do_GET = do_HEAD


def on_a_bare_machine(endpoint, *arguments):
    """With empty caches and no NLTK data. Every download goes to `endpoint`."""
    here = str(Path.cwd())
    code = (
        f"import nltk; nltk.data.path[:] = [{here!r}]; nltk.downloader.Downloader.DEFAULT_URL = "
        f"{endpoint!r};"
        "from semproj.cli.main import main; main()"
    )
    environment = os.environ | {"HF_HOME": here, "SEMPROJ_CACHE": here, "HF_ENDPOINT": endpoint}
    done = subprocess.run(
        [sys.executable, "-c", code, *arguments], env=environment, capture_output=True, text=True
    )
    assert done.returncode == 1 and "Traceback" not in done.stderr, done.stderr
    assert not Path("runs").exists()
    return done.stderr


def test_with_nothing_to_be_had_each_message_has_a_remedy():
    with ThreadingHTTPServer(("127.0.0.1", 0), Refusing) as server:
        endpoint = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        missing = on_a_bare_machine(endpoint, "translate", "--lang", "fr")
        refused = on_a_bare_machine(endpoint, "run", "--lang", "bn", "--corpus", "sample")
        server.shutdown()
    assert (
        "nltk.downloader semcor wordnet omw-1.4 extended_omw" in missing
        and "--corpus sample" in missing
    )
    assert "semproj export --corpus sample --format text" in refused and "--translations" in refused
    assert "Check the network" in on_a_bare_machine(
        endpoint, "run", "--lang", "fr", "--corpus", "sample"
    )
