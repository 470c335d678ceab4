"""What is committed keeps opening, and keeps agreeing with the code and the docs."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from studies import ROOT
from typer.testing import CliRunner

from generate import api
from generate.build import STUB, figures, pages
from generate.evidence import FAILS, HOLDS, OPEN, Reference, judge
from metricbench import MetricClassifier, load_results
from metricbench._utils import parquet
from metricbench.cli import app
from metricbench.data.catalogue.prepare import prepare
from metricbench.study.config import parse_config
from metricbench.study.job import run_job
from metricbench.study.plan import make_plan

REFERENCE = Reference(ROOT / "results" / "reference")
STORED = Path(__file__).parents[1] / "data" / "version_1"
FORMAT_2 = STORED.with_name("version_2")


def plan_of_study(name):
    path = ROOT / "workflow" / "studies" / f"{name}.yaml"
    return make_plan(parse_config(yaml.safe_load(path.read_text())))


@pytest.mark.parametrize("name", sorted(p.name for p in REFERENCE.folder.iterdir() if p.is_dir()))
def test_a_committed_study_has_every_job_of_its_config(name):
    planned = [tuple(job.labels.values()) for job in plan_of_study(name).jobs.values()]
    scores = REFERENCE[name].scores
    assert list(scores.iloc[:, :5].itertuples(index=False, name=None)) == planned


# Methods whose scores do not hang on a processor's rounding.
@pytest.mark.parametrize(
    ("name", "method"),
    [("mladv_table2", "euclidean"), ("magic_ambiguity", "euclidean"), ("mladv_baselines", "mvdm")],
)
def test_a_rerun_gives_the_committed_score(name, method):
    plan, scores = plan_of_study(name), REFERENCE[name].scores["accuracy"]
    jobs = [(place, job) for place, job in enumerate(plan.jobs.values()) if job.method == method]
    for place, job in jobs[::47]:
        table = prepare(job.origin, plan.tables[job.table].recipe)
        assert run_job(job, table)["accuracy"] == scores[place]


def test_the_generated_pages_are_up_to_date():
    for path, text in pages(REFERENCE, list(figures(REFERENCE))).items():
        assert path.read_text() == text, "run `make docs`"
    assert STUB.read_text() == api.stub(), "run `make docs`"


def test_the_rule_for_claims():
    noise = pd.Series([-1.0, 1] * 5)
    gaps = {"up": noise + 5, "level": noise, "down": noise - 5}
    cases = [(["up"], None), (["up", "level"], None), (["up", "down"], None), (["up", "down"], 1)]
    verdicts = [
        judge("", {n: gaps[n] for n in names}, needed=needed).verdict for names, needed in cases
    ]
    assert verdicts == [HOLDS, OPEN, FAILS, HOLDS]


@pytest.mark.parametrize("kind", ["linear", "levels", "intervals", "network", "formula"])
def test_a_model_of_format_1_predicts_as_it_did(kind):
    rows = pd.read_csv(STORED / "rows.csv", keep_default_na=False)
    model = MetricClassifier.load(STORED / f"{kind}.parquet")
    np.testing.assert_allclose(model.predict_proba(rows)[:, 0], rows[kind], atol=1e-12)
    farthest = model.neighbors(rows).groupby("row")["distance"].max()
    np.testing.assert_allclose(farthest, rows[f"{kind}_distance"], atol=1e-7)


def test_a_job_file_of_format_1_opens_whole():
    table, about = parquet.read(STORED / "job.parquet", "job")
    (job,) = table.to_pylist()
    right = [one["truth"] == one["predicted"] for one in job["predictions"]]
    assert (about["job"]["method"], len(job["trials"]), job["accuracy"]) == (
        "lmnn",
        9,
        np.mean(right),
    )
    assert len(job["arrays"][0]["values"]) == np.prod(job["arrays"][0]["shape"])


def test_a_whole_study_of_format_1_opens_and_makes_its_report(tmp_path):
    released = STORED / "study" / "results" / "clinic"
    folder = shutil.copytree(released, tmp_path / "clinic")
    results = load_results(folder)
    for name in ("scores", "trials", "measures"):
        stored = pd.read_parquet(released / f"{name}.parquet")
        pd.testing.assert_frame_equal(getattr(results, name)[stored.columns], stored)
    assert results.scores["log_loss"].isna().all()
    rows, labels = results.predictions, ["dataset", "encoding", "method", "seed"]
    right = (rows["truth"] == rows["predicted"]).groupby([rows[key] for key in labels]).mean()
    accuracy = results.scores.set_index(labels)["accuracy"].dropna().sort_index()
    assert right.to_dict() == pytest.approx(accuracy.to_dict())
    assert rows["probabilities"].isna().all()

    for name in ("table.csv", "table.md"):
        (folder / name).unlink()
    assert CliRunner().invoke(app, ["report", str(folder)]).exit_code == 0
    for name in ("table.csv", "table.md"):
        assert (folder / name).read_text() == (released / name).read_text()
    page = (folder / "report.html").read_text()
    assert "How far apart the answers are" in page and "3-fold cross-validation" in page


@pytest.mark.parametrize(
    ("kind", "file"), [("kernel", "study/models/ward"), ("soft", "soft"), ("logistic", "logistic")]
)
def test_a_model_of_format_2_predicts_as_it_did(kind, file):
    rows = pd.read_csv(FORMAT_2 / "rows.csv", keep_default_na=False)
    model = MetricClassifier.load(FORMAT_2 / f"{file}.parquet")
    np.testing.assert_allclose(model.predict_proba(rows)[:, 0], rows[kind], atol=1e-7)


def test_a_whole_study_of_format_2_opens_and_makes_its_report(tmp_path):
    folder = shutil.copytree(FORMAT_2 / "study", tmp_path / "study")
    results = load_results(folder)
    assert len(results.predictions) == results.scores["n_test"].sum()
    assert np.stack(results.predictions["probabilities"]).sum(axis=1) == pytest.approx(1)
    assert CliRunner().invoke(app, ["report", str(folder)]).exit_code == 0
    assert (folder / "table.md").read_text() == (FORMAT_2 / "study" / "table.md").read_text()
    assert (folder / "plots" / "ward" / "calibration.png").exists()
