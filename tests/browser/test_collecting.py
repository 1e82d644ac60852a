import re

from driving import choose, explorer_ready, matrix, open_page, press, settle, type_in
from helpers import TREES_YAML, read
from playwright.sync_api import expect

from voirdire.benchmarks.browser import DASHBOARD, serving
from voirdire.core.store.links import invite, load_collection
from voirdire.core.store.studies import load_study, save_study


def judge(page, credence):
    page.locator("#credence").fill(str(credence))
    page.get_by_label("Explain your answer").fill(f"I say {credence}.")
    if page.get_by_role("radio").count():
        page.get_by_role("radio").first.check()
    with page.expect_navigation():
        page.get_by_role("button", name="Submit").click()


def test_write_a_tree_have_two_people_judge_it_and_explore(workspace, visitor):
    with serving() as address:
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
        page.get_by_test_id("stButtonGroup").get_by_text("1", exact=True).click()
        settle(page)
        press(page, "Remove this version")
        press(page, "Save tree")
        expect(page.get_by_text("Saved “wet-day”")).to_be_visible()

        press(page, "Collect", "tab")
        type_in(page, "New judges, one name a line", "first\nsecond")
        type_in(page, "Judgments wanted on each step", "2")
        type_in(page, "Port", "0")
        press(page, "Start collecting")
        expect(links := page.get_by_role("cell", name="/judge/")).to_have_count(2)
        for link, credence in zip(links.all_inner_texts(), (60, 80), strict=True):
            judging = visitor(link)
            for _ in range(2):
                judge(judging, credence)
            expect(judging.get_by_text("nothing more for you to judge")).to_be_visible()
        expect(page.get_by_text("2 of 2 steps have their 2 judgments")).to_be_visible()

        open_page(page, "Explore")
        explorer_ready(page)
        assert matrix(page) == [1, 0, 0, 0]
        open_page(page, "Errors")
        expect(page.get_by_text("I say 80.")).to_have_count(2)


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
                [response] = [one for one in received if one.status != 303]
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
