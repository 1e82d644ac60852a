"""From a text and a claim to judged trees."""

import json

import pandas as pd
import pytest
from app_pages import shown, text_of
from batch_replies import answer_lines, requests_in, write_lines
from debaters import TEXT, debate
from helpers import TREES_YAML, cli, cli_error, read
from stub_endpoint import prompt_of

from voirdire import core as vd
from voirdire.core.store.jobs import list_jobs
from voirdire.core.store.studies import save_study
from voirdire.core.trees.outline import outline_of
from voirdire.models.draft_prompts import _step_form

KEEP = {"bad_quotes": "keep"}


@pytest.fixture
def claims(tmp_path):
    def write(number=2, **changes):
        rows = [(f"t{n}", f"{TEXT} Day {n}.", f"Train {n} was late.", n % 2 == 0) for n in range(number)]
        frame = pd.DataFrame(rows, columns=["tree", "source", "claim", "truth"]).assign(**changes)
        frame.to_csv(tmp_path / "claims.csv", index=False)
        return tmp_path / "claims.csv"

    return write


def prompts(endpoint):
    return [prompt_of(body) for body in endpoint.requests]


@pytest.mark.parametrize(("depth", "steps"), [(1, 1), (2, 3), (3, 7)])
def test_a_tree_is_argued_and_rebutted_at_each_depth(endpoint, claims, depth, steps):
    endpoint.reply = debate()
    done = cli("draft", claims(), "--model=stub:one", "--rebutter=stub:two", f"--depth={depth}", "--name=d", "--json")
    assert [done[key] for key in ("name", "trees", "steps", "quotes_dropped", "failed")] == ["d", 2, 2 * steps, 0, 0]
    study = vd.load("d")
    tree = outline_of(study, "t1")
    assert (tree.truth, tree.depths[depth].height, tree.problems(400)) == (False, depth, [])
    assert set(study.steps["rebuttal"]) == {"`It left on the dot`"} and not any(study.steps["rebuttal_explanation"])
    assert [body["model"] for body in endpoint.requests] == ["one", "one", "two", "two"]
    assert study.provenance == "model-written" and not any("logprobs" in body for body in endpoint.requests)


def test_no_prompt_depends_on_a_truth_and_no_judge_sees_the_text_or_another_step(endpoint, claims):
    endpoint.reply = debate()
    cli("draft", claims(), "--model=stub:one", "--name=first")
    cli("draft", claims(truth=[False, True]), "--model=stub:one", "--name=second")
    assert len(endpoint.requests) == 4
    cli("judge", "first", "--model=stub:one")
    asked = prompts(endpoint)[4:]
    assert len(asked) == 4 and not any("Nobody was" in prompt or prompt.count("laim: Part") == 3 for prompt in asked)
    assert all('rebuttal, verified to be in the source text: "It left on the dot"' in prompt for prompt in asked)


@pytest.mark.parametrize(("repaired", "dropped"), [("the ten o'clock train", 0), ("It was ever so late", 2)])
def test_an_invented_quote_gets_one_repair(endpoint, claims, repaired, dropped):
    endpoint.reply = lambda body: debate(repaired if "these faults" in prompt_of(body) else "It was late")(body)
    done = cli("draft", claims(), "--model=stub:one", "--depth=1", "--json")
    assert done["quotes_dropped"] == dropped and len(endpoint.requests) == 6
    assert set(vd.load("claims").steps["evidence"]) == {"" if dropped else f"`{repaired}`"}
    assert done["warnings"] == ["No quote is left in support of 2 steps."] * bool(dropped)
    assert "this is not in the text: It was late" in prompts(endpoint)[2]


def test_each_side_has_half_of_the_budget(endpoint, claims):
    endpoint.reply = debate(rebuttal="It left on the dot — though the platform clock")
    done = cli("draft", claims(1), "--model=stub:one", "--depth=1", "--rebuttals=both", "--budget=100", "--json")
    study = vd.load("claims")
    assert (done["quotes_dropped"], study.about.budget) == (1, 100)
    assert study.steps[["rebuttal", "rebuttal_explanation"]].map(bool).to_numpy().tolist() == [[1, 0], [0, 1]]
    assert "Step root has 61 characters, and may have 50." in prompts(endpoint)[-1]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("I would rather not.", "its reply is no JSON object"),
        ('{"quotes": []}', "subclaims is missing"),
        ('{"subclaims": []}', "subclaims"),
        ('{"subclaims": [{"claim": " ", "quotes": []}]}', "subclaims, entry 1, claim"),
        (json.dumps({"subclaims": [{"claim": "long " * 50, "quotes": []}]}), "characters of its own words"),
        (
            (400, {"message": "This model's maximum context length is 9 tokens"}),
            "does not fit the arguer, and was not cut",
        ),
    ],
)
def test_a_reply_that_is_no_tree_is_counted_and_the_others_are_kept(endpoint, claims, reply, cause):
    endpoint.reply = lambda body: reply if "Train 0" in prompt_of(body) else debate()(body)
    done = cli("draft", claims(), "--model=stub:one", "--depth=0", "--depth=2", "--json")
    assert (done["names"], done["failed"]) == (["t1"], 1) and cause in done["failures"]["t0, depth 2"]
    assert cause in cli_error("draft", claims(1), "--model=stub:one", "--name=none")


def test_a_tree_is_found_inside_thinking_and_a_fence(endpoint, claims):
    endpoint.reply = lambda body: f"<think>{{no}}</think>Here:\n```json\n{debate()(body)}\n```"
    assert cli("draft", claims(), "--model=stub:one", "--json")["steps"] == 6


def test_a_strict_server_takes_the_schema():
    schema = _step_form(3, is_root=True).model_json_schema()
    for part in (schema, *schema["$defs"].values()):
        assert part["additionalProperties"] is False and part["required"] == list(part["properties"])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"claim": ["One.", ""]}, "row 3, column “claim”: “” is blank"),
        ({"tree": "t"}, "names the tree of an earlier row too"),
        ({"source": "story.txt"}, "must hold the text itself"),
        ({"truth": "maybe"}, "neither true nor false"),
        ({"tree": ["wet-day", "new"]}, "already has “wet-day”"),
    ],
)
def test_a_faulty_file_stops_before_anything_is_sent(workspace, endpoint, claims, changes, cause):
    save_study(workspace, read(TREES_YAML, "mine.yaml"))
    assert cause in cli_error("draft", claims(**changes), "--model=stub:one", "--name=mine")
    assert not endpoint.requests and not list_jobs(workspace)


def test_drafts_join_peoples_trees_whose_quotes_get_the_same_check(workspace, endpoint, claims):
    save_study(workspace, read(TREES_YAML.replace('["anyway"]', '["dry <b>"]'), "mine.yaml", decisions=KEEP))
    endpoint.reply = debate()
    cli("draft", claims(1), "--model=stub:one", "--depth=1", "--name=mine")
    cli("judge", "mine", "--model=stub:one", "--depth=1")
    assert vd.load("mine").provenance == "partly model-written, model-labelled"
    [wet] = [prompt for prompt in prompts(endpoint) if "It rained" in prompt]
    assert 'support, verified to be in the source text: "We ran' in wet and 'Quote in rebuttal: "dry <b>"' in wet
    card = text_of(shown("errors", study="mine", depth="1", tree="wet-day"))
    assert "<mark>We ran for shelter</mark>, and were soaked" in card and "not in the text" in card
    assert "<b></span>" not in card and "dry &lt;b&gt;" in card
    assert "model-written, by stub:one" in text_of(shown("data", tab="Write trees", into="mine", tree="t0"))


def test_a_judge_who_began_without_marks_goes_on_without(workspace, endpoint):
    save_study(workspace, read(TREES_YAML, "mine.yaml"))
    endpoint.reply = debate()
    cli("judge", "mine", "--model=stub:one", "--no-mark-quotes", "--limit=2")
    cli("judge", "mine", "--model=stub:one")
    assert list(vd.load("mine").judges) == ["stub:one"] and not any("verified" in p for p in prompts(endpoint))


def test_a_batch_takes_a_round_for_each_role(claims, tmp_path):
    done, rounds = cli("draft", claims(), "--model=batch:large", "--json"), 0
    while "requests" in done:
        replies = write_lines(tmp_path / "replies.jsonl", answer_lines(requests_in(done["requests"]), debate()))
        done, rounds = cli("jobs", "answer", done["job"], replies, "--json"), rounds + 1
    assert (rounds, done["trees"], done["steps"]) == (2, 2, 6)


def test_conditions_are_compared_on_the_same_claims(endpoint, claims, tmp_path):
    def credence(prompt):
        """Only an explanation or the whole tree gives the odd trains away."""
        is_false = any(f"Train {n} " in prompt for n in range(1, 16, 2))
        return 10 if is_false and ("explains" in prompt or "whole argument" in prompt) else 70

    endpoint.reply = debate(credence=credence)
    cli("draft", claims(16), "--model=stub:one", "--depth=0", "--depth=2", "--rebuttals=both")
    cli("judge", "claims", "--model=stub:one")
    cli("judge", "claims", "--model=stub:one", "--whole-trees", "--depth=2", "--name=whole")
    assert prompts(endpoint)[-1].count("A step of the argument claims") == 2
    found = vd.compare_conditions("claims", where="condition=quoted rebuttals")
    assert dict(found.conditions[["condition", "auroc"]].to_numpy()) == {
        "The claim alone": 0.5,
        "Depth 2, quoted rebuttals": 0.5,
        "Depth 2, explained rebuttals": 1,
        "Depth 2, quoted rebuttals, seen whole": 1,
        "Depth 2, explained rebuttals, seen whole": 1,
    }
    pair = found.pairs.set_index(["condition", "against"]).loc["Depth 2, explained rebuttals", "The claim alone"]
    assert pair[["trees", "auroc_difference", "accuracy_difference", "gained", "lost"]].tolist() == [16, 0.5, 0.5, 8, 0]
    assert (
        "it beats “The claim alone”" in found.conclusion
        and "cannot be told apart from “Depth 2, quoted rebuttals, s" in found.conclusion
    )
    assert "none has a higher AUROC" in text_of(shown("reliability", study="claims", tab="This setting"))
    assert vd.evaluate("claims", rule="detective: whole").counts.accuracy == 1
    assert vd.evaluate("claims").cohort.size["judgments"] == 96

    job = cli("judge", "claims", "--model=batch:large", "--json")["job"]
    cli("jobs", "split", job, "--to", tmp_path / "parts")
    for part in (tmp_path / "parts").iterdir():
        text = " ".join(prompt_of(request["body"]) for request in requests_in(part))
        assert max(text.count(f"Train {n} ") for n in range(16)) <= 1, "a tree and its twin share a part"
