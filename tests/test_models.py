"""Each family of translation models, converted and loaded from its published layout."""

import json
import random
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import tiny_models

from semproj.errors import InputError, ResourceError
from semproj.inference import convert, machine
from semproj.inference.decoder import Decoder, Search
from semproj.inference.machine import Machine, map_batches
from semproj.inference.subwords import Subwords, read_vocabulary
from semproj.inference.translators import choose_model, prepare_model
from semproj.records import DAMAGE
from semproj.text.languages import find_language
from semproj.translation.backends.ctranslate2 import ModelBackend

# Each layout, with a language and what transformers is told for it: a text prefix and settings.
LAYOUTS = {
    "marian-fr": ("fr", "", {}),
    "marian-inc": ("bn", ">>ben<< ", {}),
    "tc-big": ("pt-BR", ">>pob<< ", {}),
    "tc-big-safetensors": ("pt", ">>por<< ", {}),
    "two-vocabularies": ("fr", "", {}),
    "m2m": ("bn", "", {"src_lang": "en", "tgt_lang": "bn"}),
    "nllb": ("zh-TW", "", {"src_lang": "eng_Latn", "tgt_lang": "zho_Hant"}),
}
AWKWARD_PARTS = [
    "Hart & Lowe", "can't", "“quoted”", "l’œuf", "Noe\u0308l", "ﬁne", "½", "３４", "x²",
    "$1,000.50", "日本語",
    "e.g.", "--", "…", "—", "a\u00a0b", "zero\u200bwidth", "two  spaces", "tab\there", "😀",
    "বাংলা", "עברית", "İstanbul", "STRASSE ß", "<b>bold</b>", "a >> b << c", "__init__", "**f", "▁",
    "http://example.org/a_b?c=1", "(see [3])", "`` so ''", "mother-in-law", "A" * 40, "5%", "\\n",
]  # fmt: skip


def awkward_sentences():
    draw = random.Random(0)
    sentences = []
    for words in map(str.split, draw.choices([*tiny_models.english(), *tiny_models.FRENCH], k=200)):
        for part in draw.sample(AWKWARD_PARTS, 3):
            words.insert(draw.randint(0, len(words)), part)
        sentences.append(" ".join(words))
    return sentences


@pytest.fixture(scope="module")
def model_cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture
def prepare(model_cache, monkeypatch):
    monkeypatch.setenv("SEMPROJ_CACHE", str(model_cache))
    return prepared


def prepared(model, code):
    language = find_language(code)
    return prepare_model(choose_model(language, str(model), ""))


def decoder_of(folder, code):
    return Decoder(folder, folder.name, find_language(code), Machine("cpu", 1))


def assert_same_subwords(converted, published, code, prefix, settings):
    import transformers
    from sacremoses import MosesPunctNormalizer

    theirs = transformers.AutoTokenizer.from_pretrained(published, **settings)
    decoder, subwords = decoder_of(converted, code), Subwords(converted)
    source_ids = tiny_models.ids_of(read_vocabulary(converted, "source"))
    target_tokens = read_vocabulary(converted, "target")
    target_ids = tiny_models.ids_of(target_tokens)
    for text in awkward_sentences():
        read = [source_ids.get(token, source_ids["<unk>"]) for token in decoder.source_tokens(text)]
        is_plain = decoder.prompt.family in ("marian", "nllb")
        given = MosesPunctNormalizer("en").normalize(text) if is_plain else text
        assert read == theirs(prefix + given).input_ids, text
        ids = theirs(text_target=text).input_ids
        # transformers hides an unknown token, and semproj marks it.
        known = [index for index in ids if index != target_ids["<unk>"]]
        decoded = theirs.decode(known, skip_special_tokens=True, clean_up_tokenization_spaces=False)
        assert subwords.text([target_tokens[index] for index in known]) == decoded.strip()
        marks = subwords.text([target_tokens[index] for index in ids]).count(DAMAGE)
        assert marks == len(ids) - len(known)


@pytest.mark.parametrize("name", LAYOUTS)
def test_token_ids_and_text_equal_those_of_transformers(models, prepare, name):
    converted = prepare(models / name, LAYOUTS[name][0])
    assert_same_subwords(converted, models / name, *LAYOUTS[name])


def test_t5s_token_ids_and_text_equal_those_of_transformers():
    prompt = "translate English to French: "
    assert_same_subwords(prepared("t5-small", "fr"), "google-t5/t5-small", "fr", prompt, {})


def test_the_files_of_a_real_opus_mt_model(shared, prepare):
    folder = Path("opus-mt-en-mg")
    shutil.copytree(shared / "data/hub" / folder, folder, copy_function=shutil.copyfile)
    folder.chmod(0o700)
    config = json.loads((folder / "config.json").read_text())
    tiny_models.write_json(folder, config=config | tiny_models.SHAPE | {"d_model": 16})
    tiny_models.save_weights(folder, tiny_models.random_network(folder))
    converted = prepare(folder, "mg")
    assert_same_subwords(converted, folder, "mg", "", {})
    read = decoder_of(converted, "mg").source_tokens("“It’s the dog’s”—he said, ‘1–2…’")
    assert set(read) <= set(read_vocabulary(converted, "source")) - {"<unk>"}


@pytest.mark.parametrize("name", ["marian-fr", "tc-big", "nllb"])
def test_opus_mt_and_nllb_read_plain_punctuation(models, prepare, name):
    decoder = decoder_of(prepare(models / name, LAYOUTS[name][0]), LAYOUTS[name][0])
    plain = decoder.source_tokens('"It\'s late" - he said.')
    assert decoder.source_tokens("“It’s late”—he said.") == plain


@pytest.mark.parametrize("name", ["marian-fr", "m2m"])
def test_a_model_that_adds_the_end_token_itself_gets_it_once(models, prepare, name):
    code = LAYOUTS[name][0]
    plain = prepare(models / name, code)
    adding = Path(shutil.copytree(plain, "adding"))
    config = json.loads((adding / "config.json").read_text())
    tiny_models.write_json(adding, config=config | {"add_source_eos": True})

    def scores(folder):
        decoder = decoder_of(folder, code)
        sources = list(map(decoder.source_tokens, tiny_models.english()[:4]))
        return [
            result.scores for result in decoder._translate(sources, Search(), return_scores=True)
        ]

    assert scores(prepare(adding, code)) == scores(plain)


@pytest.mark.parametrize(
    "expected",
    [
        "I saw the dog.|It ran away.",
        "It happened in 1961.|Nobody knew.",
        "He left.|She stayed.",
        "I met Tom.|He waved.",
        'He said, "Stop the car.|Get out!"|(Nobody moved.)',
        "“It’s late.”|“Why?”|Nobody knew.",
        '"Why not"? he asked.',
        "J. F. Kennedy met Mr. Smith and Atty. Gen. Brown in the U.S. Senate.",
        "Take 30 mg. daily from 2 p. m. Tuesday (see Figs. 7 and 8.)",
        "There are two ways: (a) Wait, or (b) Leave.",
    ],
)
def test_a_model_gets_one_sentence_at_a_time(models, prepare, expected):
    backend = ModelBackend(decoder_of(prepare(models / "marian-fr", "fr"), "fr"))
    assert backend.pieces(expected.replace("|", " ")) == expected.split("|")


@pytest.mark.parametrize("name", LAYOUTS)
def test_the_converted_network_scores_as_the_original(models, monkeypatch, name):
    """A stale output layer, a shifted vocabulary or a wrong first token would each show here."""
    import ctranslate2
    import transformers

    code, prefix, settings = LAYOUTS[name]
    monkeypatch.setattr(convert, "_QUANTISATION", "float32")  # int8's noise would hide faults
    convert.convert_translator(models / name, Path(name), name)
    decoder = decoder_of(Path(name), code)
    network = tiny_models.random_network(models / name)
    if decoder.prompt.family == "marian":  # as `bad_words_ids` in its config asks
        network.final_logits_bias[0, network.config.pad_token_id] = float("-inf")
    tokeniser = transformers.AutoTokenizer.from_pretrained(models / name, **settings)
    english, french = tiny_models.english()[:8], tiny_models.FRENCH[:8]
    converted, tokens = ctranslate2.Translator(name), read_vocabulary(Path(name), "target")
    for source, target in zip(english, french, strict=True):
        batch = tokeniser(prefix + source, text_target=target, return_tensors="pt")
        by_token = network(**batch).logits[0].log_softmax(-1).gather(1, batch.labels.T)
        written = [tokens[index] for index in batch.labels[0, :-1]]  # the library adds the end
        (scored,) = converted.score_batch([decoder.source_tokens(source)], [written])
        assert scored.log_probs == pytest.approx(by_token.flatten().tolist(), abs=0.02)


WITHOUT_TORCH = """
import sys
sys.modules["torch"] = sys.modules["transformers"] = None
from semproj.inference import decoder, machine, translators
from semproj.text.languages import find_language
for folder, code in zip(sys.argv[1::2], sys.argv[2::2]):
    language = find_language(code)
    ready = translators.prepare_model(translators.choose_model(language, folder, ""))
    loaded = decoder.Decoder(ready, folder, language, machine.Machine("cpu", 1))
    print(ascii(loaded.decode(["The dog swam."], decoder.Search())))
"""


def test_a_converted_folder_is_enough_offline_and_without_torch(models, prepare, monkeypatch):
    arguments, expected = [], []
    for index, (name, (code, _, _)) in enumerate(LAYOUTS.items()):
        converted = prepare(models / name, code)
        arguments += [shutil.copytree(converted, f"modèle {index}"), code]
        expected.append(ascii(decoder_of(converted, code).decode(["The dog swam."], Search())))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    printed = subprocess.check_output([sys.executable, "-c", WITHOUT_TORCH, *arguments], text=True)
    assert printed.splitlines() == expected


def test_a_folder_converted_by_an_earlier_version_is_not_used(models, monkeypatch):
    monkeypatch.setenv("SEMPROJ_CACHE", "cache")
    model = choose_model(find_language("pt"), str(models / "tc-big"), "")
    old = convert.converted(f"tc-big@{model.revision}", Path.mkdir)
    new = prepare_model(model)
    assert new != old and (new / "model.bin").exists()


@pytest.mark.parametrize("name", ["marian-inc", "m2m", "nllb", "t5-small"])
def test_corpus_text_cannot_end_the_sentence_or_name_a_language(models, request, name):
    if name == "t5-small":
        decoder = decoder_of(prepared(name, "fr"), "fr")
    else:
        decoder = decoder_of(request.getfixturevalue("prepare")(models / name, "bn"), "bn")
    controls = [">>hin<<", "</s>", "<s>", "<pad>", "__fr__", "fra_Latn", "<extra_id_0>"]
    assert set(controls).isdisjoint(decoder.tokens(" ".join(controls)))


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("marian-fr", "de"),
        ("marian-inc", "ta"),
        ("m2m", "sg"),
        ("m2m", "zh-Hant"),
        ("m2m", "sr-Latn"),
        ("nllb", "haw"),
    ],
)
def test_a_language_or_script_that_the_model_lacks_is_an_error(models, prepare, name, code):
    with pytest.raises(InputError, match="cannot translate English into"):
        decoder_of(prepare(models / name, code), code)


def test_t5_is_not_asked_for_spanish(semproj):
    assert "only French, German" in semproj.refuses(
        "translate", "--lang", "es", "--corpus", "sample", "--model", "google-t5/t5-small"
    )


def cut_short(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def drop_a_layer(path):
    network = tiny_models.random_network(path.parent)
    tiny_models.save_weights(path.parent, network, without=("decoder.layers.0.fc1.weight",))


def leave_a_pointer(path):
    """As a clone without Git LFS does."""
    path.write_text("version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n")


@pytest.mark.parametrize(
    ("name", "file", "damage", "cause"),
    [
        ("marian-fr", "pytorch_model.bin", cut_short, "cannot convert it"),
        ("marian-fr", "pytorch_model.bin", leave_a_pointer, "git lfs pull"),
        ("marian-fr", "pytorch_model.bin", drop_a_layer, "lack model.decoder.layers.0.fc1"),
        ("marian-fr", "pytorch_model.bin", Path.unlink, "cannot convert it"),
        ("marian-fr", "target.spm", Path.unlink, "no target.spm"),
        ("marian-fr", "source.spm", cut_short, "cannot load it"),
        ("marian-fr", "vocab.json", cut_short, "cannot convert it"),
        ("marian-fr", "config.json", cut_short, "cannot convert it"),
        ("marian-fr", "tokenizer_config.json", cut_short, "not JSON"),
        ("tc-big-safetensors", "model.safetensors", cut_short, "cannot convert it"),
        ("m2m", "sentencepiece.bpe.model", Path.unlink, "cannot convert it"),
        ("m2m", "vocab.json", Path.unlink, "cannot convert it"),
        ("nllb", "tokenizer.json", cut_short, "cannot convert it"),
    ],
)
def test_a_damaged_model_gets_one_line(models, prepare, name, file, damage, cause):
    damage(Path(shutil.copytree(models / name, "model"), file))
    code = LAYOUTS[name][0]
    with pytest.raises((InputError, ResourceError), match=cause) as raised:
        decoder_of(prepare("model", code), code)
    assert "\n" not in str(raised.value)


def test_a_folders_licence_is_read_from_its_card(models):
    folder = Path(shutil.copytree(models / "marian-fr", "model"))
    (folder / "README.md").write_bytes(b"---\r\ntags:\r\n- translation\r\nlicense: mit\r\n---\r\n")
    assert choose_model(find_language("fr"), "model", "").licence == "mit"


def test_two_conversions_of_one_model_do_not_collide(monkeypatch):
    monkeypatch.setenv("SEMPROJ_CACHE", "cache")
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

    results = map_batches(run, range(7), [list(range(7))], 1, lambda _: None)
    assert results == [0, -1, -2, -3, -4, -5, -6]


def test_a_gpu_without_cublas_is_passed_over(monkeypatch):
    monkeypatch.setattr(machine.tuned_ctranslate2(), "get_cuda_device_count", lambda: 1)
    monkeypatch.setattr(machine, "_CUBLAS", "no-such-library")
    monkeypatch.setattr(machine, "_has_usable_gpu", machine._has_usable_gpu.__wrapped__)
    assert machine.Machine("auto").ct2_device == "cpu"
    with pytest.raises(ResourceError, match="--device cpu"):
        machine.Machine("cuda").compute_type(half_is_safe=True)
