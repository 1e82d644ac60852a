"""Explanations are most of a study's size, and stay on disk unless they are shown."""

import pytest
from helpers import cli, cli_error


@pytest.mark.parametrize("command", ["estimate", "evaluate", "fit --repeats 2 --permutations 9", "certify"])
def test_an_analysis_reads_no_explanation(workspace, tmp_path, command):
    rows = "".join(f"t{n},{n % 2 == 0},A,{20 if n % 2 else 80},Because.\n" for n in range(20))
    (tmp_path / "s.csv").write_text("tree,truth,judge,credence,explanation\n" + rows)
    cli("import", tmp_path / "s.csv")
    before = cli(*command.split(), "s", "--json")
    with workspace.write() as db:
        db.execute("update judgments set explanation = cast(x'ff' as text)")  # whoever reads this fails
    assert cli(*command.split(), "s", "--json") == before
    assert "is damaged" in cli_error("export", "s", "--to", tmp_path / "s.json")
