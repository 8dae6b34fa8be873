"""Talk to an OpenAI-compatible server. The user's key and password go nowhere else."""

import base64
import os
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

import msgspec

from semproj.errors import InputError, ResourceError
from semproj.system import files
from semproj.system.extras import require_extra
from semproj.translation.backends.chat_format import error_of, messages_for, reply_of, words_of
from semproj.translation.backends.protocol import Reply

KEY_VARIABLE = "OPENAI_API_KEY"
RETRIES = 8
TIMEOUT_SECONDS = 300
_QUOTED_CHARACTERS = 300
_SHORTEST_TOKEN = 8


@dataclass(frozen=True)
class Address:
    url: str
    """The URL without a user name, password or query. Its path may hold a token: show `host`."""
    key: str = field(default="", repr=False)
    login: tuple[str, str] | None = field(default=None, repr=False)
    query: dict[str, str] = field(default_factory=dict, repr=False)
    is_typed: bool = False
    """Whether the user gave it. One from a run's folder may be anyone's, and gets no key."""

    @property
    def is_on_this_machine(self) -> bool:
        return urlsplit(self.url).hostname in ("localhost", "127.0.0.1", "::1")

    @property
    def host(self) -> str:
        """The host, with its port if the URL has one."""
        return urlsplit(self.url).netloc.rpartition("@")[2]

    def redact(self, text: str) -> str:
        """Return the text with the key, the password, the path and the query's values hidden."""
        path = urlsplit(self.url).path.removesuffix("/v1")
        secrets = [self.key, self.login[1] if self.login else "", self.basic_token, path]
        secrets += [part for part in path.split("/") if len(part) >= _SHORTEST_TOKEN]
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
    def __init__(self, address: Address, model: str) -> None:
        require_extra("endpoint", "openai", needed_for="--endpoint")
        import openai

        self._address, self._model = address, model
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
                follow_redirects=False, event_hooks={"response": [_correct_retries]}
            ),
        )
        self._completions = self._client.chat.completions.with_raw_response
        # Without this, an address where nothing listens would be tried for a minute.
        try:
            with suppress(openai.APIStatusError):
                self._client.with_options(max_retries=0, timeout=15).models.with_raw_response.list()
        except openai.APIConnectionError as error:
            raise self._no_answer(error) from None

    def complete(self, prompt: str, temperature: float, token_limit: int) -> Reply:
        """Return one reply, or raise. A parameter that the model refuses is not sent again."""
        import openai

        # The old name is tried first: a server that lacks the new one may ignore it in silence.
        limit = (
            "max_completion_tokens" if "max_tokens" in self._refused_parameters else "max_tokens"
        )
        wanted = {"temperature": temperature, limit: token_limit}
        sent: Any = {name: v for name, v in wanted.items() if name not in self._refused_parameters}
        messages: Any = messages_for(prompt)
        try:
            answer = self._completions.create(model=self._model, messages=messages, **sent)
            response = answer.http_response
        except openai.APIConnectionError as error:
            raise self._no_answer(error) from None
        except openai.APIStatusError as error:
            response = error.response
        if reply := reply_of(_body_of(response)):
            return reply
        refused = {name for name in sent if name in _words_in(response)}
        if refused and response.status_code in (400, 422):
            self._refused_parameters |= refused
            return self.complete(prompt, temperature, token_limit)
        raise self._explained(response)

    def close(self) -> None:
        """Close the connections, so that no request is tried again."""
        self._client.close()

    def _no_answer(self, error: Exception) -> ResourceError:
        return ResourceError(
            f"{self._address.host}: no answer ({self._quoted(str(error.__cause__ or error))}). "
            "Check --endpoint and that the server runs, then run the command again."
        )

    def _explained(self, response: Any) -> ResourceError:
        status, said = response.status_code, _words_in(response)
        again = "then run the command again; the replies so far are kept."
        if status < 300:
            cause, remedy = "its answer is no chat completion", "Does --endpoint end in /v1?"
        elif status < 400:
            target = response.url.join(response.headers.get("location", ""))
            said = f"to {target.scheme}://{target.netloc.decode()}"
            cause, remedy = "it redirects", "If you trust it, give its address as --endpoint."
        elif status == 402 or _is_out_of_quota(response):
            cause, remedy = "the quota is used up", f"Add credit, {again}"
        elif status == 401 and not self._address.is_typed:
            cause, remedy = "it wants a key", "Give --endpoint again: only then is your key sent."
        elif status == 401:
            cause, remedy = "it refuses the key", f"Set {KEY_VARIABLE} to a key for this server."
        elif status == 404:
            cause = f"it has no model {self._model}"
            remedy = "Check --model, and that --endpoint ends in /v1."
        elif status == 429:
            cause, remedy = "too many requests", f"Wait or lower --concurrency, {again}"
        else:
            cause, remedy = "the request failed", f"Put that right, {again}"
        return ResourceError(
            f"{self._address.host}: {cause} (HTTP {status}: {self._quoted(said)}). {remedy}"
        )

    def _quoted(self, text: str) -> str:
        """Return a server's words on one short line. Some servers repeat the key in them."""
        words = " ".join(self._address.redact(text).split())
        return "".join(filter(str.isprintable, words))[:_QUOTED_CHARACTERS].rstrip(".")


def _body_of(response: Any) -> Any:
    with suppress(*files.BAD_JSON):
        return msgspec.json.decode(response.read())
    return None


def _words_in(response: Any) -> str:
    error = error_of(_body_of(response))
    return words_of(error) if error else response.text


def _is_out_of_quota(response: Any) -> bool:
    return response.status_code == 429 and b"insufficient_quota" in response.read()


def _correct_retries(response: Any) -> None:
    """Make the client retry an error that came as a success, and not retry an empty account."""
    body = _body_of(response)
    if response.is_success and (error := error_of(body)) and not reply_of(body):
        response.status_code = error["code"] if error.get("code") in range(400, 600) else 502
    if _is_out_of_quota(response):
        response.headers["x-should-retry"] = "false"
