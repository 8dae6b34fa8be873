"""A stand-in for an OpenAI-compatible server, on 127.0.0.1."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple


class Answer(NamedTuple):
    status: int
    body: dict | list
    headers: tuple = ()


def completion(text, finish="stop", **message):
    choice = {"index": 0, "message": {"role": "assistant", "content": text, **message}}
    body = {"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "m"}
    return Answer(200, body | {"choices": [choice | {"finish_reason": finish}]})


def error(status, message, code=None, headers=()):
    body = {"message": message, "type": code or "invalid_request_error", "param": None}
    return Answer(status, {"error": body | {"code": code}}, headers)


def router_error(status, code, message, headers=(), **metadata):
    """OpenRouter's layout. Once a provider has the request, the status is 200 whatever the code."""
    body = {"code": code, "message": message, "metadata": metadata}
    return Answer(status, {"error": body}, headers)


class Request(NamedTuple):
    headers: dict
    body: dict

    @property
    def prompt(self):
        return self.body["messages"][-1]["content"]

    @property
    def english(self):
        return self.prompt.splitlines()[-1]


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, *_):
        """A client that is killed leaves a broken pipe."""


@contextmanager
def chat_server(answer):
    """Yield the server, with its `url`, its `requests` for completions and its other `visits`."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        wbufsize = -1

        def do_GET(self):
            server.visits.append(self.path)
            self.reply(Answer(200, {"object": "list", "data": []}))

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            request = Request({name.lower(): v for name, v in self.headers.items()}, body)
            server.requests.append(request)
            is_known = self.path.endswith("/v1/chat/completions")
            self.reply(answer(request) if is_known else error(404, f"Cannot POST {self.path}"))

        def reply(self, found):
            data = json.dumps(found.body).encode()
            self.send_response(found.status)
            for header in (("Content-Type", "application/json"), *found.headers):
                self.send_header(*header)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

        def log_message(self, *_):
            pass

    with Server(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}/v1"
        server.visits = []
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
