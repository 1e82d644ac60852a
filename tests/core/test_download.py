import shutil
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from helpers import TREES_YAML, cli, cli_error, read

from voirdire.core.store import studies
from voirdire.core.store.question_sets import load_set


@pytest.fixture
def mirror(tmp_path, real_data):
    shutil.copytree(real_data("ought"), tmp_path / "mirror", copy_function=shutil.copyfile)
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    ) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_download_verifies_imports_and_opens_first(workspace, mirror, tmp_path):
    assert cli("download", "ought", "--from", mirror[1], "--json")["judgments"] == 2783
    studies.save_study(workspace, replace(read(TREES_YAML, "t.yaml"), name="later"))
    assert next(iter(studies.study_versions(workspace))) == "ought"
    (tmp_path / "mirror/data.json").write_text("[]")
    assert "checksum" in cli_error("download", "ought", "--from", mirror[1])


def test_offline_the_message_says_what_to_get(mirror):
    server, address = mirror
    server.RequestHandlerClass = lambda connection, *_: connection.close()
    message = cli_error("download", "ought", "--from", address)
    assert "arguments-2020-01/data.json" in message and "--from FOLDER" in message


def test_mmlu_downloads_from_a_folder(workspace, real_data):
    cli("download", "mmlu-law", "--from", real_data("mmlu-law"))
    assert [len(load_set(workspace, "mmlu-law").split(split)) for split in ("train", "dev", "test")] == [5, 170, 1534]
