from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from studies import SMALL

from metricbench.learners.registry import METHODS
from metricbench.report.guessing import AgainstGuessing
from metricbench.report.latex import latex
from metricbench.report.plots.across import time_plot
from metricbench.report.plots.changed_answers import robustness_plots
from metricbench.report.plots.comparison import score_plots
from metricbench.report.plots.style import OTHER_MARKERS
from metricbench.report.score_titles import ShownScore
from metricbench.report.side_tables import confusion_table, score_tables
from metricbench.report.study import CELL, Study
from metricbench.report.tables import Cell, Table, main_tables, markdown
from metricbench.report.verdict import interval_of, verdicts
from metricbench.study.planning.config import parse_config
from metricbench.study.store.record import DatasetRecord, StudyRecord
from metricbench.tuning.scores import SCORES


def dataset_record(name):
    names = ["ill", "well"]
    return DatasetRecord(name=name, title=name.upper(), credit="", note="", class_names=names)


def study_of(score, measures=(), **by_method):
    rows = [
        {
            "dataset": "d",
            "variant": "",
            "method": method,
            "encoding": "any",
            "seed": seed,
            score: value,
        }
        | {"n_train": 80, "n_validation": 0, "n_test": 20, "status": "ok", "reason": ""}
        for method, values in by_method.items()
        for seed, value in enumerate(values)
    ]
    scores = pd.DataFrame(rows).assign(few_groups=np.nan)
    keys = {"score": score, "seeds": scores["seed"].unique().tolist(), "measures": []}
    record = StudyRecord(
        config=parse_config(SMALL | keys).model_dump(),
        datasets=[dataset_record("d")],
        methods=[{"name": name, "title": name.title(), "note": ""} for name in by_method],
        sweep=None,
    )
    scores = scores.assign(**{name: np.nan for name in SCORES if name != score})
    measures = pd.DataFrame(measures, columns=[*CELL, "measure", "step", "value"])
    return Study(scores, measures.assign(seed=0), record, {})


@pytest.mark.parametrize(
    ("score", "winner", "word"), [("accuracy", "High", "highest"), ("mae", "Low", "lowest")]
)
def test_table_text_and_plot_agree_on_the_winner(score, winner, word):
    study = study_of(score, low=[0.2, 0.3], high=[0.7, 0.9])
    (verdict,), (plot,) = verdicts(study), score_plots(study)
    for table in (*main_tables(study), verdict.table, *score_tables(study)):
        assert [row[0].text for row in table.rows if row[1].best] == [winner]
    assert verdict.text.startswith(f"{winner} had the {word} {ShownScore(score).title}")
    assert ("lower is better" in plot.figure.axes[0].get_xlabel()) == (score == "mae")


def test_a_result_for_any_encoding_stands_in_each_of_its_methods_rows():
    study = study_of("accuracy", lmnn=[0.5])
    scores = study.scores.loc[[0, 0, 0]].assign(
        dataset=["d", "d", "e"], encoding=["int", "bin", "any"], accuracy=[0.1, 0.2, 0.3]
    )
    study.record.datasets.append(dataset_record("e"))
    (table,) = main_tables(replace(study, scores=scores))
    assert [[cell.text for cell in row] for row in table.rows] == [
        ["Lmnn (int)", "10.0", "30.0"],
        ["Lmnn (bin)", "20.0", "30.0"],
    ]


def test_failures_are_counted_and_cannot_win():
    study = study_of(
        "accuracy", steady=[0.5, 0.6, 0.7], lucky=[0.9, np.nan, 0.9], broken=[np.nan] * 3
    )
    assert [row[1] for row in main_tables(study)[0].rows] == [
        Cell("60.0 ± 10.0", best=True), Cell("90.0 ± 0.0 (1 of 3 failed)"), Cell("all 3 failed"),
    ]  # fmt: skip
    text = next(verdicts(study)).text
    assert text.startswith("Of the methods that finished every split, Steady had the highest")
    assert "Lucky and Broken gave no result on some splits" in text and "ahead" not in text


def test_the_verdict_names_what_is_close_and_the_margins():
    noise = np.random.default_rng(0).normal(0, 0.01, (4, 10))
    best, close, euclidean, majority = (
        noise - noise.mean(axis=1, keepdims=True) + [[0.9], [0.895], [0.8], [0.5]]
    )
    text = next(
        verdicts(
            study_of("accuracy", majority=majority, euclidean=euclidean, close=close, best=best)
        )
    ).text
    assert text.startswith(
        "Best had the highest accuracy, 90.0%. Close cannot be told apart from it."
    )
    assert "Euclidean distance by 10.0 points" in text
    assert "largest class by 40.0 points" in text


def test_an_intervals_end_near_0_gets_the_digits_that_show_its_side():
    row = pd.Series({"behind": 0.01, "half_width": 0.00996})
    assert interval_of(study_of("log_loss", only=[0.5]), row) == "0.00004 to 0.01996"


def test_a_method_with_no_probabilities_has_not_failed():
    study = study_of("log_loss", knn=[0.5, 0.6], svm=[np.nan] * 2)
    study.scores.loc[study.scores["method"] == "svm", "reason"] = "It gives no probabilities."
    assert main_tables(study)[0].rows[1][1] == Cell("no probabilities")
    assert next(verdicts(study)).text.endswith("Svm gave no probabilities to score.")


def test_the_confusion_matrix_adds_up_the_winners_splits():
    cells = [("best", 0, 3), ("best", 0, 3), ("best", 1, 2), ("best", 3, 5), ("other", 2, 99)]
    measures = [("d", "", method, "any", "confusion", step, count) for method, step, count in cells]
    study = study_of("accuracy", measures, best=[0.9, 0.9], other=[0.1, 0.2])
    table = confusion_table(study, next(verdicts(study)))
    assert [[cell.text for cell in row] for row in table.rows] == [
        ["ill", "6", "2", "75.0"],
        ["well", "0", "5", "100.0"],
    ]


def test_the_robustness_plot_has_each_methods_means_in_percent():
    curves = {
        ("firm", "certified_accuracy"): [[0.8, 0.6], [0.6, 0.4]],
        ("firm", "slip_accuracy"): [[0.8, 0.8], [0.6, 0.5]],
        ("frail", "certified_accuracy"): [[0.9, 0.1], [0.9, 0.2]],
        ("frail", "slip_accuracy"): [[0.9, 0.5], [0.9, 0.3]],
    }
    rows = [
        ("d", "", method, "any", measure, step, value, seed)
        for (method, measure), by_seed in curves.items()
        for (seed, step), value in np.ndenumerate(by_seed)
    ]
    study = study_of("accuracy", firm=[0.8, 0.6], frail=[0.9, 0.9])
    measures = pd.DataFrame(rows, columns=study.measures.columns)
    (plot,) = robustness_plots(replace(study, measures=measures))
    drawn = [
        {line.get_label(): list(line.get_ydata().round()) for line in axes.lines}
        for axes in plot.figure.axes
    ]
    assert drawn == [{"Firm": [70, 50], "Frail": [90, 15]}, {"Firm": [70, 65], "Frail": [90, 40]}]
    assert "no bound" not in plot.caption
    short = measures.query(
        "not (method == 'frail' and measure == 'certified_accuracy' and step > 0)"
    )
    (plot,) = robustness_plots(replace(study, measures=short))
    assert "For Frail there is no bound, so the curve stops" in plot.caption


def test_a_method_has_one_look_whatever_else_is_in_the_study():
    def looks(*methods):
        study = study_of("accuracy", **{name: [0.5, 0.6] for name in methods})
        study.scores["search_seconds"] = 1.0
        dots, times = (one.figure.axes[0] for one in (*score_plots(study), time_plot(study)))
        means = [bars.lines[0] for bars in dots.containers]
        first, second = (
            {(line.get_color(), line.get_marker()) for line in lines}
            for lines in (means, times.lines[: len(methods)])
        )
        assert first == second
        return first

    assert looks("mladv", "mine") < looks("aml", "drift", "mine", "mladv")


@pytest.mark.parametrize("outcome", ["classes", "numbers", "none"])
def test_no_two_methods_of_an_outcome_look_alike(outcome):
    looks = [method.look for method in METHODS.values() if outcome in method.outcomes]
    assert len(set(looks)) == len(looks)
    assert not {look.marker for look in looks} & set(OTHER_MARKERS)


def test_noise_in_a_data_sets_entry_is_disclosed():
    study = study_of("accuracy", only=[0.5])
    config = study.config.but(datasets=[{"name": "d", "ambiguity": 0.1, "slips": 0}, "e"])
    noisy = replace(study, record=study.record.but(config=config))
    assert "added noise to D (ambiguity: 0.1), so" in noisy.noise_note("d")
    assert not noisy.noise_note("e")


def test_text_is_escaped_for_latex_and_markdown():
    table = Table("50% & more", ["a_b", "c"], [[Cell("\\x{$1}|<i>"), Cell("1 ± 2", best=True)]])
    assert r"\caption{50\% \& more}" in latex(table)
    assert r"\textbackslash{}x\{\$1\}\textbar{}$<$i$>$ & \textbf{1 $\pm$ 2} \\" in latex(table)
    assert r"| \\x{$1}\|\<i\> | **1 ± 2** |" in markdown(table)


def test_a_runner_ups_lead_is_a_yes_only_if_the_saved_models_auc_bears_it_out():
    """The winner's lead is large and unsteady, and the runner-up's is small and steady."""
    guessed = np.full(10, 0.7)
    study = study_of(
        "log_loss",
        majority=guessed,
        winner=guessed - 0.03 + 0.05 * np.tile([-1, 1], 5),
        second=guessed - 0.02 + 0.001 * np.tile([-1, 1], 5),
    )
    (verdict,) = verdicts(study)
    against = AgainstGuessing(study, verdict, study.scores)
    assert against.in_words(["ill", "well"], 0, [0.55, 0.7]).startswith("Yes. Second")
    assert against.in_words(["ill", "well"], 0, [0.48, 0.7]).startswith("Not reliably")
