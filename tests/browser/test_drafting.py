from debaters import TEXT, debate
from driving import choose, explorer_ready, matrix, open_page, press, settle, type_in
from playwright.sync_api import expect
from stub_endpoint import StubEndpoint

from voirdire.core.store.endpoints import save_endpoint


def test_from_a_pasted_text_to_a_judged_tree(workspace, address, visitor):
    with StubEndpoint() as stub:
        stub.key, stub.reply = "", debate()
        save_endpoint(workspace, "lab", ["one"], stub.url)
        page = visitor(f"{address}/data?tab=Write+trees")
        settle(page)
        type_in(page, "Root claim", "The train was late.")
        choose(page, "The claim is", "False")
        type_in(page, "Source text", TEXT)
        press(page, "Draft the tree")
        expect(page.get_by_text("This tree is model-written, by lab:one.")).to_be_visible()
        expect(page.get_by_label("Subclaim 2")).to_have_value("Part 2 at 2.")
        press(page, "Have a model judge it", "link")
        choose(page, "Model", "lab:one")
        press(page, "Start judging")
        expect(page.get_by_text("Job 2, done")).to_be_visible()
    press(page, "Explore it", "link")
    explorer_ready(page)
    assert matrix(page) == [0, 1, 0, 0]
    open_page(page, "Errors")
    page.locator(".vd-quote summary").first.click()
    expect(page.locator(".vd-passage mark").first).to_have_text("It left on the dot", use_inner_text=True)
