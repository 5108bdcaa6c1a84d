"""An OpenAI-compatible server on loopback that does as a test tells it."""

import json
import socket
import threading
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

SILENCE, BLANKS, HANG_UP = object(), object(), object()


@dataclass
class Response:
    body: object
    status: int = 200
    headers: dict = field(default_factory=dict)


def completion(content, finish="stop", usage=None, tokens=None, **message):
    choice = {"message": {"role": "assistant", "content": content} | message}
    choice |= {"finish_reason": finish, "logprobs": tokens and {"content": tokens}}
    return Response({"choices": [choice], "usage": usage})


def error(status, message, **headers):
    return Response({"error": {"message": message}}, status, headers)


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["content-length"])))
        reply = server.script[min(len(server.requests), len(server.script) - 1)]
        server.requests.append(body)
        server.headers.append({name.lower(): value for name, value in self.headers.items()})
        with suppress(ConnectionError):
            self._send(reply(body) if callable(reply) else reply)

    def _send(self, reply):
        if reply is SILENCE:
            self.server.stopping.wait()
        elif reply is BLANKS:
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")
            while not self.server.stopping.wait(0.02):
                self.wfile.write(b"\n")
        elif reply is not HANG_UP:
            reply = completion(reply) if isinstance(reply, str) else reply
            text = reply.body if isinstance(reply.body, str) else json.dumps(reply.body)
            self.send_response(reply.status)
            for name, value in ({"content-type": "application/json"} | reply.headers).items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()
            self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


@contextmanager
def _serving(script):
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.script, server.requests, server.headers = script, [], []
        server.url, server.stopping = f"http://127.0.0.1:{server.server_port}/v1", threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.stopping.set()
            server.shutdown()


@pytest.fixture
def serve(monkeypatch):
    """`serve(*replies)` gives them in turn and repeats the last. A function gets the request."""
    from vurf_nb.models.backends.openai import server

    monkeypatch.setattr(server, "FIRST_WAIT_S", 0.001)
    with ExitStack() as stack:
        yield lambda *script: stack.enter_context(_serving(script))


def free_port():
    """A loopback port that was bound and closed just now."""
    with socket.create_server(("127.0.0.1", 0)) as bound:
        return bound.getsockname()[1]
