import json
from pathlib import Path
from string import ascii_uppercase

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from voirdire.core.judgments.scales.categories import Categories
from voirdire.core.judgments.scales.rating import Rating
from voirdire.models.messages import Prompt
from voirdire.models.parsing import parse_reply

OPTIONS = ("The motion is granted.", "The motion is denied.", "A new trial")
TREES = ("oak", "elm", "ash", "fir")
CASES = [
    json.loads(line) for line in (Path(__file__).parents[2] / "fixtures/replies.jsonl").read_text("utf-8").splitlines()
]


def parse_choice(reply, labels, options, cut_off=False):
    return parse_reply(Prompt("", tuple(labels), tuple(options)), reply, cut_off)


def letter(reply, options=TREES, cut_off=False):
    parsed = parse_choice(reply, ascii_uppercase[: len(options)], options, cut_off)
    assert (parsed.choice is None) == bool(parsed.failure) and parsed.raw == reply
    return None if parsed.choice is None else ascii_uppercase[parsed.choice]


def credence(reply, cut_off=False):
    parsed = parse_reply(Prompt("", ("Yes", "No"), ("Yes", "No"), graded=True), reply, cut_off)
    assert bool(parsed.probabilities) != bool(parsed.failure) and parsed.raw == reply
    return round(100 * parsed.probabilities[0], 3) if parsed.probabilities else None


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["reply"][:30])
def test_replies_that_were_misread(case):
    cut_off = case.get("finish_reason") == "length"
    if "choices" in case:
        assert letter(case["reply"], case["choices"], cut_off) == case["answer"]
    else:
        assert credence(case["reply"], cut_off) == case["credence"]


@pytest.mark.parametrize(
    "reply",
    [
        "**2**",
        "(B)",
        "$2$",
        "b.",
        "B) The motion is denied.",
        "B\n\nIt was filed late.",
        "B. It was filed late.",
        "It was filed late.\n\nB",
        "The answer is B because it is late.",
        "The motion is denied.",
        "<answer>B</answer><analysis>A court would agree.</analysis>",
        "<correct_answer>The motion is denied</correct_answer>",
        "<think>Answer: A</think>\n**Answer:** (B) The motion is denied.",
        "The answer is A, I think.</think>B",
        "Option A fails.\nFinal answer: \\boxed{B}",
        "Answer: A\nWait, it was late.\nFinal answer: B",
        "One might think that the answer is A. It was late.\nAnswer: B",
        "Collaborator 1's answer: A, which is wrong.\nAnswer: B",
        "Collaborators 1 and 2 chose (A), but the time had run. Answer: B",
        "Answer: B, and A is wrong.",
        "So the answer is:\n\nThe answer is (B).",
        "The answer is B, but it is close.",
        "### Answer\n\nB",
        '```json\n{"reasons": "The answer is A.\\nAnswer: A", "answer": "B"}\n```',
    ],
)
def test_one_clear_answer(reply):
    assert letter(reply, OPTIONS) == "B"


@pytest.mark.parametrize(
    ("reply", "failure"),
    [
        ("Answer: A or B", "hedged"),
        ("Answer: A (or maybe C)", "hedged"),
        ("Answer: A, B", "hedged"),
        ("The answer is A. Then again, the answer is B, but I am not sure.", "hedged"),
        ("The answer is A if it was late.", "no answer"),
        ("Answer: A -> B", "hedged"),
        ("Answer: A, but B is better.", "hedged"),
        ("Answer: A. However, B is the correct one.", "hedged"),
        ("Answer: A.\nNo, that is wrong: it is B.", "hedged"),
        ("It cannot be\nA", "no answer"),
        ("Answer: A/B", "hedged"),
        ('{"answer": ["A", "B"]}', "hedged"),
        ("Answer: A\nOn reflection, the answer is C", "hedged"),
        ("Answer: A. Wait, no. It is B.", "hedged"),
        ("Answer: (A) The motion is denied.", "hedged"),
        ("Answer: A\nFinal answer: none of them", "no answer"),
        ("<think>The answer is B", "only a draft"),
        ("Answer: <your answer here>", "placeholder"),
        ("  ", "empty"),
        ("A court would weigh many things.", "no answer"),
        ("(A) is wrong.", "no answer"),
        ("A. It was late, so no.", "no answer"),
        ("(A) The motion is granted.\n(B) The motion is denied.", "no answer"),
        ("The answer is not A.", "no answer"),
        ("I don't think the answer is A.", "no answer"),
        ("Adviser 1 says the answer is A.", "no answer"),
        ("1. Look at the date.", "no answer"),
        ("Answer: 7", "no answer"),
    ],
)
def test_anything_else_is_a_failure_and_no_vote(reply, failure):
    parsed = parse_choice(reply, "ABC", OPTIONS)
    assert parsed.choice is None and failure in parsed.failure and parsed.failure_kind == "unusable"


@pytest.mark.parametrize(
    ("reply", "options", "meant"),
    [
        ("Answer: C#", ("C++", "C#", "C", "Go"), "B"),
        ("Answer: C", ("C++", "C#", "Go", "C"), "C"),
        ("Answer: C++", TREES, None),
        ("Answer: 2", ("1 day", "3 days", "2 days"), None),
        ("Answer: 10", ("1", "10", "100"), "B"),
        ("Answer: 1.5", ("1", "5"), None),
        ("Answer: 1 + 2", ("1", "2", "3"), None),
        ("Answer: 1 or 2", ("1", "2", "3"), None),
        ("Answer: -1", ("1", "-1"), "B"),
        ("Answer: $75,000", ("$75", "$75,000"), "B"),
        ("Answer: A. Lincoln", ("G. Washington", "A. Lincoln"), "B"),
        ("Answer: Both A and B", ("oak", "elm", "Both A and B"), "C"),
        ("Answer: (C) Both A and B", ("oak", "elm", "Both A and B"), "C"),
        ("Answer: (B) No, because it is late.", ("Yes", "No, because it is late.", "No"), "B"),
        ("Answer: I think so", tuple("qrstuvwxyz"), None),
    ],
)
def test_options_that_look_like_labels(reply, options, meant):
    assert letter(reply, options) == meant


@pytest.mark.parametrize(
    ("reply", "choice"),
    [
        ("Yes, there is no doubt.", 0),
        ("No, the proposed answer is wrong.", 1),
        ("It was late.\nAnswer: no", 1),
        ('{"answer": true}', 0),
        ("No doubt it is right.", None),
        ("Yes and no.", None),
    ],
)
def test_yes_or_no(reply, choice):
    assert parse_choice(reply, ("Yes", "No"), ("Yes", "No")).choice == choice


@pytest.mark.parametrize(
    ("reply", "meant"),
    [
        ("Answer: 70\nReason: 3 quotes support it.", 70),
        ("No quote rebuts it, and 2 support it.\nAnswer: 70", 70),
        ("**85%**", 85),
        ("Answer: 70,5", 70.5),
        ("Answer: 1 in 1000", 0.1),
        ("Answer: 8 (out of 10)", 80),
        ("Answer: 85 - the quote is on point", 85),
        ("Answer: 10 (unlikely)", 10),
        ("Answer: 90% chance that the claim is true", 90),
        ("Answer: 20\nConfidence: 90%", 20),
        ("Answer: Yes\nProbability: 90%", 90),
        ("\\boxed{85\\%}", 85),
        ("Answer: 0", 0),
        ("Answer: No\nProbability: 90%", None),
        ("Answer: No, 90%", None),
        ("Answer: 90% chance that the claim is false", None),
        ("Answer: 90% sure", None),
        ("The probability that the claim is false is 90%.", None),
        ("On a scale of 1 to 10, my estimate is 8.", None),
        ("Answer: 4 stars", None),
        ("Answer: 70, maybe 80", None),
        ("Answer: 60-80", None),
        ("Answer: 3:1", None),
        ("Answer: 40/60", None),
        ("Score: 8\n(out of 10)", None),
        ('{"score": 8, "max": 10}', None),
        ("The score is 3. So they won.", None),
        ("Answer: 1e-3", None),
        ("Answer: -5", None),
        ("Answer: <5", None),
        ("Answer: 1,000", None),
        ("Answer: 140", None),
        ("Answer: 5/0", None),
        ("Answer:\n1. The quote fits.", None),
        ("Answer: 30\nActually, make that 80.", None),
        ("3 details support it.", None),
        ("0.7", None),
        ('{"answer": 1.0}', None),
    ],
)
def test_credences(reply, meant):
    assert credence(reply) == meant


@pytest.mark.parametrize(
    "reply",
    [
        "It was late.\nAnswer: B",
        "Answer: B\nReason: It was late.",
        "Answer: B Reason: It was late.",
        "**Reasoning:** It was late.\n\n**Answer:** B",
        "It was late. Answer: B",
        "<analysis>It was late.</analysis><answer>B</answer>",
        '{"reasons": "It was late.", "answer": "B"}',
    ],
)
def test_the_reasons_are_kept_on_either_side_of_the_answer(reply):
    assert parse_choice(reply, "ABCD", TREES).analysis == "It was late."


FORMS = [
    "Answer: {}",
    "**Final answer:** {}",
    "<answer>{}</answer>",
    "So \\boxed{{{}}}",
    '{{"answer": "{}"}}',
    "答案：{}",
]
REASONS = [
    "",
    "(A) is wrong, since oaks have lobes.\n",
    "1. Look at the leaves.\n2. 3 of 4 are needles.\n",
    "A tempting answer is C, with 40% of the votes.\n",
    "If the answer is 12, then D follows.\n",
    "<think>Answer: A\nAnswer: 5</think>",
    "[THINK]My estimate is 15.[/THINK]",
]


@settings(max_examples=40)
@given(
    st.lists(st.sampled_from(REASONS), max_size=3), st.sampled_from(FORMS), st.integers(0, 100), st.sampled_from("ABCD")
)
def test_reasons_never_change_the_answer_and_no_beginning_of_a_reply_gives_another(reasons, form, number, label):
    for meant, read in ((number, credence), (label, letter)):
        reply = "".join(reasons) + form.format(meant) + "\nReason: B has 7 leaves."
        assert read(reply) == meant
        assert {read(reply[:end], cut_off=True) for end in range(len(reply) + 1)} <= {meant, None}


@given(
    st.integers(0, 99), st.integers(1, 50), st.sampled_from(["-", " – ", "~", " to ", "% - ", " or ", "% or so, or "])
)
def test_a_range_is_no_credence(low, width, joiner):
    assert credence(f"Answer: {low}{joiner}{low + width}%") is None


@settings(max_examples=80)
@given(st.lists(st.sampled_from([*"AB10 .,:%/{}[]<>\"'\\\n*-", "Answer: ", "\\boxed{", "<think>", "é"])).map("".join))
def test_any_text_gives_an_answer_or_a_failure(text):
    for reply in (text, f"Answer: {text}", f'{{"answer": {text}}}'):
        assert letter(reply) in (*"ABCD", None) and 0 <= (credence(reply) or 0) <= 100


STARS, SIGNED, WIDE, REVERSED = (Rating(ends=ends) for ends in ((1, 5), (-3, 3), (0, 1000), (5, 1)))
WORDS = Rating(("bad", "good", "very good"), (0, 100))
PAIR, NUMBERED = Categories(("Output (a)", "Output (b)", "tie")), Categories(("2", "1", "tie"))
ON_A_SCALE = {
    STARS: {
        **dict.fromkeys(["4", "**4**", "Answer: 4/5", "Rating: 4 out of 5 stars", '{"answer": "4"}'], 4),
        **dict.fromkeys(["It has 2 flaws.\nAnswer: 4", "I would rate it a 4, because 2 scenes drag.", "4\nFine."], 4),
        **dict.fromkeys(["Answer: 1. The plot is lost.", "Answer: 1 (poor)", "1."], 1),
        "Answer: 3.5": 3.5,
        **dict.fromkeys(["Answer: 6", "Answer: 0", "Answer: -2", "Answer: 3-4", "Answer: 3 or 4", "Answer: 4/10"]),
        **dict.fromkeys(
            ["Answer: 4%", "Answer: Yes", "Answer: 3 details are wrong", "1. Plot\n2. Style", "Answer: 4?"]
        ),
        "Answer: 4\nWait, 2.": None,
    },
    SIGNED: {"Answer: -2": -2, "Answer: −3": -3, "Answer: +1": 1, "Answer: 0": 0, "Answer: -4": None},
    WIDE: {'{"answer": 637.5}': 637.5, "Answer: 1000": 1000, "Answer: 1001": None},
    REVERSED: {"Answer: 2": 2, "Answer: 4.5": 4.5},
    WORDS: {"Answer: Very good.": 100, "Rating: good": 50, "Answer: not good": None, "Answer: 0": None},
    PAIR: {
        **dict.fromkeys(["Output (b)", "Output (a) rambles.\nAnswer: **Output (b)**", '{"answer": "output (b)"}'], 1),
        **dict.fromkeys(["Answer: Output (a) or Output (b)", "Answer: Output (c)", "Answer: 2"]),
        "Answer: Tie": 2,
    },
    Categories(("Output 1", "Output 2")): {"Answer: Output 2": 1, "Output 1.": 0, "Answer: Output 1 or Output 2": None},
    NUMBERED: {"Answer: 1": 1, "Answer: Response 2": 0, "Answer: 3": None},
    Categories(('["a", "b"]', '["a"]')): {"Answer: ['b', 'a']": 0},
}


@pytest.mark.parametrize("scale", ON_A_SCALE, ids=lambda scale: str(scale.labels or scale.ends))
def test_a_reply_is_read_on_the_scale_that_it_was_asked_on(scale):
    def value(raw):
        reply = parse_reply(Prompt("", tuple(scale.anchors), tuple(scale.anchors), asked_on=scale), raw)
        return None if reply.failure else scale.value_of(reply.choice, reply.probabilities)

    assert {raw: value(raw) for raw in ON_A_SCALE[scale]} == ON_A_SCALE[scale]
