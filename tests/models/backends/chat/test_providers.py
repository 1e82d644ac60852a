"""Each provider's own way of answering and of failing, replayed by a loopback server."""

import math
import threading
import time

import pytest
from stub_endpoint import Raw, prompt_of

from voirdire.core.errors import VoirdireError
from voirdire.models.members import ModelPool
from voirdire.models.messages import Prompt


@pytest.fixture
def ask(workspace, endpoint):
    def replies(*texts, model="stub:one"):
        pool = ModelPool(workspace)
        prompts = [Prompt(text, ("A", "B"), ("oak", "elm"), explain=True) for text in texts or ["Which?"]]
        return pool.asker(pool.member(model)).ask(prompts, "")

    return replies


def kinds(replies):
    return [reply.failure_kind for reply in replies]


def stopped(content, why="length"):
    return {"message": {"content": content}, "finish_reason": why}


def test_a_schema_is_asked_for_with_the_reasons_first(ask, endpoint):
    endpoint.reply = lambda _: '{"reasons": "The answer is A only at first sight.", "answer": "B"}'
    [reply] = ask()
    schema = endpoint.requests[0]["response_format"]["json_schema"]["schema"]
    assert list(schema["properties"]) == ["reasons", "answer"] and schema["properties"]["answer"]["enum"] == ["A", "B"]
    assert (reply.choice, reply.analysis) == (1, "The answer is A only at first sight.")


def gemini(message):
    return Raw(400, [{"error": {"code": 400, "message": message, "status": "INVALID_ARGUMENT"}}])


@pytest.mark.parametrize(
    ("parameter", "refusal"),
    [
        ("logprobs", gemini("Logprobs is not enabled for this model")),
        ("logprobs", (403, {"message": "You are not allowed to request logprobs from this model"})),
        ("logprobs", Raw(422, {"message": {"detail": [{"type": "extra_forbidden", "loc": ["body", "logprobs"]}]}})),
        ("temperature", (400, {"message": "Unsupported value.", "param": "temperature"})),
        ("max_tokens", (400, {"message": "Use 'max_completion_tokens' instead.", "param": "max_tokens"})),
        ("response_format", (400, {"message": "This response_format type is unavailable now"})),
        ("response_format", (400, {"message": "Bad request."})),
    ],
)
def test_a_refused_parameter_is_met_once(ask, endpoint, parameter, refusal):
    endpoint.reply = lambda body: refusal if parameter in body else "Answer: B"
    assert [reply.choice for reply in ask("1", "2", "3")] == [1, 1, 1]
    first, *_, last = endpoint.requests
    assert len(endpoint.requests) == 4 and set(first) - set(last) - {"top_logprobs"} == {parameter}
    assert ("max_completion_tokens" in last) == (parameter == "max_tokens")


def vllm(body, limit=2048):
    used, wanted = len(prompt_of(body)), body["max_tokens"]
    message = (
        f"'max_tokens' or 'max_completion_tokens' is too large: {wanted}. This model's maximum context length is "
        f"{limit} tokens and your request has {used} input tokens ({wanted} > {limit} - {used})."
    )
    error = {"object": "error", "message": message, "type": "BadRequestError", "param": None, "code": 400}
    return Raw(400, error) if used + wanted > limit else "Answer: A"


def test_vllms_overflow_concerns_one_prompt_only(ask, endpoint):
    endpoint.reply = vllm
    replies = ask("x" * 3000, "x" * 1500, "1", "2")
    assert kinds(replies) == ["not_asked", "", "", ""] and replies[0].too_long
    assert [body["max_tokens"] for body in endpoint.requests if len(prompt_of(body)) < 500] == [700, 700]


@pytest.mark.parametrize(
    "refusal",
    [
        (
            400,
            {
                "message": "request (9031 tokens) exceeds the available context size",
                "type": "exceed_context_size_error",
            },
        ),
        (403, {"code": 403, "message": "x requires moderation", "metadata": {"flagged_input": "temperature"}}),
        (400, {"message": "The response was filtered.", "code": "content_filter", "param": "prompt"}),
        stopped(None, "content_filter"),
    ],
    ids=["llama.cpp overflow", "OpenRouter moderation", "Azure prompt filter", "Azure reply filter"],
)
def test_a_prompt_that_never_reached_the_model_is_not_its_failure(ask, endpoint, refusal):
    endpoint.reply = lambda body: refusal if "bad" in prompt_of(body) else "Answer: A"
    assert kinds(ask("bad", "1", "2")) == ["not_asked", "", ""] and len(endpoint.requests) == 3


def test_a_thinking_model_gets_more_tokens_unless_the_user_set_them(ask, endpoint):
    endpoint.reply = lambda body: stopped("<think>Answer: A") if body["max_tokens"] < 2000 else "Answer: B"
    assert [(reply.choice, reply.tokens) for reply in ask("1", "2")] == [(1, 34), (1, 17)]
    assert [body["max_tokens"] for body in endpoint.requests] == [700, 8000, 8000]
    [reply] = ask("1", model="stub:one@max_tokens=900,reasoning_effort=low")
    last = endpoint.requests[-1]
    assert (reply.failure_kind, last["model"], last["max_tokens"], last["reasoning_effort"]) == (
        "unusable",
        "one",
        900,
        "low",
    )
    endpoint.reply = lambda _: (400, {"message": "Unknown parameter.", "param": "reasoning_effort"})
    with pytest.raises(VoirdireError, match="does not take this reasoning_effort"):
        ask(model="stub:one@reasoning_effort=low")
    with pytest.raises(VoirdireError, match="no setting “effort”"):
        ask(model="stub:one@effort=low")


def test_mistral_gives_content_as_a_list(ask, endpoint):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "Answer: A"}]}
    endpoint.reply = lambda _: stopped([thinking, {"type": "text", "text": "Answer: B"}], "stop")
    assert ask()[0].choice == 1


@pytest.mark.parametrize(
    "fault",
    [
        (429, {"message": "Rate limit reached."}),
        (503, {"message": "Overloaded."}),
        Raw(200, {"error": {"code": 502, "message": "Provider returned error"}}),
        {"message": {"content": "Answer: B"}, "finish_reason": "error", "error": {"code": 502, "message": "Lost."}},
        Raw(200, b"<html>Sign in</html>"),
        Raw(200, {"choices": [None]}),
    ],
    ids=["429", "503", "OpenRouter in a 200", "OpenRouter in the choice", "a proxy's page", "no message"],
)
def test_a_servers_fault_is_retried_and_is_never_the_models(ask, endpoint, fault):
    endpoint.reply = lambda _: fault if len(endpoint.requests) < 3 else "Answer: A"
    assert ask("1")[0].choice == 0
    endpoint.reply = lambda _: fault
    assert kinds(ask("2")) == ["server"]


def test_retries_back_off_and_a_dead_server_is_soon_left_alone(ask, endpoint, monkeypatch):
    pauses = []

    async def sleep(seconds):
        pauses.append(seconds)

    monkeypatch.setattr("voirdire.models.backends.chat.client.sleep", sleep)
    endpoint.reply = lambda _: Raw(429, {}, {"Retry-After": 7} if len(endpoint.requests) == 5 else {})
    assert kinds(ask(*map(str, range(100)))) == ["server"] * 100 and len(endpoint.requests) < 60
    assert all(2**n / 2 <= pause <= 2**n for n, pause in enumerate(pauses[:4])) and pauses[4] == 7


def test_a_dripping_server_meets_the_deadline(ask, endpoint, monkeypatch):
    monkeypatch.setenv("VOIRDIRE_TIMEOUT", "0.5")
    monkeypatch.setenv("VOIRDIRE_RETRIES", "0")
    endpoint.reply = lambda _: Raw(200, {"choices": [{"message": {"content": "Answer: A"}}]}, drip=0.1)
    [reply] = ask()
    assert reply.failure_kind == "server" and "timed out" in reply.failure


@pytest.mark.parametrize("failure", ["", (400, {"message": "Bad content."}), stopped(None, "content_filter")])
def test_no_failure_is_cached(ask, endpoint, failure):
    endpoint.reply = lambda _: failure
    assert ask()[0].failure
    endpoint.reply = lambda _: "Answer: B"
    assert ask()[0].choice == 1


@pytest.mark.parametrize("path", ["/openai/deployments/d", "/openai/deployments/d/chat/completions"])
def test_azures_address_has_a_query(ask, endpoint, monkeypatch, path):
    monkeypatch.setenv("VOIRDIRE_ENDPOINT_STUB_URL", f"{endpoint.url.removesuffix('/v1')}{path}?api-version=2024-10-21")
    ask()
    assert endpoint.paths == ["/openai/deployments/d/chat/completions?api-version=2024-10-21"]
    assert endpoint.headers[0]["api-key"] == endpoint.key


def test_confidence_is_read_at_the_answer_and_not_in_the_reasons(ask, endpoint):
    def token(text, **odds):
        return {"token": text, "top_logprobs": [{"token": f" {t}", "logprob": math.log(p)} for t, p in odds.items()]}

    tokens = [token("A", A=0.99), token(" tree.\nAnswer:"), token(" A", A=0.6, B=0.2), token(" not"), token(" A", A=1)]
    endpoint.reply = lambda _: {"message": {"content": "A tree.\nAnswer: A"}, "logprobs": {"content": tokens}}
    assert ask()[0].probabilities == ask()[0].probabilities == (0.75, 0.25) and len(endpoint.requests) == 1


def test_concurrency_is_bounded(ask, endpoint, monkeypatch):
    monkeypatch.setenv("VOIRDIRE_CONCURRENCY", "3")
    busy, peaks = set(), []

    def slowly(_):
        busy.add(threading.get_ident())
        time.sleep(0.2)
        peaks.append(len(busy))
        busy.remove(threading.get_ident())
        return "A"

    endpoint.reply = slowly
    ask(*map(str, range(12)))
    assert 1 < max(peaks) <= 3
