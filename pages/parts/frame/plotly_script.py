"""The installed Plotly's own script, served as it is."""

from importlib.metadata import version
from importlib.resources import files

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from voirdire.pages.parts.frame.access import is_loopback

# Relative, so that it holds under a base path. With the version in it, a browser may keep the file for good.
ADDRESS = f"./plotly-{version('plotly')}.min.js"


def _serve(request: Request) -> Response:
    headers = {"Cache-Control": "public, max-age=31536000, immutable"}
    if is_loopback(request.url.hostname):
        headers["Content-Encoding"] = "identity"  # compressing would take longer than sending
    script = (files("plotly") / "package_data/plotly.min.js").read_bytes()
    return Response(script, headers=headers, media_type="text/javascript")


ROUTE = Route(f"/{{base:path}}{ADDRESS.removeprefix('./')}", _serve)
