"""Voirdire: how far can a panel of fallible judges be trusted, and where does it fail?"""

import importlib.util
import os
import sys
from pathlib import Path

__version__ = "0.3.0"

ROOT = Path(__file__).resolve().parent
# Taken before Streamlit copies secrets.toml over the environment, which should win.
STARTING_ENVIRONMENT = dict(os.environ)


def register_package() -> None:
    """Make this folder importable as `voirdire`, so that a checkout runs without being installed."""
    if "voirdire" in sys.modules:
        return
    spec = importlib.util.spec_from_file_location("voirdire", ROOT / "__init__.py")
    assert spec and spec.loader
    sys.modules["voirdire"] = package = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)
