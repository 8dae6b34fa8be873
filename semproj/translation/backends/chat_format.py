"""The JSON of OpenAI's chat completions, as a server answers it and as a batch file holds it."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec
from msgspec import Struct

from semproj.records import Sentence
from semproj.text.normal import has_letters
from semproj.translation.backends.prompt import Prompter
from semproj.translation.backends.protocol import Reply

_FLAG_OF_FINISH = {"length": "truncated", "model_length": "truncated", "content_filter": "refusal"}
_FAILED_FINISHES = ("error", "insufficient_system_resource")
_MODERATION_CODES = (
    "content_filter", "content_policy_violation", "invalid_prompt", "data_inspection_failed",
)  # fmt: skip
_MODERATION_WORDS = re.compile("input was flagged|content filtering policy|Content Exists Risk")
"""OpenRouter, Anthropic and DeepSeek have no code of their own for a text that they block."""


class _Part(Struct):
    type: str = "text"
    text: str = ""


class _Message(Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None


class _Choice(Struct):
    message: _Message | None = None
    finish_reason: str | None = None
    error: Any = None


class _Completion(Struct):
    choices: list[_Choice]


def messages_for(prompt: str) -> list[dict[str, str]]:
    """Return a request's messages. None is a system message, which some models refuse."""
    return [{"role": "user", "content": prompt}]


def reply_of(body: Any) -> Reply | None:
    """Return the reply in a response's body, or None if the request failed.

    The only error that counts as a reply is a moderator's, since it is about the sentence itself.
    """
    if (error := error_of(body)) is not None:
        return Reply("", "refusal") if _is_moderation(error) else None
    if not (choice := _first_choice(body)):
        return None
    finish = (choice.finish_reason or "").partition(":")[0]  # Gemini adds ": RECITATION"
    flag = _FLAG_OF_FINISH.get(finish, "")
    if not choice.message:
        return Reply("", flag) if flag else None
    if choice.message.refusal:
        return Reply(choice.message.refusal, "refusal")
    content = choice.message.content or ""
    if not isinstance(content, str):
        content = "".join(part.text for part in content if part.type == "text")
    return Reply(content, flag)


def error_of(body: Any) -> dict[str, Any] | None:
    """Return the error in a response's body. OpenRouter sends some with HTTP 200."""
    body = body[0] if isinstance(body, list) and body else body  # as Gemini wraps its errors
    error = body.get("error") if isinstance(body, dict) else None
    if not error and (choice := _first_choice(body)):
        error = choice.error or (choice.finish_reason in _FAILED_FINISHES and choice.finish_reason)
    if not error:
        return None
    return error if isinstance(error, dict) else {"message": error}


def words_of(error: dict[str, Any]) -> str:
    """Return an error's message, with that of the provider behind a router."""
    said = [error.get("message") or error, _metadata(error).get("raw")]
    return ": ".join(map(str, filter(None, said)))


def _first_choice(body: Any) -> _Choice | None:
    try:
        return msgspec.convert(body, _Completion).choices[0]
    except (msgspec.ValidationError, IndexError):
        return None


def _metadata(error: dict[str, Any]) -> dict[str, Any]:
    return error["metadata"] if isinstance(error.get("metadata"), dict) else {}


def _is_moderation(error: dict[str, Any]) -> bool:
    return (
        error.get("code") in _MODERATION_CODES
        or error.get("type") in _MODERATION_CODES
        or "flagged_input" in _metadata(error)
        or bool(_MODERATION_WORDS.search(words_of(error)))
    )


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
    return reply_of(response.get("body", response) if isinstance(response, dict) else line)
