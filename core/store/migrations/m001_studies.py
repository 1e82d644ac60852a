"""Studies, with their trees, steps and judgments."""

_OF_STUDY = "study integer not null references studies on delete cascade"
_STEP_KEY = "tree text not null, depth integer not null, step text not null"
_RATING = """judge text not null, credence real not null check (credence between 0 and 100), explanation text not null,
    contaminated integer not null, contamination_note text not null, forced_choice integer"""

STATEMENTS = (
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
