import shutil
import socket
import threading
import time
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from statistics import mode

import pytest
from app_pages import labelled, shown
from helpers import TREES_YAML, cli, cli_error, read
from sklearn.metrics import roc_auc_score

from voirdire.core.datasets import datasets
from voirdire.core.download import download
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


class Faltering(SimpleHTTPRequestHandler):
    """Gives Ought's first file whole, and fails on the second in the way that the server's `fault` names."""

    def log_message(self, *_):
        pass

    def do_GET(self):
        fault = self.server.fault
        if self.path.endswith("/data.json"):
            return super().do_GET()
        if fault != "silent":
            self.send_response(403 if fault == "forbidden" else 200)
            self.send_header(*("Server", "x") if fault == "short" else ("Content-Length", 10**6))
            self.end_headers()
        with suppress(ConnectionError):
            for _ in range(100 if fault == "dripping" else fault != "silent"):
                self.wfile.write(b"x")
                time.sleep(0.1)
        return time.sleep(3 if fault in ("silent", "stalled") else 0)


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("refused", "no connection"),
        ("forbidden", "the server answered 403"),
        ("silent", "timed out"),
        ("stalled", "timed out"),
        ("dripping", "timed out"),
        ("cut", "cut off"),
        ("short", "checksum"),
    ],
)
def test_a_failed_download_says_why_in_short_and_stores_nothing(workspace, mirror, tmp_path, monkeypatch, fault, said):
    server, address = mirror
    monkeypatch.setattr("voirdire.core.download._PATIENT_SECONDS", 1)
    server.fault, server.RequestHandlerClass = fault, partial(Faltering, directory=tmp_path / "mirror")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{deaf.getsockname()[1]}" if fault == "refused" else address
        message = cli_error("download", "ought", "--from", address)
    assert said in message and len(message) < 250
    assert "ought" not in studies.study_versions(workspace) and not any(workspace.subfolder("downloads").iterdir())


def test_the_copy_that_the_message_asks_for_is_enough(real_data, tmp_path):
    message = cli_error("download", "ought", "--from", tmp_path)
    assert "copy github.com/oughtinc/data at 8ecdfdb and run: voirdire download ought --from FOLDER" in message
    shutil.copytree(real_data("ought"), tmp_path / "arguments-2020-01", copy_function=shutil.copyfile)
    assert cli("download", "ought", "--from", tmp_path, "--json")["judgments"] == 2783


def test_on_the_data_page_the_message_stands_outside_the_cards():
    app = labelled(shown("data").button, "Get LLMBar").click().run()
    [message] = [html.proto.body for html in app.main.get("html") if "could not be fetched" in html.proto.body]
    assert len(message) < 350
    assert not any("could not" in html.proto.body for column in app.columns for html in column.get("html"))


def test_mmlu_downloads_from_a_folder(workspace, real_data):
    cli("download", "mmlu-law", "--from", real_data("mmlu-law"))
    assert [len(load_set(workspace, "mmlu-law").split(split)) for split in ("train", "dev", "test")] == [5, 170, 1534]


def downloaded(workspace, real_data, name):
    return download(workspace, name, str(real_data(datasets()[name].folder or name).parent))


def test_mmlu_pro_law_has_five_models_opinions(workspace, real_data):
    found = downloaded(workspace, real_data, "mmlu-pro-law")
    questions = {question.id: question for question in load_set(workspace, "mmlu-pro-law").questions}
    assert len(questions) == 1100 and "1289" in found.warnings[0]
    assert Counter(q.metadata["subject"] for q in questions.values())["international law"] == 55
    tallies = {
        model: (
            len(own),
            sum(o.is_right(questions[q]) for q, o in own.items()),
            sum(o.answer is None for o in own.values()),
        )
        for model, own in found.opinions.items()
    }
    assert tallies == {
        "gemini-1.5-pro": (1100, 607, 0),
        "Llama-3.1-70B": (1100, 517, 0),
        "gemini-1.5-flash": (1098, 470, 0),
        "Qwen1.5-72B": (1100, 417, 37),
        "DeepSeek-Coder-V2": (1100, 386, 9),
    }


def test_llmbar_has_the_authors_counts_and_is_kept_as_a_mirror(workspace, real_data):
    study = downloaded(workspace, real_data, "llmbar")
    subsets = {"Natural": 100, "Neighbor": 134, "GPTInst": 92, "GPTOut": 47, "Manual": 46}
    assert study.metadata["subset"].value_counts().to_dict() == subsets
    rows = study.keyed_judgments().merge(study.trees, on="tree")
    rows = rows.assign(right=rows["choice"] == rows["category"], failed=rows["failure"] != "")
    sums = rows.groupby("judge", sort=False)[["right", "failed"]].sum()
    assert sums.to_numpy().tolist() == [[681, 0], [491, 6], [436, 3], [394, 4], [379, 1], [338, 5]]
    again = download(workspace, "llmbar", str(workspace.subfolder("downloads")))
    assert again.fingerprint == study.fingerprint


def test_pandalm_has_people_and_models_and_no_truth(workspace, real_data):
    study = downloaded(workspace, real_data, "pandalm")
    choices = study.judgments.pivot(index="step_row", columns="judge", values="choice")
    majority = choices[[judge for judge, kind in study.judges.items() if kind == "person"]].apply(mode, axis=1)
    assert majority.value_counts().to_dict() == {"Tie": 105, "Response 1": 422, "Response 2": 472}
    assert [(choices[model] == majority).sum() for model in ("GPT-3.5", "PandaLM-7B")] == [697, 667]
    assert (study.judgments["failure"] != "").sum() == 25 and (study.trees["category"] == "").all()


def test_mr_math_has_chains_with_step_truths(workspace, real_data):
    study = downloaded(workspace, real_data, "mr-math")
    assert study.size == {"trees": 159, "steps": 1078, "judgments": 8 * 1078} and (~study.trees["truth"]).sum() == 83
    own = study.judgments.query("judge == 'reasoneval_llemma-34b'").set_index("step_row")["credence"]
    known = study.steps["step_truth"].dropna().astype(bool)
    assert (len(known), round(roc_auc_score(known, own[known.index]), 4)) == (729, 0.9282)


def test_a_download_does_not_pass_for_a_users_set_of_that_name(workspace, real_data, tmp_path):
    (tmp_path / "own.csv").write_text("question,A,B,answer\nSky?,red,blue,B\n")
    cli("questions", "import", tmp_path / "own.csv", "--name", "mmlu-law")
    assert "already called" in cli_error("download", "mmlu-law", "--from", real_data("mmlu-law"))
