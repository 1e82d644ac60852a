import re

import pytest
from helpers import cli

from voirdire.cli import main


def sections(*words):
    """Heading -> the first word of each of its entries."""
    found = re.findall(r"^(\S.*):\n((?:  .*\n)+)", cli(*words, "--help"), re.M)
    return {heading: re.findall(r"^  (\S+)", entries, re.M) for heading, entries in found}


def test_every_command_is_listed_once_under_its_job():
    listed = sections()
    del listed["Options"]
    assert "Other commands" not in listed and "audit" in listed["Analysing"]
    assert sorted(name for names in listed.values() for name in names) == sorted(main.list_commands(None))


@pytest.mark.parametrize("command", [*main.list_commands(None), "questions import", "questions opinions"])
def test_the_flags_for_reading_a_file_stand_apart(command):
    listed = sections(*command.split())
    headings = [heading for heading, flags in listed.items() if "--sheet" in flags]
    assert headings == ["Reading a file"] * ("Reading a file" in listed) and "--help" in listed["Options"]
