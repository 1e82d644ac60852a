from app_pages import labelled, shown, text_of
from batch_replies import answer_lines, requests_in, write_lines
from helpers import TREES_YAML, cli, wait_for
from streamlit.testing.v1 import AppTest

from voirdire.core.store.jobs import insert_job, load_job, update_job


def stored_job(workspace, kind, spec, title, **changes):
    with workspace.write() as db:
        job = insert_job(db, kind, spec, title)
    update_job(workspace, job, **changes)


def test_an_incomplete_job_says_why_offers_to_resume_and_leads_to_no_result(workspace):
    result = '{"run": "half", "methods": {}}'
    stored_job(workspace, "run", {}, "Run", state="incomplete", error="The server left 3 unanswered.", result=result)
    app = shown("models", tab="Jobs")
    assert "The server left 3 unanswered." in text_of(app) and not app.main.get("page_link")
    assert not labelled(app.button, "Resume").disabled and not labelled(app.button, "Finish without them").disabled


def test_a_tab_shows_only_its_own_jobs(workspace):
    for kind in ("prompting", "analysis"):
        stored_job(workspace, "experiment", {"kind": kind}, f"Compare {kind}", state="incomplete")
    script = "from voirdire.pages.parts.work import jobs; jobs.watch(['experiment'], spec={'kind': 'prompting'})"
    text = text_of(AppTest.from_string(script, default_timeout=120).run())
    assert "Compare prompting" in text and "Compare analysis" not in text


def test_a_batch_is_finished_without_its_missing_replies(workspace, tmp_path):
    (tmp_path / "trees.yaml").write_text(TREES_YAML)
    requests = requests_in(cli("judge", tmp_path / "trees.yaml", "--model=batch:big", "--json")["requests"])
    cli("jobs", "answer", 1, write_lines(tmp_path / "a.jsonl", answer_lines(requests[1:], lambda _: "Answer: 70")))
    labelled(shown("models", tab="Jobs").button, "Finish without them").click().run()
    wait_for(lambda: load_job(workspace, 1).state == "done")
    assert load_job(workspace, 1).result["failures"] == {"server": 1}
