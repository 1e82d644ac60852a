"""The registry, the cache's pinned keys, and jobs of every age."""

import json
import pickle
import sys
from dataclasses import replace

import pytest
from app_pages import labelled, shown, text_of
from helpers import TREES_YAML, cli
from stub_endpoint import prompt_of

from voirdire.core.judgments.criterion import Criterion
from voirdire.core.judgments.judgment import Judgment
from voirdire.core.panels.opinions import Opinion
from voirdire.core.panels.questions import Question
from voirdire.core.store.jobs import insert_job, load_job
from voirdire.core.store.replies import cache_replies, cached_replies
from voirdire.core.studies.step_view import StepView
from voirdire.models.backends import kinds, registry
from voirdire.models.backends.cache import cache_key
from voirdire.models.jobs.control import detached, machine_lock
from voirdire.models.jobs.kinds import read_spec
from voirdire.models.members import ModelPool
from voirdire.models.messages import Reply
from voirdire.models.prompts import multiple_choice
from voirdire.models.step_prompts import STEP, step_prompt

CHOICE = multiple_choice(Question("q", "Which tree?", ("oak", "elm"), context="It has lobes."), True)
GRADED = step_prompt(StepView("It rained.", "`We ran`"), Criterion(), STEP, True)
# As version 0.1.0 computed them.
CHOICE_KEY = "aa434c61149b75e281fa705ad2d5d0f9b63a4db49187cd19d256b0239077b5cb"
REPEAT_KEY = "0227ac4b57b2149b8d4d1dc2efeeb8768c07e16979c06f67c076f26f420aad76"
GRADED_KEY = "7156d6eb74e8170025591e1a367d2b235d01141680883af7b1710d1c81dac830"

COIN = """
from voirdire.models.backends.base import Backend, Reply
from voirdire.models.backends.registry import register_backend


@register_backend("coin:SIDE", "Always says the same.", lambda model: model.startswith("coin:"), lambda: ["coin:heads"])
class Coin(Backend):
    identity = "coin"

    def __init__(self, seat):
        pass

    def respond(self, prompts):
        yield {position: Reply(0, (0.9, 0.1)) for position in range(len(prompts))}
"""


@pytest.fixture
def lab(workspace, monkeypatch):
    monkeypatch.setenv("VOIRDIRE_ENDPOINT_LAB_URL", "https://lab.invalid/v1")
    pool = ModelPool(workspace)
    return pool.asker(pool.member("lab:one"))


@pytest.fixture
def trees(tmp_path):
    (tmp_path / "trees.yaml").write_text(TREES_YAML)
    return cli("import", tmp_path / "trees.yaml", "--json")["name"]


def test_a_back_end_in_one_file_is_in_the_commands_and_on_the_pages(trees, tmp_path, monkeypatch, request):
    (tmp_path / "coin.py").write_text(COIN)
    monkeypatch.setattr(kinds, "__path__", [*kinds.__path__, str(tmp_path)])
    request.addfinalizer(lambda: (registry.KINDS.pop("coin:SIDE"), sys.modules.pop(f"{kinds.__name__}.coin")))
    assert cli("endpoints", "--json")["backends"]["coin:SIDE"] == "Always says the same."
    assert cli("judge", trees, "--model=coin:heads", "--json")["judgments"] == 7
    assert "coin:heads" in labelled(shown("models", tab="Judge a study").selectbox, "Model").options
    assert "Always says the same." in text_of(shown("models", tab="Endpoints"))


def test_cache_keys_are_those_that_replies_were_paid_for_under(lab):
    keys = [cache_key(lab.backend, *asked) for asked in ((CHOICE, 0), (CHOICE, 1), (GRADED, 0))]
    assert keys == [CHOICE_KEY, REPEAT_KEY, GRADED_KEY]
    assert cache_key(lab.backend, replace(CHOICE, stem="other", groups=("tree",))) == CHOICE_KEY


def released(**fields):
    blank = {"choice": None, "probabilities": [], "analysis": "", "raw": "", "failure": ""}
    return {**blank, "transient": False, "truncated": False, "tokens": 17, **fields}


def test_old_replies_are_read_again_and_old_failures_are_ignored(workspace, lab):
    def found(key, prompt, **fields):
        cache_replies(workspace, {key: released(**fields)})
        return lab.look_up([prompt])[2].get(key)

    misread = found(GRADED_KEY, GRADED, raw="Answer: 8 out of 10", choice=1, probabilities=[0.08, 0.92])
    assert (misread.choice, misread.probabilities[0], misread.tokens) == (0, 0.8, 17)
    assert found(GRADED_KEY, GRADED, raw="Answer: 70% - 80%", choice=0, probabilities=[0.7, 0.3]) is None
    assert found(CHOICE_KEY, CHOICE, raw="A", choice=0, probabilities=[0.7, 0.3]).probabilities == (0.7, 0.3)
    other = found(CHOICE_KEY, CHOICE, raw="(A) is wrong, so I pick B.", choice=0, probabilities=[0.7, 0.3])
    assert (other.choice, other.probabilities) == (1, ())
    assert found(CHOICE_KEY, CHOICE, failure="error 400: bad content") is None


def test_a_cached_reply_has_these_fields(workspace, endpoint):
    pool = ModelPool(workspace)
    asker = pool.asker(pool.member("stub:one"))
    asker.ask([CHOICE], "")
    [stored] = cached_replies(workspace, [cache_key(asker.backend, CHOICE)]).values()
    released = "model choice probabilities analysis raw truncated tokens answer_mass cut_off"
    assert " ".join(stored) == f"{released} analysis_log_probability"


SETTINGS = {"prompts": {}, "average_orders": True, "remove_letter_prior": False, "write_reasons": True}
PANEL = {"collaborators": ["stub:one"], "detective": None, "split": "dev", "limit": 2, "repeats": 1, "shuffles": 0}
PANEL |= {"prompting": "multiple", "with_analysis": True, "settings": SETTINGS}
RECIPE = {
    "learning_rate": 0.002,
    "batch_size": 8,
    "context_tokens": 512,
    "analysis_tokens": 48,
    "epochs": 3,
    "steps": 100,
    "eight_bit": False,
    "rank": 16,
    "frozen_share": 0.5,
    "answer_weight": 8,
    "prompting": "multiple",
    "with_analysis": True,
    "seed": 0,
}
TRAINING = {"set": "civpro", "model": "stub:one", "recipe": RECIPE}
RELEASED_SPECS = {
    "run": {"set": "civpro", "panel": PANEL},
    "judge": {"study": "trees", "model": "stub:one", "depth": None, "detective": False, "panel": None, "explain": True},
    "zero-shot": {**TRAINING, "name": "plain", "dev_limit": 2},
    "experiment": {**TRAINING, "kind": "prompting", "dev_limit": 2},
    "train": {**TRAINING, "name": "tuned"},
    "pipeline": {**TRAINING, "name": "tuned", "panel": PANEL},
    "reasons": {"run": "civpro-test-1", "position": 0},
}


def test_released_jobs_are_listed_and_those_of_endpoints_resume_while_the_machine_is_taken(workspace, endpoint, trees):
    with workspace.write() as db:
        ids = {kind: insert_job(db, kind, spec, read_spec(kind, spec).title) for kind, spec in RELEASED_SPECS.items()}
    listed = cli("jobs", "--json")["jobs"]
    assert {job["kind"]: job["spec"] for job in listed if job["state"] == "interrupted"} == RELEASED_SPECS
    endpoint.reply = lambda body: "Answer: 70" if "per cent" in prompt_of(body) else "Answer: A"
    with machine_lock(workspace):
        for kind in ("run", "judge", "zero-shot", "experiment"):
            cli("jobs", "resume", ids[kind])
            assert load_job(workspace, ids[kind]).state == "done"
    assert "lying" not in json.dumps(endpoint.requests)


def test_a_job_leaves_the_console_on_windows_and_the_session_elsewhere():
    new_process_group, no_window = 0x200, 0x08000000
    assert detached("win32") == {"creationflags": new_process_group | no_window}
    assert detached("linux") == detached("darwin") == {"start_new_session": True}


def test_replies_and_opinions_are_judgments_that_keep_their_released_arguments():
    reply, opinion = Reply(1, (0.2, 0.8), "Lobes.", "B"), Opinion(1, (0.2, 0.8), (False, True), "Lobes.", "B")
    for one, name in ((reply, "choice"), (opinion, "answer")):
        assert isinstance(one, Judgment)
        assert (one.value, one.probabilities, one.explanation, one.raw) == (1, (0.2, 0.8), "Lobes.", "B")
        changed = replace(one, **{name: None}, analysis="", failure="hedged")
        assert (getattr(changed, name), changed.analysis, changed.failure_kind) == (None, "", "unusable")
        assert pickle.loads(pickle.dumps(one)) == one == replace(one)
