import errno
import json
import resource
import shutil
import subprocess
from functools import partial
from pathlib import Path

import pytest
from helpers import COMMAND, cli_error, read, wait_for

from voirdire import ROOT
from voirdire.core.errors import VoirdireError
from voirdire.core.examples import EMBEDDED_STUDIES
from voirdire.core.formats.reading import read_study_file
from voirdire.core.panels.comparison import method_scores
from voirdire.core.store import studies
from voirdire.core.store.appending import append_study
from voirdire.core.store.collaborators import list_collaborators
from voirdire.core.store.jobs import list_jobs
from voirdire.core.store.links import load_collection
from voirdire.core.store.question_sets import load_set
from voirdire.core.store.runs import load_run
from voirdire.core.store.workspace import Workspace

SMALL = "tree,judge,credence,claim\na,x,60,One\nb,x,70,Two\n"


def test_store_rename_append_tag_and_delete(workspace):
    studies.save_study(workspace, read(SMALL))
    with pytest.raises(VoirdireError, match="already a study"):
        studies.save_study(workspace, read(SMALL))
    studies.rename_study(workspace, "study", "'; drop table studies")
    name = next(iter(studies.study_versions(workspace)))
    with pytest.raises(VoirdireError, match="already judged"):
        append_study(workspace, name, read(SMALL))
    append_study(workspace, name, read(SMALL.replace(",x,", ",y,")))
    studies.set_tags(workspace, name, "a", 1, ["odd"], "why")
    stored = studies.load_study(workspace, name)
    assert (stored.size["judgments"], stored.tags["reason"].tolist()) == (4, ["odd"])
    studies.delete_study(workspace, name)
    with workspace.read() as db:
        assert (db.journal_mode, db.table("judgments").count, db.table("tags").count) == ("wal", 0, 0)


def test_a_newer_workspace_is_refused_untouched(workspace):
    with workspace.write() as db:
        db.execute("insert into _sqlite_migrations (migration_set, name, applied_at) values ('voirdire', 'm999', '')")
    before = workspace.file.read_bytes()
    assert "newer version" in cli_error("evaluate", "example")
    assert workspace.file.read_bytes() == before


def test_a_damaged_workspace_is_named(workspace):
    workspace.file.write_bytes(b"not a database" * 100)
    assert "is damaged" in cli_error("evaluate", "example")


def test_a_read_only_workspace_refuses_writes():
    with pytest.raises(VoirdireError, match="demo"):
        studies.save_study(Workspace(read_only=True), read(SMALL))


def assert_only_the_small_study_is_stored(workspace):
    assert studies.load_study(Workspace(), "study").fingerprint == read(SMALL).fingerprint
    with workspace.read() as db:
        assert (db.execute("pragma integrity_check").fetchone(), db.table("judgments").count) == (("ok",), 2)


@pytest.fixture
def big_file(workspace, tmp_path):
    studies.save_study(workspace, read(SMALL))
    rows = (f"t{n // 32},s{n // 8 % 4},j{n % 8},{n % 101}\n" for n in range(192_000))
    (tmp_path / "big.csv").write_text("tree,step,judge,credence\n" + "".join(rows))
    return tmp_path / "big.csv"


def test_an_import_killed_mid_write_leaves_the_workspace_whole(workspace, big_file):
    log = workspace.file.with_name("workspace.db-wal")
    with subprocess.Popen([*COMMAND, "import", big_file]) as importing:
        wait_for(lambda: log.exists() and log.stat().st_size > 100_000)
        importing.kill()
    assert_only_the_small_study_is_stored(workspace)


def test_a_full_disk_is_named_and_loses_nothing(workspace, big_file):
    # A limit on file size makes the kernel refuse writes as a full disk does, and needs no mount.
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))
    done = subprocess.run([*COMMAND, "import", big_file], preexec_fn=limit, capture_output=True, text=True)
    assert done.returncode == 2 and "is full" in done.stderr and "Traceback" not in done.stderr
    assert_only_the_small_study_is_stored(workspace)


def without_room(*arguments):
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (4000, 4000))
    done = subprocess.run([*COMMAND, *arguments], preexec_fn=limit, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_a_full_disk_can_still_be_read(workspace, tmp_path):
    studies.save_study(workspace, read(SMALL))
    assert json.loads(without_room("evaluate", "study", "--json"))["judgments"] == 2
    without_room("export", "study", "--to", tmp_path / "saved.json")
    assert read_study_file(tmp_path / "saved.json").fingerprint == read(SMALL).fingerprint


@pytest.mark.parametrize("state", ["absent", "current", "with a log", "of the first format"])
def test_a_workspace_that_cannot_be_written_is_read_and_left_untouched(tmp_path, monkeypatch, state):
    folder, name = tmp_path / "fixed", {"absent": "example", "of the first format": "pilot"}.get(state, "study")
    if state == "of the first format":
        shutil.copytree(ROOT / "tests/fixtures/workspace-1", folder)
    elif state != "absent":
        with (source := Workspace(tmp_path / "source")).read():  # an open reader keeps what follows in the log
            studies.save_study(source, read(SMALL))
            if state == "with a log":
                shutil.copytree(source.folder, folder, ignore=shutil.ignore_patterns("*-shm"))
        if state == "current":
            shutil.copytree(source.folder, folder)
    before = {file: file.read_bytes() for file in folder.glob("*")}

    def refuse(*_, **__):  # permissions would not stop root
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(Path, "mkdir", refuse)
    assert len(studies.load_study(Workspace(folder), name).judgments) > 0
    with pytest.raises(VoirdireError, match="Read-only file system"):
        studies.delete_study(Workspace(folder), name)
    assert {file: file.read_bytes() for file in folder.glob("*")} == before


@pytest.mark.parametrize(
    "damage",
    [
        "update studies set about = '{'",
        "update studies set about = json_set(about, '$.min_judgments', 'x')",
        "update steps set depth = 'deep'",
        "update steps set parent = 'gone'",
        "update steps set claim = cast(x'ff' as text)",
        "update truths set credence = 700",
        "update trees set metadata = '[1]'",
        "update judgments set credence = null",
        "delete from judges",
        "delete from trees",
        "insert into plans select key, '{}' from studies",
    ],
)
def test_a_damaged_row_gives_a_message_and_hides_no_other_study(workspace, damage):
    studies.save_study(workspace, read("tree,judge,credence,truth\na,x,60,true\nb,x,70,false\n"))
    with workspace.write() as db:
        db.execute(damage)
    assert "is damaged" in cli_error("evaluate", "study")
    assert studies.study_sizes(workspace)["Study"].tolist() == ["study", *EMBEDDED_STUDIES]


def test_the_first_formats_workspace_opens_whole(tmp_path):
    shutil.copytree(ROOT / "tests/fixtures/workspace-1", tmp_path / "old")
    old = Workspace(tmp_path / "old")
    stored = studies.load_study(old, "pilot")
    assert [len(part) for part in (stored.trees, stored.judgments, stored.tags, stored.plans, stored.retired)] == [
        2,
        12,
        1,
        1,
        2,
    ]
    assert list(load_collection(old, "pilot").tokens) == ["simulated-guest"]
    assert [question.right for question in load_set(old, "quiz").questions] == [(1,), (0,)]
    assert sorted(collaborator.name for collaborator in list_collaborators(old)) == ["always-a", "always-b"]
    assert method_scores(load_run(old, "quiz-test-1"))["always-a"]["question_accuracy"] == 0.5
    assert [job.state for job in list_jobs(old)] == ["done"]
