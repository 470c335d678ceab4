"""docs/benchmarking.md, from an empty directory."""

import os
import re

import pandas as pd
import pytest
import yaml
from studies import BIN, ROOT, fits, run

from metricbench import load_results


def test_a_new_method_gets_its_place_on_the_leaderboard_and_nothing_else_is_fitted(tmp_path):
    page = (ROOT / "docs" / "benchmarking.md").read_text()
    method, config, commands, again = re.findall(r"```\w+\n(.*?)```", page, re.DOTALL)
    assert len(method.splitlines()) <= 20
    (tmp_path / "mine.py").write_text(method)
    (tmp_path / "config.yaml").write_text(config)
    env = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    fitted = fits(run(tmp_path, commands, command=["sh", "-ec"], env=env))
    stored = load_results("distances").scores
    stored = stored[stored["dataset"].isin(yaml.safe_load(config)["datasets"])]
    assert len(fitted) == stored.groupby(["dataset", "seed"]).ngroups
    assert {name.split("/")[1] for name in fitted} == {"ridge_scores"}

    folder = tmp_path / "results" / "mine"
    ranking = pd.read_csv(folder / "ranking.csv", index_col="method")
    published = stored.pivot_table("accuracy", "dataset", "method")
    assert set(ranking.index) == {"ridge_scores", *published}
    assert ranking["mean"]["level_metric"] == pytest.approx(published["level_metric"].mean())
    assert ranking["rank"]["ridge_scores"] < ranking["rank"]["gower"]
    mine = load_results(folder).scores.query("method == 'ridge_scores'")
    leads = mine.groupby("dataset")["accuracy"].mean() - published["gower"]
    assert list(ranking.loc["gower", ["won", "lost"]]) == [sum(leads > 1e-9), sum(leads < -1e-9)]
    table = (folder / "ranking.tex").read_text()
    assert f"Ridge scores & {100 * ranking['mean']['ridge_scores']:.1f} &" in table
    assert table.count("begin{tabular}") == 1
    assert f"correction over {published.shape[1]} of them." in table
    assert {path.stem for path in folder.glob("plots/across/*.pdf")} == {"ranks", "elo", "time"}
    place = ranking.index.get_loc("ridge_scores") + 1
    assert f"Ridge scores is in place {place}," in (folder / "report.html").read_text()

    (tmp_path / "mine.py").unlink()
    run(tmp_path, again, command=["sh", "-ec"], env=env)
    assert "MAP@R" in (folder / "by-map_at_r" / "ranking.md").read_text()
