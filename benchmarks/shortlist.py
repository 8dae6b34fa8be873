"""What the learnt shortlist saves and what it changes, in processor time on one core.

    python -m benchmarks.shortlist --languages fr de

The list is learnt for t5-small from SemCor. The last sentences of PUD are then translated with it
and without it.
"""

import time
from itertools import islice

from benchmarks.measure import machine, parser_of
from semproj.formats.corpus import open_corpus
from semproj.inference.decoder import Decoder, Search
from semproj.inference.machine import Machine
from semproj.inference.translators import choose_model, prepare_model
from semproj.text.languages import find_language
from training.gold import treebank


def timed(work, *arguments, **options):
    start = time.process_time()
    result = work(*arguments, **options)
    return time.process_time() - start, result


def compare(codes, size):
    with open_corpus("semcor") as corpus:
        english = [sentence.english for sentence in islice(corpus.sentences(), 6000)]
    texts = [tree.metadata["text"] for tree in treebank("en")[-size:]]
    for language in map(find_language, codes):
        model = choose_model(language, "t5-small", "")
        decoder = Decoder(prepare_model(model), model.name, language, Machine("cpu", 1))
        learning, _ = timed(decoder.learn_shortlist, english)
        whole, expected = timed(decoder.decode, texts, Search())
        short, found = timed(decoder.decode, texts, Search(shortlist=True))
        changed = sum(a != b for a, b in zip(expected, found, strict=True))
        print(
            f"{language.tag}: {len(decoder.shortlist):,} tokens, ready in {learning:.1f} s; "
            f"{whole / short:.2f} times as fast; {changed} of {len(texts)} translations differ",
            flush=True,
        )


def main():
    parser = parser_of(__doc__)
    parser.add_argument("--sentences", type=int, default=500)
    parser.add_argument("--languages", nargs="+", default=["fr", "de"])
    options = parser.parse_args()
    print(machine(), flush=True)
    compare(options.languages, options.sentences)


if __name__ == "__main__":
    main()
