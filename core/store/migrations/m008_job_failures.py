"""The failed replies that a job holds while its batch is out."""

STATEMENTS = (
    """create table job_failures (job integer not null references jobs on delete cascade, digest text not null,
        reply text not null, primary key (job, digest))""",
)
