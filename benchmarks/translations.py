"""The checks on translations, and an endpoint's rate.

    python -m benchmarks.translations [RUN]...

Right files are PUD, SemEval's human translations, and the translations of each RUN.
"""

import sys
import tempfile
import time
from pathlib import Path

from semproj import api
from semproj.formats import raganato
from semproj.text.language_check import TextPair, seeming_language
from semproj.text.languages import find_language
from semproj.text.normal import clean
from semproj.translation.backends.file import FileBackend
from semproj.translation.backends.protocol import Reply
from semproj.translation.translator import Translator
from tests.chat_server import chat_server, completion
from training.gold import gold, treebank

RELATIVES = {"fr": "it", "es": "it", "de": "nl", "ro": "it", "ru": "uk", "pl": "cs", "hi": "mr"}
RELATIVES |= {"ar": "fa", "id": "tl", "tr": "az", "ko": "ja", "zh": "ja", "bn": "as"}


def pud(code):
    return [tree.metadata["text"] for tree in treebank(code)]


def semeval(code, year):
    sentences = raganato.read_untagged(gold(code, year))
    words = {s.id: [token.text.replace("_", " ") for token in s.tokens] for s in sentences}
    return {name: raganato.running_text(own, find_language(code))[0] for name, own in words.items()}


def right_files():
    for code in ("ar", "hi", "id", "ko", "pl", "ru", "tr"):
        yield "PUD", code, list(map(TextPair, pud("en"), pud(code)))
    for code, year in (("fr", 2013), ("es", 2013), ("bn", 2015), ("zh", 2015)):
        english, target = semeval("en", year), semeval(code, year)
        yield "SemEval", code, [TextPair(english[name], target[name]) for name in english]
    for run in map(api.Run.open, sys.argv[1:]):
        sentences = (s for s in run.sentences("translated") if not s.flags)
        yield "t5-small", run.language.code, [TextPair(s.english, s.translation) for s in sentences]


def checks():
    print("File | sentences | changed by cleaning | flagged | refused | as a related language")
    for name, code, pairs in right_files():
        language = find_language(code)
        translator = Translator(FileBackend({}), language)
        attempts = [translator.checked(english, Reply(text)) for english, text in pairs]
        changed = sum(
            attempt.text != clean(text) for attempt, (_, text) in zip(attempts, pairs, strict=True)
        )
        flagged = sum(
            bool({"refusal", "wrong language", "remark", "garbled"} & set(a.flags))
            for a in attempts
        )
        sample = pairs[:: len(pairs) // 200 + 1]
        own, other = (seeming_language(sample, find_language(c)) for c in (code, RELATIVES[code]))
        print(
            name, code, len(pairs), changed, flagged, own, f"{RELATIVES[code]}: {other}", sep=" | "
        )


def endpoint(size=2000):
    """The mock shares this process and its cores, so the rate is a floor."""
    times = []

    def answer(_request):
        times.append(time.perf_counter())
        time.sleep(0.2)
        return completion("Le chien dort dans la maison.")

    with chat_server(answer) as server, tempfile.TemporaryDirectory() as folder:
        options = {"endpoint": server.url, "concurrency": 32, "trust_translations": True}
        api.translate(api.Job("fr", model="m", limit=size, out=Path(folder), **options))
        rate = size / (time.perf_counter() - times[0])
    print(f"Endpoint at 200 ms, 32 at once: {rate:.0f} sentences/s of at most 160")


if __name__ == "__main__":
    checks()
    endpoint()
