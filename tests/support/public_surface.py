"""What Voirdire offers to programs and links, as one fact a line, found by using whichever `voirdire` is imported.

To pin a release, put its checkout on PYTHONPATH, name an empty VOIRDIRE_HOME, and run this file in an empty folder:

    python public_surface.py [PART…] > tests/fixtures/surface-VERSION.txt
"""

import inspect
import os
import sys
from contextlib import contextmanager, suppress
from dataclasses import replace
from unittest.mock import patch

import click
import pandas as pd
from app_pages import every_tab
from helpers import SEQ2SEQ, cli
from streamlit.runtime.state import QueryParamsProxy
from stub_endpoint import StubEndpoint

import voirdire.core as vd
from voirdire import ROOT
from voirdire.cli import main
from voirdire.core.store.jobs import list_jobs
from voirdire.core.store.studies import save_study
from voirdire.core.store.workspace import Workspace
from voirdire.core.trees import rules
from voirdire.pages.parts.frame import navigation, url

_COHORT = {"depth": None, "min_judgments": 1, "panel": "both", "excluded_judges": (), "drop_contaminated": True}
_DECISIONS = {"bad_credences": "skip", "duplicates": "mean", "conflicts": "first", "missing_parents": "detach"}
# Parameters whose values are fixed words, and not names from the data.
_WORDED = ("panel", "outcome", "objective", "score", "filter")


def commands(command=main, words="voirdire"):
    """Every command that `--help` lists, with its flags, their choices, and how many arguments it takes."""
    yield words
    arguments = [p for p in command.params if isinstance(p, click.Argument)]
    most = sum(2 if argument.nargs < 0 else 1 for argument in arguments)
    yield from (f"{words} with {n} arguments" for n in range(sum(a.required for a in arguments), most + 1))
    for parameter in command.params:
        choices = getattr(parameter.type, "choices", ())
        if isinstance(parameter, click.Argument):
            yield from (f"{words} {choice}" for choice in choices)
            continue
        traits = {"": True, " is optional": not parameter.required, " repeats": parameter.multiple}
        for flag in (*parameter.opts, *parameter.secondary_opts):
            usage = f"{words} {flag}{'' if parameter.is_flag else ' VALUE'}"
            yield from (usage + trait for trait, holds in traits.items() if holds)
            yield from (f"{words} {flag} {choice}" for choice in choices)
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            if not (inner := command.get_command(context, name)).hidden:
                yield from commands(inner, f"{words} {name}")


def _key_paths(value, path):
    if isinstance(value, list):
        for element in value:
            yield from _key_paths(element, f"{path}[]")
    elif isinstance(value, dict):
        for key, inner in value.items():
            yield (longer := f"{path}.{'MODEL' if 'stub' in key else key}")
            yield from _key_paths(inner, longer)


def keys_of(label, printed):
    """The facts in what the command `label` printed with `--json`."""
    return _key_paths(printed, f"{label} ")


def _printed(label, line=""):
    return keys_of(label, cli(*label.split(), *line.split(), "--json"))


def json_keys():
    """The keys that each command prints, but for training. It writes into the present folder."""
    yield from _printed("simulate", "--trees=12 --steps=1 --judges=2 --to=small.csv")
    yield from _printed("import", "small.csv")
    yield from _printed("export", "small --to=small.json")
    yield from _printed("evaluate", "small")
    yield from _printed("fit", "small --repeats=2 --permutations=9")
    yield from _printed("report", "small --to=small.html")
    yield from _printed("download ought", f"--from={ROOT / os.environ['VOIRDIRE_TEST_DATA'] / 'ought'}")
    yield from _printed("download mmlu-law", f"--from={ROOT / os.environ['VOIRDIRE_TEST_DATA'] / 'mmlu-law'}")

    questions = pd.DataFrame({"id": range(24), "split": ["train", "dev", "test"] * 8, "answer": [*"AABA"] * 6})
    questions.assign(question=[f"Is {n} odd?" for n in range(24)], A="Yes", B="No").to_csv("few.csv", index=False)
    pd.DataFrame({"question": range(24), "model": "stubborn", "answer": "A"}).to_csv("opinions.csv", index=False)
    yield from _printed("questions import", "few.csv")
    yield from _printed("questions opinions", "few opinions.csv")

    with StubEndpoint() as stub, patch.dict(os.environ, VOIRDIRE_ENDPOINT_STUB_URL=stub.url):
        stub.reply = lambda _: "Answer: A\nReason: Stubbed."
        yield from _printed("train --zero-shot", "few --model=stub:a --name=stub-a")
        yield from _printed("run", "few --collaborator stub:a stub:b stub:c --detective=stub:d")
        yield from _printed("experiment prompting", "few --model=stub:a")
        stub.reply = lambda _: (401, {"message": "Incorrect API key provided."})
        with suppress(AssertionError):
            cli("judge", "small", "--model=stub:a")
        failed = max(job.id for job in list_jobs(Workspace()))
        stub.reply = lambda _: "Answer: 80\nReason: Stubbed."
        yield from _printed("jobs resume", str(failed))
        yield from _printed("judge", "small --model=stub:b")
    # A job's result is what its command prints.
    yield from (path for path in _printed("jobs") if ".result." not in path)


def training_keys(printed=None):
    """The keys that `train` prints. Unless they are given as `printed`, it trains a real model for one step."""
    arguments = ["train", "civpro", f"--model={SEQ2SEQ}", "--name=a", "--steps=1", "--dev-limit=2", "--json"]
    return keys_of("train", printed or cli(*arguments))


def _signature(name, function):
    yield name
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        if parameter.kind is parameter.POSITIONAL_OR_KEYWORD:
            yield f"{name} takes {parameter.name} at position {position}"
        if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
            yield f"{name} takes {parameter.name} by name"
        if parameter.default is not parameter.empty:
            yield f"{name} can go without {parameter.name}"


def _attributes(path, value, levels=2):
    if isinstance(value, pd.DataFrame):
        yield from (f"{path}[{column!r}]" for column in value)
    elif type(value).__module__.startswith("voirdire.") and levels:
        for name in (name for name in dir(value) if not name.startswith("_")):
            yield f"{path}.{name}"
            attribute = getattr(value, name)
            if name == "to_dict":
                yield from _key_paths(attribute(), f"{path}.to_dict()")
            else:
                yield from _attributes(f"{path}.{name}", attribute() if name == "to_frame" else attribute, levels - 1)


def python():
    """The names in `voirdire.core`, their signatures, the attributes of what they return, and the rule classes."""
    for name in vd.__all__:
        offered = getattr(vd, name)
        yield from _signature(f"vd.{name}", offered) if inspect.isfunction(offered) else [f"vd.{name}"]
    for rule in (rules.StepRule, rules.TreeRule):
        yield from _signature(f"rules.{rule.__name__}", rule)
    ratings = pd.DataFrame({"tree": [*"abcdef"], "judge": "A", "credence": range(30, 90, 10), "truth": [0, 1] * 3})
    study = vd.load(ratings, **_DECISIONS)
    yield from (f"vd.load takes {name} by name" for name in _DECISIONS)
    yield from _attributes("vd.load()", study)
    for name in ("evaluate", "sweep", "fit", "heatmap", "tree_dots", "step_dots"):
        returned = getattr(vd, name)(study, **_COHORT)
        yield from (f"vd.{name} takes {keyword} by name" for keyword in _COHORT)
        yield f"vd.{name}() is from {type(returned).__module__.partition('.')[0]}"
        yield from _attributes(f"vd.{name}()", returned)


@contextmanager
def _noting_what_is_read():
    """Collects each tab that is offered, and each parameter that is read other than to be passed along."""
    noted = set()

    def spy(owner, name, facts):
        original = getattr(owner, name)

        def noting(*arguments, **settings):
            noted.update(facts(*arguments, **settings))
            return original(*arguments, **settings)

        return patch.object(owner, name, noting)

    def read(_, name):
        frame = sys._getframe()
        while frame and frame.f_code not in (url.carried.__code__, url.update.__code__):
            frame = frame.f_back
        return [] if frame else [name]

    with (
        spy(QueryParamsProxy, "__getitem__", read),
        spy(QueryParamsProxy, "get_all", read),
        spy(url, "choice", lambda name, options, *_, **__: [f"{name}={o}" for o in options if name in _WORDED]),
        spy(url, "tabs", lambda contents, renamed=None: [f"tab={label}" for label in (*contents, *(renamed or ()))]),
    ):
        yield noted


def links():
    """Each page's route, its tabs and the parameters that it reads."""
    study = vd.load("simulated")
    save_study(Workspace(), replace(study, name="like-ought", about=replace(study.about, id="1", origin="ought")))
    cli("simulate", "--trees=600", "--steps=1", "--judges=1", "--to=many.csv")  # so that Explore has pages of dots
    cli("import", "many.csv")
    for page in navigation.ICONS:
        with _noting_what_is_read() as noted:
            every_tab(page, study="many" if page == "explore" else "like-ought")
        yield f"/{page}"
        yield from (f"/{page}?{parameter}" for parameter in noted)


PARTS = {part.__name__: part for part in (commands, json_keys, training_keys, python, links)}


def pinned(part):
    """The facts of this part that any release has offered."""
    lines = [line for file in (ROOT / "tests/fixtures").glob("surface-*.txt") for line in file.read_text().splitlines()]
    return {line.removeprefix(f"{part}: ") for line in lines if line.startswith(f"{part}: ")}


if __name__ == "__main__":
    print("\n".join(sorted({f"{part}: {fact}" for part in sys.argv[1:] or PARTS for fact in PARTS[part]()})))
