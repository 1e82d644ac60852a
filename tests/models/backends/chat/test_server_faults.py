"""What a server cut, broke off or garbled is never a vote, never cached and never held against the model."""

import json
import typing

import pytest
from click.testing import CliRunner
from openai.types.shared import ReasoningEffort
from stub_endpoint import Raw, prompt_of

from voirdire import ROOT
from voirdire.cli import main
from voirdire.core.store.replies import cache_sizes
from voirdire.core.store.studies import load_study
from voirdire.models.backends.chat.requests import ChatModel

FOLDER = ROOT / "tests/fixtures/cases/logs"
CASES = {
    case["case"]: Raw(case["status"], case["body"])
    for case in map(json.loads, (FOLDER / "endpoint-replies.jsonl").read_text().splitlines())
}
LONG = "Weigh the claim with care and be fair.\n" * 1200
ANSWER = '{"reasons": "It follows.", "answer": 90}'


def completion(content=ANSWER, why="stop", **usage):
    return Raw(200, {"choices": [{"message": {"content": content}, "finish_reason": why}], "usage": usage})


@pytest.fixture
def judged(workspace, endpoint, tmp_path):
    """What becomes of one step when the server gives this reply: its credence, or the kind of its failure."""

    def judge(reply, instructions="Be fair.", model="stub:m"):
        endpoint.reply = reply if callable(reply) else lambda _: reply
        (tmp_path / "prompt.txt").write_text(instructions, "utf-8")
        flags = [f"--model={model}", f"--prompt={tmp_path / 'prompt.txt'}", "--json"]
        done = CliRunner().invoke(main, ["judge", str(FOLDER / "endpoint-step.csv"), *flags], catch_exceptions=False)
        assert done.exit_code < 2, done.stderr
        result, judgments = json.loads(done.stdout), load_study(workspace, "endpoint-step").judgments
        assert sum(cache_sizes(workspace).values()) == result.get("judgments", 0)
        if done.exit_code:
            assert result["state"] == "incomplete" and judgments.empty
            return "server"
        return judgments["failure"].item() or judgments["credence"].item()

    return judge


@pytest.mark.parametrize(
    ("case", "instructions", "outcome", "requests"),
    [
        ("cut-prompt", LONG, "not_asked", 1),
        ("shared-cache", "", "server", 6),
        ("abort", "", "server", 6),
        ("abort-in-answer", "", "server", 6),
        ("broken-schema", "", "unusable", 2),
        ("full-window", LONG, "not_asked", 1),
    ],
    ids=lambda value: str(value)[:15],
)
def test_recorded_faults(judged, endpoint, case, instructions, outcome, requests):
    assert (judged(CASES[case], instructions or "Be fair."), len(endpoint.requests)) == (outcome, requests)


def test_every_effort_of_openais_client_is_sent(judged, endpoint):
    assert judged(CASES["effort-max"], model="stub:m@reasoning_effort=max") == 90
    assert endpoint.requests[0]["reasoning_effort"] == "max"
    for effort in typing.get_args(typing.get_args(ReasoningEffort)[0]):
        assert ChatModel.parse(f"m@reasoning_effort={effort}").reasoning_effort == effort


# Each with more characters to a token than a tokenizer that suits its script takes.
TEXTS = {
    "English": ("Responsibilities notwithstanding, international organizations communicate. ", 9),
    "Russian": ("Внимательно взвесьте утверждение и будьте справедливы. ", 7),
    "Hindi": ("दावे को ध्यान से तौलें और निष्पक्ष रहें। ", 5),
    "Arabic": ("زن الادعاء بعناية وكن عادلا في حكمك. ", 5),
    "Korean": ("주장을 신중하게 검토하고 공정하게 판단하십시오. ", 4),
    "Chinese": ("请仔细权衡这一主张，并且保持公正的态度。", 2.5),
    "Japanese": ("この主張を注意深く検討して、公平に判断してください。", 3),
    "Thai": ("พิจารณาข้ออ้างอย่างรอบคอบและเป็นธรรม ", 5),
    "a padded table": (f"| a{' ' * 60}| 1 |\n|{'-' * 120}|\n", 30),
}


@pytest.mark.parametrize("script", TEXTS)
@pytest.mark.parametrize(("share_read", "outcome"), [(1, 90), (0.2, "not_asked")])
def test_a_cut_is_told_from_a_thrifty_tokenizer(judged, script, share_read, outcome):
    text, ratio = TEXTS[script]
    read = int(1000 * len(text) / ratio * share_read)
    assert judged(completion(prompt_tokens=read), text * 1000) == outcome


@pytest.mark.parametrize(
    ("usage", "outcome"),
    [
        ({"prompt_tokens": 5400}, "not_asked"),  # half, which is the most that Ollama keeps
        ({"prompt_tokens": 4098, "prompt_tokens_details": {"cached_tokens": 4096}}, "not_asked"),
        ({"prompt_tokens": 10800, "prompt_tokens_details": {"cached_tokens": 10752}}, 90),
        ({"prompt_tokens": 800, "prompt_tokens_details": {"cached_tokens": 10000}}, 90),
        ({"prompt_tokens": 800, "cache_read_input_tokens": 4000, "cache_creation_input_tokens": 6000}, 90),
        ({"prompt_tokens": 40}, 90),
        ({"prompt_tokens": 0}, 90),
        ({"prompt_tokens": None, "prompt_tokens_details": None}, 90),
    ],
)
def test_cached_tokens_were_read(judged, usage, outcome):
    assert judged(completion(**usage), LONG) == outcome


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        *((completion(why=why), "server") for why in ("insufficient_system_resource", "cancelled", "error", ["x"])),
        *((completion(why=why), 90) for why in (None, "STOP", "eos", "eos_token", "end_turn")),
        (completion("So so so so", "repetition"), "unusable"),
        (completion("It", "content_filter: RECITATION"), "not_asked"),
        (completion("It", "model_length"), "not_asked"),
        (Raw(400, {"error": "Context size has been exceeded."}), "server"),
        ((500, {"message": "CUDA out of memory; lower the context length"}), "server"),
        ((500, {"message": "the request exceeds the available context size"}), "not_asked"),
    ],
)
def test_how_a_reply_ended_says_whose_failure_it_is(judged, reply, outcome):
    assert judged(reply) == outcome


@pytest.mark.parametrize("broken", ["{}", '{"answer": "maybe"}', '```json\n{"answer": 150}\n```', '{"reasons": "', ""])
def test_a_broken_schema_is_asked_again_without_it(judged, broken):
    assert judged(lambda body: completion(broken if "response_format" in body else "Answer: 90")) == 90


def test_thinking_that_only_the_total_counts_gets_a_larger_budget(judged):
    spent = completion("", "length", prompt_tokens=300, completion_tokens=0, total_tokens=999)
    assert judged(lambda body: spent if body["max_tokens"] == 700 else completion()) == 90


def test_a_reply_that_outgrows_the_room_that_vllm_left_is_not_the_models_failure(judged):
    full = (400, {"message": "This model's maximum context length is 2048 tokens; you sent 1948 input tokens."})
    assert judged(lambda body: full if body["max_tokens"] > 100 else completion("It", "length")) == "not_asked"


@pytest.mark.parametrize(
    ("reply", "outcome"),
    [
        (completion("Nice \ud83d\nAnswer: 90"), 90),
        (completion('{"reasons": "Nice \\ud83d \\u0000", "answer": 90}'), 90),
        (completion(total_tokens=10**30), 90),
        (completion(total_tokens=-5, prompt_tokens=1e30), 90),
        ({"message": {"content": None, "refusal": "No \udc00"}}, "unusable"),
        ((400, {"message": "Bad \ud83d"}), "server"),
        ((400, {"message": f"Context length is {'9' * 5000}; you sent 9 input tokens"}), "server"),
    ],
    ids=range(7),
)
def test_no_content_blocks_a_job(judged, reply, outcome):
    assert judged(reply) == outcome


def test_a_cut_prompt_is_named(judged, endpoint, workspace):
    judged(CASES["cut-prompt"], LONG)
    said = load_study(workspace, "endpoint-step").judgments["explanation"].item()
    assert f"the server cut it, and read only 2,050 tokens of {len(prompt_of(endpoint.requests[0])):,}" in said
