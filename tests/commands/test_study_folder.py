"""One file's results are not replaced by those of another file of the same name."""

from pathlib import Path

import pytest
import yaml
from made_up import survey
from studies import run_here

from metricbench import InputError, cli


@pytest.fixture
def started(command, monkeypatch):
    """The studies that `compare` goes on to run, once 2023/survey.csv has its results."""
    for year in (2023, 2024):
        Path(str(year)).mkdir()
        frame, y = survey(year)
        frame.assign(y=y).to_csv(f"{year}/survey.csv", index=False)
    dataset = {"name": "survey", "file": "2023/survey.csv", "target": "y"}
    run_here({"name": "survey", "datasets": [dataset], "methods": ["gower"], "seeds": [0]})
    studies = []
    monkeypatch.setattr(cli, "start_server", lambda: None)
    monkeypatch.setattr(
        "metricbench.commands.compare.run_study",
        lambda file, *_: studies.append(yaml.safe_load(file.read_text())),
    )
    return studies


def test_another_file_of_the_same_name_needs_a_name_of_its_own(command, started):
    with pytest.raises(InputError, match="of 2023/survey.csv. Keep them with --name survey_2"):
        command("compare", "2024/survey.csv", "--target", "y")
    command("init", "2024/survey.csv", "--target", "y")
    assert yaml.safe_load(Path("config.yaml").read_text())["name"] == "survey_2"
    for name in ("survey_2", "survey"):
        command("compare", "2024/survey.csv", "--target", "y", "--name", name)
    assert [study["name"] for study in started] == ["survey_2", "survey"]


def test_the_same_file_keeps_its_folder_when_it_is_edited_or_moved(command, started):
    Path("survey.csv").write_bytes(Path("2023/survey.csv").read_bytes())
    Path("2024/survey.csv").replace("2023/survey.csv")
    for file in ("survey.csv", "2023/survey.csv"):
        command("compare", file, "--target", "y")
    assert [study["name"] for study in started] == ["survey", "survey"]


def test_a_quick_study_has_four_methods_and_the_same_splits(command, started):
    for options in ([], ["--quick"]):
        command("compare", "2023/survey.csv", "--target", "y", *options)
    usual, quick = started
    assert quick["methods"] == ["majority", "gower", "logistic_regression", "bayes_metric"]
    assert {key for key in usual if usual[key] != quick[key]} == {"methods", "measures"}
