"""Question sets, collaborators, runs, cached replies and jobs."""

STATEMENTS = (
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
