"""Background work, one process a job, with its state in the workspace."""
