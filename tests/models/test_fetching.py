"""Fetching a model ahead of its first use, from a loopback server that answers as the Hugging Face Hub does."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from huggingface_hub import constants

from voirdire.core.errors import VoirdireError
from voirdire.models import fetching

FILES = {"model.safetensors": b"w" * 40_000, "config.json": b"{}", "pytorch_model.bin": b"old", "onnx/model.onnx": b"x"}


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        listed = [{"rfilename": name} for name in FILES]  # with no sizes, as a mirror may give it
        data = (
            FILES.get(self.path.partition("/main/")[2]) or json.dumps({"id": "lab/tiny", "siblings": listed}).encode()
        )
        self.send_response(200 if "lab/tiny" in self.path else 404)
        headers = {"Content-Length": len(data), "ETag": hashlib.sha256(data).hexdigest(), "X-Repo-Commit": "a" * 40}
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        return data

    def do_GET(self):
        data = self.do_HEAD()
        for start in range(0, len(data), 10_000):
            self.wfile.write(data[start : start + 10_000])
            if len(data) > 10_000:
                self.server.progress_was_seen.wait(60)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.progress_was_seen = threading.Event()  # a long file stops after its first piece until then
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 10_000)
        monkeypatch.setattr(fetching, "_SECONDS_BETWEEN_REPORTS", 0.01)
        yield server
        server.shutdown()


def test_a_model_is_fetched_once_with_its_progress_and_without_its_other_formats(hub):
    assert not fetching.is_at_hand("lab/tiny")
    states = []
    for state in fetching.fetch(["lab/tiny", "lab/tiny"]):
        states.append(state)
        if state.done > 2:
            hub.progress_was_seen.set()
    done = [state.done for state in states]
    assert done == sorted(done) and done[-1] == states[-1].total == 40_002
    assert any(2 < size < 40_000 for size in done)
    assert fetching.is_at_hand("lab/tiny") and not list(fetching.fetch(["lab/tiny"]))


def test_a_model_that_cannot_be_had_is_named(hub):
    with pytest.raises(VoirdireError, match="“lab/none” could not be fetched"):
        list(fetching.fetch(["lab/none"]))
