import sys

from driving import press, visit_every_page
from playwright.sync_api import expect

from voirdire import ROOT
from voirdire.benchmarks.browser import serving
from voirdire.benchmarks.crowd import crowded_demo


def test_streamlit_run_serves_every_page(visitor):
    command = [sys.executable, "-m", "streamlit", "run", "app.py", "--server.headless=true", "--server.port"]
    with serving(command, ROOT) as address:
        visit_every_page(visitor(address, color_scheme="light"), "light")


def test_an_installed_voirdire_serves_every_page(visitor, installed_command, tmp_path):
    with serving([*installed_command, "serve", "--headless", "--port"], tmp_path) as address:
        visit_every_page(visitor(address, color_scheme="dark"), "dark")


def test_the_password_guards_every_page(visitor):
    with serving(VOIRDIRE_PASSWORD="open sésame") as address:
        page = visitor(f"{address}/data")
        for typed, answer in (("guess", "That is not the password."), ("open sésame", "What data do you have?")):
            expect(page.get_by_role("textbox", name="Password")).to_be_visible()
            assert not page.get_by_role("tab").count()
            page.get_by_role("textbox", name="Password").fill(typed)
            press(page, "Enter")
            expect(page.get_by_text(answer)).to_be_visible()


def test_visitors_to_a_demo_keep_their_own_settings(browser, workspace):
    assert crowded_demo(browser, workspace, visitors=3) == []
