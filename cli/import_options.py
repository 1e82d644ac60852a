"""The flags that steer the reading of a file."""

from collections.abc import Sequence
from typing import Any

import click

from voirdire.cli.options import Decorator, options_as_object
from voirdire.core.errors import NeedsDecision, VoirdireError
from voirdire.core.formats.options import DECISIONS, EVERY_JUDGE, ImportOptions, ways_on

_QUESTION_DECISIONS = ("answers", "bad_answers")

# Field of ImportOptions -> its flag, what follows the flag, whether it may be repeated, and its help.
_FLAGS = {
    "mapping": ("--map", "ROLE=COLUMN", True, "Name a role's column."),
    "sheet": ("--sheet", "NAME", False, "The sheet of an XLSX file."),
    "split": ("--split", "SPLIT", False, "train, dev or test, for all questions."),
    "format": ("--format", "NAME", False, "The file's format. Default: as its content shows."),
    "scale": ("--scale", "LO:HI", False, "The credences' scale, such as 0:1 or 1:5."),
    "judge_scales": ("--judge-scale", "JUDGE=LO:HI", True, "The scale of a judge who used another."),
    "levels": ("--levels", "LOW,…,HIGH", False, "The words of a rating scale, in order."),
    "missing": ("--missing", "VALUE", True, "A value that means no answer, such as 99."),
    "judge_kinds": ("--judge-kind", "[JUDGE=]KIND", True, "person, model, simulated or detective, for one or all."),
    "judge_columns": ("--judge-column", "COLUMN", True, "A judge of a wide table."),
    "item_columns": ("--item-column", "COLUMN", True, "An item of a survey."),
}


class _ReadingFlag(click.Option):
    """One that the help lists apart."""


class ReadsFiles(click.Command):
    """A command whose help has a heading for the flags that steer the reading of a file."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, is_reading in (("Options", False), ("Reading a file", True)):
            flags = (flag for flag in self.get_params(ctx) if isinstance(flag, _ReadingFlag) == is_reading)
            with formatter.section(heading):
                formatter.write_dl([record for flag in flags if (record := flag.get_help_record(ctx))])


def _flag(name: str) -> str:
    return _FLAGS[name][0] if name in _FLAGS else "--" + name.replace("_", "-")


def how_to_decide(question: NeedsDecision) -> str:
    """The flags that answer the `question`."""
    names = ["mapping" if name == "map" else name for name in ways_on(question)]
    values = {name: "|".join(question.values or DECISIONS[name][1]) for name in names if name in DECISIONS}
    first, *others = (f"{_flag(name)} {values.get(name) or _FLAGS[name][1]}" for name in names)
    return f"{first} (see also {' and '.join(others)})" if others else first


def _pairs(name: str, texts: Sequence[str]) -> dict[str, str]:
    if name != "judge_kinds" and (malformed := [text for text in texts if "=" not in text]):
        raise VoirdireError(f"{_FLAGS[name][0]} takes {_FLAGS[name][1]}, not “{malformed[0]}”.")
    if name == "mapping":
        return {text.partition("=")[0].strip().lower(): text.partition("=")[2].strip() for text in texts}
    return {text.rpartition("=")[0].strip() or EVERY_JUDGE: text.rpartition("=")[2].strip() for text in texts}


def _import_options(**given: Any) -> ImportOptions:
    paired = {name: _pairs(name, given[name]) for name in ("mapping", "judge_scales", "judge_kinds") if name in given}
    return ImportOptions.from_keywords(**given | paired)


def _option(name: str) -> Decorator:
    if name in DECISIONS:
        about, choices = DECISIONS[name]
        return click.option(_flag(name), name, cls=_ReadingFlag, type=click.Choice(choices), help=f"{about}.")
    flag, metavar, multiple, help_text = _FLAGS[name]
    return click.option(flag, name, cls=_ReadingFlag, metavar=metavar, multiple=multiple, help=help_text)


def _reading(*names: str) -> Decorator:
    return options_as_object("options", _import_options, names, *map(_option, names))


reading_judgments = _reading(*(n for n in (*_FLAGS, *DECISIONS) if n not in ("split", *_QUESTION_DECISIONS)))
reading_answers = _reading("mapping", "sheet", "split", *_QUESTION_DECISIONS)


def import_words(options: ImportOptions) -> list[str]:
    """The flags that give these `options` again."""
    words = []
    for name in _FLAGS:
        value = ",".join(options.levels) if name == "levels" else getattr(options, name)
        if isinstance(value, dict):
            value = [inner if key == EVERY_JUDGE else f"{key}={inner}" for key, inner in value.items()]
        words += [f"{_flag(name)}={one}" for one in ([value] if isinstance(value, str) else value or ()) if one]
    return words + [f"{_flag(name)}={choice}" for name, choice in options.decisions.items()]


reading_briefs = _reading("mapping", "sheet")
