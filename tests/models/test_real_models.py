"""Real small models from the Hugging Face Hub, untuned."""

from typing import Annotated, Literal

import pytest
from helpers import CAUSAL, SEQ2SEQ, TREES_YAML, cli, cli_error, wait_for
from pydantic import BaseModel, Field

from voirdire.core.panels.questions import Question
from voirdire.core.store.studies import load_study
from voirdire.models.jobs.control import machine_lock
from voirdire.models.live import live_verdict, request_verdict
from voirdire.models.members import ModelPool
from voirdire.models.messages import Prompt
from voirdire.models.panel import PanelSpec


def test_a_live_verdict_waits_for_the_machine(workspace):
    question = Question("live", "What colour is snow?", ("white", "green"))
    with machine_lock(workspace):
        request = request_verdict(workspace, question, PanelSpec([SEQ2SEQ], SEQ2SEQ))
        wait_for(lambda: live_verdict(workspace, request).state == "waiting")
    wait_for(lambda: live_verdict(workspace, request).state in ("done", "failed"))
    assert live_verdict(workspace, request).answers["cluedo"][0].analysis


@pytest.mark.parametrize("model", [SEQ2SEQ, "facebook/bart-large-mnli"])
def test_a_real_model_judges_steps(workspace, tmp_path, model):
    (tmp_path / "trees.yaml").write_text(TREES_YAML)
    assert cli("judge", tmp_path / "trees.yaml", f"--model={model}", "--json")["judgments"] == 7
    study = load_study(workspace, "trees")
    assert study.provenance == "model-labelled" and study.judgments["credence"].nunique() > 3
    assert (study.judgments["explanation"] != "").any() == (model == SEQ2SEQ)


def test_a_text_that_a_real_model_cannot_read_whole_is_refused(tmp_path):
    (tmp_path / "long.csv").write_text(f"tree,source,claim\nt,{'It rained again. ' * 3000},It rained.\n")
    assert "the text does not fit the arguer" in cli_error("draft", tmp_path / "long.csv", f"--model={CAUSAL}")
    assert "is no chat model" in cli_error("draft", tmp_path / "long.csv", f"--model={SEQ2SEQ}")


def test_a_real_model_keeps_to_the_form_of_its_reply(workspace):
    class Colour(BaseModel, extra="forbid"):
        names: Annotated[list[Literal["white", "green"]], Field(min_length=1, max_length=2)]

    pool = ModelPool(workspace)
    prompts = [Prompt(f"What colour is {thing}?", (), (), form=Colour) for thing in ("snow", "the grass in May")]
    replies = pool.writer(pool.member(CAUSAL)).ask(prompts, "writing")
    assert all(Colour.model_validate_json(reply.raw).names and not reply.failure for reply in replies)
