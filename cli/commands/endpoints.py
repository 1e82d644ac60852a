"""voirdire endpoints"""

from dataclasses import asdict

import click

from voirdire.cli.output import json_option, show
from voirdire.core.store.workspace import Workspace
from voirdire.models.backends.checking import check_endpoint
from voirdire.models.backends.endpoints import configured_endpoints
from voirdire.models.backends.kinds import backend_kinds


@click.command("endpoints")
@click.option("--test", metavar="ENDPOINT[:MODEL]", help="List its models, or ask one a question. A failure exits 1.")
@json_option
def endpoints_command(test: str | None, as_json: bool) -> None:
    """List the endpoints that are configured and the ways to name a model, or test an endpoint."""
    if test is not None:
        name, _, model = test.partition(":")
        check = check_endpoint(name, model, Workspace())
        show(as_json, asdict(check), check.message)
        raise click.exceptions.Exit(0 if check.works else 1)
    addresses = {name: endpoint.shown_address for name, endpoint in configured_endpoints(Workspace()).items()}
    backends = {kind.written: kind.about for kind in backend_kinds()}
    lines = ["Endpoints:", *([f"  {name:<24}{address}" for name, address in addresses.items()] or ["  none"])]
    lines += ["Ways to name a model:", *(f"  {written:<24}{about}" for written, about in backends.items())]
    show(as_json, {"endpoints": addresses, "backends": backends}, "\n".join(lines))
