"""A stored study's rubrics and samples, and the truths that people give the items that were drawn."""

import json
from collections.abc import Mapping
from dataclasses import replace

from sqlite_utils import Database

from voirdire.core.errors import VoirdireError
from voirdire.core.judgments.criterion import Criterion
from voirdire.core.store.studies import load_study, update_study, writing_study
from voirdire.core.store.study_rows import insert_rows, read_part
from voirdire.core.store.workspace import Workspace
from voirdire.core.studies.labels import label_scale, with_truths_on
from voirdire.core.studies.rubrics import check_slots, with_rubric
from voirdire.core.studies.samples import next_sample
from voirdire.core.studies.study import Study
from voirdire.core.words import listing


def save_rubric(workspace: Workspace, name: str, rubric: Criterion, criterion: str | None = None) -> str:
    """Keep the `rubric` with the study `name`, as `with_rubric` does for a `criterion`. Gives its label."""
    before = load_study(workspace, name, words=False)
    after, label = with_rubric(before, rubric, criterion)
    check_slots(after.on(label), rubric)
    if after.about != before.about:
        update_study(workspace, name, lambda study: with_rubric(study, rubric, criterion)[0])
    return label


def draw_sample(
    workspace: Workspace, name: str, size: int, strategy: str = "uniform", seed: int = 0, criterion: str | None = None
) -> tuple[list[str], list[str]]:
    """Add to the sample of the study `name` on a `criterion`, as `next_sample` does. Gives the new items, and notes."""
    with writing_study(workspace, name) as (db, key):
        whole = read_part(db, key, words=False)[0]
        sample, notes = next_sample(study := whole.on(criterion), size, strategy, seed)
        about = replace(whole.about, samples=whole.about.samples | {study.criterion.name: sample})
        db.execute("update studies set about = ? where key = ?", [json.dumps(about.to_dict()), key])
    return list(sample.chances)[-size:], notes


def put_labels(db: Database, key: int, study: Study, labels: Mapping[str, str]) -> None:
    """Store people's `labels` by item, on the one criterion of the `study` with this `key`. A blank one removes."""
    if unknown := set(labels) - set(study.trees["tree"]):
        raise VoirdireError(f"“{study.name}” has no item {listing(sorted(unknown), 4)}.")
    criterion = study.criterion.name
    typed = [{"tree": item, "criterion": criterion, "source": "people", "choice": own} for item, own in labels.items()]
    truths = with_truths_on(replace(study, truths=typed), label_scale(study), strict=True).truths
    own = "study = ? and tree = ? and criterion = ? and step = '' and source = 'people'"
    db.conn.executemany(f"delete from truths where {own}", [(key, item, criterion) for item in labels])
    if len(truths):
        insert_rows(db, "truths", truths.assign(study=key))


def label_items(workspace: Workspace, name: str, labels: Mapping[str, str], criterion: str | None = None) -> None:
    """`put_labels` for the study `name`, on a `criterion`."""
    with writing_study(workspace, name) as (db, key):
        put_labels(db, key, read_part(db, key, list(labels), words=False)[0].on(criterion), labels)
