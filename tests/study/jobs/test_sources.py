"""Given folds, noise in the training rows, and OpenML."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from types import SimpleNamespace
from urllib.parse import urlsplit
from urllib.request import ProxyHandler, build_opener

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from made_up import seeds, survey
from studies import plan_of, run_here

from metricbench import InputError, load_results
from metricbench.data.table import Table
from metricbench.data.table_file import load_table
from metricbench.study.jobs.job import job_setup
from metricbench.study.jobs.noise import with_noise


def by_folds(folds, **entry):
    frame, y = survey()
    frame.assign(y=y, fold=folds, home=np.arange(90) // 2).to_csv("ward.csv", index=False)
    ward = {"name": "ward", "file": "ward.csv", "target": "y", "split": {"column": "fold"}}
    return {"datasets": [ward | entry], "methods": ["euclidean"], "seeds": [0, 1, 2]}


@pytest.mark.parametrize("values", [[2, 10, 100], ["east", "north", "west"]])
def test_seed_i_tests_the_ith_sorted_fold(here, values):
    places = np.random.default_rng(0).integers(0, 3, 90)
    folder = run_here(by_folds(np.array(values)[places]))
    for seed, rows in load_results(folder).predictions.groupby("seed"):
        assert sorted(rows["row"]) == list(np.flatnonzero(places == seed))
    assert "fold" not in load_table(next(folder.glob("data/*"))).features


@pytest.mark.parametrize(
    ("folds", "entry", "message"),
    [
        (np.arange(90) % 2, {}, "has 2 folds, so seeds run from 0 to 1"),
        ([None, *np.arange(89) % 3], {}, "empty in 1 row"),
        ("train", {}, "has one value"),
        (np.arange(90) % 3, {"group": "home"}, "one group into different folds"),
        (0, {"split": {"column": "fould"}}, "did you mean 'fold'"),
        (0, {"split": {"column": "fold", "test": 0.2}}, "give no size"),
    ],
)
def test_folds_that_cannot_be_used_are_named(here, folds, entry, message):
    with pytest.raises(InputError, match=message):
        run_here(by_folds(folds, **entry))


@pytest.mark.parametrize("given_by", ["data set", "variant"])
def test_the_fold_column_is_no_feature_in_a_variant_with_another_split(here, given_by):
    given, drawn = {"column": "fold"}, {"test": 0.25, "folds": 3}
    own, other = (given, drawn) if given_by == "data set" else (drawn, given)
    variants = [{"name": "own"}, {"name": "other", "split": other}]
    folder = run_here(by_folds(np.arange(90) % 3, split=own) | {"variants": variants})
    assert ["fold" in load_table(path).features for path in folder.glob("data/*")] == [False] * 2


def table_of(n):
    frame, y = survey(n=n)
    frame.loc[::9, ["pain", "ward", "age"]] = np.nan
    return Table(
        frame, pd.Series(pd.Categorical.from_codes(y + (frame["stay"] == "0-4"), [*"abc"]))
    )


TABLE, TEST = table_of(3000), np.arange(1000)


def changed(table):
    before, after = (one.features.assign(label=one.target).astype(object) for one in (TABLE, table))
    return ~((before == after) | (before.isna() & after.isna()))


def noisy(seed=0, **shares):
    job = {"origin": "ward", "seed": seed, "label_noise": 0, "slips": 0, "ambiguity": 0} | shares
    return with_noise(TABLE, TEST, SimpleNamespace(**job))


@given(seeds)
def test_noise_spares_test_rows_and_gaps_and_a_higher_share_includes_a_lower(seed):
    low, high = (noisy(seed, label_noise=share, slips=share / 2) for share in (0.2, 0.4))
    assert not changed(high).iloc[TEST].any(axis=None)
    assert high.features.isna().equals(TABLE.features.isna())
    assert (changed(low) <= changed(high)).all(axis=None)
    shares = changed(high)[1000:].mean()
    assert list(shares) == pytest.approx([0.178, 0.178, 0.178, 0.2, 0.4], abs=0.05)


def test_a_slip_is_one_step_or_half_a_standard_deviation():
    before, after = TABLE.features[1000:], noisy(slips=1).features[1000:]
    assert set(after["stay"].cat.codes - before["stay"].cat.codes) == {-1, 1}
    np.testing.assert_allclose(
        (after["age"] - before["age"]).dropna().abs(), before["age"].std(ddof=0) / 2
    )


@given(seeds)
def test_ambiguity_changes_training_and_test_answers_alike_and_no_label(seed):
    low, high = (changed(noisy(seed, ambiguity=share)) for share in (0.1, 0.3))
    assert (low <= high).all(axis=None)
    for rows in (high[:1000], high[1000:]):
        assert list(rows.mean()) == pytest.approx([0.267, 0.267, 0.267, 0.3, 0], abs=0.07)
    assert not high["label"].any()


def test_ambiguity_is_made_once_by_the_table_if_discretised_and_otherwise_by_the_job():
    datasets = ["hayes_roth", {"name": "magic", "discretise": 5}]
    plan = plan_of(datasets=datasets, variants=[{"name": "vague", "ambiguity": 0.3}])
    made = {
        job.dataset: (plan.tables[job.table].recipe.ambiguity, job.ambiguity)
        for job in plan.jobs.values()
    }
    assert made == {"hayes_roth": (0, 0.3), "magic": (0.3, 0)}


def test_every_method_of_a_variant_meets_the_same_noise():
    variants = [{"name": "clean"}, {"name": "noisy", "label_noise": 0.3}]
    jobs = plan_of(variants=variants, seeds=[0]).jobs.values()
    codes = {
        (job.variant, job.method): job_setup(job, TABLE)[0].table.outcome.y.tolist() for job in jobs
    }
    assert codes["noisy", "lmnn"] == codes["noisy", "euclidean"] != codes["clean", "lmnn"]
    assert codes["clean", "lmnn"] == TABLE.outcome.y.tolist()


ROWS = [
    (f"{age}.5", ("low", "high", "medium")[age % 3], "yn"[age % 3 == 0]) for age in range(20, 80)
]
ARFF = "\n".join(
    [
        "@relation ward\n@attribute age numeric\n@attribute pain {high,low,medium}",
        "@attribute ill {n,y}\n@data",
        *map(",".join, ROWS),
    ]
).encode()
FEATURES = [
    {"index": str(place), "name": name, "data_type": kind, "is_target": str(name == "ill").lower()}
    | {"is_ignore": "false", "is_row_identifier": "false", "number_of_missing_values": "0"}
    for place, (name, kind) in enumerate(
        [("age", "numeric"), ("pain", "nominal"), ("ill", "nominal")]
    )
]
DESCRIPTION = {
    "id": "7", "name": "ward", "version": "1", "description": "", "format": "ARFF", "file_id": "7",
    "status": "active", "md5_checksum": hashlib.md5(ARFF).hexdigest(),
    "url": "https://mock.invalid/data/v1/download/7/ward.arff",
}  # fmt: skip
ANSWERS = {
    "/api/v1/json/data/7": {"data_set_description": DESCRIPTION},
    "/api/v1/json/data/features/7": {"data_features": {"feature": FEATURES}},
    "/api/v1/json/data/qualities/7": {"data_qualities": {"quality": []}},
}


class Mock(BaseHTTPRequestHandler):
    def do_GET(self):
        is_data = self.path.startswith("/data/v1/download/7")
        self.send_response(200 if is_data or self.path in ANSWERS else 412)
        self.end_headers()
        self.wfile.write(ARFF if is_data else json.dumps(ANSWERS.get(self.path)).encode())


@pytest.fixture
def openml(here, monkeypatch):
    """Every request of scikit-learn's loader goes to a server of our own."""
    with HTTPServer(("127.0.0.1", 0), Mock) as server:

        def to_mock(request):
            address = f"http://127.0.0.1:{server.server_port}{urlsplit(request.full_url).path}"
            return build_opener(ProxyHandler({})).open(address)

        monkeypatch.setattr("sklearn.datasets._openml.urlopen", to_mock)
        monkeypatch.setenv("METRICBENCH_CACHE", str(here / "cache"))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield
        server.shutdown()


def test_an_openml_set_by_its_id(openml):
    folder = run_here({"datasets": [{"name": "ward", "openml": 7}], "methods": ["mvdm"]})
    table = load_table(next(folder.glob("data/*")))
    assert (table.target.name, list(table.target)) == ("ill", [row[2] for row in ROWS])
    assert list(table.features["pain"].cat.categories) == ["low", "medium", "high"]
    assert list(load_results(folder).scores["accuracy"]) == [1, 1]
    with pytest.raises(InputError, match="could not get OpenML's data set 8"):
        run_here({"datasets": [{"name": "absent", "openml": 8}]})
