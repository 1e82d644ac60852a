"""An OpenAI-compatible server that says, or fails, as a test tells it to."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class StubEndpoint:
    """`reply` takes a request's body, and gives a text, a whole choice, or (status, error)."""

    key = "sk-stub-0123456789"

    def __init__(self):
        self.requests, self.headers = [], []
        self.reply = lambda body: "Answer: A\nReason: Stubbed."
        stub = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                stub.requests.append(body)
                stub.headers.append(dict(self.headers))
                reply = stub.reply(body)
                reply = {"message": {"role": "assistant", "content": reply}} if isinstance(reply, str) else reply
                status, answer = (reply[0], {"error": reply[1]}) if isinstance(reply, tuple) else (200, None)
                data = json.dumps(answer or {"choices": [reply], "usage": {"total_tokens": 17}}).encode()
                with suppress(ConnectionError):
                    self.send_response(status)
                    for header in {
                        "Content-Type": "application/json",
                        "Content-Length": len(data),
                        "Retry-After-Ms": 1,
                    }.items():
                        self.send_header(*header)
                    self.end_headers()
                    self.wfile.write(data)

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
