"""Time translation with a model of a published shape, beside an earlier commit.

    python benchmarks/shapes.py opus-mt --commit 55420b5

The weights are random and the lengths are forced, so this says nothing of quality. The shortlist's
size is assumed. The earlier commit uses the whole vocabulary, as it did for any such model.
"""

import argparse
import tempfile
from pathlib import Path

from measure import machine
from versions import Version

from semproj.inference.convert import quiet_transformers
from semproj.inference.decoder import BATCH_TOKENS, batch_tokens_for

# Layers on each side, width, and vocabulary.
SHAPES = {"opus-mt": (6, 512, 58_000), "tc-big": (6, 1024, 54_000), "m2m-100": (12, 1024, 128_000)}
SHORTLISTS = (32_000, 16_000)  # all of an OPUS-MT model's target tokens, and as learnt for T5


def write_random_model(folder, layers, width, vocabulary):
    transformers = quiet_transformers()
    from ctranslate2.converters.transformers import BartLoader

    sizes = {"layers": layers, "attention_heads": width // 64, "ffn_dim": 4 * width}
    sides = {f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in sizes.items()}
    config = transformers.MarianConfig(
        vocab_size=len(vocabulary), d_model=width, pad_token_id=2, decoder_start_token_id=2, **sides
    )
    config.normalize_before = config.normalize_embedding = False
    spec = BartLoader().get_model_spec(transformers.MarianMTModel(config).requires_grad_(False))
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("--commit", default="55420b5")
    parser.add_argument("--sentences", type=int, default=624)
    options = parser.parse_args()
    print(machine(), flush=True)
    layers, width, tokens = SHAPES[options.shape]
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder)
        write_random_model(
            folder, layers, width, ["</s>", "<unk>", "<s>", *map(str, range(tokens))]
        )
        now, earlier = Version(model / "code"), Version(model / "code", options.commit)

        def seconds(version, batch_tokens, shortlist):
            script = Path(__file__).with_name("forced_lengths.py").resolve()
            return float(
                version.python(script, model, options.sentences, batch_tokens, shortlist)[1]
            )

        before = seconds(earlier, BATCH_TOKENS, 2 * tokens)
        print(f"{earlier.name}: {options.sentences / before:.1f} sentences a second", flush=True)
        for shortlist in (2 * tokens, *SHORTLISTS):
            after = seconds(now, batch_tokens_for(model), shortlist)
            print(
                f"now, {min(shortlist, tokens):,} tokens: {options.sentences / after:.1f} "
                f"sentences a second, {before / after:.2f} times {earlier.name}",
                flush=True,
            )


if __name__ == "__main__":
    main()
