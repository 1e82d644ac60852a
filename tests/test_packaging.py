import json
import subprocess
import tomllib
from pathlib import Path

from helpers import SEQ2SEQ
from public_surface import pinned, training_keys

from voirdire import ROOT, __version__


def test_every_package_is_listed_for_the_wheel():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    markers = [
        ROOT / "__init__.py",
        *(file for top in ROOT.glob("*/__init__.py") for file in top.parent.rglob("__init__.py")),
    ]
    found = {".".join(["voirdire", *file.parent.relative_to(ROOT).parts]) for file in markers}
    assert found == set(project["tool"]["setuptools"]["packages"])
    assert project["project"]["version"] == __version__


def test_the_wheel_imports_and_trains_outside_the_checkout(installed_command, tmp_path):
    python = Path(installed_command[0]).with_name("python")
    code = "import voirdire.core as v; print(v.__file__); print(len(v.load('example').trees))"
    location, trees = subprocess.check_output([python, "-c", code], cwd=tmp_path, text=True).split()
    assert Path(location).is_relative_to(python.parents[1]) and trees == "32"
    training = ["train", "civpro", f"--model={SEQ2SEQ}", "--name=a", "--steps=1", "--dev-limit=2", "--json"]
    printed = json.loads(subprocess.check_output([*installed_command, *training], cwd=tmp_path))
    assert printed["steps"] == 1 and not pinned("training_keys") - set(training_keys(printed))
