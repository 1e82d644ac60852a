"""Each judgment and truth has a criterion, and the truths leave four columns for a table of their own."""

_OF_STUDY = "study integer not null references studies on delete cascade"
_TEXT = "text not null default ''"
_KEPT = """step, judge, credence, explanation, contaminated, contamination_note, forced_choice, choice, variant,
    failure, tokens, arrived"""
_INTO_TRUTHS = "insert into truths (study, tree, depth, step, source, credence, choice) select study, tree"

STATEMENTS = (
    "alter table judgments rename to old_judgments",
    f"""create table judgments (step integer not null references steps on delete cascade, judge text not null,
        credence real check (credence between 0 and 100), explanation {_TEXT}, contaminated integer not null default 0,
        contamination_note {_TEXT}, forced_choice integer, choice {_TEXT}, variant {_TEXT}, failure {_TEXT},
        tokens integer, arrived real, criterion {_TEXT}, unique (step, judge, variant, criterion))""",
    f"insert into judgments ({_KEPT}) select {_KEPT} from old_judgments order by rowid",
    "drop table old_judgments",
    f"alter table retired add column criterion {_TEXT}",
    f"""create table truths ({_OF_STUDY}, tree text not null, depth integer not null, step text not null,
        criterion {_TEXT}, source text not null, credence real, choice {_TEXT},
        unique (study, tree, depth, step, criterion, source))""",
    f"""{_INTO_TRUTHS}, 0, '', 'key', 100 * truth, category from trees
        where truth is not null or category != '' order by rowid""",
    f"{_INTO_TRUTHS}, depth, step, 'key', 100 * step_truth, '' from steps where step_truth is not null order by key",
    f"""{_INTO_TRUTHS}, depth, step, 'people', expert_credence, '' from steps
        where expert_credence is not null order by key""",
    *(f"alter table trees drop column {column}" for column in ("truth", "category")),
    *(f"alter table steps drop column {column}" for column in ("step_truth", "expert_credence")),
    """update studies set about = json_set(json_remove(about, '$.measure', '$.categories', '$.scale'),
        '$.criteria', json_array(json_object('name', '', 'question', '', 'scale', json_object(
            'measure', json_extract(about, '$.measure'), 'labels', json_extract(about, '$.categories'),
            'ends', json(replace(json_extract(about, '$.scale'), '[]', '[0, 100]'))))),
        '$.variants', json('{}'), '$.group', '') where json_valid(about)""",
    """update studies set about = json_set(about, '$.variants',
        json_object('Output 1 shown as (a)', 'order', 'Output 2 shown as (a)', 'order'))
        where case when json_valid(about) then json_extract(about, '$.id') end = 'llmbar-900616b'""",
    "update plans set plan = json_insert(plan, '$.criterion', '') where json_valid(plan)",
)
