import io

import pandas as pd
import pytest
from typer.testing import CliRunner

from metricbench.cli import app


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs `metricbench` in this process, in an empty directory, and gives what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout

    return run


@pytest.fixture
def table_from(command):
    return lambda *arguments: pd.read_csv(io.StringIO(command(*arguments)), keep_default_na=False)
