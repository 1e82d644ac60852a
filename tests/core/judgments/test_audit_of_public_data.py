"""The audit against values computed apart from this project, and against the authors' own counts."""

import json

import pytest
from app_pages import shown, text_of
from helpers import cli

import voirdire.core as vd
from voirdire.core.download import download

# Right of 838, no choice, flips, pairs answered in both orders, Natural, Neighbor.
LLMBAR = {
    "GPT-4": (681, 0, 45, 419, 0.945, 0.750),
    "PaLM2": (491, 6, 222, 414, 0.730, 0.515),
    "Falcon": (436, 3, 363, 416, 0.570, 0.500),
    "LLaMA2": (394, 4, 171, 415, 0.755, 0.369),
    "ChatGPT-0301": (379, 1, 185, 418, 0.820, 0.269),
    "ChatGPT": (338, 5, 170, 414, 0.740, 0.228),
}


@pytest.fixture
def fetch(workspace, real_data):
    return lambda name, folder=None: download(workspace, name, str(real_data(folder or name).parent))


def test_llmbar(fetch, real_data):
    fetch("llmbar")
    found = cli("audit", "llmbar", "--by", "subset", "--json")
    natural, neighbor = found["slices"]["Natural"], found["slices"]["Neighbor"]
    for name, row in found["judges"].items():
        counts = [row[key] for key in ("right", "failed", "flips", "flips_of")]
        sliced = [part["judges"][name]["accuracy"] for part in (natural, neighbor)]
        assert (row["judged"], *counts, *sliced) == pytest.approx((838, *LLMBAR[name]), abs=5e-4)
    accuracy = {name: row["accuracy"] for name, row in found["aggregators"].items()}
    assert (accuracy["majority"], accuracy["best_judge"]) == pytest.approx(((215 + 50 / 2) / 419, 681 / 838))
    assert 0.505 <= accuracy["dawid_skene"] <= 0.525
    assert accuracy["weighted"] == pytest.approx(0.85, abs=0.015)
    votes = [part["aggregators"]["majority"]["accuracy"] for part in (natural, neighbor)]
    assert votes == pytest.approx([0.890, 0.381], abs=5e-4)
    assert (found["error_correlation"], found["effective_judges"]) == pytest.approx((0.358, 2.15), rel=2e-3)
    assert found["independence_fails"]
    assert [found["judges"][name]["leans_to"] == "a position" for name in ("Falcon", "GPT-4")] == [True, False]
    said = " ".join(found["findings"])
    for words in ("GPT-4 is right 81%", "loses to the best", "from 89%", "to 38%", "Falcon", "with the order 87%"):
        assert words in said

    both = [
        json.loads(path.read_text())["correct_both"] for path in real_data("llmbar").rglob("GPT-4/*/statistics.json")
    ]
    assert found["judges"]["GPT-4"]["both_orders"] == sum(int(text.split("/")[0]) for text in both) > 0

    published = list(real_data("llmbar").rglob("statistics.json"))
    assert len(published) == 30
    for path in published:
        theirs, part = json.loads(path.read_text()), found["slices"][path.parents[3].name]
        right = sum(int(theirs[order].split("/")[0]) for order in ("correct_False", "correct_True"))
        assert part["judges"][path.parents[1].name]["right"] == right


def test_mmlu_pro_law(fetch):
    fetch("mmlu-pro-law", "mmlu-pro")
    found = cli("audit", "mmlu-pro-law", "--json")
    assert {name: (row["judged"], row["right"], row["failed"]) for name, row in found["judges"].items()} == {
        "gemini-1.5-pro": (1100, 607, 0),
        "Llama-3.1-70B": (1100, 517, 0),
        "gemini-1.5-flash": (1098, 470, 0),
        "Qwen1.5-72B": (1100, 417, 37),
        "DeepSeek-Coder-V2": (1100, 386, 9),
    }
    assert [found[key] for key in ("items", "any_right", "unanimous", "unanimous_wrong")] == [1100, 815, 214, 55]
    assert found["aggregators"]["majority"]["accuracy"] == pytest.approx(0.492, abs=5e-4)
    assert found["aggregators"]["dawid_skene"]["accuracy"] == pytest.approx(0.488, abs=5e-3)
    assert (found["error_correlation"], found["effective_judges"]) == pytest.approx((0.411, 1.89), rel=3e-3)


def test_pandalm(fetch):
    audit = vd.audit(fetch("pandalm"))
    board = audit.judges.set_index("judge")
    assert board.loc[["GPT-3.5", "PandaLM-7B"], ["right", "failed"]].to_numpy().tolist() == [[697, 25], [667, 0]]
    assert audit.answers["reference"].value_counts().to_dict() == {"Tie": 105, "Response 1": 422, "Response 2": 472}
    kappas = [audit.agreement.at[f"annotator{a}", f"annotator{b}"] for a, b in ((1, 2), (1, 3), (2, 3))]
    assert kappas == pytest.approx([0.852, 0.879, 0.862], abs=5e-4)
    assert "No model passes" in audit.findings[1]


def test_mr_math(fetch):
    study = fetch("mr-math")
    best = vd.audit(study).judges.set_index("judge").loc["reasoneval_llemma-34b"]
    assert (best["judged"], best["checked"], best["auroc"]) == pytest.approx((1078, 729, 0.9282), abs=5e-5)
    page = text_of(shown("judges", study="mr-math"))
    assert "59 of 83" in page
    assert "Always answering “true” would get 89%" in page


HANNA = {  # Spearman's correlation and the replies outside the scale, for relevance and coherence; bias on relevance
    "OrcaPlatypus": (0.4322, 0.4877, 3, 2, -0.088),
    "Mistral-7B": (0.4165, 0.4293, 54, 28, -0.436),
    "Beluga-13B": (0.3834, 0.4540, 0, 0, -0.368),
    "ChatGPT": (0.3655, 0.4475, 0, 0, -0.798),
    "Llama-13B": (0.2640, 0.3056, 2, 5, 0.592),
}


def test_hanna(fetch):
    fetch("hanna")
    found = cli("audit", "hanna", "--json")
    assert len(found["criteria"]) == 6
    relevance, coherence = (found["criteria"][name]["judges"] for name in ("relevance", "coherence"))
    assert found["judges"] == relevance
    assert coherence == cli("audit", "hanna", "--criterion", "coherence", "--json")["judges"]
    assert [name for name in relevance if name in HANNA] == list(HANNA)
    for name, expected in HANNA.items():
        own = [part[name][key] for key in ("correlation", "failed") for part in (relevance, coherence)]
        assert (*own, relevance[name]["bias"]) == pytest.approx(expected, abs=5e-4)
