import re
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from subprocess import PIPE
from threading import Thread

import psutil
import pytest
from driving import choose, explorer_ready, matrix, open_page, press, settle, type_in
from helpers import COMMAND, TREES_YAML, read, wait_for
from playwright.sync_api import expect

from voirdire.benchmarks.browser import DASHBOARD, free_port, serving
from voirdire.core.judgments.criterion import Criterion
from voirdire.core.judgments.scales.rating import Rating
from voirdire.core.store.appending import append_study
from voirdire.core.store.links import Site, invite, load_collection
from voirdire.core.store.studies import delete_study, load_study, save_study
from voirdire.core.studies.about import About
from voirdire.core.studies.study import Study


def judge(page, credence, button="Submit"):
    page.locator("#credence").fill(str(credence))
    page.get_by_label("Explain your answer").fill(f"I say {credence}.")
    if page.get_by_role("radio").count():
        page.get_by_role("radio").first.check()
    with page.expect_navigation():
        page.get_by_role("button", name=button).click()


def test_write_a_tree_have_two_people_judge_it_and_explore(workspace, address, visitor):
    page = visitor(f"{address}/data?tab=Write+trees")
    type_in(page, "Tree's name", "wet-day")
    type_in(page, "Root claim", "It rained.")
    type_in(page, "Source text", "We ran for shelter, and were soaked anyway.")
    choose(page, "The claim is", "True")
    page.get_by_test_id("stButtonGroup").get_by_text("2", exact=True).click()
    press(page, "Add this version")
    press(page, "Add a subclaim")
    type_in(page, "Subclaim 1", "They got wet.")
    type_in(page, "Quotes, one a line", "were drenched", nth=1)
    expect(page.get_by_text("“were drenched” is not in the source text.")).to_be_visible()
    type_in(page, "Quotes, one a line", "were soaked", nth=1)
    page.go_back()
    settle(page)
    assert "draft=" not in page.url
    page.go_forward()
    page.reload()
    expect(page.get_by_label("Subclaim 1")).to_have_value("They got wet.")
    press(page, "Save tree")
    expect(page.get_by_text("Saved “wet-day” in “my-study”. Depth 1 had no evidence")).to_be_visible()

    press(page, "Collect", "tab")
    type_in(page, "New judges, one name a line", "first\nsecond")
    type_in(page, "Judgments wanted on each step", "3")
    type_in(page, "Port", "0")
    press(page, "Start collecting")
    expect(page.get_by_text("Invite at least 1 more")).to_be_visible()
    type_in(page, "Judgments wanted on each step", "2")
    press(page, "Save judges and target")
    expect(links := page.get_by_role("cell", name="/judge/")).to_have_count(2)
    sent = links.all_inner_texts()
    press(page, "Stop collecting")
    expect(page.get_by_text("The collection is stopped")).to_be_visible()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    press(page, "Copy the link of first")
    assert page.evaluate("navigator.clipboard.readText()") == sent[0]
    press(page, "Start collecting")
    expect(page.get_by_role("button", name="Stop collecting")).to_be_visible()
    for link, credence in zip(sent, (60, 80), strict=True):
        judging, marked = visitor(link), 0
        for _ in range(2):
            marked += judging.get_by_text("Verified to be in the source text").count()
            judge(judging, credence)
        assert marked == 1
        expect(judging.get_by_text("nothing more for you to judge")).to_be_visible()
    expect(page.get_by_text("2 of 2 steps have their 2 judgments")).to_be_visible()

    open_page(page, "Explore")
    explorer_ready(page)
    assert matrix(page) == [1, 0, 0, 0]
    open_page(page, "Errors")
    expect(page.get_by_text("I say 80.")).to_have_count(2)

    server = load_collection(workspace, "my-study").server
    delete_study(workspace, "my-study")
    wait_for(lambda: not server.is_running())


def test_editing_loses_no_judgment_and_a_plan_says_what_confirms_it(workspace, address, visitor):
    rows = "t,true,Old,x,60\nbare,true,,x,40\n"
    save_study(workspace, read("tree,truth,claim,judge,credence\n" + rows))
    save_study(workspace, read("tree,truth,judge,credence\nearly,true,x,60\n", "other.csv"))
    older, newer = (visitor(f"{address}/data?tab=Write+trees&study=study&tree=t") for _ in range(2))
    type_in(older, "Source text", "From the older tab.")
    newer.get_by_label("Root claim").fill("New")
    press(newer, "Save tree")
    expect(newer.get_by_text("Not saved yet. Saving retires 1 judgment")).to_be_visible()
    assert load_study(workspace, "study").retired.empty
    press(newer, "Retire 1 judgment and save")
    newer.get_by_text("Retired judgments (1)").click()
    expect(newer.get_by_role("cell", name="Old", exact=True)).to_be_visible()

    press(older, "Save tree")
    expect(older.get_by_text("has been changed elsewhere")).to_be_visible()
    assert load_study(workspace, "study").root_claims == {"t": "New"}
    press(older, "Go on with my version")
    press(older, "Save tree")
    expect(older.get_by_text("Restored 1 judgment.")).to_be_visible()

    choose(older, "Item", "bare")
    choose(older, "The claim is", "False")
    press(older, "Save tree")
    expect(older.get_by_text("Saved “bare”")).to_be_visible()
    study = load_study(workspace, "study")
    assert (study.trees["truth"].tolist(), len(study.judgments)) == ([True, False], 2)

    older.goto(f"{address}/reliability?tab=Plan+a+study&study=study")
    press(older, "Freeze this plan")
    choose(older, "Score against it", "other")
    expect(older.get_by_text("“other” has no item that is new since the plan")).to_be_visible()
    append_study(workspace, "other", read("tree,truth,judge,credence\nlate,true,x,60\nunknown,,x,70\n"))
    older.reload()
    choose(older, "Score against it", "other")
    for said in ("Confirmatory: scored on 1 item", "1 new item went unscored", "Panel: people. Judges left out"):
        expect(older.get_by_text(said)).to_be_visible()
    press(older, "Withdraw")
    press(older, "Yes, withdraw")
    expect(older.get_by_text("Withdrawn on")).to_be_visible()
    expect(older.get_by_text("Confirmatory")).to_have_count(0)


@contextmanager
def reverse_proxy(upstream, prefix):
    """Serves `upstream` under `prefix`, as nginx does by default: under its own Host, and rewriting nothing else."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if not self.path.startswith(f"{prefix}/"):
                return self.send_error(404)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = {name: value for name, value in self.headers.items() if name != "Host"}
            with closing(HTTPConnection(upstream)) as connection:
                connection.request(self.command, self.path.removeprefix(prefix), body, headers)
                reply = connection.getresponse()
                self.send_response_only(reply.status)
                for name, value in reply.getheaders():
                    self.send_header(name, value)
                self.end_headers()
                return self.wfile.write(reply.read())

        do_POST = do_GET

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as proxy:
        Thread(target=proxy.serve_forever, daemon=True).start()
        yield f"http://localhost:{proxy.server_port}{prefix}"
        proxy.shutdown()


def test_a_judge_behind_a_proxy_corrects_an_answer_and_loses_nothing_typed(workspace, browser):
    steps = [{"tree": "c", "step": str(n), "position": n, "claim": f"Line {n}."} for n in (1, 2, 3)]
    save_study(workspace, Study("sums", [{"tree": "c", "context": "Add them."}], steps, [], {}))
    port = str(free_port())
    with reverse_proxy(f"localhost:{port}", "/lab") as public, browser.new_context() as context:
        command = [
            *COMMAND,
            "collect",
            "sums",
            "--target=1",
            "--host=localhost",
            "--port",
            port,
            "--public-url",
            public,
        ]
        with psutil.Popen(command, stdout=PIPE, text=True) as server, ExitStack() as ending:
            ending.callback(server.kill)
            link, page = server.stdout.readline().split()[-1], context.new_page()
            assert link.startswith(f"{public}/judge/")
            page.goto(link)
            judge(page, 10)
            assert all(text in page.content() for text in ("Add them.", "Line 1.")) and "Line 3" not in page.content()
            page.go_back()
            expect(page.locator("h1")).to_have_text("Line 1.")
            expect(page.locator("#credence")).to_have_value("10")
            judge(page, 20, "Correct my answer")
            expect(page.get_by_role("status")).to_contain_text("has been corrected")
            expect(page.locator("#credence")).to_have_value("")

            stale = context.new_page()
            stale.goto(page.url)
            limits = server.rlimit(psutil.RLIMIT_FSIZE)
            server.rlimit(psutil.RLIMIT_FSIZE, (0, limits[1]))  # as on a full disk
            judge(page, 70)
            expect(page.get_by_role("alert")).to_contain_text("could not be stored")
            expect(page.get_by_label("Explain your answer")).to_have_value("I say 70.")
            server.rlimit(psutil.RLIMIT_FSIZE, limits)
            for credence in (70, 90):
                judge(page, credence)
            judge(stale, 5)
            expect(stale.get_by_role("alert")).to_contain_text("was not stored")
            expect(stale.get_by_text("I say 5.")).to_be_visible()
            assert page.url.startswith(public) and page.goto(link.replace(public, f"http://localhost:{port}")).ok
    assert load_study(workspace, "sums").judgments["credence"].tolist() == [20, 70, 90]
    assert load_collection(workspace, "sums").site == Site("localhost", int(port), public)


def test_a_rating_has_named_ends_and_outlasts_a_stopped_collection(workspace, visitor):
    study = read("tree,claim,judge,credence\nt,Clear.,,\n")
    criterion = Criterion("clarity", question="How clear is it?", scale=Rating(ends=(1, 4)))
    save_study(workspace, replace(study, about=About(criteria=(criterion,))))
    invite(workspace, "study", ["first"], 1)
    with serving([*COMMAND, "collect", "study", "--port"]) as address:
        page = visitor(f"{address}/judge/{load_collection(workspace, 'study').tokens['first']}")
        expect(page.locator(".options label")).to_have_text(["1 (lowest)", "2", "3", "4 (highest)"])
        page.get_by_role("radio", name="2").check()
        page.get_by_label("Explain your answer").fill("Muddled.")
        page.context.set_offline(True)  # to the browser, a server that has stopped
        page.get_by_role("button", name="Submit").click()
        expect(page.get_by_role("alert")).to_contain_text("Your answer stays here")
        page.context.set_offline(False)
        page.reload()
        page.get_by_role("button", name="Submit").click()
        page.get_by_role("link", name="Change your last answer").click()
        expect(page.get_by_role("radio", name="2")).to_be_checked()
    [stored] = load_study(workspace, "study").judgments.itertuples()
    assert (stored.credence, stored.explanation, stored.contaminated) == (pytest.approx(100 / 3), "Muddled.", False)


def test_a_double_click_destroys_one_thing(workspace, address, visitor):
    save_study(workspace, read(TREES_YAML, "t.yaml"))
    invite(workspace, "t", ["first", "second", "third"])
    page = visitor(f"{address}/data?tab=Collect&study=t")
    choose(page, "Revoke the link of", "second")
    press(page, "Revoke")
    page.get_by_role("button", name="Yes, revoke").dblclick(delay=60)
    expect(page.get_by_role("button", name="Revoke")).to_have_count(0)
    settle(page)
    assert list(load_collection(workspace, "t").tokens) == ["first", "third"]

    press(page, "Write trees", "tab")
    press(page, "Add a rebutting claim")
    type_in(page, "Rebutting claim 1", "Goes.")
    page.get_by_role("button", name="Add a rebutting claim").last.click()
    type_in(page, "Rebutting claim 2", "Stays.")
    press(page, "Remove")
    page.get_by_role("button", name="Yes, remove").hover()
    for count in (1, 2):  # the page is drawn again between the two clicks
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        settle(page)
    expect(page.get_by_label("Rebutting claim 1")).to_have_value("Stays.")


def test_a_judges_browser_receives_one_step_and_nothing_else(workspace, visitor):
    study = read(TREES_YAML, "t.yaml")
    save_study(workspace, study)
    invite(workspace, "t", ["first", "second"], 9)
    texts = {*study.steps["claim"], "the platform clock", "ten o'clock train", "on the dot", "for shelter"}
    with serving([*DASHBOARD[:3], "collect", "t", "--port"]) as address:
        for token in load_collection(workspace, "t").tokens.values():
            page, received = visitor("about:blank"), []
            page.on("response", received.append)
            page.goto(f"{address}/judge/{token}")
            while page.locator("form").count():
                [response] = [one for one in received if one.status != 303 and one.request.method != "HEAD"]
                everything = (response.text() + str(response.all_headers())).replace("&#39;", "'")
                assert not re.search("late-train|wet-day|We took|soaked|I say|truth", everything)
                claim = page.locator("h1").inner_text()
                own = " ".join(study.steps.query("claim == @claim")["evidence"]) + claim
                own += "The clock was slow. It was the ten o'clock." * ("Subclaims" in everything)
                assert {text for text in texts if text in everything} <= {text for text in texts if text in own}
                received.clear()
                judge(page, 70)
        for path in ("", "explore", "data", "_stcore/health", "judge/guess"):
            assert page.goto(f"{address}/{path}").status == 404
    assert len(load_study(workspace, "t").judgments) >= 4
