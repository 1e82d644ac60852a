"""A table of judgments, in any layout, as a study."""

from dataclasses import replace

import pandas as pd

from voirdire.core.errors import VoirdireError
from voirdire.core.formats.contents import Reading
from voirdire.core.formats.options import ImportOptions, parse_scale
from voirdire.core.formats.table import Table, header_key
from voirdire.core.formats.tables.account import uses_of
from voirdire.core.formats.tables.cells import agreed, given, with_settled_names
from voirdire.core.formats.tables.chains import chain_truths
from voirdire.core.formats.tables.columns import Columns
from voirdire.core.formats.tables.criteria import by_criterion
from voirdire.core.formats.tables.facts import Facts, read_facts
from voirdire.core.formats.tables.layouts import Layout, proposed
from voirdire.core.formats.tables.measures import Measured, among, measured, waiting_on
from voirdire.core.formats.tables.metadata import STEP_PREFIX, metadata_cells, metadata_columns, metadata_key
from voirdire.core.formats.tables.ratings import judge_kinds, rating_cells, read_ratings, variant_kinds
from voirdire.core.formats.tables.roles import SYSTEM_ROLES, USUAL_ROLES, judgment_columns
from voirdire.core.formats.tables.samples import read_sample, read_sheet
from voirdire.core.formats.tables.steps import FILE_ORDER, read_steps, step_keys
from voirdire.core.formats.tables.surveys import survey_as_long, without_summary_rows
from voirdire.core.formats.tables.truths import read_truths
from voirdire.core.judgments.criterion import Criterion
from voirdire.core.judgments.scales import Scale
from voirdire.core.studies.about import About, Sample
from voirdire.core.studies.schema import STEP_KEY
from voirdire.core.studies.study import Study
from voirdire.core.words import listing

_IN_SLOTS = ("tree", "claim", "context", "evidence", "truth")


def read_judgments(table: Table, name: str, options: ImportOptions) -> Reading:
    """The study `name` in `table`, as the `options` steer it, and how it was read."""
    columns, survey = _without_summary_rows(judgment_columns(table.noting(), options)), ""
    if "tree" in columns and columns.text("criterion").nunique() > 1:
        return by_criterion(
            with_settled_names(columns, options), options, lambda part, own: read_judgments(part, name, own)
        )
    if "shown" in columns:
        return read_sheet(columns, name, options)
    sheet, layout = columns, proposal = proposed(with_settled_names(columns, options), options)
    if proposal.kind == "survey":
        (columns, survey), layout = survey_as_long(sheet, proposal.items), Layout("long")
    columns.refuse(columns.text("tree") == "", "tree", "is blank, but every row needs an item")
    keys = step_keys(columns)
    step_of_row = keys.groupby(STEP_KEY, sort=False).ngroup()

    cells = rating_cells(columns, layout, step_of_row)
    has_steps = "step" in columns and bool(keys.drop_duplicates().duplicated(["tree", "depth"]).any())
    role = "" if layout.kind != "long" or survey else "credence" if "credence" in columns else "choice"
    facts = read_facts(columns)
    if layout.kind == "unjudged" and not facts.measure:
        ratings = waiting_on(columns.text("truth"), options)
    else:
        ratings = _measured(columns, facts, cells, options, role, has_steps)
    judgments = read_ratings(columns, layout, cells, ratings, options)
    if judgments.empty and (cells["cell"] != "").any():
        raise VoirdireError(f"{table.name} has no judgment left once its missing values are skipped.")
    judges = judge_kinds(columns, layout, judgments["judge"].unique().tolist(), options)
    experts_scale = parse_scale(facts.scale) if facts.scale and not options.scale else ratings.scale.ends
    steps = read_steps(columns, keys, step_of_row, experts_scale, options)
    trees, ratings = _trees(columns, steps, ratings, options)
    if "group" in columns:
        agreed(columns, "group", given(columns, "group"), columns.text("tree"), "item", options)
    kept = _add_metadata(columns, layout, trees, steps, step_of_row)
    _warn_of_gaps(columns, layout, trees, judgments["row"].drop_duplicates())
    if "position" in steps and "study_scale" not in columns:
        steps, judgments = _in_chain_order(steps, judgments)
    about = _about(columns, facts, ratings.scale, judgments, options)
    study = Study(name, trees, steps, judgments.assign(criterion=about.criteria[0].name), judges, about)
    sentences = [
        survey or table.described or _roles_sentence(columns, layout, study.noun),
        ratings.described if len(judgments) else "",
    ]
    sentences += ["Each tree is a chain of steps in order." * study.has_chains]
    sentences += [f"Items with the same “{about.group}” count as one group." if about.group else ""]
    sentences += [f"Kept as metadata: {listing(map(metadata_key, kept))}." if kept else ""]
    answers = judgments.assign(column=columns.text("tree")[judgments["row"]].array) if survey else judgments
    return Reading(
        study,
        " ".join(filter(None, sentences)),
        {} if survey else columns.of_role,
        depth_given=bool((columns.text("depth") != "").any()),
        uses=uses_of(sheet, proposal, kept, answers),
    )


def _without_summary_rows(columns: Columns) -> Columns:
    is_bare = (columns.text("judge") == "") & (columns.text("claim") == "")
    names = columns.text("tree").where(is_bare, "")
    if "tree" not in columns:
        names = columns.text("judge") if "judge" in columns else columns.table.cells.iloc[:, 0]
    return replace(columns, table=without_summary_rows(columns.table, names))


def _measured(
    columns: Columns, facts: Facts, cells: pd.DataFrame, options: ImportOptions, role: str, has_steps: bool
) -> Measured:
    """As `measured`, unless an export states its scale in its `facts`."""
    scale = None if "measure" in options.decisions else facts.judged_on
    if scale and not scale.is_ordered:
        named = dict.fromkeys([*scale.labels, *filter(None, cells["cell"].unique())])
        return among(list(named), cells["cell"].astype("str"))
    if options.scale or not facts.scale:
        return measured(columns.table, cells, options, role, has_steps)
    # An export's credences were checked when they first came in, so their doubts are not raised again.
    quiet = columns.table.noting()
    found = measured(quiet, cells, replace(options, scale=facts.scale), role, has_steps)
    columns.table.warnings.extend(w for w in quiet.warnings[len(columns.table.warnings) :] if "skipped" in w)
    return replace(found, scale=scale or found.scale)


def _trees(
    columns: Columns, steps: pd.DataFrame, ratings: Measured, options: ImportOptions
) -> tuple[pd.DataFrame, Measured]:
    tree = columns.text("tree")
    trees = pd.DataFrame({"tree": tree.unique()})
    for field, role in (("context", "context"), ("source", "source_text"), ("link", "source_link")):
        if role in columns:
            trees[field] = agreed(columns, role, given(columns, role), tree, "item", options).array
    if "truth" in columns:
        field, values, ratings = read_truths(columns, ratings, options)
        trees[field] = agreed(columns, "truth", values, tree, "item", options).array
    if "step_truth" in steps and "category" not in trees and "study_scale" not in columns:
        follows = trees["tree"].map(chain_truths(steps)).astype("boolean")
        trees["truth"] = trees["truth"].fillna(follows) if "truth" in trees else follows
    return trees, ratings


def _add_metadata(
    columns: Columns, layout: Layout, trees: pd.DataFrame, steps: pd.DataFrame, step_of_row: pd.Series
) -> list[str]:
    """Gives the columns that were kept, and warns of the others."""
    table, used = columns.table, {*layout.judges, *layout.explanations.values()}
    unused = [name for name in columns.unused if name not in used]
    of_trees = metadata_columns(table, [n for n in unused if not n.startswith(STEP_PREFIX)], columns.text("tree"))
    of_steps = metadata_columns(table, [name for name in unused if name not in of_trees], step_of_row)
    if "group" in columns:
        of_trees.append(columns.of_role["group"])
    systems = {role: columns.text(role) for role in SYSTEM_ROLES if role in columns}
    if names := list(dict.fromkeys([*of_trees, *systems])):
        named = replace(table, cells=table.cells.assign(**systems))
        trees["metadata"] = metadata_cells(named, names, columns.text("tree"))
    if of_steps:
        steps["metadata"] = metadata_cells(table, of_steps, step_of_row)
    kept = {*of_trees, *of_steps}
    if ignored := [name for name in unused if name not in kept and (table.cells[name] != "").any()]:
        table.warnings.append(f"Columns that were not used: {listing(ignored)}.")
    return of_trees + of_steps


def _warn_of_gaps(columns: Columns, layout: Layout, trees: pd.DataFrame, rated_rows: pd.Series) -> None:
    table = columns.table
    if "truth" not in trees and "category" not in trees:
        table.warnings.append("There is no truth column, so judges can be scored only against one another.")
    if layout.kind == "unjudged":
        table.warnings.append("There are no judgments yet. Collect them from people, or have a model judge them.")
    unrated = table.cells.drop(index=rated_rows)
    if len(unrated) and len(bare := columns.text("tree")[unrated.index[(unrated != "").sum(axis=1) == 1]]):
        table.warnings.append(f"Rows that hold only a name were read as unjudged items: {listing(bare)}.")


def _in_chain_order(steps: pd.DataFrame, judgments: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    steps = steps.reset_index(drop=True)
    chain = steps.groupby(["tree", "depth"], sort=False).ngroup()
    order = steps.assign(chain=chain).sort_values(["chain", "position"], kind="stable").index
    return steps.loc[order], judgments.assign(step_row=order.get_indexer(judgments["step_row"]))


def _about(columns: Columns, facts: Facts, scale: Scale, judgments: pd.DataFrame, options: ImportOptions) -> About:
    criterion = Criterion(columns.text("criterion").iat[0], scale, facts.question, facts.rubric, facts.swap)
    sample = read_sample(columns, options) if "chance" in columns else Sample()
    headers = {role: columns.of_role[role] for role in _IN_SLOTS if header_key(columns.of_role.get(role, role)) != role}
    return About(
        **facts.model_dump(include={"origin", "credit", "budget", "identities"}),
        min_judgments=max(1, facts.min_judgments),
        warnings=columns.table.warnings,
        criteria=(criterion,),
        samples={criterion.name: sample} if sample.chances else {},
        headers=facts.headers | headers,
        variants=variant_kinds(columns, judgments["variant"].unique(), options),
        group=metadata_key(columns.of_role.get("group", "")) or facts.group,
    )


def _roles_sentence(columns: Columns, layout: Layout, noun: str) -> str:
    roles = [
        (columns.of_role[role], role.replace("_", " ").replace("tree", noun)) for role in USUAL_ROLES if role in columns
    ]
    roles = [(column, role) for column, role in roles if column != FILE_ORDER]
    parts = [f"“{column}” {'the' if number else 'is the'} {role}" for number, (column, role) in enumerate(roles)]
    if layout.kind == "wide":
        parts.append(f"and the judges are {listing((f'“{name}”' for name in layout.judges.values()), 6)}")
    row = {"long": "a judgment", "wide": "an item", "unjudged": "an item that nobody has judged"}[layout.kind]
    return f"Each row is {row}: {', '.join(parts)}."
