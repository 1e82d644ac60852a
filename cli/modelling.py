"""The commands that run models. Each is a job, worked in the foreground, so it can be resumed like any other."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click
import pandas as pd

from voirdire.cli import options as shared
from voirdire.cli.output import json_option, show, warn
from voirdire.core.errors import VoirdireError
from voirdire.core.formats.export import csv_bytes, write_file
from voirdire.core.formats.source import Source
from voirdire.core.panels.comparison import predictions
from voirdire.core.panels.questions import SPLITS
from voirdire.core.sources import set_reference, stored_study_name
from voirdire.core.store.jobs import list_jobs
from voirdire.core.store.runs import load_run
from voirdire.core.store.workspace import Workspace
from voirdire.core.words import count, listing
from voirdire.models.answering import PROMPTINGS
from voirdire.models.detective import DEFAULT_DETECTIVE, DetectiveSettings
from voirdire.models.experiments import EXPERIMENTS
from voirdire.models.jobs.control import cancel_job, resume_job, start_job
from voirdire.models.jobs.tasks import TASKS
from voirdire.models.jobs.worker import work_job
from voirdire.models.live import serve_verdicts
from voirdire.models.members import Bench
from voirdire.models.panel import PanelSpec
from voirdire.models.prompts import DetectivePrompts
from voirdire.models.training.collaborator import is_main_process
from voirdire.models.training.recipes import DEFAULT_BASE_MODEL, PRESETS, Recipe, make_recipe

_prompting = click.option("--prompting", type=click.Choice(PROMPTINGS), default="multiple")
_analysis = click.option("--analysis/--no-analysis", "with_analysis", default=True, help="Explain each answer.")
_base_model = click.option("--model", default=DEFAULT_BASE_MODEL, help="A Hugging Face id or a folder.")
_dev_limit = click.option("--dev-limit", type=shared.AT_LEAST_1, help="Score on a seeded sample of dev.")
_limit = click.option("--limit", type=shared.AT_LEAST_1, help="A seeded sample of this size, from the split and dev.")
_split = click.option("--split", type=click.Choice(SPLITS), default="test")
_shuffles = click.option("--shuffles", type=click.IntRange(min=0), default=0, help="Passes with shuffled orders.")
_RECIPE_NUMBERS = {"steps": int, "epochs": float, "batch_size": int, "learning_rate": float, "answer_weight": float}
_RECIPE_NUMBERS |= {"context_tokens": int, "rank": int, "seed": int}
_with_recipe = shared.gathered(
    "recipe",
    make_recipe,
    ["preset", "prompting", "with_analysis", "eight_bit", *_RECIPE_NUMBERS],
    click.option("--preset", type=click.Choice(list(PRESETS)), default="quick"),
    _prompting,
    _analysis,
    click.option("--8bit/--no-8bit", "eight_bit", default=None, help="Default: the preset's."),
    *(
        click.option(f"--{n.replace('_', '-')}", type=t, help="Default: the preset's.")
        for n, t in _RECIPE_NUMBERS.items()
    ),
)


def _detective_settings(prompt: Path | None, **switches: bool) -> DetectiveSettings:
    return DetectiveSettings(DetectivePrompts(Source.open(prompt).text) if prompt else DetectivePrompts(), **switches)


_with_detective_settings = shared.gathered(
    "settings",
    _detective_settings,
    ["prompt", "average_orders", "remove_letter_prior", "write_reasons"],
    click.option("--prompt", type=Path, help="A text file with the detective's prompt."),
    click.option(
        "--average-orders/--no-average-orders", default=True, help="Of the candidates, for a local detective."
    ),
    click.option("--remove-letter-prior", is_flag=True, help="A local detective's liking for letters is divided out."),
    click.option("--reasons/--no-reasons", "write_reasons", default=True, help="Write its reasons now, or on demand."),
)


def _work(kind: str, spec: dict[str, Any], as_json: bool) -> None:
    workspace = Workspace()
    if "set" in spec:
        spec["set"] = set_reference(workspace, spec["set"])
    if is_main_process():
        _show_result(work_job(workspace, start_job(workspace, kind, spec, here=True)), as_json)
    elif kind == "train":
        TASKS[kind](Bench(workspace), spec)
    else:
        raise VoirdireError("Only `train` runs on several processes.")


def _show_result(result: dict[str, Any], as_json: bool) -> None:
    def table(rows: dict[str, dict[str, Any]]) -> str:
        frame = pd.DataFrame(rows).T[["f1_macro", "accuracy", "question_accuracy", "failed"]].astype(float)
        return str(frame.astype({"failed": int}).to_string(float_format="%.3f", na_rep="undefined"))

    warn(result.get("warnings", ()))
    text = json.dumps(result)
    if "methods" in result:
        text = f"Stored the run “{result['run']}”: {result['title']}.\n{table(result['methods'])}"
    elif "rows" in result:
        text = (
            f"{result['model']} on dev of {result['set']}\n{table({row['condition']: row for row in result['rows']})}"
        )
    elif "dev_after" in result:
        low, high = result["gain_interval"]
        scores = table({name: result[name] for name in ("dev_before", "dev_after", "no_reading")})
        text = f"Stored “{result['name']}”.\n{scores}\nGain over no reading, 95% interval: {low:+.3f} to {high:+.3f}"
    elif "judge" in result:
        added = count(result["judgments"], "model-labelled judgment")
        text = f"“{result['judge']}” added {added} to “{result['study']}”; {result['failed']} failed."
    show(as_json, result, text)


@click.command("train")
@click.argument("set_name", metavar="SET")
@_base_model
@click.option("--name", help="The collaborator's name. Default: from the set and the model.")
@click.option("--zero-shot", is_flag=True, help="Score and store the model, or ENDPOINT:MODEL, without tuning it.")
@_with_recipe
@_dev_limit
@json_option
def train_command(
    set_name: str, model: str, name: str | None, zero_shot: bool, recipe: Recipe, dev_limit: int | None, as_json: bool
) -> None:
    """Fine-tune a collaborator on SET, a stored name, a file or a folder."""
    name = name or f"{Path(set_name).stem}-{Path(model).name}"
    spec = {"set": set_name, "name": name, "model": model, "recipe": asdict(recipe), "dev_limit": dev_limit}
    _work("zero-shot" if zero_shot else "train", spec, as_json)


@click.command("run")
@click.argument("set_name", metavar="SET")
@click.option("--collaborator", "collaborators", multiple=True, help="Default: the set's best three.")
@click.argument("more_collaborators", nargs=-1, metavar="")
@click.option("--detective", help="A Hugging Face id or folder, or ENDPOINT:MODEL.")
@_split
@_limit
@click.option("--repeats", type=shared.AT_LEAST_1, default=1)
@_shuffles
@_prompting
@_analysis
@_with_detective_settings
@json_option
def run_command(set_name: str, more_collaborators: tuple[str, ...], as_json: bool, **panel: Any) -> None:
    """Run a panel on a split, and compare the methods."""
    panel["collaborators"] += more_collaborators
    _work("run", {"set": set_name, "panel": asdict(PanelSpec(**panel))}, as_json)


@click.command("pipeline")
@click.argument("set_name", metavar="SET")
@_base_model
@click.option("--name", help="The collaborators become NAME-1 to NAME-3. Default: the set's name.")
@click.option("--detective", default=DEFAULT_DETECTIVE)
@_split
@_limit
@_shuffles
@_with_recipe
@_with_detective_settings
@json_option
def pipeline_command(set_name: str, model: str, name: str | None, recipe: Recipe, as_json: bool, **panel: Any) -> None:
    """Train three collaborators with different seeds, rank them, and run the detective."""
    spec = {"set": set_name, "name": name or Path(set_name).stem, "model": model, "recipe": asdict(recipe)}
    _work("pipeline", {**spec, "panel": asdict(PanelSpec(**panel))}, as_json)


@click.command("experiment")
@click.argument("kind", type=click.Choice(list(EXPERIMENTS)))
@click.argument("set_name", metavar="SET")
@_base_model
@_with_recipe
@_dev_limit
@json_option
def experiment_command(set_name: str, recipe: Recipe, as_json: bool, **spec: Any) -> None:
    """Compare on dev: multiple with single choice, or with and without the analysis."""
    _work("experiment", {**spec, "set": set_name, "recipe": asdict(recipe)}, as_json)


@click.command("predictions")
@click.argument("run_name", metavar="RUN")
@click.option("--method", default="cluedo", help="A method or a collaborator.")
@click.option("--to", "path", type=Path, required=True, metavar="FILE.csv")
def predictions_command(run_name: str, method: str, path: Path) -> None:
    """Write a run's answers as SemEval wants them: idx, and 0 or 1."""
    run = load_run(Workspace(), run_name)
    if method not in run.answers:
        raise VoirdireError(f"The run has no method “{method}”. It has: {listing(run.answers, 20)}.")
    write_file(path, csv_bytes(predictions(run, method)))
    click.echo(f"Wrote {path}")


@click.command("judge")
@click.argument("study")
@click.option("--model", required=True, help="An NLI classifier, a language model, a collaborator or ENDPOINT:MODEL.")
@click.option("--depth", type=int, help="Default: every depth.")
@click.option("--detective", is_flag=True, help="Read the panel's judgments first, and stay out of the ensemble.")
@shared.panel_option
@click.option("--explain/--no-explain", default=True)
@json_option
def judge_command(study: str, as_json: bool, **spec: Any) -> None:
    """Add a model's judgments to STUDY. A file is imported first."""
    _work("judge", {"study": stored_study_name(Workspace(), study), **spec}, as_json)


@click.group("jobs", invoke_without_command=True)
@json_option
@click.pass_context
def jobs_command(ctx: click.Context, as_json: bool) -> None:
    """List jobs, or cancel or resume one."""
    if ctx.invoked_subcommand is None:
        jobs = list_jobs(Workspace())
        lines = [f"{job.id:>4}  {job.state:<12}{job.title}  {job.error or job.position}".rstrip() for job in jobs]
        show(as_json, {"jobs": [asdict(job) for job in jobs]}, "\n".join(lines) or "There are no jobs.")


@jobs_command.command("cancel")
@click.argument("job_id", metavar="ID", type=int)
@json_option
def _cancel(job_id: int, as_json: bool) -> None:
    """Stop a job. It can be resumed later."""
    cancel_job(Workspace(), job_id)
    show(as_json, {"id": job_id, "state": "cancelled"}, f"Cancelled job {job_id}.")


@jobs_command.command("resume")
@click.argument("job_id", metavar="ID", type=int)
@json_option
def _resume(job_id: int, as_json: bool) -> None:
    """Go on from the last checkpoint or the last answered question."""
    resume_job(Workspace(), job_id, here=True)
    _show_result(work_job(Workspace(), job_id), as_json)


@jobs_command.command("work", hidden=True)
@click.argument("job_id", type=int)
def _work_in_background(job_id: int) -> None:
    work_job(Workspace(), job_id, echo=False)


@jobs_command.command("live", hidden=True)
def _live() -> None:
    serve_verdicts(Workspace())
