"""Print the seconds that CTranslate2 takes on a model whose output length is forced.

`shapes.py` runs this under each commit, so that each brings its own settings for the library.
Usage: python benchmarks/forced_lengths.py FOLDER SENTENCES BATCH_TOKENS SHORTLIST_SIZE
"""

import json
import random
import sys
import time
from pathlib import Path

from joblib import cpu_count

from semproj.inference.machine import tuned_ctranslate2

SOURCE_TOKENS, TARGET_TOKENS = 26, 30

if __name__ == "__main__":
    folder, (sentences, batch_tokens, shortlist) = Path(sys.argv[1]), map(int, sys.argv[2:])
    vocabulary = json.loads((folder / "shared_vocabulary.json").read_bytes())
    (folder / "vmap.txt").write_text("\t" + " ".join(vocabulary[:shortlist]) + "\n")
    draw = random.Random(0)
    sources = [draw.choices(vocabulary, k=SOURCE_TOKENS) for _ in range(sentences)]
    model = tuned_ctranslate2().Translator(
        str(folder), compute_type="int8", inter_threads=cpu_count(), intra_threads=1
    )
    start = time.perf_counter()
    model.translate_batch(
        sources,
        beam_size=1,
        max_batch_size=batch_tokens,
        batch_type="tokens",
        min_decoding_length=TARGET_TOKENS,
        max_decoding_length=TARGET_TOKENS,
        use_vmap=shortlist < len(vocabulary),
    )
    print(time.perf_counter() - start)
