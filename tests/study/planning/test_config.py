import subprocess
import sys

import pytest
import yaml
from studies import ROOT, SMALL, plan_of

from metricbench.runner.workflow_run import plan_or_exit
from metricbench.study.planning.config import parse_config


def method(**entry):
    return {"methods": [{"name": "mladv", **entry}]}


def dataset(**entry):
    return {"datasets": [{"name": "car", **entry}]}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": [0]}, "unknown key 'seed'; did you mean 'seeds'?"),
        ({"methods": ["MLAdv"]}, "unknown method 'MLAdv'; did you mean 'mladv'?"),
        ({"datasets": ["cars"]}, "unknown data set 'cars'; did you mean 'car'?"),
        ({"encodings": ["binary"]}, "unknown encoding 'binary'; did you mean 'bin'?"),
        ({"ties": "shared"}, "did you mean 'share'?"),
        ({"measures": ["curve"]}, "did you mean 'curves'?"),
        ({"trials": 0}, "trials: must be greater than or equal to 1, not 0"),
        ({"trials": True}, "trials: must be a valid integer, not True"),
        ({"trials": 2.5}, "trials: must be a valid integer, not 2.5"),
        ({"seeds": 3}, "seeds: must be a valid list, not 3"),
        ({"seeds": [-1]}, "seeds: must be greater than or equal to 0, not -1"),
        ({"seeds": [1, "1"]}, "seeds: 1 is listed twice"),
        ({"seeds": []}, "seeds: must list at least one entry"),
        ({"methods": ["lmnn", "lmnn"]}, "'lmnn' is listed twice"),
        ({"methods": [{"base": "lmnn"}]}, "methods: entry 1: name: is required"),
        ({"name": "../up"}, "name: '../up' becomes part of a path"),
        ({"name": "reference"}, "taken by the committed results"),
        (method(setting={}), "methods: mladv: unknown key 'setting'; did you mean 'settings'?"),
        (method(settings={"margn": 1}), "unknown setting 'margn'; did you mean 'margin'?"),
        (
            method(settings={"mu": 2}),
            "mladv: mu must be a number of at least 0 and at most 1, not 2",
        ),
        (method(search={"mu": [0.5, 7]}), "not 7"),
        (method(search={"epsilon": {"low": 1, "high": 3}}), "epsilon must be a whole number"),
        (method(search={"l1": {"low": 0, "high": 1, "log": True}}), "above 0 on a log scale"),
        (method(search={"l1": 3}), "must be a list of values, or low and high, not 3"),
        (method(search={"mu": [1]}, settings={"mu": 1}), "'mu' is in both"),
        (method(datasets=["cars"]), "did you mean 'car'?"),
        (method(datasets=["car"]), "leave no job"),
        (method(estimator="nowhere:Thing"), "cannot import nowhere:Thing (No module named"),
        (method(estimator="json:JSONDecoder"), "needs fit"),
        (dataset(split={"train": 1.5}), "datasets: car: split: train: must be a share"),
        (dataset(split={"train": 0.6, "test": 0.6}), "add up to 1.2"),
        (
            dataset(columns=[{"name": "door", "kind": "nominal"}]),
            "unknown column 'door'; did you mean 'doors'?",
        ),
        (dataset(file="none.csv", target="y"), "cannot read none.csv: No such file"),
        (dataset(file="none.csv", hide_class=True), "are for catalogue sets"),
        (dataset(group="doors"), "group needs a file"),
        (dataset(columns=[{"name": "doors", "kind": "nominal", "levels": [True]}]), "put quotes"),
        ({"score": "mae"}, "mae needs ordered classes, which 'hayes_roth' lacks"),
        (dataset(discretise=5), "no numeric column"),
        (dataset(features=7), "has only 6"),
        ({"datasets": [{"name": "magic", "ambiguity": 0.1}]}, "needs discretise"),
        ({"variants": [{"name": "v", "methods": ["lmnn"]}]}, "none applies to 'euclidean'"),
        (
            {
                "datasets": ["car", "lev"],
                "methods": ["euclidean", {"name": "lmnn", "datasets": ["lev"]}],
                "variants": [{"name": "v", "datasets": ["car"]}],
            },
            "none applies to 'lmnn'",
        ),
        ({"control": "lmn"}, "control: unknown method 'lmn'; did you mean 'lmnn'?"),
        ({"rivals": ["nca"]}, "need baselines"),
        ({"variants": [{"name": "v", "settings": {"mu": 1}}]}, "euclidean: unknown setting 'mu'"),
    ],
)
def test_a_fault_gets_one_line_that_names_it(change, message):
    with pytest.raises(SystemExit) as stop:
        plan_or_exit(SMALL | change, check_estimators=True)
    assert message in stop.value.code
    assert "\n" not in stop.value.code


@pytest.mark.parametrize(
    ("keys", "control"),
    [
        ({}, "svm"),
        ({"control": "lmnn"}, "lmnn"),
        ({"control": "none"}, None),
        ({"methods": ["lmnn"]}, None),
    ],
)
def test_the_control_is_the_users_estimator_unless_another_is_named(keys, control):
    methods = ["lmnn", {"name": "svm", "estimator": "sklearn.svm:SVC"}]
    assert parse_config(SMALL | {"methods": methods} | keys).control_method == control


def test_a_missing_extra_is_named_before_any_job(monkeypatch):
    monkeypatch.setattr("metricbench._utils.extras.find_spec", lambda extra: None)
    with pytest.raises(SystemExit, match="catboost needs the package catboost"):
        plan_or_exit(SMALL | {"methods": ["catboost"]}, check_estimators=True)


def test_numbers_that_yaml_or_the_command_line_left_as_text_are_numbers():
    config = parse_config(
        SMALL | {"seeds": ["0", "7"]} | method(settings=yaml.safe_load("l1: 1e-3"))
    )
    assert (config.seeds, config.methods[0].settings) == ([0, 7], {"l1": 0.001})


def test_jobs_are_the_product_less_the_encodings_that_make_no_difference():
    plan = plan_of(
        datasets=["car", "magic"],
        encodings=["int", "bin"],
        methods=["gower", "lmnn", {"name": "aml", "datasets": ["car"], "encodings": ["int"]}],
        seeds=[4],
    )
    assert [(job.dataset, job.method, job.encoding) for job in plan.jobs.values()] == [
        ("car", "gower", "any"),
        ("car", "lmnn", "int"),
        ("car", "lmnn", "bin"),
        ("car", "aml", "int"),
        ("magic", "gower", "any"),
        ("magic", "lmnn", "any"),
    ]


def test_a_variant_overrides_the_method_and_the_data_set():
    variant = {"name": 5, "split": {"train": 5}, "settings": {"mu": 0.3}, "methods": ["mladv"]}
    entry = {"name": "mladv", "settings": {"mu": 1, "l1": 0}, "trials": 9}
    variants = [variant, {"name": "rival", "methods": ["lmnn"]}]
    job, rival = plan_of(methods=["lmnn", entry], variants=variants, seeds=[0]).jobs.values()
    assert (rival.method, rival.variant, rival.settings) == ("lmnn", "rival", {})
    assert (job.variant, job.split, job.trials) == ("5", {"train": 5}, 9)
    assert job.settings == {"mu": 0.3, "l1": 0}


@pytest.mark.parametrize(
    "path",
    [ROOT / "config.yaml", *sorted((ROOT / "workflow/studies").glob("*/*.yaml"))],
    ids=lambda p: p.stem,
)
def test_every_shipped_study_plans(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bone.csv").write_text("age,disease\n")
    config = yaml.safe_load(path.read_text())
    monkeypatch.setattr("metricbench._utils.extras.find_spec", lambda extra: True)
    planned = {job.method for job in plan_or_exit(config, check_estimators=True).jobs.values()}
    assert len(planned) == len(config["methods"])
    assert config["name"] == {"config": "default"}.get(path.stem, path.stem)


def test_planning_imports_no_numeric_library_and_only_deep_methods_import_torch():
    script = f"""
import sys
import metricbench.runner.fork_server.server
from metricbench._utils.imports import load
from metricbench.runner.workflow_run import plan_or_exit
from metricbench.study.store.manifest import manifest_name
from metricbench.learners.registry import METHODS
methods = [name for name, method in METHODS.items() if not method.extra]
methods = [name for name in methods if 'classes' in METHODS[name].outcomes]
manifest_name(plan_or_exit({SMALL} | {{"methods": methods}}, True))
print(sorted({{"numpy", "pandas", "pyarrow", "numba", "scipy", "torch"}} & set(sys.modules)))
import metricbench.study.jobs.job
[load(method.estimator) for method in METHODS.values() if not method.gpu]
print("torch" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\nFalse\n"
