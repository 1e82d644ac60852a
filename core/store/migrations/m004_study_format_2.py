"""Choices, variants, failures, chains and metadata in studies; the judging queue; drafts of trees."""

_OF_STUDY = "study integer not null references studies on delete cascade"
_TEXT = "text not null default ''"
_OLD_RATING = "judge, credence, explanation, contaminated, contamination_note, forced_choice"
_RATING = f"""judge text not null, credence real check (credence between 0 and 100), explanation text not null,
    contaminated integer not null, contamination_note text not null, forced_choice integer, choice {_TEXT},
    variant {_TEXT}, failure {_TEXT}, tokens integer, arrived real"""

STATEMENTS = (
    *(f"alter table trees add column {column} {_TEXT}" for column in ("category", "context", "metadata")),
    "alter table steps add column step_truth integer",
    "alter table steps add column position integer not null default 0",
    f"alter table steps add column metadata {_TEXT}",
    # SQLite cannot loosen a constraint in place, so these two tables are copied. Arrival 0 stands for "not recorded".
    "alter table judgments rename to old_judgments",
    f"""create table judgments (step integer not null references steps on delete cascade, {_RATING},
        unique (step, judge, variant))""",
    f"""insert into judgments (step, {_OLD_RATING}, arrived)
        select step, {_OLD_RATING}, 0 from old_judgments order by rowid""",
    "drop table old_judgments",
    "alter table retired rename to old_retired",
    f"""create table retired ({_OF_STUDY}, tree text not null, depth integer not null, step text not null,
        seen text not null, {_RATING})""",
    f"""insert into retired (study, tree, depth, step, seen, {_OLD_RATING}, arrived)
        select study, tree, depth, step, seen, {_OLD_RATING}, 0 from old_retired order by rowid""",
    "drop table old_retired",
    """update studies set about = json_insert(about, '$.measure', 'credence', '$.categories', json('[]'),
        '$.scale', json('[]'), '$.identities', json('{}')) where json_valid(about)""",
    """update plans set plan = json_insert(plan, '$.study_id', '', '$.frozen_at', null, '$.where', json('[]'),
        '$.withdrawn', '') where json_valid(plan)""",
    "create index steps_by_depth on steps (study, depth)",
    "create index retired_by_tree on retired (study, tree)",
    "create index tags_by_tree on tags (study, tree)",
    "create index trees_by_likeness on trees (study, rtrim(ltrim(lower(tree), '0'), '.0'))",
    f"alter table collections add column host {_TEXT}",
    "alter table collections add column port integer",
    f"alter table collections add column public_url {_TEXT}",
    f"alter table collections add column queued_version {_TEXT}",
    "alter table assignments add column answered real",
    "create index assignments_by_judge on assignments (study, judge, tree)",
    "create index open_assignments on assignments (study, tree, depth, step) where is_open",
    f"""create table queue (step integer primary key references steps on delete cascade, {_OF_STUDY},
        judged integer not null, shuffle integer not null)""",
    "create index queue_by_need on queue (study, judged, shuffle)",
    "create table drafts (token text primary key, draft text not null, updated real not null)",
)
