"""BayesMetric among the published scores of the tabular foundation models and their rivals."""

import pandas as pd

from generate.board import BAYES_METRIC
from generate.evidence import Reference, table

TITLES = {
    "tabfm": "TabFM",
    "tabicl": "TabICL 2.1.1",
    "tabpfn3": "TabPFN-3",
    BAYES_METRIC: "BayesMetric",
    "random_forest": "Random forest",
    "catboost": "CatBoost",
    "xgboost": "XGBoost",
    "svc": "SVM",
    "logreg": "Logistic regression",
}


def by_set(reference: Reference, use: str) -> pd.DataFrame:
    """Give each method's mean PR AUC in %, on each "development" or "test" set."""
    folds = pd.read_csv(reference.folder / "small_data.csv")
    return 100 * folds[folds["use"] == use].drop(columns=["use", "fold"]).groupby("dataset").mean()


def gap(sets: pd.DataFrame, method: str) -> str:
    """Word BayesMetric's mean against another method's, as in "1.2 points behind"."""
    lead = (sets[BAYES_METRIC] - sets[method]).mean()
    return f"{abs(lead):.1f} points {'ahead of' if lead > 0 else 'behind'}"


def standings(development: pd.DataFrame, test: pd.DataFrame) -> str:
    rows = []
    for method in test[list(TITLES)].mean().sort_values(ascending=False).index:
        row = [TITLES[method]]
        for sets in (test, development):
            leads = sets[BAYES_METRIC] - sets[method]
            record = "" if method == BAYES_METRIC else f"{sum(leads > 0)}–{sum(leads < 0)}"
            row += [f"{sets[method].mean():.1f}", record]
        rows.append(row)
    header = [f"{len(test)} test sets", "Won–lost", f"{len(development)} development sets"]
    return table(["Method", *header, "Won–lost"], rows)
