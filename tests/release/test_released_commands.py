"""The commands of version 0.1.0 that start no workflow, and a study that it left behind."""

import io
import json
import shutil
import sys
from importlib.metadata import entry_points
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml

from metricbench import MetricClassifier

STUDY = Path(__file__).parents[1] / "data" / "version_1" / "study"
MODEL = "results/clinic/models/survey.parquet"
PREDICTED = ["Low", "High", "High", "High", "Medium", "High", "Medium", "High"]
CERTIFIED = [1, 2, 0, 0, 0, 0, 0, 2]
SHARES = {
    "Low": [1, 0, 0, 0, 0.4, 0, 0.2, 0],
    "Medium": [0, 0, 0.2, 0, 0.6, 0.4, 0.8, 0],
    "High": [0, 1, 0.8, 1, 0, 0.6, 0, 1],
}
# A way of saving the survey, the flags that name it, and the same as keys of a config.
READINGS = {
    "awkward.csv": (
        "--separator ; --decimal , --charset cp1250 --header",
        {"separator": ";", "decimal": ",", "charset": "cp1250", "header": True},
    ),
    "book.xlsx": ("--sheet second", {"sheet": "second"}),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STUDY, tmp_path / "study"))


@pytest.fixture
def command(monkeypatch, capsys):
    """Does what the installed script does, without the cost of a process. Gives what it printed."""
    (script,) = entry_points(group="console_scripts", name="metricbench")

    def call(line, succeeds=True):
        monkeypatch.setattr(sys, "argv", ["metricbench", *line.split()])
        monkeypatch.setattr(sys, "excepthook", sys.excepthook)  # Typer replaces it
        try:
            code = script.load()()
        except SystemExit as stop:
            code = stop.code
        printed = capsys.readouterr()
        assert (not code) == succeeds, (code, printed)
        return printed.out if succeeds else f"{printed.err}{code}"

    return call


def read_csv(source):
    return pd.read_csv(source, keep_default_na=False, na_values=[""])


def save_as(name, frame):
    if name == "book.xlsx":
        with pd.ExcelWriter(name) as book:
            frame[:3].to_excel(book, sheet_name="first", index=False)
            frame.to_excel(book, sheet_name="second", index=False)
    else:
        frame = frame.assign(id="Ř" + frame["id"])
        frame.to_csv(name, sep=";", decimal=",", encoding="cp1250", index=False)


def test_describe(command):
    about = json.loads(command("describe survey.csv --target risk --json"))
    assert (about["rows"], about["rows_without_label"], about["warnings"]) == (80, 4, [])
    assert list(about["classes"].items()) == [("Low", 29), ("Medium", 24), ("High", 27)]
    assert any("4" in note for note in about["notes"])
    columns = about["columns"]
    assert {
        name: (one["kind"], one["levels"], one["missing"]) for name, one in columns.items()
    } == {
        "id": ("ignored", [], 0),
        "pain": ("ordinal", ["None", "Mild", "Moderate", "Severe"], 3),
        "sleep": ("ordinal", ["1", "2", "3", "4", "5"], 0),
        "ward": ("nominal", ["East", "North", "West"], 1),
        "age": ("numeric", [], 2),
    }
    assert all(one["reason"] for one in columns.values())
    assert "Low (29) < Medium (24) < High (27)" in command("describe survey.csv --target risk")


@pytest.mark.parametrize("file", READINGS)
def test_describe_and_init_take_every_flag(command, file):
    save_as(file, read_csv("survey.csv"))
    flags, keys = READINGS[file]
    about = json.loads(command(f"describe {file} --target risk --group id --json {flags}"))
    assert (about["rows"], about["columns"]["age"]["kind"]) == (80, "numeric")
    command(f"init {file} --target risk --group id --score mae --output mine.yaml {flags}")
    study = yaml.safe_load(Path("mine.yaml").read_text(encoding="utf-8"))
    assert study["score"] == "mae"
    expected = keys | {"file": file, "target": "risk", "group": "id"}
    assert study["datasets"][0].items() >= expected.items()


@pytest.mark.parametrize("file", READINGS)
def test_compare_reads_a_file_with_every_flag(command, file):
    """It gets as far as the classes, and stops before its 80 fits since they have no order."""
    save_as(file, read_csv("survey.csv"))
    line = f"compare {file} --target ward --group id --score mae --cores 1 {READINGS[file][0]}"
    error = command(line, succeeds=False)
    assert "order" in error and "'ward'" in error


@pytest.mark.filterwarnings("ignore:.*gives the class away")
def test_a_file_without_a_header(command):
    read_csv("survey.csv").to_csv("bare.csv", header=False, index=False)
    about = json.loads(command("describe bare.csv --target 6 --no-header --json"))
    assert (about["rows"], list(about["columns"])) == (80, ["1", "2", "3", "4", "5"])
    command("init bare.csv --target 6 --no-header --output bare.yaml")
    assert yaml.safe_load(Path("bare.yaml").read_text())["datasets"][0]["header"] is False
    assert "order" in command("compare bare.csv --target 4 --no-header --score mae", succeeds=False)

    rows = pd.DataFrame({"1": np.arange(20) + 0.5})
    MetricClassifier("euclidean", random_state=0).fit(rows, np.repeat(["a", "b"], 10)).save("model")
    Path("two.csv").write_text("0.5\n19.5\n")
    predictions = read_csv(io.StringIO(command("predict model two.csv --no-header")))
    assert predictions["predicted"].tolist() == ["a", "b"]


def test_init_writes_config_yaml_and_never_over_one(command):
    assert "config.yaml" in command("init survey.csv --target risk", succeeds=False)
    Path("config.yaml").unlink()
    command("init survey.csv --target risk --score accuracy")
    study = yaml.safe_load(Path("config.yaml").read_text(encoding="utf-8"))
    expected = {
        "name": "survey",
        "score": "accuracy",
        "seeds": [0, 1, 2, 3, 4, 5, 6, 7, 8, 9],
        "trials": 16,
        "neighbors": [1, 3, 5, 9, 15, 25],
        "encodings": ["tuned"],
        "ties": "share",
        "variants": [],
    }
    assert study.items() >= expected.items()
    assert study["methods"] and {"details", "robustness"} <= set(study["measures"])
    (entry,) = study["datasets"]
    assert entry["split"] == {"test": 0.25, "folds": 3}
    target = {"name": "risk", "kind": "ordinal", "levels": ["Low", "Medium", "High"]}
    assert target in entry["columns"] and {"name": "id", "kind": "ignored"} in entry["columns"]


def test_the_stored_models_predict_as_they_did():
    model, new = MetricClassifier.load(MODEL), read_csv("new_rows.csv")
    assert (model.method, model.classes_.tolist()) == ("level_metric", ["High", "Low", "Medium"])
    assert (model.settings_["encoding"], model.settings_["n_neighbors"]) == ("int", 5)
    assert model.predict(new).tolist() == PREDICTED
    assert model.certify(new).tolist() == CERTIFIED
    np.testing.assert_allclose(model.predict_proba(new).T, [SHARES[c] for c in model.classes_])
    voters = model.neighbors(new[:1])
    assert voters["neighbor"].tolist() == [29, 70, 79, 41, 73]
    assert voters["distance"].tolist() == pytest.approx(
        [0.209186, 0.288981, 0.544158, 0.575185, 0.606318], abs=1e-5
    )

    model = MetricClassifier.load("results/clinic/models/leaves.parquet")
    assert model.predict(read_csv("leaves.csv")[:6]).tolist() == [
        "oak",
        "ash",
        "oak",
        "ash",
        "oak",
        "ash",
    ]


def test_predict_with_the_stored_model(command):
    predictions = read_csv(io.StringIO(command(f"predict {MODEL} new_rows.csv")))
    expected = {
        "line": [2, 3, 4, 5, 6, 7, 8, 9],
        "id": ["P101", "P102", "P103", "P104", "P105", "P106", "P107", "P108"],
        "predicted": PREDICTED,
        "certified": CERTIFIED,
        **{f"p({name})": shares for name, shares in SHARES.items()},
    }
    assert list(predictions)[:2] == ["line", "id"]
    assert [name for name in predictions if name in expected] == list(expected)
    assert predictions[list(expected)].to_dict("list") == expected
    assert "certified" not in command(f"predict {MODEL} new_rows.csv --certify-up-to 0")


def test_predict_counts_the_rows_of_a_file_without_lines(command):
    read_csv("new_rows.csv").to_parquet("new.parquet")
    predictions = read_csv(io.StringIO(command(f"predict {MODEL} new.parquet")))
    assert predictions.columns[0] == "row" and predictions["row"].tolist() == list(range(1, 9))


@pytest.mark.parametrize("file", READINGS)
def test_predict_takes_every_flag(command, file):
    save_as(file, read_csv("new_rows.csv"))
    command(f"predict {MODEL} {file} --output out.csv --certify-up-to 1 {READINGS[file][0]}")
    predictions = read_csv("out.csv")
    assert predictions["predicted"].tolist() == PREDICTED
    assert predictions["certified"].tolist() == [1, 1, 0, 0, 0, 0, 0, 1]
    assert predictions["id"][0] == {"awkward.csv": "ŘP101", "book.xlsx": "P101"}[file]
