"""Ids for question sets and runs, which jobs then hold in place of names; and the endpoints that a page adds."""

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
    "create table endpoints (name text primary key, url text not null, models text not null)",
)
