import re
from dataclasses import replace

import pytest
from helpers import TREES_YAML, cli, cli_error
from stub_endpoint import prompt_of

from voirdire.core.store.studies import load_study, save_study, update_study
from voirdire.core.studies.study import Study
from voirdire.core.trees.cohort import Selection, select_cohort
from voirdire.core.trees.rule_comparison import compare_rules
from voirdire.models.backends.kinds.local import LocalBackend
from voirdire.models.messages import Reply


@pytest.fixture
def trees(endpoint, tmp_path):
    (tmp_path / "trees.yaml").write_text(TREES_YAML)
    endpoint.reply = lambda _: "Answer: 70\nReason: Likely."
    return tmp_path / "trees.yaml"


def test_a_model_judge_sees_one_step_and_no_secret(workspace, endpoint, trees):
    assert cli("judge", trees, "--model=stub:one", "--json")["judgments"] == 7
    for prompt in map(prompt_of, endpoint.requests):
        assert len(re.findall("^Claim:", prompt, re.M)) == 1
        assert not any(secret in prompt for secret in ("late-train", "wet-day", "We took", "soaked"))
    study = load_study(workspace, "trees")
    assert (study.judges, set(study.judgments["explanation"])) == ({"stub:one": "model"}, {"Likely."})
    assert cli("judge", "trees", "--model=stub:one", "--json")["judgments"] == 0


def test_a_step_detective_reads_the_judges_and_becomes_a_rule(workspace, endpoint):
    endpoint.reply = lambda body: re.search(r"these chances: (\d+%)", prompt_of(body))[1]
    before = cli("evaluate", "simulated", "--json")
    cli("judge", "simulated", "--model=stub:boss", "--detective")
    assert cli("evaluate", "simulated", "--json") == before
    table = compare_rules(select_cohort(load_study(workspace, "simulated"), Selection()), 0).table
    areas = table.query("tree_rule == 'weakest link'").set_index("step_rule")["auroc"]
    assert areas["detective: stub:boss over all judges"] == areas["percentile"]


def test_other_instructions_or_settings_make_another_judge(workspace, endpoint, trees, tmp_path):
    (tmp_path / "prompt.txt").write_text("Be {harsh}.\n{step}\nThink twice.", "utf-16")
    harsh = ["judge", "trees", "--model=stub:one", "--prompt", tmp_path / "prompt.txt", "--json"]
    cli("judge", trees, "--model=stub:one")
    assert cli(*harsh)["judge"] == "stub:one (2)" and cli(*harsh)["judgments"] == 0
    assert re.match(r"Be \{harsh\}\.\n.*Claim: .*\nThink twice\.", prompt_of(endpoint.requests[-1]), re.S)
    assert cli("judge", "trees", "--model=stub:one", "--no-explain", "--name=curt", "--json")["judge"] == "curt"
    assert len(endpoint.requests) == 21
    assert "differs in: model, settings" in cli_error(
        "judge", "trees", "--model=stub:one@max_tokens=9", "--name=stub:one"
    )
    assert len(endpoint.requests) == 21
    assert load_study(workspace, "trees").about.identities["stub:one (2)"]["prompt"].startswith("Be {harsh}")


def test_a_judge_that_was_stored_with_no_identity_goes_on_without_instructions(workspace, endpoint, trees):
    cli("judge", trees, "--model=stub:one", "--depth=1")
    update_study(workspace, "trees", lambda study: replace(study, about=replace(study.about, identities={})))
    result = cli("judge", "trees", "--model=stub:one", "--json")
    assert (result["judge"], result["judgments"]) == ("stub:one", 5) and "lying" not in prompt_of(endpoint.requests[-1])
    assert cli("judge", "trees", "--model=stub:one", "--json")["judgments"] == 0


def test_folders_with_one_last_name_are_two_judges_and_a_low_answer_mass_is_told(trees, tmp_path, monkeypatch):
    def respond(_, prompts):
        yield dict.fromkeys(range(len(prompts)), Reply(0, (0.6, 0.4), answer_mass=0.01))

    monkeypatch.setattr(LocalBackend, "respond", respond)
    monkeypatch.setattr("voirdire.models.backends.kinds.local.is_classifier", lambda _, fetch: False)
    monkeypatch.chdir(tmp_path)
    for folder in ("runs/a/final", "runs/b/final"):
        (tmp_path / folder).mkdir(parents=True)
        result = cli("judge", trees, "--model", folder, "--json")
        assert (result["judge"], result["judgments"]) == (folder, 7) and "only 1%" in result["warnings"][0]


def test_a_judge_of_a_chain_sees_the_problem_and_the_earlier_steps_only(workspace, endpoint):
    claims = ["Add two.", "Double it.", "So it is ten."]
    steps = [{"tree": "t", "depth": 1, "step": f"s{n}", "claim": c, "position": n} for n, c in enumerate(claims, 1)]
    save_study(workspace, Study("chain", [{"tree": "t", "context": "Start from three."}], steps, [], {}))
    endpoint.reply = lambda _: "Answer: 70"
    cli("judge", "chain", "--model=stub:one")
    prompts = sorted(map(prompt_of, endpoint.requests), key=len)
    assert [[claim in prompt for claim in claims].count(True) for prompt in prompts] == [1, 2, 3]
    assert "Problem: Start from three.\nStep 1: Add two.\nThe step to judge: Double it.\n" in prompts[1]
