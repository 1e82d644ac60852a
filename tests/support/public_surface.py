"""What Voirdire offers to programs and links, as one fact a line, found by using whichever `voirdire` is imported.

To pin a release, put its checkout on PYTHONPATH, name an empty VOIRDIRE_HOME, and run this file in an empty folder:

    python public_surface.py [PART…] > tests/fixtures/surface-VERSION.txt

Where modules have moved since that release, run a copy of this folder whose imports suit it.
"""

import inspect
import os
import random
import sys
from collections.abc import Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name
from unittest.mock import patch

import click
import pandas as pd
from app_pages import every_tab, shown
from batch_replies import answer_lines, requests_in, write_lines
from helpers import SEQ2SEQ, cli
from streamlit.runtime.state import QueryParamsProxy
from stub_endpoint import StubEndpoint

import voirdire.core as vd
from voirdire import ROOT
from voirdire.cli import main
from voirdire.core.store.studies import save_study
from voirdire.core.store.workspace import Workspace
from voirdire.core.trees import rules
from voirdire.pages.parts.frame import navigation, url

_FIXTURES = Path(__file__).parents[1] / "fixtures"
_COHORT = {
    **{"depth": None, "min_judgments": 1, "panel": "both", "excluded_judges": (), "drop_contaminated": True},
    **{"where": (), "rule": "percentile", "tree_rule": "weakest link"},
}
_READING = {
    **{"bad_credences": "skip", "duplicates": "mean", "conflicts": "first", "missing_parents": "detach"},
    **{"layout": "long", "measure": "credence", "label_column": "truth", "first_error": "1-based", "format": "table"},
    **{"read_as": "judgments", "epochs": "items", "rejected": "keep", "look_alikes": "same", "bad_quotes": "keep"},
    **{"judge_scales": {"A": "0:100"}, "judge_kinds": "model", "missing": 99},
    **dict.fromkeys(["judge_columns", "item_columns", "levels"], ()),
    "sheet": "",
}
# Parameters whose values are fixed words, and not names from the data.
_WORDED = ("panel", "outcome", "objective", "score", "filter", "source", "reference", "price_per", "layout", "show")
# What the manual tells an extension to import, and the packages that it puts its file in.
_FOR_EXTENSIONS = (
    *("core.formats.reader:Reader", "core.formats.table:table_of", "core.judgments.aggregators:Aggregator"),
    *(f"models.backends.base:{name}" for name in ("Backend", "Capabilities", "Prompt", "Reply")),
    *("models.backends.registry:register_backend", "models.backends.registry:Seat", "models.jobs.spec:JobSpec"),
    *("core.datasets.dataset:Dataset", "core.trees.rules:StepRule", "core.trees.rules:TreeRule"),
    *("core.formats.readers", "models.backends.kinds", "models.jobs.kinds", "cli.commands"),
)
_PRICES = {f"stub-{number}": number + 1 for number in range(5)}


def _panel(kind):
    """Sixty invented items, on which three people and two models are mostly right, but for the hard ones."""
    draw, rows = random.Random(0), []
    answers = {"credences": (20, 80), "ratings": (1, 2, 3, 4, 5), "categories": ("A", "B", "tie")}[kind]
    for item in range(60):
        right, is_hard = answers[item % len(answers)], item >= 45
        known = {"tree": item, "truth": right == 80 if kind == "credences" else right, "hard": str(is_hard)}
        for number, judge in enumerate(_PRICES):
            who = {"judge": judge, "judge_kind": "person" if number < 3 else "model", "tokens": 9}
            for variant in ("original", "swapped") if kind == "categories" else ("",):
                is_right = draw.random() < (0.1 if is_hard else 0.9)
                answer = right if is_right else draw.choice([other for other in answers if other != right])
                rows.append({**known, **who, "variant": variant, "choice" if variant else "credence": answer})
    return pd.DataFrame(rows)


def _store_one_of_each():
    """A study of each kind of answer, one that only models judged and nobody checked, and one of chains."""
    for kind, flags in {"credences": [], "ratings": ["--scale=1:5"], "categories": []}.items():
        _panel(kind).to_csv(f"{kind}.csv", index=False)
        cli("import", f"{kind}.csv", *flags)
    _panel("categories").assign(truth="", judge_kind="model").to_csv("unchecked.csv", index=False)
    cli("import", "unchecked.csv")
    cli("import", _FIXTURES / "workspace-0.2.0/chains.csv")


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


def _keys_of_analyses():
    _store_one_of_each()
    prices = " ".join(f"--price={judge}={price}" for judge, price in _PRICES.items())
    for kind in ("credences", "ratings", "categories"):
        yield from _printed(f"audit {kind}", f"--by=hard {prices}")
        yield from _printed(f"audit {kind} --reference=people")
    for line in ("audit unchecked", "audit few", "audit few-test-1", "evaluate chains"):
        yield from _printed(line)
    yield from _printed("certify", "credences --min-precision=0.5")
    yield from _printed("estimate", "credences")
    yield from _printed("kind", "unchecked stub-0 --to=person")


def _keys_of_batches():
    yield from keys_of("judge --model=batch:NAME", sent := cli("judge", "chains", "--model=batch:stub", "--json"))
    yield from _printed("jobs split", str(sent["job"]))
    write_lines(Path("replies.jsonl"), answer_lines(requests_in(sent["requests"]), lambda _: "Answer: 80"))
    yield from _printed("jobs answer", f"{sent['job']} replies.jsonl")
    yield from _printed("jobs cancel", str(cli("judge", "chains", "--model=batch:stub-2", "--json")["job"]))


def _questions():
    questions = pd.DataFrame({"id": range(24), "split": ["train", "dev", "test"] * 8, "answer": [*"AABA"] * 6})
    return questions.assign(question=[f"Is {n} odd?" for n in range(24)], A="Yes", B="No")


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

    _questions().to_csv("few.csv", index=False)
    pd.DataFrame({"question": range(24), "model": "stubborn", "answer": "A"}).to_csv("opinions.csv", index=False)
    yield from _printed("questions import", "few.csv")
    yield from _printed("questions opinions", "few opinions.csv")
    _questions().drop(columns="split").to_csv("unsplit.csv", index=False)
    yield from _printed("questions split", "unsplit.csv")
    yield from keys_of("import LOG", cli("import", _FIXTURES / "inspect/quiz-hasty.json", "--json"))

    with StubEndpoint() as stub, patch.dict(os.environ, VOIRDIRE_ENDPOINT_STUB_URL=stub.url):
        stub.reply = lambda _: "Answer: A\nReason: Stubbed."
        yield from _printed("train --zero-shot", "few --model=stub:a --name=stub-a")
        yield from _printed("run", "few --collaborator stub:a stub:b stub:c --detective=stub:d")
        yield from _printed("experiment prompting", "few --model=stub:a")
        yield from _printed("endpoints")
        yield from _printed("endpoints --test", "stub:a")
        stub.reply = lambda _: (401, {"message": "Incorrect API key provided."})
        with suppress(AssertionError):
            cli("judge", "small", "--model=stub:a")
        failed = max(job["id"] for job in cli("jobs", "--json")["jobs"])
        stub.reply = lambda _: "Answer: 80\nReason: Stubbed."
        yield from _printed("jobs resume", str(failed))
        yield from _printed("judge", "small --model=stub:b")
    yield from _keys_of_analyses()
    yield from _keys_of_batches()
    yield from _printed("cache")
    yield from _printed("cache clear")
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
            with suppress(vd.CannotCompute):
                attribute = getattr(value, name)
                if name == "to_dict":
                    yield from _key_paths(attribute(), f"{path}.to_dict()")
                else:
                    inner = attribute() if name == "to_frame" else attribute
                    yield from _attributes(f"{path}.{name}", inner, levels - 1)
    elif isinstance(value, list | tuple | Mapping) and value:
        first = next(iter(value.values() if isinstance(value, Mapping) else value))
        yield from _attributes(f"{path}[]", first, levels)


def _result(label, returned, levels=2):
    yield f"{label} is from {type(returned).__module__.partition('.')[0]}"
    yield from _attributes(label, returned, levels)
    with suppress(vd.VoirdireError):
        yield f"vd.figure({label}) is a {type(vd.figure(returned)).__name__}"


def _audits():
    for kind in ("credences", "ratings", "categories"):
        audit = vd.audit(kind, by="hard", prices=_PRICES)
        # The same classes lie one level down for every kind.
        yield from _result(f"vd.audit({kind})", audit, levels=2 if kind == "credences" else 1)
        yield from _attributes(f"vd.audit({kind}, people).alt_test", vd.audit(kind, reference="people").alt_test)
        for name in ("judges", "aggregators", "error_correlations", "subpanels", "subpanels_by_cost", "slices"):
            yield f"vd.audit({kind}).figure({name}) is a {type(audit.figure(name)).__name__}"
        yield f"vd.audit({kind}).figure(agreement) is a {type(audit.figure('agreement')).__name__}"
    yield from _attributes("vd.audit(categories).confusion()", audit.confusion("stub-0"))
    for method in ("figure", "confusion", "confusion_figure"):
        yield from _signature(f"vd.audit().{method}", getattr(audit, method))


def _runs():
    _questions().to_csv("few.csv", index=False)
    cli("questions", "import", "few.csv")
    with StubEndpoint() as stub, patch.dict(os.environ, VOIRDIRE_ENDPOINT_STUB_URL=stub.url):
        line = "run few --collaborator stub:a stub:b --detective=stub:c --repeats=2 --shuffles=1 --json"
        run = vd.load_run(cli(*line.split())["run"])
    yield from _result("vd.load_run()", run)
    yield from _result("vd.audit(run)", vd.audit(run), levels=1)
    yield from _result("vd.compare_methods()", vd.compare_methods(run))
    yield from _result("vd.compare_methods(against)", vd.compare_methods(run, against="majority"))
    yield from _result("vd.stability()", vd.stability(run))


def python():
    """The names in `voirdire.core`, their signatures, the attributes of what they return, and the rule classes."""
    for name in vd.__all__:
        offered = getattr(vd, name)
        yield from _signature(f"vd.{name}", offered) if inspect.isfunction(offered) else [f"vd.{name}"]
    for rule in (rules.StepRule, rules.TreeRule):
        yield from _signature(f"rules.{rule.__name__}", rule)
    ratings = pd.DataFrame({"tree": [*"abcdef"], "judge": "A", "credence": range(30, 90, 10), "truth": [0, 1] * 3})
    study = vd.load(ratings, **_READING)
    yield from (f"vd.load takes {name} by name" for name in _READING)
    yield from _attributes("vd.load()", study)
    _store_one_of_each()
    sources = dict.fromkeys(["evaluate", "sweep", "fit", "heatmap", "tree_dots", "step_dots"], study)
    sources |= dict.fromkeys(["certify", "estimate", "compare_rules", "agreement"], vd.load("credences"))
    sources |= {"chains": vd.load("chains"), "compare_depths": vd.load(_FIXTURES / "workspace-0.2.0/trees.json")}
    for name, source in sources.items():
        yield from _result(f"vd.{name}()", getattr(vd, name)(source, **_COHORT))
        yield from (f"vd.{name} takes {keyword} by name" for keyword in _COHORT)
    yield from _audits()
    yield from _runs()


def extensions():
    """What an extension imports, how it calls that, and what it finds on a class."""
    for path in _FOR_EXTENSIONS:
        with suppress(ImportError, AttributeError):
            offered = resolve_name(f"voirdire.{path}")
            yield from _signature(path, offered) if callable(offered) else [path]
            if inspect.isclass(offered):
                yield from _members(path, offered)


def _members(path, offered):
    for name in {*dir(offered), *inspect.get_annotations(offered)}:
        if not name.startswith("_"):
            member = getattr(offered, name, None)
            yield from _signature(f"{path}.{name}", member) if inspect.isroutine(member) else [f"{path}.{name}"]
    # One more abstract method would break every subclass that exists.
    if inspect.isabstract(offered):
        yield f"{path} needs a subclass to define: {', '.join(sorted(offered.__abstractmethods__))}"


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
        return [] if frame or name == "jumping" else [name]  # that one marks a jump under way, and is in no link

    with (
        spy(QueryParamsProxy, "__getitem__", read),
        spy(QueryParamsProxy, "get_all", read),
        spy(url, "choice", lambda name, options, *_, **__: [f"{name}={o}" for o in options if name in _WORDED]),
        spy(url, "tabs", lambda contents, renamed=(), first="": [f"tab={label}" for label in (*contents, *renamed)]),
    ):
        yield noted


def links():
    """Each page's route, its tabs and the parameters that it reads."""
    study = vd.load("simulated")
    save_study(Workspace(), replace(study, name="like-ought", about=replace(study.about, id="1", origin="ought")))
    cli("simulate", "--trees=600", "--steps=1", "--judges=1", "--to=many.csv")  # so that Explore has pages of dots
    cli("import", "many.csv")
    _store_one_of_each()
    views = [(page, {"study": "many" if page == "explore" else "like-ought"}) for page in navigation.ICONS]
    views += [("judges", {"study": "categories", "reference": "people"}), ("reliability", {"study": "chains"})]
    for page, parameters in views:
        with _noting_what_is_read() as noted:
            opened = every_tab(page, **parameters)
            for former in {fact.removeprefix("tab=") for fact in noted if fact.startswith("tab=")} - set(opened):
                shown(page, **parameters, tab=former)
        yield f"/{page}"
        yield from (f"/{page}?{parameter}" for parameter in noted)


PARTS = {part.__name__: part for part in (commands, json_keys, training_keys, python, extensions, links)}


def pinned(part):
    """The facts of this part that any release has offered."""
    lines = [line for file in _FIXTURES.glob("surface-*.txt") for line in file.read_text().splitlines()]
    return {line.removeprefix(f"{part}: ") for line in lines if line.startswith(f"{part}: ")}


if __name__ == "__main__":
    print("\n".join(sorted({f"{part}: {fact}" for part in sys.argv[1:] or PARTS for fact in PARTS[part]()})))
