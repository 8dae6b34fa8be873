"""Tiny random translation models, of each real architecture."""

import json

import sentencepiece
import transformers

from semproj.wordnets.resources import SAMPLE

TINY = {
    "d_model": 16, "encoder_layers": 1, "decoder_layers": 1, "encoder_attention_heads": 2,
    "decoder_attention_heads": 2, "encoder_ffn_dim": 16, "decoder_ffn_dim": 16,
}  # fmt: skip


def build_models(root):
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
