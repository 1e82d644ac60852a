import pytest

from voirdire.models.parsing import parse_choice, parse_credence

OPTIONS = ("The motion is granted.", "The motion is denied.", "A new trial")


@pytest.mark.parametrize(
    "reply",
    [
        "**2**",
        "(B)",
        "$2$",
        "b.",
        "The answer is B because it is late.",
        "The motion is denied.",
        "<answer>B</answer><analysis>A court would agree.</analysis>",
        "<correct_answer>The motion is denied</correct_answer>",
        "<think>Answer: A</think>\n**Answer:** (B) The motion is denied.",
        "Option A fails.\nFinal answer: \\boxed{B}",
    ],
)
def test_one_clear_answer(reply):
    parsed = parse_choice(reply, "ABC", OPTIONS)
    assert (parsed.choice, parsed.raw) == (1, reply)


@pytest.mark.parametrize(
    ("reply", "failure"),
    [
        ("Answer: A or B", "hedged"),
        ("Answer: A\nOn reflection, the answer is C", "hedged"),
        ("<think>The answer is B", "only a draft"),
        ("Answer: <your answer here>", "placeholder"),
        ("  ", "empty"),
        ("A court would weigh many things.", "no answer"),
        ("Answer: 7", "no answer"),
    ],
)
def test_anything_else_is_a_failure_and_no_vote(reply, failure):
    parsed = parse_choice(reply, "ABC", OPTIONS)
    assert parsed.choice is None and failure in parsed.failure and parsed.raw == reply


@pytest.mark.parametrize(
    ("reply", "share"),
    [("Answer: 70\nReason: x", 0.7), ("**85%**", 0.85), ("Answer: 60-80", None), ("0.7", None), ("Answer: 140", None)],
)
def test_credences(reply, share):
    assert next(iter(parse_credence(reply).probabilities), None) == share
