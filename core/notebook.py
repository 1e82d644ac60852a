"""The notebook API: a stored name, a file, a DataFrame or a study in; DataFrames and Plotly figures out."""

import warnings
from collections.abc import Mapping
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
import plotly.graph_objects as go

from voirdire.core.auditing import (
    Audited,
    AuditResult,
    as_claims,
    audit_of,
    open_audited,
    set_table,
    votes_of,
    with_options,
)
from voirdire.core.charts import corrected, dots, statistics
from voirdire.core.charts import heatmap as heatmaps
from voirdire.core.charts.methods import methods_chart
from voirdire.core.charts.votes import star, vote_heatmap
from voirdire.core.checked_runs import CheckedRun
from voirdire.core.errors import CannotCompute, VoirdireError
from voirdire.core.formats.options import ImportOptions
from voirdire.core.formats.reading import read_study, read_study_file
from voirdire.core.judgments import estimation
from voirdire.core.judgments.agreement import EPSILON
from voirdire.core.judgments.estimation import ShareEstimate
from voirdire.core.judgments.quantities import quantity_of
from voirdire.core.judgments.standings import Standings
from voirdire.core.judgments.versions import Comparison
from voirdire.core.judgments.votes.certification import VoteCertificate, certify_votes
from voirdire.core.judgments.votes.fitting import VoteFit, fit_votes
from voirdire.core.judgments.votes.sweep import Decisions, VoteSweep
from voirdire.core.lookup import is_run, open_study, stored_study_name
from voirdire.core.panels import comparison
from voirdire.core.panels.questions import QuestionSet
from voirdire.core.panels.runs import Run
from voirdire.core.store import checking, runs
from voirdire.core.store.analyses import analyses_name, save_analyses
from voirdire.core.store.studies import save_study, study_versions
from voirdire.core.store.workspace import Workspace
from voirdire.core.studies.samples import sheet
from voirdire.core.studies.study import Study
from voirdire.core.trees import certification, conditions, engine, fitting, rule_comparison
from voirdire.core.trees.chains import Chains
from voirdire.core.trees.cohort import Cohort, Selection, require_judgments, select_cohort
from voirdire.core.trees.judges import alpha_by_depth
from voirdire.core.trees.search import Objective
from voirdire.core.trees.thresholds import drawn_sweep
from voirdire.core.where import Conditions, parse_where
from voirdire.core.words import listing

Source: TypeAlias = Study | str | Path | pd.DataFrame  # a study, or what `load` makes one of
_OF_VOTES = ("ranked_by", "escalated_to", "prices", "price_per")


def _several(names: Any) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else tuple(names)


def _selection(given: Mapping[str, Any]) -> Selection:
    known = [field.name for field in fields(Selection)]
    if unknown := [name for name in given if name not in known]:
        raise VoirdireError(f"There is no option “{unknown[0]}”. A cohort takes: {listing(known[1:], 20)}.")
    lists = {
        "where": parse_where(given.get("where") or ()),
        "excluded_judges": _several(given.get("excluded_judges", ())),
    }
    return Selection(**{**given, **lists})


def _study(source: Source, options: ImportOptions | None = None, *, words: bool = False) -> Study:
    if isinstance(source, Study):
        return source
    if isinstance(source, pd.DataFrame):
        return read_study(source, options=options)
    # A folder that happens to bear a stored study's name must not hide that study.
    if Path(source).is_file() or (Path(source).is_dir() and str(source) not in study_versions(Workspace())):
        return read_study_file(Path(source), options=options)
    return open_study(Workspace(), str(source), options, words=words)


def _cohort(source: Source, selection: Mapping[str, Any]) -> Cohort:
    return select_cohort(_study(source), _selection(selection)).require_trees()


def _swept(source: Source | Run, given: Mapping[str, Any], seed: int = 0) -> Cohort | VoteSweep:
    """Trees where the judges gave numbers, and votes where they chose."""
    selection = _selection({name: value for name, value in given.items() if name not in _OF_VOTES})
    asking = {name: value for name, value in given.items() if name in _OF_VOTES}
    if isinstance(source, str) and is_run(Workspace(), source):
        source = load_run(source)
    if not isinstance(source, Run):
        source = _study(source)
        require_judgments(source.on(selection.criterion))
        if source.on(selection.criterion).scale.is_ordered:
            return _cohort(source, given)
    return votes_of(source, selection, seed=seed, **asking)


def _run(run: Run | str) -> Run:
    return run if isinstance(run, Run) else load_run(run)


def load(
    source: Source,
    *,
    mapping: Mapping[str, str] | None = None,
    scale: str | None = None,
    **decisions: Any,
) -> Study:
    """A study from a file, a DataFrame, or a name in the workspace.

    Args:
        source: The file, folder of logs, DataFrame or name.
        mapping: The column of each role that is not recognised by itself.
        scale: Of the credences, such as "0:1" or "1:5".
        decisions: Every other option of `voirdire import`, such as `sheet`, `judge_columns` or `duplicates`.
    """
    return _study(source, ImportOptions.from_keywords(mapping=mapping, scale=scale, **decisions), words=True)


def evaluate(
    study: Source | Run,
    percentile: float = 25,
    threshold: float = 50,
    *,
    judges: int | None = None,
    agreement: int | None = None,
    **selection: Any,
) -> engine.Evaluation | Decisions:
    """The verdicts on `study` at one `percentile` and `threshold`: `.counts`, and `.verdicts` as a DataFrame.

    On categories and runs, the setting is how many `judges` are asked and how much `agreement` decides.
    Here and below, `selection` holds fields of `Selection`, such as `depth`, `where`, `rule` and `tree_rule`; on
    categories also `ranked_by`, `escalated_to`, `prices` and `price_per`.
    """
    if isinstance(swept := _swept(study, selection), VoteSweep):
        return swept.at(judges, agreement)
    if (judges, agreement) != (None, None):
        raise VoirdireError("`judges` and `agreement` are for categories. Use `percentile` and `threshold`.")
    return engine.evaluate(swept, engine.Setting(percentile, threshold))


def _evaluation(study: Source, percentile: float, threshold: float, selection: Mapping[str, Any]) -> engine.Evaluation:
    return engine.evaluate(_cohort(study, selection), engine.Setting(percentile, threshold))


def sweep(study: Source, **selection: Any) -> pd.DataFrame:
    """A row for each whole-number setting, on the `selection` from `study`."""
    swept = _swept(study, selection)
    return (swept if isinstance(swept, VoteSweep) else engine.sweep(swept)).to_frame()


def fit(
    study: Source, objective: str = "recall", min_precision: float = 0.8, seed: int = 0, **selection: Any
) -> fitting.Fit | VoteFit:
    """The best `.setting` for the `selection` from `study`; `.to_frame()` sets its scores beside held-out ones.

    `objective` is "accuracy", or "recall" with precision above `min_precision`. `seed` deals the folds.
    """
    swept, goal = _swept(study, selection, seed), Objective(objective, min_precision)
    return fit_votes(swept, goal.floor) if isinstance(swept, VoteSweep) else fitting.fit(swept, goal, seed=seed)


def certify(
    study: Source, min_precision: float = 0.9, confidence: float = 0.9, seed: int = 0, **selection: Any
) -> certification.Certificate | VoteCertificate:
    """A `.setting` for the `selection` from `study` whose precision is at least `min_precision` with `confidence`.

    It is None where there is none. `seed` splits the trees.
    """
    if isinstance(swept := _swept(study, selection, seed), VoteSweep):
        return certify_votes(swept, min_precision, confidence)
    return certification.certify(swept, min_precision, confidence, seed)


def estimate(
    study: Source,
    percentile: float = 25,
    threshold: float = 50,
    confidence: float = 0.95,
    *,
    category: str | None = None,
    **selection: Any,
) -> ShareEstimate:
    """The share true, the share of a `category`, or the mean rating, with an interval at `confidence`.

    True and false are the verdicts that `evaluate` gives. `.by(column)` gives the same for each slice.
    """
    study, chosen = _study(study), _selection(selection)
    if as_claims(study, chosen, category):
        return _evaluation(study, percentile, threshold, selection).share_true(confidence)
    return estimation.estimate(quantity_of(audit_of(study, chosen).scoring, category), confidence)


def rank(
    study: Source,
    category: str | None = None,
    confidence: float = 0.95,
    *,
    reference: str | None = None,
    threshold: float = 50,
    checked: int | None = None,
    seed: int = 0,
    **selection: Any,
) -> Standings:
    """The `.systems` of `study` by their corrected scores, and whether a judge `.favours` its own family.

    `checked` uses only so many of the known truths, drawn with `seed`. The rest is as in `estimate` and `audit`.
    """
    scoring = audit_of(_study(study), _selection(selection), threshold, reference).scoring
    return Standings(scoring, category, confidence, checked, seed)


def compare(
    study: Source | Run, old: str, new: str, *, reference: str | None = None, threshold: float = 50, **selection: Any
) -> Comparison:
    """What the judge `new` fixed and broke against `old`: `.overall`, on `.categories`, and `.by(column)`."""
    return Comparison(audit(study, None, reference, threshold=threshold, **selection), old, new)


def save(study: Source, name: str | None = None) -> str:
    """Store `study` in the workspace, perhaps under another `name`, so that it can be judged and sampled."""
    found = _study(study, words=True)
    save_study(Workspace(), replace(found, name=name or found.name))
    return (name or found.name).strip()


def sample(
    study: str, size: int, strategy: str = "uniform", seed: int = 0, criterion: str | None = None
) -> pd.DataFrame:
    """Draw `size` unchecked items of a stored `study`, and keep their chances. Gives their sheet, for `label`."""
    name = stored_study_name(workspace := Workspace(), str(study))
    items, notes = checking.draw_sample(workspace, name, size, strategy, seed, criterion)
    for note in notes:
        warnings.warn(note, stacklevel=2)
    return sheet(_study(name).on(criterion), items)


def label(study: str, truths: pd.DataFrame | Mapping[str, Any], criterion: str | None = None) -> None:
    """Store the `truths` that people gave to items of a stored `study`: a filled sheet, or a label by item."""
    if isinstance(truths, pd.DataFrame):
        criterion = criterion or next(iter(truths.get("criterion", ())), None)
        truths = dict(truths[truths["truth"].notna() & (truths["truth"] != "")][["tree", "truth"]].to_numpy())
    labels = {str(item): "" if own is None else str(own) for item, own in truths.items()}
    checking.label_items(Workspace(), stored_study_name(Workspace(), str(study)), labels, criterion)


def chains(study: Source, percentile: float = 25, threshold: float = 50, **selection: Any) -> Chains:
    """Step AUROC and first errors located, for the `.panel` and the `.judges`; the arguments are `evaluate`'s."""
    return Chains.of(_evaluation(study, percentile, threshold, selection))


def compare_rules(
    study: Source, percentile: float = 25, seed: int = 0, **selection: Any
) -> rule_comparison.RuleComparison:
    """Every rule on the `selection` from `study`, at `percentile` where it has one, on folds dealt from `seed`."""
    return rule_comparison.compare_rules(_cohort(study, selection), percentile, seed)


def compare_depths(study: Source, percentile: float = 25, threshold: float = 50, **selection: Any) -> pd.DataFrame:
    """A row for each pair of depths, with paired tests; the arguments are `evaluate`'s."""
    return conditions.compare_depths(_cohort(study, selection), engine.Setting(percentile, threshold))


def compare_conditions(
    study: Source, percentile: float = 25, threshold: float = 50, **selection: Any
) -> conditions.Conditions:
    """The `.conditions` under which the claims were judged, and their `.pairs`; the arguments are `evaluate`'s."""
    return conditions.Conditions(_cohort(study, selection), engine.Setting(percentile, threshold))


def agreement(study: Source, **selection: Any) -> pd.DataFrame:
    """Krippendorff's alpha, with the scale's own distance, at each depth of the `selection` from `study`."""
    study, chosen = _study(study), _selection(selection)
    if study.on(chosen.criterion).scale.is_ordered:
        return alpha_by_depth(_cohort(study, selection))
    found = audit_of(study, chosen)
    return pd.DataFrame(
        [
            {
                "depth": study.require_depth(chosen.depth),
                "alpha": found.alpha,
                "trees": len(found.table.items),
                "note": "",
            }
        ]
    )


def load_run(name: str, where: Conditions = ()) -> Run:
    """The workspace's run of this `name`, on the questions whose metadata meets `where`."""
    return runs.load_run(Workspace(), name).narrowed(parse_where(where))


def compare_methods(run: Run | str, against: str | None = None) -> pd.DataFrame:
    """A row for each method of `run` and each score: its value, or its paired difference from the method `against`."""
    comparison.require_complete(run := _run(run))
    if against is not None and against not in run.answers:
        raise VoirdireError(f"The run has no method “{against}”. It has: {listing(run.answers, 20)}.")
    return comparison.score_frame(run) if against is None else comparison.paired_frame(run, against)


def analyses_as_chains(run: Run | str, limit: int | None = None, seed: int = 0, name: str | None = None) -> str:
    """Store the analyses of `run` as a study of chains, perhaps with this `name`, and give its name.

    It has all questions, or a `limit` of them, drawn with `seed`.
    """
    return save_analyses(Workspace(), _run(run), limit, seed, name)


def checked_vote(run: Run | str, percentile: float = 25, **selection: Any) -> CheckedRun:
    """The vote of `run`, weighed by each analysis's weakest link at `percentile`, by the `selection` of judges."""
    if not (name := analyses_name(Workspace(), run := _run(run))):
        raise CannotCompute(f"The analyses of “{run.name}” are no chains yet. Make them with `analyses_as_chains`.")
    return CheckedRun(run, _study(name), _selection(selection), percentile)


def stability(run: Run | str) -> pd.DataFrame:
    """How much each method of `run` varies over its repeats and shuffles."""
    return comparison.stability_frame(_run(run))


def audit(
    source: Audited | QuestionSet | pd.DataFrame | str | Path,
    by: str | None = None,
    reference: str | None = None,
    *,
    threshold: float = 50,
    prices: Mapping[str, float] | None = None,
    price_per: str = "judgment",
    epsilon: float = EPSILON,
    seed: int = 0,
    **selection: Any,
) -> AuditResult:
    """Whom to trust, and where they fail. `.findings` says it in words, and `.judges` is the leaderboard.

    Args:
        source: A study from `load`, a run, a DataFrame of judgments, a stored name or a file.
        by: The metadata column whose slices are compared.
        reference: "truth" or "people"; by default the truth, if any is known.
        threshold: A credence above it says "true".
        prices: An amount by judge, for the cheapest sub-panel.
        price_per: "judgment" or "million-tokens".
        epsilon: The allowance of the alternative annotator test.
        seed: For the folds.
        selection: Fields of `Selection`, such as `where`, `depth` and `excluded_judges`.
    """
    if isinstance(source, pd.DataFrame):
        source = read_study(source)
    elif isinstance(source, QuestionSet):
        source = set_table(Workspace(), source)
    audited = partial(audit_of, selection=_selection(selection), threshold=threshold, reference=reference)
    if isinstance(source, str | Path):
        opened, is_stored = partial(open_audited, Workspace(), str(source)), source in study_versions(Workspace())
        result = replace(audited(opened(words=False)), with_words=(lambda: audited(opened())) if is_stored else None)
    else:
        result = audited(source)
    return with_options(result, by, prices, price_per, epsilon, seed)


def figure(result: object) -> go.Figure:
    """The chart of a `result` of any function here that gives no DataFrame and no figure itself."""
    match result:
        case Run():
            return methods_chart(result)
        case AuditResult():
            return result.figure()
        case fitting.Fit():
            return heatmaps.fit_heatmap(drawn_sweep(result.sweep.cohort), result)
        case certification.Certificate():
            return heatmaps.certificate_heatmap(drawn_sweep(result.cohort), result)
        case VoteFit() | VoteCertificate():
            return vote_heatmap(result.sweep, "precision", [star("chosen", result.setting)] if result.setting else [])
        case ShareEstimate():
            return corrected.share_chart(result)
        case conditions.Conditions():
            return statistics.conditions_chart(result)
        case CheckedRun():
            return methods_chart(result.run)
        case Standings():
            return corrected.ranking_chart(result)
        case Comparison():
            return corrected.gains_chart(result)
        case Chains():
            return statistics.chains_chart(result)
        case rule_comparison.RuleComparison():
            return statistics.rules_chart(result)
    raise VoirdireError(f"There is no chart of a {type(result).__name__}.")


def heatmap(study: Source, metric: str = "precision", **selection: Any) -> go.Figure:
    """`metric` at every setting, on the `selection` from `study`."""
    swept = _swept(study, selection)
    drawn = (
        vote_heatmap(swept, metric) if isinstance(swept, VoteSweep) else heatmaps.heatmap(drawn_sweep(swept), metric)
    )
    return drawn.update_layout(title=metric.capitalize(), margin_t=40)


def tree_dots(study: Source, percentile: float = 25, threshold: float = 50, **selection: Any) -> go.Figure:
    """A row a tree and a dot a step; the arguments are `evaluate`'s."""
    return dots.tree_dots(_evaluation(study, percentile, threshold, selection))


def step_dots(study: Source, threshold: float = 50, **selection: Any) -> go.Figure:
    """A row a step and a dot a judgment, with a line at `threshold`, on the `selection` from `study`."""
    return dots.step_dots(_cohort(study, selection), engine.Setting(threshold=threshold).threshold)
