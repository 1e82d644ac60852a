"""What a command says beside its result."""

from click.testing import CliRunner

from voirdire.cli import main


def cli_warnings(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result.stderr
