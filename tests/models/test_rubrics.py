"""A rubric from its file to stored judgments."""

import pytest
from app_pages import labelled, shown, text_of
from batch_replies import answer_lines, requests_in, write_lines
from helpers import cli, cli_error
from stub_endpoint import prompt_of

from voirdire import core as vd
from voirdire.core.formats.rubric_file import read_rubric, rubric_text, starters
from voirdire.core.store.jobs import list_jobs
from voirdire.models import notebook

ANSWERS = "id,question,output,reference\na,2+2?,4,4\nb,3+3?,{reference} seven,6\nc,1+1?,2,2\n"
PAIRS = "tree,claim,output_a,output_b\np,Greet.,GOOD,BAD\nq,Thank.,BAD,GOOD\n"


@pytest.fixture
def written(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def rubric(question="Q: {question} A: {output}", scale="1:5", name="quality"):
    return f"name: {name}\nquestion: |\n  {question}\nscale: {scale}\n"


def values(study, judge, criterion=None):
    study = vd.load(study).on(criterion)
    own = study.judgments[study.judgments["judge"] == judge]
    return [study.scale.words(value) for value in study.scale.values(own[study.scale.column])]


@pytest.mark.parametrize(
    ("typed", "answers"),
    [
        ("1:5", "12345"),
        ("1 to 3", "123"),
        ("[1, 2, 3]", "123"),
        ("[yes, no]", ["yes", "no"]),
        ("on, off", ["on", "off"]),
    ],
)
def test_a_scale_means_what_was_typed(typed, answers):
    found = read_rubric(rubric(scale=typed))
    assert found.scale.categories == tuple(answers) and read_rubric(rubric_text(found)) == found


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name: a\nquestion: Task: {claim}\nscale: 1:5", "not valid YAML on line 2"),
        ("name: a\nscale: 1:5", "question is missing"),
        (rubric() + "scael: 2", "scael is not a known key"),
        (rubric(scale="[good]"), "list of different categories"),
        (rubric() + "swap: [question, output]", "to swap, name two slots"),
        (
            rubric("Is {ouptut} right?"),
            "{ouptut}, but no item of “answers” has that. The slots are: {output}, {question}",
        ),
        (rubric("Is it right?"), "has no slot"),
        (rubric("{output} is {Truth}"), "would show the judge the truth"),
    ],
)
def test_a_faulty_rubric_stops_before_anything_is_sent_or_stored(workspace, endpoint, written, text, cause):
    said = cli_error("judge", written("answers.csv", ANSWERS), "--model=stub:one", "--rubric", written("r.yaml", text))
    assert cause in said and not endpoint.requests and not list_jobs(workspace)


@pytest.mark.parametrize("slot", ["gold", "copy", "code"])
def test_a_slot_that_holds_the_truth_under_another_name_is_refused(written, slot):
    rows = [f"i{n},text {n},{'ab'[n % 2]},{'AB'[n % 2]},k{n % 2}" for n in range(12)]
    file = written("items.csv", "\n".join(["item,claim,gold,copy,code", *rows]))
    name = vd.save(vd.load(file, layout="unjudged"))
    with pytest.raises(vd.VoirdireError, match="would show the judge the truth"):
        notebook.preview(name, "batch:large", rubric(f"{{claim}} {{{slot}}}", "[a, b]"))


def test_the_preview_is_what_is_sent_and_a_four_is_a_four(endpoint, written):
    endpoint.reply = lambda _: "It is close. Answer: 4"
    text = rubric('{{Question}} gives { output }. As {"score": 1} or \\{x}.')
    asking = "judge", written("answers.csv", ANSWERS), "--model=stub:one", "--rubric", written("r.yaml", text)
    previewed = cli(*asking, "--preview", "--limit=2", "--json")["prompts"]
    assert previewed[1].startswith('3+3? gives {reference} seven. As {"score": 1} or {x}.') and not endpoint.requests
    assert cli(*asking, "--limit=2", "--json")["judgments"] == 2
    assert sorted(map(prompt_of, endpoint.requests)) == sorted(previewed)
    assert cli(*asking, "--json")["judgments"] == 1 and values("answers", "stub:one") == ["4"] * 3
    assert "unfilled" in cli_error("judge", "answers", "--model=stub:one", "--prompt", written("p.txt", "See {output}"))


def test_a_changed_rubric_is_a_new_version_and_another_name_another_criterion(endpoint, written):
    def judged(text, answer):
        endpoint.reply = lambda _: f"Answer: {answer}"
        return notebook.judge(file, "stub:one", text, name="grader")

    file = written("answers.csv", ANSWERS)
    assert judged(rubric(), 2)["judge"] == "grader"
    assert judged(rubric("Strictly: {output}"), 1)["judge"] == "grader v2"
    assert judged(rubric(), 5)["judgments"] == 0
    further = judged(rubric("Polite? {output}", "[yes, no]", "polite"), "no")
    assert (further["judge"], further["criterion"]) == ("grader", "polite")
    assert [values("answers", *whose)[0] for whose in (["grader"], ["grader v2"], ["grader", "polite"])] == [
        "2",
        "1",
        "no",
    ]
    with pytest.raises(vd.VoirdireError, match="has another scale"):
        judged(rubric(scale="1:10"), 7)


def test_a_files_truths_come_onto_the_rubrics_scale_and_the_rubric_outlasts_an_export(endpoint, written, tmp_path):
    endpoint.reply = lambda _: "Answer: yes"
    file = written("checked.csv", "id,question,output,reference,truth\na,2+2?,4,4,pass\nb,3+3?,7,6,fail\nc,1?,1,1,\n")
    for _ in range(2):
        cli("judge", file, "--model=stub:one", "--rubric=correctness")
    assert vd.load("checked").trees["category"].tolist() == ["yes", "no", ""]
    for suffix in ("csv", "json"):
        cli("export", "checked", "--to", copy := tmp_path / f"copy.{suffix}")
        assert notebook.preview(copy, "batch:x") == notebook.preview("checked", "batch:x")


def test_a_pair_is_asked_in_both_orders_through_a_batch_and_mapped_back(written, tmp_path):
    job = cli("judge", written("pairs.csv", PAIRS), "--model=batch:large", "--rubric=pair", "--json")
    requests = requests_in(job["requests"])
    assert len(requests) == 4

    def reply(body):
        prompt = prompt_of(body)
        return "Answer: tie" if "Thank." in prompt else "Answer: A" if "Answer A: GOOD" in prompt else "Answer: B"

    cli("jobs", "answer", job["job"], write_lines(tmp_path / "replies.jsonl", answer_lines(requests, reply)))
    study = vd.load("pairs")
    said = study.keyed_judgments().set_index(["tree", "variant"])["choice"].to_dict()
    assert said == {(item, order): own for item, own in (("p", "A"), ("q", "tie")) for order in study.about.variants}
    assert set(study.about.variants.values()) == {"order"}


def test_the_page_previews_a_rubric_and_names_a_wrong_slot(written):
    app = shown("models", tab="Run", on="study", study=vd.save(written("answers.csv", ANSWERS)))
    labelled(app.selectbox, "What it is asked").select("Rubric: correct against a reference").run()
    assert app.code[0].value.startswith("Question: 2+2?\nReference answer: 4\nGiven answer: 4")
    labelled(app.button, "Save the rubric").click().run()
    assert vd.load("answers").criterion == read_rubric(starters()["correctness"])
    labelled(app.text_area, "Question").set_value("{nothing}").run()
    assert "has the slot {nothing}" in text_of(app) and "Start judging" not in [button.label for button in app.button]
