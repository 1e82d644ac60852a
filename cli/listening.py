"""What the commands that serve share."""

import socket

import click

from voirdire.core.errors import VoirdireError

host_option = click.option("--host", default="127.0.0.1", help="The address to listen on.")
PORT = click.IntRange(0, 65535)


def listen(host: str, port: int) -> socket.socket:
    """A socket that listens on `host` and `port`, so that a taken port is named before anything else starts."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise VoirdireError(f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port.") from error
