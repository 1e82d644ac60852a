import gc
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from hypothesis import HealthCheck, settings
from stub_endpoint import StubEndpoint

from voirdire import ROOT
from voirdire.core.formats.reading import read_study_file
from voirdire.core.store.workspace import Workspace

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=30, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# The tests make many objects and little garbage, so the collector's usual 700 has it search in vain.
gc.set_threshold(50_000)

# Read now, before each test gets a workspace of its own.
USERS_HOME = os.environ.get("VOIRDIRE_HOME")


# These go to the workers first, so that the short files at the end even out their loads.
SLOW_FIRST = ("tests/browser/", "/test_real_", "tests/test_", "tests/pages/")
# What `make check` leaves out, beside the tests of the wheel.
HEAVY = ("tests/browser/", "/test_real_", "tests/models/training/", "tests/models/backends/local/")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file stays on one worker, with its server and its data, and so do all the tests that need the wheel."""
    items.sort(key=lambda item: [part in item.nodeid for part in SLOW_FIRST], reverse=True)
    for item in items:
        group = "wheel" if "installed_command" in item.fixturenames else item.nodeid.partition("::")[0]
        item.add_marker(pytest.mark.xdist_group(group))
        if group == "wheel" or any(part in group for part in HEAVY):
            item.add_marker(pytest.mark.heavy)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped in CI: {report.longrepr}"
    return report


def _isolate(patch, folder):
    """No test may reach the developer's workspace, the real API or GitHub, whatever secrets the developer keeps."""
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "VOIRDIRE_")) and "TEST_DATA" not in name]:
        patch.delenv(name)
    patch.setenv("VOIRDIRE_HOME", str(folder))
    patch.setenv("OPENAI_API_KEY", "")
    patch.setenv("OPENAI_BASE_URL", "")
    patch.setenv("VOIRDIRE_MIRROR", str(folder.with_name("no-mirror")))


@pytest.fixture(scope="session", autouse=True)
def blank_database(tmp_path_factory):
    """Migrated once, and copied for each test. This also isolates the servers that several tests share."""
    with pytest.MonkeyPatch.context() as patch:
        _isolate(patch, tmp_path_factory.mktemp("session") / "workspace")
        yield Workspace().file.read_bytes()


@pytest.fixture
def home(tmp_path):
    return tmp_path / "workspace"


@pytest.fixture(autouse=True)
def workspace(home, blank_database, monkeypatch):
    children_before = set(psutil.Process().children())
    _isolate(monkeypatch, home)
    home.mkdir(exist_ok=True)
    (home / "workspace.db").write_bytes(blank_database)
    yield Workspace()
    # Jobs and the live worker outlive whatever started them, by design.
    for child in set(psutil.Process().children()) - children_before:
        with suppress(psutil.Error):
            child.kill()


@pytest.fixture(scope="session")
def real_data():
    """The folder of a public data set: under VOIRDIRE_TEST_DATA, or else among the user's downloads."""
    from platformdirs import user_data_path

    def find(name):
        downloads = Path(USERS_HOME or user_data_path("voirdire", appauthor=False)) / "downloads"
        folder = (ROOT / os.environ.get("VOIRDIRE_TEST_DATA", downloads) / name).resolve()
        if not folder.is_dir():
            pytest.skip(f"No {name} data: set VOIRDIRE_TEST_DATA, or use `voirdire download`.")
        return folder

    return find


@pytest.fixture(scope="session")
def ought(real_data):
    return read_study_file(real_data("ought") / "data.json")


@pytest.fixture
def endpoint(monkeypatch):
    """A loopback stub, configured as the endpoint `stub`."""
    with StubEndpoint() as stub:
        monkeypatch.setenv("VOIRDIRE_ENDPOINT_STUB_URL", stub.url)
        monkeypatch.setenv("VOIRDIRE_ENDPOINT_STUB_KEY", stub.key)
        yield stub


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    # Built from a copy, since setuptools would mix in whatever an earlier build left behind.
    shutil.copytree(
        ROOT, folder / "source", ignore=shutil.ignore_patterns(".venv", ".git", "build", "*.egg-info", ".*_cache")
    )
    subprocess.run(
        [sys.executable, "-m", "build", "--wheel", "--outdir", folder, folder / "source"], check=True, cwd=folder
    )
    shutil.rmtree(folder / "source")
    return next(folder.glob("*.whl"))


@pytest.fixture(scope="session")
def installed_python(wheel, tmp_path_factory):
    venv.create(folder := tmp_path_factory.mktemp("installed"))
    python = folder / "bin/python"
    subprocess.run([sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", wheel], check=True)
    # A path file adds the dependencies without running their folder's own path files, the editable install among them.
    (next(folder.glob("lib/python*/site-packages")) / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    return python


@pytest.fixture
def installed_command(installed_python, monkeypatch):
    """`voirdire` from a built wheel, in an environment that has the dependencies and knows nothing of the checkout."""
    monkeypatch.delenv("PYTHONPATH", raising=False)
    return [str(installed_python.with_name("voirdire"))]
