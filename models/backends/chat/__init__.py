"""The chat completions protocol, as endpoints and batch files both speak it."""
