"""One tree or chain up close, as HTML."""

from collections import defaultdict
from hashlib import sha256

from markupsafe import Markup, escape

from voirdire.core.report.fragments import render
from voirdire.core.report.mathematics import has_formulas, typeset
from voirdire.core.studies.study import Study
from voirdire.core.trees.drilldown import tree_detail
from voirdire.core.trees.engine import Evaluation, Sweep
from voirdire.core.trees.explanations import findings
from voirdire.core.trees.rules import Rule, sees_whole_trees


def anchor(tree: str) -> str:
    """The id of the card of `tree`, whatever its name holds."""
    return f"tree-{sha256(tree.encode()).hexdigest()[:12]}"


def has_mathematics(study: Study) -> bool:
    """Whether typesetting would change some card of `study`."""
    columns = (study.trees["context"], study.steps["claim"], study.steps["evidence"], study.judgments["explanation"])
    return any(has_formulas(text) for texts in columns for text in texts[texts.str.contains(r"[$\\]")])


def tree_html(evaluation: Evaluation, sweep: Sweep, tree: str, *, unfolded: bool = True, math: bool = False) -> Markup:
    """The card of `tree`, with its scores in `evaluation`.

    Args:
        evaluation: The cohort's verdicts.
        sweep: The same cohort's, to find a setting that catches a false positive.
        tree: Its name.
        unfolded: Whether its steps' judgments start open.
        math: Whether TeX is typeset.
    """
    cohort, detail = evaluation.cohort, tree_detail(evaluation, tree)
    children = defaultdict(list)
    for step in detail.steps:
        children[step.parent].append(step)
    tags = cohort.study.tags
    tags = tags[(tags["tree"] == tree) & (tags["depth"] == cohort.depth)]
    return render(
        "item.html" if cohort.study.is_flat else "chain.html" if detail.is_chain else "tree.html",
        tree=detail,
        anchor=anchor(tree),
        rule=Rule.of(cohort),
        findings=findings(detail, sweep, evaluation.setting),
        children=children,
        tags={author: rows.to_dict("records") for author, rows in tags.groupby("author")},
        study=cohort.study,
        sees_whole_trees=sees_whole_trees,
        is_thin=tree in cohort.left_out,
        unfolded=unfolded,
        written=typeset if math else escape,
    )
