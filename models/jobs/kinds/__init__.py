"""One kind of job a file. Each subclass of `spec.JobSpec` registers itself."""
