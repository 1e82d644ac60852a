"""The dashboard without a browser, through Streamlit's AppTest."""

from unittest.mock import patch

from streamlit import config
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash

from voirdire.pages.parts.frame import url

# AppTest starts a fresh runtime for each run, in which the components have to be registered again.
_SCRIPT = """
from voirdire import app
from voirdire.pages.parts.display import components

components.component.cache_clear()
app.main()
"""


def shown(page, **parameters):
    """The page at this route, opened with these URL parameters. An exception on it fails the test."""
    config.set_option("server.address", "127.0.0.1")  # as .streamlit/config.toml has it, from whichever folder
    app = AppTest.from_string(_SCRIPT, default_timeout=120)
    app._page_hash = calc_hash(page)  # AppTest.switch_page knows only pages that are files
    app.query_params.update(parameters)
    # Each first run would search all installed packages for components, which takes far longer than the page.
    with patch("importlib.metadata.distributions", list):
        app.run()
    assert not app.exception, (page, parameters, app.exception[0].stack_trace, app.exception[0].message)
    return app


def _unfolded(page, **parameters):
    with patch.object(url, "section", wraps=url.section) as section:
        app = shown(page, **parameters)
    names = [call.args[1] for call in section.call_args_list]
    return shown(page, **parameters, open=names) if names else app


def every_tab(page, **parameters):
    """Each tab that the page offers, with its sections open, by its label. A page without tabs has one, called ""."""
    first = _unfolded(page, **parameters)
    labels = [tab.label for tab in first.tabs] or [""]
    return {labels[0]: first, **{label: _unfolded(page, **parameters, tab=label) for label in labels[1:]}}


def text_of(app):
    """The page's HTML and its metrics' values."""
    return " ".join([*(element.proto.body for element in app.main.get("html")), *(m.value for m in app.metric)])


def labelled(widgets, label):
    """The first of `widgets`, such as `app.button`, with this label."""
    found = [widget for widget in widgets if widget.label == label]
    assert found, f"“{label}” is not among {[widget.label for widget in widgets]}"
    return found[0]
