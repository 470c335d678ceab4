"""The classes of version 0.1.0, used as a user's program uses them.

Expected values in this folder were written down from that version. Later ones may add names,
arguments, keys and columns. If a test here fails, mend the code and leave the test.
"""

import inspect
from importlib import import_module

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import metricbench
from metricbench import (
    LMNN,
    LevelEncoder,
    LevelMetric,
    MetricClassifier,
    MLadv,
    NeighborsClassifier,
    OrdLMNN,
)
from metricbench.errors import InputError

pytestmark = pytest.mark.filterwarnings("ignore:.*gives the class away")

REQUIRED = inspect.Parameter.empty
MAY_IMPROVE = object()
NETWORK = {
    "layer_sizes": (64, 10),
    "gamma": 2.0,
    "learning_rate": 1e-4,
    "batch_size": 64,
    "batch_norm": False,
    "weight_decay": 0.0,
    "max_iter": 2000,
    "tol": 1e-6,
    "device": "auto",
    "random_state": None,
    "verbose": False,
}
ARGUMENTS = {
    "ADroDML": NETWORK | {"retention_rate": 0.5, "beta": 1e-6, "retention_learning_rate": 0.01},
    "AML": {
        "alpha": 10.0,
        "beta": 1.0,
        "loss": "released",
        "max_iter": 99,
        "tol": 1e-10,
        "random_state": None,
    },
    "DMLCons": NETWORK | {"retention_rate": 0.5},
    "DRIFT": {
        "ridge": 0.01,
        "kappa": 0.1,
        "variance": 0.01,
        "n_targets": 3,
        "n_impostors": 10,
        "max_iter": 100,
        "tol": 1e-6,
        "verbose": False,
    },
    "LMNN": {
        "mu": 0.5,
        "n_targets": 3,
        "n_impostors": None,
        "max_iter": 1000,
        "tol": 3e-6,
        "verbose": False,
    },
    "LevelEncoder": {"encoding": "int"},
    "LevelMetric": {
        "penalty": 1.0,
        "sparsity": 0.5,
        "flexibility": 1.0,
        "neighbor_weight": 0.3,
        "adversary_weight": 0.3,
        "n_scores": 16,
        "max_iter": 40,
        "tol": 1e-4,
        "layout": None,
    },
    "MLadv": {
        "mu": 0.5,
        "l1": 1e-4,
        "margin": 1.0,
        "epsilon": 1,
        "learning_rate": 0.1,
        "n_targets": 3,
        "n_impostors": 10,
        "max_iter": 5000,
        "tol": 1e-4,
        "updates": "released",
        "verbose": False,
        "adversary": "columns",
        "radius": 0.1,
        "layout": None,
    },
    "MetricClassifier": {
        "method": MAY_IMPROVE,
        "trials": 16,
        "scoring": MAY_IMPROVE,
        "random_state": None,
    },
    "NeighborsClassifier": {"n_neighbors": 3, "ties": "share", "dissimilarity": None},
    "NormalDML": NETWORK,
    "OrdLMNN": {
        "push": 1.0,
        "n_targets": 3,
        "n_impostors": 10,
        "layout": None,
        "max_iter": 1000,
        "tol": 3e-6,
        "verbose": False,
    },
}
MODULES = {
    "ADroDML": "metricbench.learners.deep.methods",
    "AML": "metricbench.learners.aml",
    "DMLCons": "metricbench.learners.deep.methods",
    "DRIFT": "metricbench.learners.drift",
    "LMNN": "metricbench.learners.lmnn",
    "LevelEncoder": "metricbench.data.encoding",
    "LevelMetric": "metricbench.learners.level_metric",
    "MLadv": "metricbench.learners.mladv",
    "MetricClassifier": "metricbench.models.classifier",
    "NeighborsClassifier": "metricbench.neighbors.classifier",
    "NormalDML": "metricbench.learners.deep.methods",
    "OrdLMNN": "metricbench.learners.ord_lmnn",
}
MAHALANOBIS = ["AML", "DRIFT", "LMNN", "MLadv", "OrdLMNN"]
NETWORKS = ["NormalDML", "DMLCons", "ADroDML"]
LEARNERS = [*MAHALANOBIS, "LevelMetric", *NETWORKS]
ROWS = {"X": REQUIRED}
LABELLED = {"X": REQUIRED, "y": REQUIRED}
METHODS = {
    **{f"{name}.fit": LABELLED for name in [*MAHALANOBIS, "LevelMetric"]},
    **{f"{name}.fit": LABELLED | {"X_test": None, "y_test": None} for name in NETWORKS},
    **{f"{name}.transform": ROWS for name in [*LEARNERS, "LevelEncoder"]},
    "OrdLMNN.dissimilarity": {"queries": REQUIRED, "rows": REQUIRED},
    "LevelEncoder.fit": ROWS | {"y": None},
    "LevelEncoder.get_feature_names_out": {"input_features": None},
    "NeighborsClassifier.fit": LABELLED,
    "NeighborsClassifier.predict": ROWS,
    "NeighborsClassifier.predict_proba": ROWS,
    "NeighborsClassifier.voters": ROWS,
    "MetricClassifier.fit": LABELLED | {"groups": None},
    "MetricClassifier.predict": ROWS,
    "MetricClassifier.predict_proba": ROWS,
    "MetricClassifier.certify": ROWS | {"up_to": None},
    "MetricClassifier.neighbors": ROWS,
    "MetricClassifier.save": {"path": REQUIRED},
    "MetricClassifier.load": {"path": REQUIRED},
}


def assert_takes(function, released):
    parameters = list(inspect.signature(function).parameters.values())
    kept, added = parameters[: len(released)], parameters[len(released) :]
    assert [parameter.name for parameter in kept] == list(released)
    for parameter in kept:
        assert parameter.kind == parameter.POSITIONAL_OR_KEYWORD
        if released[parameter.name] is MAY_IMPROVE:
            assert parameter.default is not REQUIRED
        else:
            assert parameter.default == released[parameter.name], parameter.name
    for parameter in added:
        gathers = parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        assert gathers or parameter.default is not REQUIRED


def quick(name):
    if name in NETWORKS:
        settings = {"learning_rate": 0.02, "max_iter": 50, "device": "cpu", "random_state": 0}
        return getattr(metricbench, name)((32, 4), **settings)
    return metricbench.AML(random_state=0) if name == "AML" else getattr(metricbench, name)()


@pytest.fixture
def frame():
    """Every pair of a pain and a ward, five times. The labels follow the pain alone."""
    row = np.arange(60)
    return pd.DataFrame(
        {
            "pain": pd.Categorical.from_codes(row % 4, ["no", "mild", "bad", "worst"], True),
            "ward": pd.Categorical.from_codes(row % 3, ["east", "north", "west"]),
            "age": 40 + row * 7 % 61 / 2,
        },
        index=row + 100,
    )


@pytest.fixture
def labels(frame):
    return np.array(["home", "home", "care", "ward"])[frame["pain"].cat.codes]


@pytest.fixture
def X(frame):
    return LevelEncoder().fit_transform(frame)


@pytest.mark.parametrize("name", MODULES)
def test_a_class_comes_from_the_package_and_from_its_module(name):
    assert name in metricbench.__all__ and name in dir(metricbench)
    assert getattr(import_module(MODULES[name]), name) is getattr(metricbench, name)


@pytest.mark.parametrize("name", ARGUMENTS)
def test_a_class_takes_its_arguments_in_order(name):
    kind, released = getattr(metricbench, name), ARGUMENTS[name]
    assert_takes(kind, released)
    given = {argument: f"my {argument}" for argument in released}
    assert clone(kind(*given.values())).get_params().items() >= given.items()


@pytest.mark.parametrize("path", METHODS)
def test_a_method_takes_its_arguments_in_order(path):
    name, method = path.split(".")
    assert_takes(getattr(getattr(metricbench, name)(), method), METHODS[path])


def test_a_wrong_setting_is_an_input_error_and_a_value_error(X, labels):
    assert issubclass(InputError, ValueError)
    for wrong in (LMNN(mu=2), NeighborsClassifier(ties="last"), MetricClassifier("nonsense")):
        with pytest.raises(InputError):
            wrong.fit(X, labels)


@pytest.mark.parametrize(
    ("encoding", "names", "second_row", "widths"),
    [
        ("int", ["pain"], [2], [1, 3, 1]),
        ("bin", ["pain>=no", "pain>=mild", "pain>=bad", "pain>=worst"], [1, 1, 0, 0], [4, 3, 1]),
    ],
)
def test_the_encoder(frame, encoding, names, second_row, widths):
    encoder = LevelEncoder(encoding).fit(frame)
    X = encoder.transform(frame)
    assert isinstance(X, np.ndarray) and X[1, :-1].tolist() == [*second_row, 0, 1, 0]
    assert (X[:, -1].mean(), X[:, -1].std()) == pytest.approx((0, 1))
    wards = ["ward=east", "ward=north", "ward=west"]
    assert encoder.get_feature_names_out().tolist() == [*names, *wards, "age"]
    assert encoder.n_features_in_ == 3
    assert encoder.feature_names_in_.tolist() == ["pain", "ward", "age"]
    assert [(one.name, one.kind, one.levels) for one in encoder.layout_] == [
        ("pain", "ordinal", ("no", "mild", "bad", "worst")),
        ("ward", "nominal", ("east", "north", "west")),
        ("age", "numeric", ()),
    ]
    assert [X[:, one.columns].shape[1] for one in encoder.layout_] == widths


@pytest.mark.parametrize("name", MAHALANOBIS)
def test_a_mahalanobis_learner(name, X, labels):
    learner = quick(name)
    assert learner.fit(X, labels) is learner and learner.n_features_in_ == 5
    assert learner.metric_.shape == learner.components_.shape == (5, 5)
    L = learner.components_
    np.testing.assert_allclose(L.T @ L, learner.metric_, atol=1e-8)
    assert np.shape(learner.loss_curve_) == (learner.n_iter_ + 1,)
    assert learner.transform(X[:7]).shape == (7, 5)
    assert learner.get_feature_names_out().tolist() == [f"{name.lower()}{i}" for i in range(5)]


def test_mladv_with_its_other_updates_and_adversary(frame, X, labels):
    layout = LevelEncoder().fit(frame).layout_
    learner = MLadv(updates="printed", adversary="levels", layout=layout).fit(X, labels)
    assert learner.region_curve_.shape == (learner.n_iter_ + 1, 3)
    np.testing.assert_allclose(learner.region_curve_.sum(axis=1), 1)


def test_aml_with_its_other_loss(X, labels):
    assert metricbench.AML(loss="derived", random_state=0).fit(X, labels).metric_.shape == (5, 5)


def test_ord_lmnn_lends_its_dissimilarity(frame, X, labels):
    learner = OrdLMNN(layout=LevelEncoder("int").fit(frame).layout_).fit(X, labels)
    assert learner.widths_.shape == (1, 4) and learner.widths_.sum() == pytest.approx(1)
    assert learner.dissimilarity(X[:7], X).shape == (7, 60)
    knn = NeighborsClassifier(3, "share", learner.dissimilarity).fit(X, labels)
    assert knn.score(X, labels) == 1


def test_level_metric_names_what_it_drops(frame, X, labels):
    learner = LevelMetric(layout=LevelEncoder().fit(frame).layout_).fit(X, labels)
    assert learner.dropped_ == ["ward", "age"] and learner.n_features_in_ == 5
    assert np.shape(learner.loss_curve_) == (learner.n_iter_ + 1,)
    assert learner.transform(X[:7]).shape == (7, len(learner.get_feature_names_out()))
    grid = [[answer, other] for answer in range(4) for other in range(3)] * 3
    assert LevelMetric().fit(grid, [answer > 1 for answer, _ in grid]).dropped_ == ["x1"]


@pytest.mark.parametrize("name", NETWORKS)
def test_a_network(name, X, labels):
    network = quick(name).fit(X[:40], labels[:40], X[40:], labels[40:])
    assert network.transform(X[:7]).shape == (7, 4)
    assert [weights.shape for weights in network.weights_] == [(32, 6), (4, 33)]
    assert (network.retention_rates_.shape, network.n_iter_) == ((2,), 50)
    assert network.curve_steps_[-1] == 50
    steps = len(network.curve_steps_)
    for curve in (network.loss_curve_, network.test_loss_curve_, network.objective_curve_):
        assert curve.shape == (steps,)
    assert network.retention_curve_.shape == (steps, 2)
    assert network.set_params(max_iter=1).fit(X, labels).test_loss_curve_ is None


def test_the_neighbors_classifier():
    rows, classes = [[0], [2], [2], [2]], list("abbb")
    sharing = NeighborsClassifier(1).fit(rows, classes)
    assert sharing.classes_.tolist() == ["a", "b"] and sharing.n_features_in_ == 1
    assert sharing.predict_proba([[1]]).tolist() == [[0.25, 0.75]]
    assert sharing.predict([[1]]).tolist() == ["b"]
    ((voters, distances, votes),) = sharing.voters([[4]])
    assert sorted(voters) == [1, 2, 3]
    assert distances == pytest.approx([2] * 3) and votes == pytest.approx([1 / 3] * 3)
    assert NeighborsClassifier(1, "first").fit(rows, classes).predict([[1]]).tolist() == ["a"]


# OrdLMNN and LevelMetric are meant for "int", but they took "bin" too.
@pytest.mark.parametrize("encoding", ["int", "bin"])
@pytest.mark.parametrize("name", LEARNERS)
def test_a_learner_in_a_pipeline(name, encoding, frame, labels):
    model = make_pipeline(LevelEncoder(encoding), quick(name), NeighborsClassifier())
    assert model.fit(frame[:48], labels[:48]).score(frame[48:], labels[48:]) > 0.7
    assert model.predict_proba(frame[48:]).shape == (12, 3)


@pytest.mark.parametrize("name", ["LevelMetric", "MLadv", "OrdLMNN"])
def test_a_pipeline_with_a_layout_by_hand_or_with_pandas_output(name, frame, labels):
    by_hand = quick(name).set_params(layout=LevelEncoder().fit(frame).layout_)
    model = make_pipeline(LevelEncoder(), by_hand, NeighborsClassifier())
    assert model.fit(frame, labels).score(frame, labels) > 0.9
    mapping = make_pipeline(LevelEncoder(), quick(name)).set_output(transform="pandas")
    assert mapping.fit_transform(frame, labels).index.equals(frame.index)


def test_a_grid_search_over_a_pipeline(frame, labels):
    model = make_pipeline(LevelEncoder(), MLadv(), NeighborsClassifier())
    grid = {"levelencoder__encoding": ["int", "bin"], "mladv__mu": [0.5]}
    search = GridSearchCV(model, grid, cv=2, error_score="raise").fit(frame, labels)
    assert search.best_score_ > 0.9


def test_the_default_classifier(frame, labels):
    model = MetricClassifier().fit(frame, labels)
    assert model.classes_.tolist() == ["care", "home", "ward"]
    assert model.score(frame, labels) > 0.9
    assert model.predict_proba(frame).shape == (60, 3) and model.certify(frame).shape == (60,)
    assert isinstance(model.settings_, dict)


def test_the_first_defaults_can_be_named(frame, labels, tmp_path):
    frame.insert(0, "id", [f"P{row}" for row in frame.index])
    model = MetricClassifier("level_metric", 4, "accuracy", 0)
    model.fit(frame, labels, np.arange(60) // 2)
    tuned = {"penalty", "sparsity", "flexibility", "neighbor_weight", "adversary_weight"}
    assert model.settings_.keys() >= {*tuned, "encoding", "n_neighbors"}
    assert model.settings_["encoding"] == "int"
    assert (model.n_features_in_, model.feature_names_in_.tolist()) == (4, list(frame))
    assert list(model.columns_)[:3] == ["kind", "levels", "reason"]
    kinds = {"id": "ignored", "pain": "ordinal", "ward": "nominal", "age": "numeric"}
    assert model.columns_["kind"].to_dict() == kinds
    assert list(model.columns_.loc["pain", "levels"]) == ["no", "mild", "bad", "worst"]

    new = frame.iloc[:4, ::-1]
    assert model.predict(new).tolist() == ["home", "home", "care", "ward"]
    assert model.certify(new).tolist() == [2, 0, 0, 0]
    assert model.certify(new, 1).tolist() == [1, 0, 0, 0]
    voters = model.neighbors(new)
    assert list(voters)[:5] == ["row", "neighbor", "distance", "vote", "label"]
    assert voters["row"].unique().tolist() == [100, 101, 102, 103]
    assert voters["label"].tolist() == labels[voters["neighbor"] - 100].tolist()

    model.save(tmp_path / "model.parquet")
    loaded = MetricClassifier.load(str(tmp_path / "model.parquet"))
    assert (loaded.method, loaded.settings_) == ("level_metric", model.settings_)
    np.testing.assert_allclose(loaded.predict_proba(new), model.predict_proba(new))


@pytest.mark.parametrize(
    "scoring", ["accuracy", "balanced_accuracy", "macro_f1", "mae", "quadratic_kappa"]
)
def test_the_classifier_tunes_for_a_score(scoring, frame):
    y = frame["pain"].cat.codes.to_numpy() // 2
    X = np.column_stack([y * 5.0, np.linspace(0, 1, 60)])
    model = MetricClassifier("euclidean", 2, scoring, 0).fit(X, y)
    assert model.predict(X).tolist() == y.tolist()
    assert model.columns_["kind"].tolist() == ["numeric", "numeric"]


def test_the_classifier_takes_a_method_without_neighbors(frame, labels):
    model = MetricClassifier("majority").fit(frame, labels)
    assert set(model.predict(frame)) == {"home"} and set(model.certify(frame)) == {2}
    with pytest.raises(InputError):
        model.neighbors(frame)
