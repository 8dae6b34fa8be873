"""Translations from a local model, run by CTranslate2."""

from collections.abc import Sequence
from dataclasses import replace

from semproj.inference.decoder import BATCH_TOKENS, Decoder, Hypothesis, Search
from semproj.system.progress import Advance, ignore
from semproj.text.normal import has_letters
from semproj.translation.backends import pieces
from semproj.translation.backends.protocol import Backend, Reply, Request

PIECE_TOKENS = 100
"""The most subwords that are translated at once. Models are trained on few longer sentences."""


class ModelBackend(Backend):
    retries = 1
    is_local_model = True

    def __init__(self, decoder: Decoder, beam: int = 1, batch_tokens: int = BATCH_TOKENS) -> None:
        self.decoder = decoder
        self._search = Search(beam, batch_tokens=batch_tokens)

    def pieces(self, english: str) -> list[str]:
        def fits(text: str) -> bool:
            return len(text) < PIECE_TOKENS or len(self.decoder.tokens(text)) <= PIECE_TOKENS

        return [p for part in pieces.split_sentences(english) for p in pieces.fit(part, fits)]

    def translate(self, requests: Sequence[Request], attempt: int, advance: Advance) -> list[Reply]:
        """Translate each distinct text once. A text with no letters is copied."""
        texts = list(dict.fromkeys(r.english for r in requests if has_letters(r.english)))
        if attempt:
            outputs = self._by_clause(texts)
        else:
            search = replace(self._search, shortlist=True)
            outputs = [[found] for found in self.decoder.decode(texts, search, advance)]
            advance(len(requests) - len(texts))
        replies = dict(zip(texts, map(_reply, outputs), strict=True))
        return [replies.get(request.english) or Reply(request.english) for request in requests]

    def can_write(self, letter: str) -> bool:
        return self.decoder.can_write(letter)

    def _by_clause(self, texts: list[str]) -> list[list[Hypothesis]]:
        """Translate each text in two halves, with a ban on repeated words and a higher limit."""
        halves = [pieces.halve(text) for text in texts]
        search = replace(self._search, beam=max(self._search.beam, 2), no_repeat=4, length_factor=4)
        outputs = iter(
            self.decoder.decode([part for own in halves for part in own], search, ignore)
        )
        return [[next(outputs) for _ in own] for own in halves]


def _reply(outputs: list[Hypothesis]) -> Reply:
    text = " ".join(output.text for output in outputs).strip()
    return Reply(text, "" if all(output.finished for output in outputs) else "cut")
