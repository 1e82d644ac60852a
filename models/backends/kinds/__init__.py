"""One back end a file. Each registers itself with `registry.register_backend`."""
