"""What a user waits for at the command line, on 2 cores, beside version 0.1.0."""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import yaml
from release import environment, released_tree
from studies import BIN, ROOT

from metricbench.data.catalogue.entries import catalogue
from metricbench.data.catalogue.prepare import prepare
from metricbench.study import own_file

COMMAND = [sys.executable, "-c", "from metricbench.cli import main; main()"]
TEN_SETS = [
    *("hayes_roth", "lymphography", "lev", "swd", "esl"),
    *("balance", "breast", "cleveland", "dermatology", "mammographic"),
]


def survey_file(folder, name, rows=None):
    """A catalogue set as a user's file, whose outcome is `y`."""
    table = prepare(name, catalogue()[name].recipe)
    frame = table.features.assign(y=table.target)
    path = Path(folder, f"{name}{rows or ''}.parquet")
    (frame.sample(rows, random_state=0) if rows else frame).to_parquet(path, index=False)
    return path


def postcode_file(folder):
    """1,827 answers to a real survey and 173 of them again, each with one of 900 postcodes."""
    frame = pd.read_parquet(survey_file(folder, "kakadu"))
    frame = pd.concat([frame, frame.sample(2000 - len(frame), random_state=0)])
    codes = np.random.default_rng(0).permutation(2000) % 900
    path = Path(folder, "postcodes.parquet")
    frame.assign(postcode=[f"PC{code}" for code in codes]).to_parquet(path, index=False)
    return path


def waited(tree, folder, *arguments, **variables):
    """Wall seconds, and what the command printed."""
    start = time.perf_counter()
    done = subprocess.run(
        [*COMMAND, *arguments], cwd=folder, env=environment(tree) | variables, check=True,
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
    )  # fmt: skip
    return time.perf_counter() - start, done.stdout


def compared(tree, file, *options, **variables):
    """In a new folder, which is returned too."""
    folder = tempfile.mkdtemp(dir=file.parent)
    arguments = ["compare", file, "--target", "y", "--cores", "2", *options]
    return *waited(tree, folder, *arguments, **variables), folder


def compare():
    with released_tree() as released, tempfile.TemporaryDirectory() as folder:
        survey, trial = survey_file(folder, "kakadu", 500), survey_file(folder, "indo_rct")
        for tree in (released, ROOT):  # so that both are compiled
            compared(tree, survey_file(folder, "kakadu", 40))
        print("| Command | 0.1.0 | Now | Ratio |\n|---|---|---|---|")
        (before, _, old), (now, _, new) = (compared(tree, survey) for tree in (released, ROOT))
        _row("`compare`, 500 rows and 20 columns of `kakadu`", before, now)
        _row("The same with `--quick`", before, compared(ROOT, survey, "--quick")[0])
        _row("`compare`, `indo_rct`", *(compared(tree, trial)[0] for tree in (released, ROOT)))
        model = f"results/{survey.stem}/models/{survey.stem}.parquet"
        turns = [
            [waited(*side, "predict", model, survey)[0] for side in ((released, old), (ROOT, new))]
            for _ in range(7)
        ]
        _row("`predict`, 500 rows", *np.median(turns, axis=0))


def _row(task, before, now):
    print(f"| {task} | {before:.1f} s | {now:.1f} s | {before / now:.1f} |", flush=True)


def first_run():
    with tempfile.TemporaryDirectory() as folder:
        survey = survey_file(folder, "kakadu", 500)
        for options in ([], ["--quick"]):
            empty = tempfile.mkdtemp(dir=folder)
            caches = {"NUMBA_CACHE_DIR": empty, "MPLCONFIGDIR": empty}
            first, later = (compared(ROOT, survey, *options, **caches) for _ in range(2))
            print(
                f"`{' '.join(['compare', *options])}`: {first[0]:.1f} s at first, {later[0]:.1f} s "
                f"later, {first[0] - later[0]:.1f} s apart. Says that it compiles: "
                f"{'Compiling' in first[1]} at first, {'Compiling' in later[1]} later."
            )


def postcodes():
    with tempfile.TemporaryDirectory() as folder:
        seconds, printed, _ = compared(ROOT, postcode_file(folder))
    print(*(line for line in printed.splitlines() if "take about" in line), sep="\n")
    print(f"2,000 rows with 900 postcodes took {seconds:.0f} s.")


def search_quality():
    """Both versions tune for accuracy on the same splits, so that their scores pair up."""
    methods = [name for name in own_file.STUDY["methods"] if name != "bayes_metric"]
    study = {key: own_file.STUDY[key] for key in ("trials", "neighbors", "encodings", "ties")}
    study |= {"name": "ten", "methods": methods, "seeds": list(range(5)), "measures": []}
    study["datasets"] = [{"name": name, "split": own_file.SPLIT} for name in TEN_SETS]
    with released_tree() as released:
        before, now = _accuracies(released, study), _accuracies(ROOT, study | {"racing": True})
    print("| Method | 0.1.0 | Now | Difference ± se |\n|---|---|---|---|")
    for method in methods:
        gaps = now[method] - before[method]
        print(
            f"| `{method}` | {before[method].mean():.2f} | {now[method].mean():.2f} | "
            f"{gaps.mean():+.2f} ± {gaps.sem():.2f} |"
        )


def _accuracies(tree, study):
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.yaml").write_text(yaml.safe_dump(study))
        command = [BIN / "snakemake", "--snakefile", tree / "Snakefile", "--cores", "2"]
        subprocess.run(command, cwd=folder, env=environment(tree), capture_output=True, check=True)
        scores = pd.read_parquet(Path(folder, "results/ten/scores.parquet"))
    return 100 * scores.pivot(index=["dataset", "seed"], columns="method", values="accuracy")
