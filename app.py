"""The dashboard's entry point: navigation, and nothing else."""

import runpy
from pathlib import Path

import streamlit as st

runpy.run_path(str(Path(__file__).with_name("__init__.py")))["register_package"]()

from voirdire.pages.parts import navigation, startup  # noqa: E402
from voirdire.pages.parts.login import admitted  # noqa: E402
from voirdire.pages.parts.text import explaining_errors  # noqa: E402


def main() -> None:
    page = st.navigation([navigation.page(name) for name in navigation.ICONS], position="hidden")
    navigation.set_up_page(page.title)
    with explaining_errors():
        if admitted():
            navigation.sidebar()
            page.run()


# Through st.App, so that a deep link on a cold server runs main() and not a file of pages/ on its own.
app = st.App(main, lifespan=startup.lifespan)
