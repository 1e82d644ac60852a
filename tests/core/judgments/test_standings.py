from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from app_pages import shown, text_of
from helpers import cli, cli_error

from voirdire import core as vd
from voirdire.core.download import download
from voirdire.core.judgments.standings import Standings, family_of

QUALITY = {"gpt-4": 0.6, "llama-2": 0.8, "<b>odd</b>": 0.58, "weak": 0.2}


def outputs(seed=0, each=300, checked=0.3):
    """The judge gpt-4o passes whatever gpt-4 wrote, and is otherwise mostly right."""
    random, systems = np.random.default_rng(seed), np.repeat(list(QUALITY), each)
    passes = random.random(len(systems)) < np.repeat(list(QUALITY.values()), each)
    said = (passes ^ (random.random(len(systems)) < 0.1)) | (systems == "gpt-4")
    truth = np.where(random.random(len(systems)) < checked, np.where(passes, "pass", "fail"), "")
    columns = {"system": systems, "judge": "gpt-4o", "choice": np.where(said, "pass", "fail"), "truth": truth}
    return pd.DataFrame({"item": [f"i{n}" for n in range(len(systems))], **columns})


def test_the_checks_undo_a_judges_favour_and_name_it(tmp_path):
    found = vd.rank(outputs())
    rows = found.systems.set_index("system")
    assert rows["judges_only"].idxmax() == "gpt-4" and rows.index[0] == "llama-2"
    assert rows.loc["weak", ["rank_low", "rank_high"]].tolist() == [4, 4]
    assert rows.loc["gpt-4", "rank_low"] == 2 and "rule out: llama-2, gpt-4" in found.conclusion
    [favour] = found.favours.itertuples()
    assert favour.family == "gpt-4" and 0 < favour.low < 0.4 < favour.high

    name = vd.save(outputs(), "outputs")
    printed = cli("rank", name, "--json")["systems"]["weak"]
    assert printed.keys() >= {"score", "low", "high", "rank_low", "rank_high", "judges_only"}
    page = text_of(shown("results", tab="Systems", study=name))
    assert "gpt-4o overrates its own family" in page and "&lt;b&gt;odd" in page
    cli("report", name, "--to", tmp_path / "report.html")
    assert all(words in (tmp_path / "report.html").read_text() for words in ("Systems ranked", "Mogstad", "PPI++"))


def test_what_was_not_checked_is_not_claimed():
    unchecked = vd.rank(outputs(checked=0))
    assert "judges' own" in unchecked.warning and np.allclose(
        unchecked.systems["score"], unchecked.systems["judges_only"]
    )
    assert unchecked.favours.empty
    rows = outputs()
    partly = vd.rank(rows.assign(truth=rows["truth"].where(rows["system"] != "weak", "")))
    assert partly.to_dict()["systems"]["weak"]["score"] is None and "checked of weak" in partly.warning
    assert partly.systems[["rank_low", "rank_high"]].to_numpy()[[0, -1]].tolist() == [[1, 2], [1, 4]]
    assert "which system made each output" in cli_error("rank", "simulated")


def test_equal_systems_are_told_apart_no_more_often_than_the_level_allows():
    scoring, random, told = vd.audit(outputs(checked=1)).scoring, np.random.default_rng(0), []
    for seed in range(100):
        table = replace(scoring.table, metadata=pd.DataFrame({"system": random.choice(list("abcdefgh"), 1200)}))
        found = Standings(replace(scoring, table=table), checked=160, seed=seed)
        told.append((found.systems["rank_low"] > 1).any())
    assert np.mean(told) <= 0.08


def test_pairs_under_other_names():
    rows = [("x", "y", "left"), ("y", "x", "Tie (both bad)"), ("y", "x", "right"), ("x", "y", "right")]
    frame = pd.DataFrame(rows, columns=["one", "other", "choice"]).assign(item=list("abcd"), judge="j")
    study = vd.load(frame, mapping={"system_a": "one", "system_b": "other"})
    assert vd.rank(study).systems.set_index("system")["score"].to_dict() == {"x": 0.625, "y": 0.375}
    with pytest.raises(vd.CannotCompute, match="“best” is none of them"):
        vd.rank(frame.rename(columns={"one": "model_a", "other": "model_b"}).replace("left", "best"))


def test_families():
    names = ["openai/GPT-4", "ChatGPT", "server:gpt4o", "gpt4all-13b", "Llama2 v2", "ollama:llama3:8b"]
    assert list(map(family_of, names)) == ["gpt", "gpt", "gpt", "gpt4all", "llama", "llama"]


def test_arena(workspace, real_data):
    whole = vd.rank(study := download(workspace, "arena", str(real_data("arena"))))
    rows = whole.systems.set_index("system")
    assert (len(study.trees), len(rows)) == (26_910, 20)
    assert rows["score"][["gpt-4", "claude-v1", "llama-13b"]].round(4).tolist() == [0.7833, 0.7303, 0.3042]
    by_one = vd.rank(study, excluded_judges=["claude-3-opus-20240229", "gpt-3.5-turbo"]).systems
    assert by_one["judges_only"].head(2).round(4).tolist() == [0.8004, 0.7904]
    held, widths, ranks = [], [], pd.Series(range(1, 21), rows.index)
    for seed in range(20):
        sets = replace(whole, checked=5000, seed=seed).systems.set_index("system").loc[ranks.index]
        held.append(ranks.between(sets["rank_low"], sets["rank_high"]).all())
        widths.append((sets["rank_high"] - sets["rank_low"] + 1).mean())
    assert np.mean(held) >= 0.95 and np.mean(widths) <= 8


def test_hanna(workspace, real_data):
    rows = vd.rank(download(workspace, "hanna", str(real_data("hanna")))).systems.set_index("system")
    assert rows["score"][["Human", "GPT-2", "Fusion"]].tolist() == pytest.approx([4.1701, 2.8090, 2.0938], abs=6e-5)
    assert rows.loc["Human", "rank_high"] == 1
