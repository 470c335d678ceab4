"""Adding a baseline's stored rows to a study's own tables."""

from typing import Any

import pandas as pd
import pyarrow as pa

from metricbench.errors import InputError
from metricbench.study.baselines import Baseline
from metricbench.study.stored import load_results
from metricbench.tuning.own_score import OwnScore

SPLIT = ["dataset", "variant", "seed"]


def join_baseline(baseline: Baseline, tables: dict[str, pa.Table], study: dict[str, Any]) -> None:
    """Extend the scores and measures in `tables`, and the methods that `study` describes."""
    stored, own = (
        load_results(baseline.folder),
        tables["scores"]
        .select([*SPLIT, "n_train", "n_validation", "n_test", "rows_digest"])
        .to_pandas(),
    )
    scores, source = stored.scores.copy(), baseline.study["config"]["name"]
    for entry in study["config"]["scores"]:
        if stored._jobs or entry not in baseline.study["config"].get("scores", []):
            scores[entry["name"]] = stored._rescored(OwnScore(**entry).score)
    scores["baseline"] = scores["baseline"].fillna("").replace("", source)
    splits = own[SPLIT].drop_duplicates()
    scores, names = scores.merge(splits), {}
    _check_rows(baseline, own.dropna(subset="n_test"), scores)
    for method in baseline.study["methods"]:
        if method["name"] in set(scores["method"]) and (new := _entry(method, source, study)):
            names[method["name"]] = new["name"]
            study["methods"].append(new)
    # Measures that the study lacks would only fill its report with plots that it is not in.
    measures = stored.measures[
        stored.measures["measure"].isin(tables["measures"]["measure"].unique().to_pylist())
    ]
    for name, rows in (("scores", scores), ("measures", measures.merge(splits))):
        rows = rows[rows["method"].isin(names)].assign(method=lambda own: own["method"].map(names))
        added = pa.Table.from_pandas(rows, tables[name].schema, preserve_index=False)
        tables[name] = pa.concat_tables([tables[name], added.replace_schema_metadata()])


def _entry(method: dict[str, Any], source: str, study: dict[str, Any]) -> dict[str, Any] | None:
    """None if it came from a study that is joined already. A name that is taken gets its source."""
    entry = {"baseline": source, "stored_as": method["name"]} | method
    known = study["methods"]
    if entry["baseline"] != source and any(
        (one.get("baseline"), one.get("stored_as")) == (entry["baseline"], entry["stored_as"])
        for one in known
    ):
        return None
    while any(entry["name"] == one["name"] or entry["title"] == one["title"] for one in known):
        entry["name"] += f"@{entry['baseline']}"
        entry["title"] += f" [{entry['baseline']}]"
    return entry


def _check_rows(baseline: Baseline, own: pd.DataFrame, stored: pd.DataFrame) -> None:
    """What the configs cannot show. Results of version 0.1.0 have the sizes, but no digest."""
    both = own.drop_duplicates(SPLIT).merge(stored, on=SPLIT, suffixes=("", "_stored"))
    for column in ("n_train", "n_validation", "n_test", "rows_digest"):
        theirs = both[f"{column}_stored"]
        for job in both[theirs.notna() & (theirs != both[column])].to_dict("records"):
            raise InputError(
                f"baselines: {baseline.given} cannot be joined: it had other rows of "
                f"{job['dataset']!r} at seed {job['seed']}, where {column} is "
                f"{job[f'{column}_stored']} there, and {job[column]} here"
            )
