"""Ids for question sets and runs, which jobs then hold in place of names; the endpoints that a page adds; and
what a plan counts as good; who made the truths of two public studies; and the criterion whose sample people label.
"""

STATEMENTS = (
    *(
        statement
        for table, key in (("question_sets", "set"), ("runs", "run"))
        for statement in (
            f"alter table {table} add column id text",
            # Not random, since a workspace that cannot be written to is migrated afresh whenever it is read.
            f"update {table} set id = substr(version, 1, 6) || printf('%06x', key)",
            f"create unique index {table}_by_id on {table} (id)",
            f"""update jobs set spec = json_set(spec, '$.{key}', {table}.id) from {table}
                where json_extract(spec, '$.{key}') = {table}.name""",
        )
    ),
    """update jobs set result = json_set(result, '$.run_id', runs.id) from runs
        where json_extract(result, '$.run') = runs.name""",
    "update plans set plan = json_insert(plan, '$.good', null) where json_valid(plan)",
    """update studies set about = json_set(about, '$.truths_by', 'people')
        where case when json_valid(about) then json_extract(about, '$.id') end
        in ('llmbar-900616b', 'mr-math-6c91c7a')""",
    *(f"alter table {table} add column labels text" for table in ("collections", "assignments")),
    "create table endpoints (name text primary key, url text not null, models text not null)",
)
