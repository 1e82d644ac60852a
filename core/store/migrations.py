"""The workspace's schema. A released migration is never edited: a change is a new one at the end."""

from sqlite_utils import Database, Migrations

migrations = Migrations("voirdire")

_OF_STUDY = "study integer not null references studies on delete cascade"
_STEP_KEY = "tree text not null, depth integer not null, step text not null"
_RATING = """judge text not null, credence real not null check (credence between 0 and 100), explanation text not null,
    contaminated integer not null, contamination_note text not null, forced_choice integer"""


def _create(db: Database, *statements: str) -> None:
    # One by one, since executescript would commit the migration's transaction.
    for statement in statements:
        db.execute(statement)


@migrations()
def m001_studies(db: Database) -> None:
    _create(
        db,
        """create table studies (key integer primary key, name text not null unique, about text not null,
            version text not null)""",
        f"""create table trees ({_OF_STUDY}, tree text not null, truth integer, source text not null,
            link text not null, unique (study, tree))""",
        f"""create table steps (key integer primary key, {_OF_STUDY}, {_STEP_KEY}, parent text not null,
            rebuts integer not null, claim text not null, evidence text not null, rebuttal text not null,
            rebuttal_known integer not null, rebuttal_explanation text not null, expert_credence real,
            expert_note text not null, unique (study, tree, depth, step))""",
        f"create table judges ({_OF_STUDY}, judge text not null, kind text not null, unique (study, judge))",
        f"""create table judgments (step integer not null references steps on delete cascade, {_RATING},
            unique (step, judge))""",
        f"create table retired ({_OF_STUDY}, {_STEP_KEY}, seen text not null, {_RATING})",
        f"""create table tags ({_OF_STUDY}, tree text not null, depth integer not null, reason text not null,
            note text not null, author text not null)""",
        f"create table plans ({_OF_STUDY}, plan text not null)",
    )


@migrations()
def m002_panels(db: Database) -> None:
    _create(
        db,
        """create table question_sets (key integer primary key, name text not null unique, credit text not null,
            synthetic integer not null, questions text not null, version text not null)""",
        "create table collaborators (name text primary key, record text not null)",
        """create table runs (key integer primary key, name text not null unique, run text not null,
            version text not null)""",
        "create table experiments (key integer primary key, kind text not null, result text not null)",
        "create table replies (digest text primary key, reply text not null) without rowid",
        """create table jobs (id integer primary key, kind text not null, spec text not null, title text not null,
            state text not null, pid integer, pid_started real, stage text not null default '',
            stage_started real, done_at_start integer not null default 0, done integer not null default 0,
            total integer not null default 0, updated real, result text, error text not null default '')""",
        """create table losses (job integer not null references jobs on delete cascade, series text not null,
            step integer not null, loss real not null, primary key (job, series, step))""",
        """create table live_requests (id integer primary key, request text not null, state text not null,
            result text)""",
    )


@migrations()
def m003_collecting(db: Database) -> None:
    _create(
        db,
        f"""create table collections ({_OF_STUDY}, target integer not null, address text not null default '',
            pid integer, pid_started real, unique (study))""",
        f"create table links (token text primary key, {_OF_STUDY}, judge text not null, unique (study, judge))",
        f"""create table assignments (ticket text primary key, {_OF_STUDY}, judge text not null, {_STEP_KEY},
            seen text not null, issued real not null, is_open integer not null)""",
    )
