"""The dashboard's entry point: navigation, and nothing else."""

import runpy
from functools import partial
from importlib import import_module
from pathlib import Path

import streamlit as st

runpy.run_path(str(Path(__file__).with_name("__init__.py")))["register_package"]()

from voirdire.pages.parts.frame import navigation, plotly_script  # noqa: E402
from voirdire.pages.parts.frame.login import admitted  # noqa: E402
from voirdire.pages.parts.frame.startup import Preparation  # noqa: E402
from voirdire.pages.parts.frame.text import explaining_errors, show_flashes  # noqa: E402

_first_screen = Preparation(lambda: import_module("voirdire.pages.explore").prepare())


def _show(name: str) -> None:
    _first_screen.wait()
    show_flashes()
    import_module(f"voirdire.pages.{name}").show()


def main() -> None:
    page = st.navigation([navigation.page(name, partial(_show, name)) for name in navigation.ICONS], position="hidden")
    navigation.set_up_page(page.title)
    with explaining_errors():
        if admitted():
            navigation.sidebar()
            page.run()


# Through st.App, so that a deep link on a cold server runs main() and not a file of pages/ on its own.
app = st.App(main, lifespan=_first_screen.lifespan, routes=[plotly_script.ROUTE])
