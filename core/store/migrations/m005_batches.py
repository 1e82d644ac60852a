"""The requests that jobs have written to batch files, and how far a live verdict has come."""

STATEMENTS = (
    """create table batch_requests (job integer not null references jobs on delete cascade, custom_id text not null,
        body text not null, attempt text not null, group_names text not null, stage text not null,
        why_again text not null, response text, primary key (job, custom_id))""",
    "create index batch_requests_by_id on batch_requests (custom_id)",
    "alter table live_requests add column progress text not null default '{}'",
)
