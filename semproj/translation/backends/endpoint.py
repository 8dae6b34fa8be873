"""Translations from a chat model behind an OpenAI-compatible server."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Lock

import msgspec

from semproj.errors import InputError, ResourceError
from semproj.records import Doubtful, Sentence
from semproj.system import files
from semproj.system.progress import Advance, ignore, warn
from semproj.text.normal import has_letters
from semproj.translation.backends.chat_client import Address, ChatClient
from semproj.translation.backends.prompt import Prompter
from semproj.translation.backends.protocol import Backend, Reply, Request
from semproj.translation.settings import EndpointSettings

CONCURRENCY = 8
_TEMPERATURES = (0.0, 0.4, 0.7)
"""The temperature of each attempt. At 0, a second attempt would only repeat the first."""
_REASONING_TOKENS = 2048
_CHARACTERS_IN_TOKEN = 4
_JOURNAL_VERSION = 2


@dataclass
class Estimate:
    """What a run would still send. Tokens are estimated from the length of the English."""

    sample_prompt: str
    requests: int
    input_tokens: int
    output_tokens: int


class _Line(msgspec.Struct, array_like=True):
    key: str
    text: str
    flag: str
    version: int = 1
    """Version 1 stored some of a server's errors as empty replies with a flag."""


class Journal:
    """Stores each reply as it arrives, so that none is paid for twice."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = Lock()
        self._replies: dict[str, Reply] = {}
        for data in path.read_bytes().splitlines() if path.exists() else ():
            with suppress(*files.BAD_JSON):  # a kill can cut the last line short
                line = msgspec.json.decode(data, type=_Line)
                if line.version > 1 or line.text or not line.flag:
                    self._replies[line.key] = Reply(line.text, line.flag)

    def get(self, key: str) -> Reply | None:
        return self._replies.get(key)

    def add(self, key: str, reply: Reply) -> None:
        with self._lock:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("ab") as file:
                file.write(_line(key, reply))
            self._replies[key] = reply

    def rewrite(self) -> None:
        """Sort the file, so that it does not depend on the order in which replies came."""
        with self._lock:
            if self._replies:
                lines = (_line(key, self._replies[key]) for key in sorted(self._replies))
                files.write_bytes(self.path, b"".join(lines))


def _line(key: str, reply: Reply) -> bytes:
    """Return a reply's line. The line break comes first, to end a line that a kill cut short."""
    return b"\n" + msgspec.json.encode(_Line(key, reply.text, reply.flag, _JOURNAL_VERSION))


class EndpointBackend(Backend):
    retries = len(_TEMPERATURES) - 1

    def __init__(
        self,
        settings: EndpointSettings,
        address: Address,
        prompter: Prompter,
        journal: Journal,
        concurrency: int,
    ) -> None:
        self.journal, self.prompter = journal, prompter
        self._settings, self._address = settings, address
        self._pool = ThreadPoolExecutor(concurrency, thread_name_prefix="semproj-endpoint")
        self._lock = Lock()
        self._client: ChatClient | None = None
        self._asked: dict[str, Future[Reply]] = {}
        self._failure: Exception | None = None

    def translate(self, requests: Sequence[Request], attempt: int, advance: Advance) -> list[Reply]:
        sent = [request.sentence for request in requests if has_letters(request.english)]
        advance(len(requests) - len(sent))
        prompts = [self.prompter.prompt(sentence) for sentence in sent]
        self._check_address(prompts, attempt, "Some sentences")
        answers = self._ask(prompts, attempt, advance)
        replies = {
            sentence.id: answer._replace(hints=self.prompter.hints(sentence))
            for sentence, answer in zip(sent, answers, strict=True)
        }
        return [replies.get(request.sentence.id) or Reply(request.english) for request in requests]

    def mend(self, doubtful: Sequence[Doubtful]) -> list[Reply]:
        """Ask again, naming the doubtful words."""
        prompts = [self.prompter.mending_prompt(sentence, doubts) for sentence, doubts in doubtful]
        self._check_address(
            prompts, 0, "Some doubtful sentences", " to `semproj correct`, or --no-mend"
        )
        return self._ask(prompts, 0, ignore)

    def _check_address(
        self, prompts: Sequence[str], attempt: int, subject: str, other_way: str = ""
    ) -> None:
        """Refuse to send anything to another machine whose address the user did not type."""
        keys = (self._key(prompt, attempt) for prompt in prompts)
        may_send = self._address.is_typed or self._address.is_on_this_machine
        if not may_send and not all(map(self.journal.get, keys)):
            raise InputError(
                f"{subject} have yet to be sent to {self._address.host}, which this command does "
                f"not name. To go on, add --endpoint with its URL{other_way}."
            )

    def _ask(self, prompts: Sequence[str], attempt: int, advance: Advance) -> list[Reply]:
        """Return the reply to each prompt. One that was received before is not asked for."""
        futures = [self._submit(prompt, attempt) for prompt in prompts]
        try:
            for future in as_completed(futures):
                future.result()
                advance(1)
        except Exception as error:  # but not Ctrl-C, which waits for nothing
            self._failure = self._failure or error
            wait(futures)  # the replies that are on their way are paid for
            raise
        advance(len(futures) - len(set(futures)))
        return [future.result() for future in futures]

    def estimate(self, sentences: Iterable[Sentence]) -> Estimate:
        lengths: dict[str, tuple[int, int]] = {}
        sample = ""
        for sentence in sentences:
            prompt = self.prompter.prompt(sentence)
            sample = sample or prompt
            key = self._key(prompt, 0)
            if has_letters(sentence.english) and not self.journal.get(key):
                lengths[key] = (len(prompt), len(sentence.english))
        sent, english = (sum(pair[side] for pair in lengths.values()) for side in (0, 1))
        # Most languages take more tokens than English does for the same sentence.
        return Estimate(
            sample, len(lengths), sent // _CHARACTERS_IN_TOKEN, 2 * english // _CHARACTERS_IN_TOKEN
        )

    def close(self) -> None:
        """Stop sending, without waiting for the requests that are in flight."""
        self._failure = self._failure or ResourceError("The translation was stopped.")
        self._pool.shutdown(wait=False)
        if self._client:
            self._client.close()

    def _key(self, prompt: str, attempt: int) -> str:
        request = [self._settings.endpoint, self._settings.chat_model, prompt, attempt]
        return files.digest(files.as_json(request))[:32]

    def _submit(self, prompt: str, attempt: int) -> Future[Reply]:
        key = self._key(prompt, attempt)
        with self._lock:
            if key not in self._asked:
                if not self._client and not self.journal.get(key):
                    if not self._address.is_typed:
                        warn(f"Sending the text to {self._address.host}, the run's endpoint.")
                    self._client = ChatClient(self._address, self._settings.chat_model)
                self._asked[key] = self._pool.submit(self._fetch, key, prompt, attempt)
            return self._asked[key]

    def _fetch(self, key: str, prompt: str, attempt: int) -> Reply:
        if reply := self.journal.get(key):
            return reply
        if self._failure:
            raise self._failure
        assert self._client
        try:
            token_limit = _REASONING_TOKENS * 2**attempt + len(prompt) // 2
            reply = self._client.complete(prompt, _TEMPERATURES[attempt], token_limit)
            self.journal.add(key, reply)
        except Exception as error:
            self._failure = error
            raise
        return reply
