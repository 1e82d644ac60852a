from app_pages import labelled, shown, text_of
from streamlit.testing.v1 import AppTest

from voirdire.core.store.jobs import insert_job, update_job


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
