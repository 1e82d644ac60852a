"""Installs into empty environments, each with dependencies of its own. Too slow for CI: `make check-installs`."""

import os
import subprocess
import sys

import pytest
from driving import visit_every_page

from voirdire import ROOT
from voirdire.benchmarks.browser import serving

UV = [sys.executable, "-m", "uv"]
# What is run at the lowest versions, unless VOIRDIRE_LOWEST_TESTS names others.
LOWEST_TESTS = os.environ.get("VOIRDIRE_LOWEST_TESTS", "tests/core tests/pages tests/models").split()


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Installs into one new environment, and gives the folder of its commands."""
    monkeypatch.delenv("PYTHONPATH", raising=False)
    subprocess.run([*UV, "venv", "--python", sys.executable, tmp_path / "venv"], check=True, cwd=tmp_path)

    def into_it(*arguments):
        subprocess.run([*UV, "pip", "install", "--python", tmp_path / "venv", *arguments], check=True, cwd=tmp_path)
        return tmp_path / "venv/bin"

    return into_it


def serve_from(commands, visitor):
    with serving([str(commands / "voirdire"), "serve", "--headless", "--port"], commands) as address:
        visit_every_page(visitor(address, color_scheme="light"), "light")


def test_the_wheel(wheel, install, visitor):
    serve_from(install(wheel), visitor)


def test_the_git_url(install, visitor):
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=ROOT, text=True).strip()
    serve_from(install(f"git+{ROOT.as_uri()}@{commit}"), visitor)


@pytest.fixture
def lowest(install, tmp_path):
    """The commands of an environment with the lowest versions that requirements.txt allows, and the test tools."""
    commands = install("--resolution=lowest-direct", "--requirement", ROOT / "requirements.txt")
    versions = subprocess.check_output([*UV, "pip", "freeze", "--python", commands / "python"], text=True)
    (pinned := tmp_path / "lowest.txt").write_text(versions)
    return install("--constraint", pinned, "--editable", f"{ROOT}[dev]")


def test_serving_at_the_lowest_versions(lowest, visitor):
    serve_from(lowest, visitor)


def test_the_tests_at_the_lowest_versions(lowest):
    subprocess.run([lowest / "pytest", "--quiet", *LOWEST_TESTS], check=True, cwd=ROOT)
