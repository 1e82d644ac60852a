"""Results go to standard output, and everything else to standard error."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

import click

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")


def warn(warnings: Iterable[str]) -> None:
    """Print each of `warnings` that is not empty."""
    for warning in filter(None, warnings):
        click.echo(f"Warning: {warning}", err=True)


def show(as_json: bool, result: Mapping[str, Any], text: str) -> None:
    """Print `result` as one JSON object if `as_json`, and else `text`."""
    click.echo(json.dumps(result, allow_nan=False) if as_json else text)
