"""Studies and tables as files."""
