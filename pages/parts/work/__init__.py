"""Forms that put models to work, and the jobs that they start."""
