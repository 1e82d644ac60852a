"""An OpenAI-compatible server that says, or fails, as a test tells it to."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Raw:
    """A whole response. `body` is JSON or bytes; with `drip`, it is sent a byte every so many seconds."""

    status: int
    body: object
    headers: dict = field(default_factory=lambda: {"Retry-After-Ms": 1})
    drip: float = 0


def _raw(reply):
    if isinstance(reply, str):
        reply = {"message": {"role": "assistant", "content": reply}, "finish_reason": "stop"}
    if isinstance(reply, dict):
        return Raw(200, {"choices": [reply], "usage": {"total_tokens": 17}})
    return Raw(reply[0], {"error": reply[1]}) if isinstance(reply, tuple) else reply


class StubEndpoint:
    """`reply` takes a request's body, and gives a text, a whole choice, (status, error) or a Raw."""

    key = "sk-stub-0123456789"

    def __init__(self):
        self.requests, self.headers, self.paths = [], [], []
        self.reply = lambda body: "Answer: A\nReason: Stubbed."
        stub = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                stub.headers.append(dict(self.headers))
                is_let_in = not stub.key or self.headers["Authorization"] == f"Bearer {stub.key}"
                self.send(Raw(200, {"data": [{"id": "one"}, {"id": "two"}]}) if is_let_in else Raw(401, {}))

            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                stub.requests.append(body)
                stub.headers.append(dict(self.headers))
                stub.paths.append(self.path)
                self.send(_raw(stub.reply(body)))

            def send(self, raw):
                data = raw.body if isinstance(raw.body, bytes) else json.dumps(raw.body).encode()
                with suppress(ConnectionError):
                    self.send_response(raw.status)
                    for header in {
                        "Content-Type": "application/json",
                        "Content-Length": len(data),
                        **raw.headers,
                    }.items():
                        self.send_header(*header)
                    self.end_headers()
                    for piece in [bytes([byte]) for byte in data] if raw.drip else [data]:
                        self.wfile.write(piece)
                        time.sleep(raw.drip)

            def log_message(self, *_):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()


def prompt_of(body):
    return body["messages"][0]["content"]
