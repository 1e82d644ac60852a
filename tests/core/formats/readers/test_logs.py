"""Evaluation logs. Those in `fixtures/logs` are made up; the scripts beside the others had real tools write them."""

import json
import tracemalloc
from pathlib import Path

import pytest
from click.testing import CliRunner
from helpers import read

from voirdire.cli import main
from voirdire.core.auditing import audit_of, open_audited
from voirdire.core.errors import VoirdireError
from voirdire.core.formats.reading import open_files, read_files

FIXTURES = Path(__file__).parents[3] / "fixtures"
DATE = "2026-01-05T10-00-00.0"


def contents(path):
    return read_files(open_files(FIXTURES / path)).contents


def warnings(path):
    return "\n".join(read_files(open_files(FIXTURES / path)).warnings)


def credences(study):
    return study.judgments.fillna({"credence": -1}).groupby("judge", sort=False)["credence"].agg(list).to_dict()


def loaded(name):
    return json.loads((FIXTURES / "logs" / name).read_text())


def lines(path):
    return [json.loads(line) for line in (FIXTURES / path).read_text().splitlines()]


def saved(file, *documents):
    file.write_text("\n".join(map(json.dumps, documents)))
    return file


def board(workspace, path):
    """By judge: how many it judged, how many of those failed, and its accuracy."""
    judges = audit_of(open_audited(workspace, str(FIXTURES / path))).judges
    return {row.judge: (row.judged, row.failed, round(row.accuracy, 2)) for row in judges.itertuples()}


@pytest.mark.parametrize(
    ("path", "right"),
    [
        ("logs/inspect-select-all.json", (2, 2, 0)),
        ("logs/inspect-match.json", (3, 0, 1)),
        ("logs/inspect-includes.json", (3, 0, 1)),
        ("logs/inspect-edited.json", (2, 0, 1)),
        ("logs/inspect-numeric.json", (3, 0, 1)),
        ("logs/inspect-nan.json", (2, 0, 1)),
        ("logs/inspect-no-version.json", (3, 0, 1)),
        ("logs/inspect-lower-case.json", (3, 0, 1)),
        ("logs/lm-mc2.jsonl", (2, 0, 1)),
        ("logs/lm-acc-norm.jsonl", (2, 0, 1)),
        ("logs/lm-results.json", (4, 0, 0.75)),
        ("inspect/select-all.eval", (3, 2, 0.33)),
        ("inspect/quiz-twice.eval", (8, 0, 0.88)),
        ("inspect/role.eval", (3, 1, 0.67)),
    ],
)
def test_the_logs_own_score_stands_and_its_totals_come_out(workspace, path, right):
    assert list(board(workspace, path).values()) == [right] and warnings(path) == ""


@pytest.mark.parametrize(
    ("path", "right", "gap", "cause"),
    [
        (
            "logs/inspect-no-grade.json",
            (4, 1, 0.75),
            "0.500 in the log and 0.667 here (+0.167)",
            "1 sample got no grade",
        ),
        ("logs/inspect-errored.json", (2, 0, 1), "0.667 in the log and 1.000 here", "1 sample ended in an error"),
        (
            "logs/inspect-invalidated.json",
            (2, 0, 1),
            "0.667 in the log and 1.000 here",
            "1 sample had been invalidated",
        ),
        ("inspect/quiz-reviewed.eval", (2, 1, 0.5), "stderr is 0.333 in the log and 0.500", "had been invalidated"),
        ("inspect/quiz-best-of-two.eval", (8, 0, 0.88), "1.000 in the log and 0.875 here", "reduces epochs by “max”"),
    ],
)
def test_a_total_that_differs_is_explained(workspace, path, right, gap, cause):
    assert list(board(workspace, path).values()) == [right]
    assert gap in warnings(path) and cause in warnings(path)


def test_the_audit_command_shows_the_difference():
    result = CliRunner().invoke(main, ["audit", str(FIXTURES / "logs/inspect-errored.json"), "--json"])
    assert result.exit_code == 0 and "1 sample ended in an error" in result.stderr


def test_a_stale_total_a_cut_log_and_an_unknown_metric_are_named(tmp_path):
    log = loaded("inspect-match.json")
    log["samples"][0]["scores"]["match"]["value"] = "I"
    log["results"]["scores"][0]["metrics"]["kappa"] = {"value": 0.2}
    said = warnings(saved(tmp_path / "stale.json", log))
    assert "(-0.333): the log's total does not follow" in said and "not recomputed: kappa of “match”" in said
    del log["samples"][2]
    assert "holds 2 samples, but the log counts 3" in warnings(saved(tmp_path / "cut.json", log))


@pytest.mark.parametrize(
    ("output", "score", "answer"),
    [
        ("I would pick C", {"value": "I", "answer": "I would pick C"}, 2),
        ("It must be the nail.", {"value": 0}, 2),
        ("The answer is (a).", {"value": False}, 0),
        ("I would pick C", {"value": "I", "answer": ""}, None),
        ("ANSWER: B", {"value": "I", "answer": "B"}, None),
        ("ANSWER: B", {"value": "P", "answer": "B"}, None),
        ("Who knows?", {"value": "yes"}, 1),
    ],
)
def test_our_reading_only_tells_which_wrong_choice_was_made(tmp_path, output, score, answer):
    log = loaded("inspect-match.json")
    log["samples"][0] |= {"output": {"completion": output}, "scores": {"match": score}}
    opinion = contents(saved(tmp_path / "log.json", log)).opinions["lab/small"]["1"]
    assert (opinion.answer, opinion.failure_kind) == (answer, "unusable" if answer is None else "")


def test_the_score_stands_where_the_model_is_the_judge(workspace, tmp_path):
    log = loaded("inspect-match.json")
    for sample, target, said, value in zip(log["samples"], "ABA", "ABB", "ICC", strict=True):
        sample |= {"choices": None, "target": target, "scores": {"match": {"value": value, "answer": said}}}
    assert board(workspace, saved(tmp_path / "log.json", log)) == {"lab/small": (3, 1, 0.67)}


def test_each_grader_is_a_judge(workspace):
    assert board(workspace, "logs/inspect-two-graders") == {
        "model_graded_qa (lab/strict)": (4, 0, 1),
        "model_graded_qa (lab/lax)": (4, 0, 0.5),
    }
    assert board(workspace, "inspect/quiz-graded.eval") == {
        "mockllm/careful": (4, 0, 0.75),
        "mockllm/careful by model_graded_qa (mockllm/lax)": (3, 0, 1),
    }
    assert credences(contents("inspect/panel.eval")) == {
        "model_graded_qa (mockllm/strict, mockllm/lax, mockllm/fair)": [100, 0, 100],
        "model_graded_qa (mockllm/strict)": [100, 0, 0],
        "model_graded_qa (mockllm/lax)": [100, 100, 100],
        "model_graded_qa (mockllm/fair)": [-1, 0, 100],
    }


def test_graders_without_names_are_numbered_and_a_copy_is_not(tmp_path):
    for name, original in (("a", "first"), ("b", "second"), ("c", "first")):
        log = loaded(f"inspect-two-graders/{original}.json")
        del log["eval"]["model_roles"]
        saved(tmp_path / f"{name}.json", log)
    assert credences(contents(tmp_path)) == {"model_graded_qa": [100, 0, 100, 0], "model_graded_qa #2": [100] * 4}


def test_each_part_of_a_score_is_a_judge_and_a_nan_is_no_vote(tmp_path):
    assert credences(contents("inspect/parts.eval"))["style digits"] == [100, 100, 0]
    assert warnings("inspect/parts.eval") == ""
    log = loaded("inspect-no-grade.json")
    values = [{"a": 1, "b": "I"}, {"a": None, "b": "C"}, float("nan"), {"a": 0.25, "b": float("inf")}]
    for sample, value in zip(log["samples"], values, strict=True):
        sample["scores"] = {"s": {"value": value}}
    assert credences(contents(saved(tmp_path / "log.json", log))) == {"s a": [100, -1, -1, 25], "s b": [0, 100, -1, -1]}


def test_a_log_of_the_first_version(workspace, tmp_path):
    log = loaded("inspect-errored.json") | {"version": 1}
    log["results"] = {"scorer": {"name": "choice"}, "metrics": {"accuracy": {"value": 2 / 3}}}
    for sample in log["samples"]:
        sample["score"] = sample.pop("scores")["choice"]
    file = saved(tmp_path / "old.json", log)
    assert board(workspace, file) == {"lab/small": (2, 0, 1)} and "(+0.333)" in warnings(file)


@pytest.mark.parametrize("place", ["input", "scores"])
def test_an_attachment_that_is_cited_over_and_over_is_refused_before_it_takes_memory(place):
    log, cited = loaded("inspect-no-grade.json"), "attachment://a"
    citations = {
        "input": [{"role": "user", "content": cited}] * 8000,
        "scores": {f"s{number}": {"value": 1, "explanation": cited} for number in range(8000)},
    }
    log["samples"][0] |= {place: citations[place], "attachments": {"a": "x" * 1_000_000}}
    tracemalloc.start()
    with pytest.raises(VoirdireError, match="more than 20,000,000 characters of attachments"):
        read(json.dumps(log), "log.json")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100_000_000


def test_each_filter_is_a_judge(tmp_path):
    assert list(credences(contents("logs/lm-two-filters.jsonl")).values()) == [[0] * 3, [100] * 3]
    path, right = (
        f"lm_eval/samples_sums_{DATE}.jsonl",
        {"exact_match (whole)": [0, 100, 0], "exact_match (digits)": [100, 100, 0]},
    )
    assert credences(contents(path)) == right and "in the log" not in warnings(path)
    saved(tmp_path / f"results_{DATE}.json", json.loads((FIXTURES / f"lm_eval/results_{DATE}.json").read_text()))
    older = [{key: value for key, value in line.items() if key not in ("filter", "metrics")} for line in lines(path)]
    assert credences(contents(saved(tmp_path / Path(path).name, *older))) == right
    assert "holds 2 samples, but the log counts 3" in warnings(
        saved(tmp_path / Path(path).name, *older[:2], *older[3:5])
    )


def test_two_tasks_in_one_file_are_not_taken_for_two_filters(tmp_path):
    file = saved(tmp_path / "both.jsonl", *lines("logs/lm-mc2.jsonl"), *lines("logs/lm-passage.jsonl"))
    with pytest.raises(VoirdireError, match="doc_id 0 stands for two documents"):
        contents(file)


def test_a_perplexity_is_no_judge():
    assert credences(contents("logs/lm-loglikelihood.jsonl")) == {"acc": [100, 0, 100, 100]}
    path = f"lm_eval/samples_endings_{DATE}.jsonl"
    assert contents(path).steps["claim"].tolist() == ["boil", "hinge"]
    assert "no judges: perplexity" in warnings(path) and "in the log" not in warnings(path)


def test_a_question_keeps_its_story_but_not_the_examples(workspace):
    shed, barn = contents("logs/lm-passage.jsonl").questions.questions
    assert shed.text.startswith("The shed has a green door.") and barn.text.startswith("The barn has a blue door.")
    path = f"lm_eval/samples_doors_{DATE}.jsonl"
    assert contents(path).questions.questions[1].text == "The barn has a blue door.\n\nWhat colour is the door?"
    assert board(workspace, path) == {"lab/small": (3, 0, 0.33)}
    assert warnings(path).endswith("no judges: acc_norm (mean 0.667).")


def test_partial_credit_on_choices_is_explained(tmp_path):
    first, second = lines("logs/lm-mc2.jsonl")
    file = saved(tmp_path / "mc2.jsonl", first | {"acc": 0.8}, second)
    assert contents(file).questions.questions[0].right == (0, 1)
    assert "0.900 in the log and 1.000 here (+0.100): 2 samples had partial credit" in warnings(file)


@pytest.mark.parametrize(("value", "judged"), [("1.0", 2), (None, 1), ("n/a", 1), (float("nan"), 1), (float("inf"), 1)])
def test_a_metric_counts_only_if_it_is_a_finite_number(workspace, tmp_path, value, judged):
    first, second = lines("logs/lm-acc-norm.jsonl")
    file = saved(tmp_path / "x.jsonl", first | {"acc_norm": value}, second)
    assert board(workspace, file) == {"model of x": (judged, 0, 1)}
