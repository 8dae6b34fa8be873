"""Clean, check and repair every translation, whatever its source, and retry the faulty ones."""

from collections.abc import Iterator, Sequence
from copy import copy
from itertools import islice
from typing import NamedTuple

from semproj.records import NO_TRANSLATION, UNUSABLE, Doubtful, Piece, Sentence, Word
from semproj.system.progress import Advance, ignore
from semproj.text.grammar import grammar_of
from semproj.text.language_check import TextPair, is_other_language
from semproj.text.languages import Language
from semproj.text.normal import clean
from semproj.text.tokenise import given_word, placed
from semproj.translation.backends.file import FileBackend
from semproj.translation.backends.protocol import Backend, Reply, Request
from semproj.translation.chatter import answer_in, translation_lines
from semproj.translation.checks import flags_of, is_decoded_twice
from semproj.translation.cleaning import cleaned, holds_remark
from semproj.translation.repair import repair

_CEDILLAS = str.maketrans("șțȘȚ", "şţŞŢ")
_IDENTIFIED = 2000
"""A language is told from at most this many characters."""


class Attempt(NamedTuple):
    text: str
    flags: list[str]
    repairs: list[str]
    hints: dict[int, list[str]] | None = None
    given: str = ""
    words: Sequence[Word] = ()

    @property
    def faults(self) -> tuple[bool, int]:
        """Whether it is unusable, and its number of flags that a retry could remove."""
        return not UNUSABLE.isdisjoint(self.flags), sum(flag != "unk" for flag in self.flags)


class Translator:
    def __init__(self, backend: Backend, language: Language, *, trusted: bool = False) -> None:
        """With `trusted`, no sentence is flagged for its language or its encoding."""
        self.backend, self.language = backend, language
        self._checks_language = not trusted and not backend.is_local_model
        letters = sorted(grammar_of(language).letters)
        self._unwritable = [
            letter
            for letter in letters + [letter.upper() for letter in letters if letter != "ß"]
            if not backend.can_write(letter) and not backend.can_write(letter.translate(_CEDILLAS))
        ]

    def translate(self, sentences: Sequence[Sentence], advance: Advance = ignore) -> None:
        """Set each sentence's translation, flags and repairs."""
        cut = [self.backend.pieces(sentence.english) for sentence in sentences]
        requests = [
            Request(s, part) for s, parts in zip(sentences, cut, strict=True) for part in parts
        ]
        attempts = iter(self._best_attempts(requests, advance))
        for sentence, parts in zip(sentences, cut, strict=True):
            _set_translation(sentence, parts, list(islice(attempts, len(parts))))
        advance(len(sentences) - len(requests))

    def translate_again(self, doubtful: Sequence[Doubtful]) -> list[Sentence]:
        """Return a copy of each doubtful sentence that got a new and faultless translation."""
        sentences = []
        for (old, _), reply in zip(doubtful, self.backend.mend(doubtful), strict=True):
            attempt = self.checked(old.english, reply)
            if not attempt.flags and attempt.text != old.translation:
                new = copy(old)
                new.translation, new.repairs = attempt.text, attempt.repairs
                new.given = attempt.given
                new.hints = old.hints | (attempt.hints or {})
                sentences.append(new)
        return sentences

    def checked(self, english: str, reply: Reply) -> Attempt:
        """Clean and repair one reply, and name its faults."""
        if reply.flag == "missing":
            return Attempt("", [reply.flag], [])
        attempt = self._text_of(english, reply)
        text = attempt.text
        flags = flags_of(english, text, self.language) + attempt.flags
        if reply.flag:
            flags = [reply.flag] if reply.flag in UNUSABLE else [*flags, reply.flag]
        is_usable = UNUSABLE.isdisjoint(flags)
        if (
            is_usable
            and self._checks_language
            and is_other_language(TextPair(english, text[:_IDENTIFIED]), self.language)
        ):
            flags = ["wrong language"]
        words = (given_word(clean(form), *rest) for form, *rest in reply.words if clean(form))
        return attempt._replace(flags=flags, hints=reply.hints, words=placed(words, text))

    def _text_of(self, english: str, reply: Reply) -> Attempt:
        """Return a reply's translation, with the changes and the doubts that its source allows."""
        if self.backend.is_local_model:
            written = clean(reply.text)
            text = repair(written, self.language, self._unwritable)
            return Attempt(text, [], ["letter restored"] if text != written else [])
        if isinstance(self.backend, FileBackend) and not reply.is_batch:
            name, label = reply.label
            text, repairs = cleaned(reply.text, english, self.language)
            given, lines = label + reply.text, [text]
            repairs = [name, *repairs] if name else repairs
        else:
            given = answer_in(reply.text)
            lines = translation_lines(given, english, self.language)
            text = " ".join(lines)
            repairs = ["chatter"] if text != clean(reply.text) else []
        doubts = {
            "garbled": self._checks_language and is_decoded_twice(given),
            "remark": holds_remark(text, english),
            "joined": len(lines) > 1,
        }
        flags = [flag for flag, holds in doubts.items() if holds]
        return Attempt(text, flags, repairs, given=given if repairs else "")

    def _best_attempts(self, requests: list[Request], advance: Advance) -> list[Attempt]:
        """Ask again for what is faulty, and keep the new translation if it has fewer faults."""
        replies = self.backend.translate(requests, 0, advance)
        best = [self.checked(r.english, reply) for r, reply in zip(requests, replies, strict=True)]
        for number in range(1, self.backend.retries + 1):
            faulty = [index for index, attempt in enumerate(best) if self._is_worth_retry(attempt)]
            replies = self.backend.translate([requests[index] for index in faulty], number, ignore)
            for index, reply in zip(faulty, replies, strict=True):
                attempt = self.checked(requests[index].english, reply)
                if attempt.faults < best[index].faults:
                    best[index] = attempt._replace(repairs=[*attempt.repairs, "retried"])
        return best

    def _is_worth_retry(self, attempt: Attempt) -> bool:
        """Return whether to ask again. A chat model costs money, so it needs a graver fault."""
        is_unusable, count = attempt.faults
        return is_unusable or (count > 0 and self.backend.is_local_model)


def _set_translation(sentence: Sentence, parts: list[str], done: list[Attempt]) -> None:
    sentence.translation = " ".join(attempt.text for attempt in done if attempt.text)
    sentence.flags = sorted({flag for attempt in done for flag in attempt.flags})
    sentence.repairs = sorted({name for attempt in done for name in attempt.repairs})
    sentence.given = " ".join(attempt.given for attempt in done if attempt.given)
    sentence.words = list(done[0].words) if len(done) == 1 else []
    sentence.hints = {i: words for attempt in done for i, words in (attempt.hints or {}).items()}
    if not UNUSABLE.isdisjoint(sentence.flags) and NO_TRANSLATION.isdisjoint(sentence.flags):
        read = _spans(sentence.english, parts)
        written = _spans(sentence.translation, [attempt.text for attempt in done])
        placed = zip(map(Piece, read, written), done, strict=True)
        sentence.usable = [piece for piece, attempt in placed if UNUSABLE.isdisjoint(attempt.flags)]


def _spans(text: str, pieces: list[str]) -> Iterator[tuple[int, int]]:
    end = 0
    for piece in pieces:
        start = text.index(piece, end)
        end = start + len(piece)
        yield start, end
