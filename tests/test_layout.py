from voirdire import ROOT


def test_each_folder_of_tests_has_its_twin_in_the_source():
    folders = {file.parent.relative_to(ROOT / "tests") for file in (ROOT / "tests").rglob("test_*.py")}
    assert [str(folder) for folder in folders if not (ROOT / folder / "__init__.py").exists()] == ["browser"]
