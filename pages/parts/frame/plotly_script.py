"""The installed Plotly's own script, served as a module that sets up only the kinds of trace that we draw.

The whole script sets up some fifty kinds, maps and 3D among them, which takes three times as long, and is otherwise
the largest part of a cold start.
"""

import json
import re
from functools import cache
from importlib.metadata import version
from importlib.resources import files

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from voirdire import __version__
from voirdire.pages.parts.frame.access import is_loopback

TRACES = ("bar", "heatmap")  # beside scatter, which is part of Plotly's core
# Relative, so that it holds under a base path. With the versions in it, a browser may keep the file for good.
ADDRESS = f"./plotly-{version('plotly')}-for-{__version__}-{'-'.join(TRACES)}.js"

_REGISTRATION = re.compile(rb"\.register\(\[((?:[\w$]+\(\),){30,}[\w$]+\(\))\]\)")
_UNTIL_ALL_ARE_FOUND = b""".register(((missing, loaders) => loaders.flatMap((load) => {
  if (!missing.size) return [];
  missing.delete(load().name);
  return [load()];
}))(new Set(%s), [%s]))"""


@cache
def module_bytes() -> bytes:
    """Where a later Plotly registers its traces in another way, it is left whole."""
    whole = (files("plotly") / "package_data/plotly.min.js").read_bytes()
    lean = _REGISTRATION.sub(
        lambda found: _UNTIL_ALL_ARE_FOUND % (json.dumps(TRACES).encode(), found[1].replace(b"()", b"")), whole, count=1
    )
    # Streamlit may have a Plotly of its own under that name, which is put back.
    return b"const before = window.Plotly;\n%s\nexport default window.Plotly;\nwindow.Plotly = before;\n" % lean


def _serve(request: Request) -> Response:
    headers = {"Cache-Control": "public, max-age=31536000, immutable"}
    if is_loopback(request.url.hostname):
        headers["Content-Encoding"] = "identity"  # compressing would take longer than sending
    return Response(module_bytes(), headers=headers, media_type="text/javascript")


ROUTE = Route(f"/{{base:path}}{ADDRESS.removeprefix('./')}", _serve)
