"""Judges' links, and the steps handed out through them."""

_OF_STUDY = "study integer not null references studies on delete cascade"
_STEP_KEY = "tree text not null, depth integer not null, step text not null"

STATEMENTS = (
    f"""create table collections ({_OF_STUDY}, target integer not null, address text not null default '',
            pid integer, pid_started real, unique (study))""",
    f"create table links (token text primary key, {_OF_STUDY}, judge text not null, unique (study, judge))",
    f"""create table assignments (ticket text primary key, {_OF_STUDY}, judge text not null, {_STEP_KEY},
            seen text not null, issued real not null, is_open integer not null)""",
)
