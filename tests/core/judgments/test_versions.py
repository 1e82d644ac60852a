import numpy as np
import pandas as pd
import pytest
from app_pages import shown, text_of
from click.testing import CliRunner
from helpers import cli, cli_error, read

from voirdire import ROOT
from voirdire import core as vd
from voirdire.cli import main
from voirdire.core.download import download
from voirdire.core.judgments.versions import successive_versions

FILE = ROOT / "tests/fixtures/cases/scales/two-versions.csv"


def exit_code(*arguments):
    return CliRunner().invoke(main, ["compare", *map(str, arguments), "--check"], catch_exceptions=False).exit_code


def test_a_version_that_is_right_more_often_but_misses_the_failures_fails_the_check(tmp_path):
    found = cli("compare", FILE, "v1", "v2", "--json")
    assert found["low"] > 0 and found["worse"] == ["fail"]
    assert found["difference"] == pytest.approx((found["fixed"] - found["broken"]) / found["answers"])
    assert "is better than v1" in found["conclusion"] and "“fail”: 40% against 90%" in found["conclusion"]
    assert exit_code(FILE, "v1", "v2") == 1
    assert exit_code(FILE, "v1", "v2", "--exclude-judge=v1") == 2
    assert "twice" in cli_error("compare", FILE, "v1", "v1")
    cli("report", FILE, "--to", tmp_path / "report.html")
    assert "v2 against v1" in (tmp_path / "report.html").read_text()


def test_a_category_leads_to_the_two_answers_side_by_side():
    app = shown("results", tab="Two judges", study=vd.save(FILE), truth="fail")
    text = text_of(app)
    assert (app.query_params["old"], app.query_params["new"]) == ("v1", "v2")
    assert "where the truth is “fail”" in text and text.index(">v1</b>") < text.index(">v2</b>")
    assert 'Truth: <b class="vd-text">fail' in text


def test_equal_versions_seldom_fail_the_check():
    random, truth = np.random.default_rng(0), np.tile(list("abc"), 40)
    names = [f"j{number}" for number in range(120)]
    said = {name: np.where(random.random(120) < 0.6, truth, random.choice(list("abc"), 120)) for name in names}
    study = vd.load(pd.DataFrame({"item": range(120), "truth": truth, **said}), judge_columns=names)
    first = vd.compare(study, "j0", "j1")
    pairs = zip(names[::2], names[1::2], strict=True)
    assert np.mean([type(first)(first.audit, old, new).has_regressed for old, new in pairs]) <= 0.05


def test_ratings_are_compared_by_their_error_and_a_failure_is_the_worst():
    rows = [
        f"i{n},{n % 3 + 1},{judge},{n % 3 + 1 + off}," for n in range(30) for judge, off in (("old", 2), ("new", 1))
    ]
    rows[1] = "i0,1,new,,unusable"
    found = vd.compare(read("\n".join(["item,truth,judge,rating,failure", *rows]), scale="1:5"), "old", "new")
    assert (found.overall["fixed"], found.overall["broken"], found.overall["new"]) == (29, 1, pytest.approx(1.1))
    assert found.overall["low"] > 0 and found.to_frame().iloc[0].tolist() == ["i0", "broken", -2]


def test_without_a_reference_nobody_is_better():
    with pytest.raises(vd.CannotCompute, match="Check a sample"):
        vd.compare(read("item,judge,choice\na,gpt-4,x\na,llama,y\n"), "gpt-4", "llama")


def test_versions_are_known_by_their_names():
    assert successive_versions(["a v3", "a", "a v2", "v2", "rev2", "b v2"]) == [("a v2", "a v3"), ("a", "a v2")]


def test_four_prompts(workspace, real_data):
    study = download(workspace, "llmbar-prompts", str(real_data("llmbar-prompts")))
    expected = {"Vanilla_NoRules": (641, 10, 77), "CoT": (681, 23, 50), "Metrics_Reference": (731, 38, 15)}
    for prompt, counts in expected.items():
        found = vd.compare(study, "Vanilla", prompt).overall
        assert (round(found["new"] * 838), found["fixed"], found["broken"]) == counts
    assert [exit_code("llmbar-prompts", "Vanilla", prompt) for prompt in expected] == [1, 1, 0]
    assert vd.audit(study).judges.set_index("judge")["both_orders"]["Vanilla"] == 339
