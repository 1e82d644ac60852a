"""One file a command. NAME.py defines NAME_command; a name that Python reserves ends in an underscore."""
