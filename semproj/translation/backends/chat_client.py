"""Talk to an OpenAI-compatible server. The user's key and password go nowhere else."""

import base64
import os
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

import msgspec

from semproj import files
from semproj.errors import InputError, ResourceError
from semproj.extras import require_extra
from semproj.translation.backends.chat_format import messages_for, reply_of
from semproj.translation.backends.protocol import Reply

KEY_VARIABLE = "OPENAI_API_KEY"
RETRIES = 8
TIMEOUT_SECONDS = 300
_FLAG_OF_ERROR = {
    "content_filter": "refusal",
    "content_policy_violation": "refusal",
    "invalid_prompt": "refusal",
    "context_length_exceeded": "truncated",
    "exceed_context_size_error": "truncated",
}
"""The flags for errors that concern one sentence, and so do not stop the run."""
_REJECTIONS = 6
"""A server that has answered may reject this many requests in a row before the run stops."""


@dataclass(frozen=True)
class Address:
    url: str
    """The URL without a user name, password or query, so that it may be stored and shown."""
    key: str = field(default="", repr=False)
    login: tuple[str, str] | None = field(default=None, repr=False)
    query: dict[str, str] = field(default_factory=dict, repr=False)
    is_typed: bool = False
    """Whether the user gave it. One from a run's folder may be anyone's, and gets no key."""

    def redact(self, text: str) -> str:
        """Return the text with the key, the password and the query's values hidden."""
        secrets = [self.key, self.login[1] if self.login else "", self.basic_token]
        for secret in filter(None, [*secrets, *self.query.values()]):
            text = text.replace(secret, "***")
        return text

    @property
    def basic_token(self) -> str:
        return base64.b64encode(":".join(self.login).encode()).decode() if self.login else ""


def typed_address(text: str) -> Address:
    """Return the address that the user gave, with the key from the environment."""
    try:
        parts = urlsplit(text.strip())
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:  # the text is not repeated, since it may hold a password
        raise InputError("--endpoint is no URL. Give one such as http://localhost:11434/v1.")
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{KEY_VARIABLE} holds a character that no key has. Copy it again.")
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    has_login = parts.username is not None
    return Address(
        f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}",
        key,
        (unquote(parts.username or ""), unquote(parts.password or "")) if has_login else None,
        dict(parse_qsl(parts.query)),
        is_typed=True,
    )


class ChatClient:
    def __init__(self, address: Address, model: str, has_answered: bool = False) -> None:
        require_extra("endpoint", "openai", needed_for="--endpoint")
        import openai

        self._address, self._model = address, model
        self._rejections_left = _REJECTIONS * has_answered
        self._refused_parameters: set[str] = set()
        basic = {"Authorization": f"Basic {address.basic_token}"} if address.login else None
        self._client = openai.OpenAI(
            base_url=address.url,
            api_key=address.key or "none",  # the client insists on one, and local servers ignore it
            default_headers=basic,
            default_query=address.query,
            max_retries=RETRIES,
            timeout=openai.Timeout(TIMEOUT_SECONDS, connect=10),
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False, event_hooks={"response": [_no_retry_without_quota]}
            ),
        )
        self._completions = self._client.chat.completions.with_raw_response
        # Without this, an address where nothing listens would be tried for a minute.
        try:
            with suppress(openai.APIStatusError):
                self._client.with_options(max_retries=0, timeout=15).models.with_raw_response.list()
        except openai.APIConnectionError as error:
            raise self._no_answer(error) from None

    def complete(self, prompt: str, **parameters: Any) -> Reply:
        """Return one reply. A parameter that the model refuses is left out from then on."""
        import openai

        sent = {name: v for name, v in parameters.items() if name not in self._refused_parameters}
        messages: Any = messages_for(prompt)
        try:
            response = self._completions.create(model=self._model, messages=messages, **sent)
        except openai.APIConnectionError as error:
            raise self._no_answer(error) from None
        except openai.APIStatusError as error:
            if error.status_code in (400, 422):
                if flag := _FLAG_OF_ERROR.get(str(error.code)) or _FLAG_OF_ERROR.get(
                    str(error.type)
                ):
                    return Reply("", flag)
                if refused := {name for name in sent if name in error.message}:
                    self._refused_parameters |= refused
                    return self.complete(prompt, **parameters)
                if self._rejections_left > 0:
                    self._rejections_left -= 1
                    return Reply("", "refusal")
            raise self._explained(error) from None
        self._rejections_left = _REJECTIONS
        return self._reply_in(response.content)

    def _reply_in(self, content: bytes) -> Reply:
        with suppress(*files.BAD_JSON):
            if reply := reply_of(msgspec.json.decode(content)):
                return reply
        raise ResourceError(
            f"{self._address.url}: its answer is no chat completion "
            f"({self._quoted(content.decode(errors='replace'))}). Does --endpoint end in /v1?"
        )

    def _no_answer(self, error: Exception) -> ResourceError:
        return ResourceError(
            f"{self._address.url}: no answer ({self._quoted(str(error.__cause__ or error))}). "
            "Check --endpoint and that the server runs, then run the command again."
        )

    def _explained(self, error: Any) -> ResourceError:
        status, body = error.status_code, error.body
        said = str(body.get("message") or body if isinstance(body, dict) else body or "")
        again = "then run the command again; the replies so far are kept."
        if 300 <= status < 400:
            said = error.response.headers.get("location", "").partition("?")[0]
            cause, remedy = "it redirects", "If you trust that address, give it as --endpoint."
        elif status == 402 or _is_out_of_quota(error.response):
            cause, remedy = "the quota is used up", f"Add credit, {again}"
        elif status in (401, 403) and not self._address.is_typed:
            cause, remedy = "it wants a key", "Give --endpoint again: only then is your key sent."
        elif status in (401, 403):
            cause, remedy = "it refuses the key", f"Set {KEY_VARIABLE} to a key for this server."
        elif status == 404 or (status < 429 and "model" in said.lower()):
            cause = f"it has no model {self._model}"
            remedy = "Check --model, and that --endpoint ends in /v1."
        elif status == 429:
            cause, remedy = "too many requests", f"Wait or lower --concurrency, {again}"
        else:
            cause, remedy = "the request failed", f"Look at the server's log, {again}"
        return ResourceError(
            f"{self._address.url}: {cause} (HTTP {status}: {self._quoted(said)}). {remedy}"
        )

    def _quoted(self, text: str) -> str:
        """Return a server's words on one short line. Some servers repeat the key in them."""
        words = " ".join(self._address.redact(text).split())
        return "".join(filter(str.isprintable, words))[:160].rstrip(".")


def _is_out_of_quota(response: Any) -> bool:
    return response.status_code == 429 and b"insufficient_quota" in response.read()


def _no_retry_without_quota(response: Any) -> None:
    """Stop the client from retrying for an empty account, which is a 429 like a rate limit."""
    if _is_out_of_quota(response):
        response.headers["x-should-retry"] = "false"
