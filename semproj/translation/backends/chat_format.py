"""The JSON of OpenAI's chat completions, as a server answers it and as a batch file holds it."""

from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from msgspec import Struct

from semproj.records import Sentence
from semproj.text.normal import has_letters
from semproj.translation.backends.prompt import Prompter
from semproj.translation.backends.protocol import Reply

_FLAG_OF_FINISH = {"length": "truncated", "content_filter": "refusal"}


class _Part(Struct):
    type: str = "text"
    text: str = ""


class _Message(Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Completion(Struct):
    choices: list[_Choice]


def messages_for(prompt: str) -> list[dict[str, str]]:
    """Return a request's messages. None is a system message, which some models refuse."""
    return [{"role": "user", "content": prompt}]


def reply_of(body: Any) -> Reply | None:
    """Return the reply in a completion, or None if `body` is no completion."""
    try:
        choice = msgspec.convert(body, _Completion).choices[0]
    except (msgspec.ValidationError, IndexError):
        return None
    if choice.message.refusal:
        return Reply(choice.message.refusal, "refusal")
    content = choice.message.content or ""
    if not isinstance(content, str):
        content = "".join(part.text for part in content if part.type == "text")
    return Reply(content, _FLAG_OF_FINISH.get(choice.finish_reason or "", ""))


def batch_requests(
    sentences: Iterable[Sentence], prompter: Prompter, model: str
) -> Iterator[dict[str, Any]]:
    """Yield the lines of a batch file.

    They set no temperature or token limit: a model that refuses one would fail the whole batch.
    """
    for sentence in sentences:
        if has_letters(sentence.english):
            yield {
                "custom_id": sentence.id,
                "method": "POST",
                "url": "/v1/chat/completions",
                "body": {"model": model, "messages": messages_for(prompter.prompt(sentence))},
            }


def batch_reply(line: dict[str, Any]) -> Reply | None:
    """Return the reply in a line of a batch's results, or None if that request failed."""
    response = line.get("response")
    return reply_of(response.get("body", response)) if isinstance(response, dict) else None
