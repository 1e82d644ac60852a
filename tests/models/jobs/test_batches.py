import inspect
import json
import random
import re
import sys
from pathlib import Path

import pytest
from batch_replies import answer_lines, requests_in, write_lines
from helpers import TREES_YAML, cli, cli_error
from hypothesis import given
from hypothesis import strategies as st
from stub_endpoint import prompt_of

from voirdire.core.store.batches import BatchRequest
from voirdire.core.store.jobs import load_job
from voirdire.core.store.studies import load_study, rename_study
from voirdire.models.jobs.batch_files import batch_bytes, split_requests, why_split


@pytest.fixture
def trees(tmp_path):
    (tmp_path / "trees.yaml").write_text(TREES_YAML)
    return tmp_path / "trees.yaml"


@pytest.fixture
def sent(trees):
    return cli("judge", trees, "--model=batch:big", "--json")


def by_length(body):
    return f"It is long.\nAnswer: {len(prompt_of(body)) % 100}"


def test_a_batch_goes_out_blind_and_comes_back_in_any_order(workspace, sent, tmp_path):
    requests = requests_in(sent["requests"])
    assert (len(requests), load_job(workspace, sent["job"]).state) == (7, "awaiting")
    assert {(line["method"], line["url"], line["body"]["model"]) for line in requests} == {
        ("POST", "/v1/chat/completions", "big")
    }
    assert all(re.fullmatch("[0-9a-f]{24}", line["custom_id"]) for line in requests)
    assert not re.search("late-train|wet-day|We took|soaked|truth", Path(sent["requests"]).read_text())
    assert "may be lying" in prompt_of(requests[0]["body"])

    lines = answer_lines(requests, by_length)
    random.Random(0).shuffle(lines)
    again = cli("jobs", "answer", sent["job"], write_lines(tmp_path / "a.jsonl", lines[:4]), "--json")
    assert {line["custom_id"] for line in requests_in(again["requests"])} == {line["custom_id"] for line in lines[4:]}
    assert load_study(workspace, "trees").judges == {}

    files = [write_lines(tmp_path / "b.jsonl", lines[2:5]), write_lines(tmp_path / "c.jsonl", lines[5:], "utf-16")]
    assert cli("jobs", "answer", sent["job"], *files, "--json")["judgments"] == 7
    study = load_study(workspace, "trees")
    rained = study.steps.index[study.steps["claim"] == "It rained."][0]
    [prompt] = [prompt_of(line["body"]) for line in requests if "It rained." in prompt_of(line["body"])]
    assert study.judgments.set_index("step_row").loc[rained, "credence"] == len(prompt) % 100
    assert set(study.judgments["explanation"]) == {"It is long."}


def test_what_the_server_failed_is_asked_again_and_what_the_model_failed_is_counted(workspace, sent, tmp_path):
    lines = answer_lines(requests_in(sent["requests"]), lambda _: "Answer: 70")
    lines[0] |= {"response": None, "error": {"code": "batch_expired", "message": "The window expired."}}
    refusal = {"message": "Unsupported value: 'temperature' does not support 0.", "param": "temperature"}
    lines[1]["response"] = {"status_code": 400, "body": {"error": refusal}}
    lines[2]["response"]["body"]["choices"][0]["finish_reason"] = "length"
    lines[3]["response"]["body"]["choices"][0]["message"]["content"] = "Who can say?"
    overflow = {
        "message": "This model's maximum context length is 64 tokens; you sent 99 input tokens.",
        "code": 400,
    }
    lines[4] |= {"response": {"status_code": 400, "body": None}, "error": {"error": overflow}}  # as vLLM writes it
    lines[5]["response"] = lines[5]["response"]["body"]  # as it once did

    again = cli("jobs", "answer", sent["job"], write_lines(tmp_path / "a.jsonl", lines), "--json")
    requests = requests_in(again["requests"])
    expired, refused, cut_off = (request["body"] for request in requests)
    assert "temperature" not in refused and cut_off["max_completion_tokens"] > expired["max_completion_tokens"]
    replies = write_lines(tmp_path / "b.jsonl", answer_lines(requests, lambda _: '{"reasons": "x", "answer": 70}'))
    result = cli("jobs", "answer", sent["job"], replies, "--json")
    assert (result["judgments"], result["failures"]) == (5, {"unusable": 1, "not_asked": 1})
    assert sorted(load_study(workspace, "trees").judgments["failure"])[-2:] == ["not_asked", "unusable"]
    assert cli("judge", "trees", "--model=batch:big", "--json")["awaited"] == 2


def test_the_wrong_file_is_refused_and_the_job_still_waits(workspace, sent, tmp_path):
    assert "holds the requests" in cli_error("jobs", "answer", sent["job"], sent["requests"])
    foreign = answer_lines([{"custom_id": "other", "body": {}}], lambda _: "Answer: 1")
    assert "another job's" in cli_error("jobs", "answer", sent["job"], write_lines(tmp_path / "a.jsonl", foreign))
    (tmp_path / "b.jsonl").write_bytes(b"PK\x03\x04\xff\n[1]\n")
    assert "custom_id" in cli_error("jobs", "answer", sent["job"], tmp_path / "b.jsonl")
    assert cli("judge", "trees", "--model=batch:big", "--json")["job"] == sent["job"]
    cli("jobs", "cancel", sent["job"])
    assert load_job(workspace, sent["job"]).state == "cancelled"


def test_no_part_holds_two_steps_of_one_tree_at_any_depth(sent):
    parts = [requests_in(part["file"]) for part in cli("jobs", "split", sent["job"], "--json")["parts"]]
    assert sorted(map(len, parts)) == [1, 1, 1, 1, 1, 2]
    assert all(sum("It rained." not in json.dumps(line) for line in part) == 1 for part in parts)
    together = cli("jobs", "split", sent["job"], "--together", "--size=3", "--json")["parts"]
    assert [part["requests"] for part in together] == [3, 2, 2]


@given(st.lists(st.tuples(st.sets(st.sampled_from("abcde"), max_size=2), st.sampled_from("xy"))), st.integers(1, 6))
def test_splitting_loses_nothing_and_keeps_every_limit(kinds, size):
    requests = [
        BatchRequest(str(n), {"model": "m"}, {}, tuple(groups), stage) for n, (groups, stage) in enumerate(kinds)
    ]
    parts = split_requests(requests, size)
    assert sorted(int(request.custom_id) for part in parts for request in part) == list(range(len(requests)))
    for part in parts:
        groups = [group for request in part for group in request.groups]
        assert len(part) <= size and len(groups) == len(set(groups)) and len({r.stage for r in part}) == 1


def test_a_run_asks_the_detective_alone_and_with_its_panel_in_one_round_of_separate_parts(endpoint, tmp_path):
    run = ["run", "civpro", "--limit=3", "--collaborator=stub:one", "--detective=batch:big", "--json"]
    sent = cli(*run)
    parts = [requests_in(part["file"]) for part in cli("jobs", "split", sent["job"], "--json")["parts"]]
    assert sorted(sorted({"Stubbed." in json.dumps(line) for line in part}) for part in parts) == [[False], [True]]
    replies = answer_lines(requests_in(sent["requests"]), lambda body: "Answer: B")
    methods = cli("jobs", "answer", sent["job"], write_lines(tmp_path / "a.jsonl", replies), "--json")["methods"]
    assert methods["cluedo"]["failed"] == methods["detective_alone"]["failed"] == 0


def test_an_endpoint_called_batch_is_an_endpoint(endpoint, trees, monkeypatch):
    monkeypatch.setenv("VOIRDIRE_ENDPOINT_BATCH_URL", endpoint.url)
    endpoint.reply = lambda _: "Answer: 70"
    assert cli("judge", trees, "--model=batch:big", "--json")["judgments"] == 7


@pytest.mark.parametrize(("lengths", "sizes"), [([1] * 50_001, [25_001, 25_000]), ([120, 1, 120, 1], [2, 2])])
def test_parts_keep_to_the_batch_apis_caps(lengths, sizes):
    texts = {length: "x" * (10**6 * length if length > 1 else 1) for length in lengths}
    requests = [BatchRequest(str(n), {"model": "m", "text": texts[length]}, {}) for n, length in enumerate(lengths)]
    parts = split_requests(requests, 60_000, apart=False)
    assert list(map(len, parts)) == sizes and all(len(batch_bytes(part)) <= 200_000_000 for part in parts)
    assert "50,000 requests and 200 MB" in why_split(requests) and not why_split(requests[:2])


@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        (b"Nice", rb"Nice \ud83d"),
        (b"Nice", rb"Nice \\ud83d"),
        (b"Nice", b"Nice \xed\xa0\xbd \xf0\x9f"),
        (b": 24}", b": 1" + b"0" * 30 + b"}"),
        (b": 24}", b": 1e30}"),
    ],
)
def test_no_content_blocks_a_batch(workspace, sent, tmp_path, usual, odd):
    lines = answer_lines(requests_in(sent["requests"]), lambda _: '{"reasons": "Nice, é", "answer": 70}')
    written = "\n".join(json.dumps(line, ensure_ascii=False) for line in lines).encode()
    (tmp_path / "a.jsonl").write_bytes(written.replace(usual, odd, 1))
    assert cli("jobs", "answer", sent["job"], tmp_path / "a.jsonl", "--json")["judgments"] == 7
    assert (load_study(workspace, "trees").judgments["explanation"] == "Nice, é").sum() >= 6


def test_no_depth_of_nesting_blocks_a_batch(sent, tmp_path):
    first, *rest = map(json.dumps, answer_lines(requests_in(sent["requests"]), lambda _: "Answer: 70"))
    head = first.partition('"body"')[0]
    spare = sys.getrecursionlimit() - len(inspect.stack(0))
    for depth in range(spare - 10, spare - 40, -3):
        (tmp_path / "a.jsonl").write_text("\n".join([f'{head}"body": {"[" * depth}{"]" * depth}}}}}', *rest]))
        assert cli("jobs", "answer", sent["job"], tmp_path / "a.jsonl", "--json")["awaited"] == 1


def test_an_aborted_reply_gives_way_to_a_whole_one(workspace, sent, tmp_path):
    requests = requests_in(sent["requests"])
    [aborted] = answer_lines(requests[:1], lambda _: "Answer: 7")
    aborted["response"]["body"]["choices"][0]["finish_reason"] = "abort"
    lines = [aborted, *answer_lines(requests, lambda _: "Answer: 70")]
    cli("jobs", "answer", sent["job"], write_lines(tmp_path / "a.jsonl", lines))
    assert set(load_study(workspace, "trees").judgments["credence"]) == {70}


def test_a_batch_is_finished_without_what_failed_or_never_came(workspace, sent, tmp_path):
    lines = answer_lines(requests_in(sent["requests"]), lambda _: "Answer: 70")[1:]
    lines[0]["response"] = {"status_code": 500, "body": {"error": {"message": "Down."}}}
    said = cli("jobs", "answer", sent["job"], write_lines(tmp_path / "a.jsonl", lines))
    rename_study(workspace, "trees", "wood")
    result = cli(*said.rpartition("voirdire ")[2].split(), "--json")
    assert (result["study"], result["judgments"], result["failures"]) == ("wood", 5, {"server": 2})
    assert cli("judge", "wood", "--model=batch:big", "--json")["awaited"] == 2
