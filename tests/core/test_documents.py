"""A document that departs from its model is refused in one line that names the place."""

import json
from dataclasses import asdict

import pytest
from helpers import TREES_YAML, cli_error, read

from voirdire.core.formats.writers.export import study_bytes
from voirdire.models.jobs.kinds import read_spec
from voirdire.models.training.recipes import make_recipe


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("truth: true", "truth: perhaps", "trees, entry 2, truth is 'perhaps', but should be a valid boolean"),
        ("1: {quotes", "1: {quote", "trees, entry 1, depths, 1, quote is not a known key"),
        ("1: {quotes", "1: {claim: Other, quotes", "trees, entry 1, depths, 1, claim is not a known key"),
        ("claim: It rained.", "claim: {It said: rain}", "claim: this must be text. Put it in quotation marks"),
        ("claim: It rained.", "expert_credence: 101", "expert_credence is '101', but should be less than or equal"),
        ("      0:", "      deep:", "is 'deep', but should be a valid integer"),
        ("truth: true", "truth: true\n    Truth: false", "the block that starts on line 16 has a key twice"),
        ("claim: It rained.", "claim:", "tree “wet-day”: Depth 1, step root has no claim"),
    ],
)
def test_a_fault_in_yaml_is_named(tmp_path, old, new, fault):
    (tmp_path / "t.yaml").write_text(TREES_YAML.replace(old, new, 1))
    [line] = cli_error("import", tmp_path / "t.yaml").splitlines()
    assert "t.yaml" in line and fault in line


def test_yaml_means_what_its_author_typed():
    text = "Trees: {tree: 007, truth: Unknown, claim: No, expert_credence: 0, source: 1:5, depths: {1: {quotes: 1:5}}}"
    study = read(text, "t.yaml")
    assert study.trees["tree"].tolist() == ["007"] and study.trees["truth"].isna().all()
    assert study.steps[["claim", "evidence", "expert_credence"]].to_numpy().tolist() == [["No", "`1:5`", 0]]


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ('"credence": 70.0', '"credence": "high"', "judgments, entry 2, credence is 'high', but should be a valid n"),
        ('"rebuts": false', '"rebuts": "perhaps"', "steps, entry 1, rebuts is 'perhaps'"),
        ('"step_row": 0', '"step_row": null', "judgments, entry 1, step_row is empty"),
        ('"link": "", ', "", "trees, entry 1, link is missing"),
        ('"link": ""', '"link": "", "colour": 1', "trees, entry 1, colour is not a known key"),
    ],
)
def test_a_fault_in_a_study_file_is_named(tmp_path, old, new, fault):
    written = study_bytes(read("tree,judge,credence\nt,A,80\nt,B,70\n"), ".json").decode()
    (tmp_path / "s.json").write_text(written.replace(old, new, 1))
    [line] = cli_error("import", tmp_path / "s.json").splitlines()
    assert f"s.json is a damaged study file: {fault}" in line


def test_a_stored_recipe_comes_back_digit_for_digit():
    """A resumed training finds its checkpoint by a digest of these."""
    recipe = asdict(make_recipe("quick"))
    job = read_spec("train", {"set": "civpro", "name": "n", "model": "m", "recipe": recipe})
    assert json.dumps(asdict(job.recipe)) == json.dumps(recipe)
