"""The joining of a baseline's stored rows to a study's tables."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from metricbench.errors import InputError
from metricbench.study.store.baselines import Baseline
from metricbench.study.store.record import MethodRecord, ScoreRecord, StudyRecord
from metricbench.study.store.results import StoredStudy
from metricbench.tuning.own_score import OwnScore

SPLIT = ["dataset", "variant", "seed"]


def join_baseline(
    baseline: Baseline, tables: dict[str, pa.Table], study: StudyRecord
) -> tuple[dict[str, pa.Table], StudyRecord]:
    """Give the tables with the baseline's scores and measures, and the record with its methods."""
    stored, ours = StoredStudy(baseline.folder), tables["scores"].to_pandas()
    scores, source = stored.scores.copy(), baseline.study.config.name
    for entry in study.config.scores:
        scores[entry.name] = _own_score(entry, baseline, stored, study)
    scores["baseline"] = scores["baseline"].fillna("").replace("", source)
    splits = ours[SPLIT].drop_duplicates()
    scores, names, methods = scores.merge(splits), {}, list(study.methods)
    _check_rows(baseline, ours.dropna(subset="n_test"), scores)
    # A baseline can hold rows that it joined itself, from a study that is joined here too.
    joined = {_fingerprint(rows) for _, rows in ours[ours["baseline"] != ""].groupby("method")}
    for method in baseline.study.methods:
        rows = scores[scores["method"] == method.name]
        is_wanted = not study.config.rivals or method.name in study.config.rivals
        if is_wanted and len(rows) and _fingerprint(rows) not in joined:
            methods.append(_as_joined(method, source, methods))
            names[method.name] = methods[-1].name
    # Measures that the study lacks would only fill its report with plots that it is not in.
    measures = stored.long_table("measures")
    measures = measures[
        measures["measure"].isin(tables["measures"]["measure"].unique().to_pylist())
    ]
    tables = dict(tables)
    for name, rows in (("scores", scores), ("measures", measures.merge(splits))):
        rows = rows[rows["method"].isin(names)]
        rows = rows.assign(method=rows["method"].map(names))
        added = pa.Table.from_pandas(rows, tables[name].schema, preserve_index=False)
        tables[name] = pa.concat_tables([tables[name], added.replace_schema_metadata()])
    return tables, study.but(methods=methods)


def _own_score(
    entry: ScoreRecord, baseline: Baseline, stored: StoredStudy, study: StudyRecord
) -> pd.Series:
    """Score the baseline's predictions, or take its stored values if the same code made those."""
    name, theirs = entry.name, baseline.study
    values = pd.Series(
        stored.rescored(OwnScore(**entry.as_json()).score), stored.scores.index, float
    )
    if entry not in theirs.config.scores:
        return values
    if theirs.score_code.get(name) == study.score_code[name]:
        return values.fillna(stored.scores[name])
    if name == study.config.score and not np.allclose(
        values, stored.scores[name].astype(float), equal_nan=True
    ):
        raise InputError(
            f"baselines: {baseline.given} cannot be joined: it was tuned for {name} as other code "
            f"computed it. Use its author's {entry.function.partition(':')[0]}, unchanged"
        )
    return values


def _fingerprint(rows: pd.DataFrame) -> tuple[Any, ...]:
    """Identify a run of a method by its jobs' exact times, which no other run shares."""
    return (
        *rows["baseline"].unique(),
        *sorted(rows["seconds"].fillna(-1)),
        *sorted(rows["accuracy"].fillna(-1)),
    )


def _as_joined(method: MethodRecord, source: str, known: list[MethodRecord]) -> MethodRecord:
    """Note a method's source, and add that to its name and title if either is taken."""
    source, name, title = method.baseline or source, method.name, method.title
    while any(name == one.name or title == one.title for one in known):
        name, title = f"{name}@{source}", f"{title} [{source}]"
    return method.but(name=name, title=title, baseline=source)


def _check_rows(baseline: Baseline, ours: pd.DataFrame, stored: pd.DataFrame) -> None:
    """Refuse a baseline that was run on other rows, which the configs cannot show.

    Results of version 0.1.0 have the sizes, but no digest.
    """
    both = ours.drop_duplicates(SPLIT).merge(stored, on=SPLIT, suffixes=("", "_stored"))
    for column in ("n_train", "n_validation", "n_test", "rows_digest"):
        theirs = both[f"{column}_stored"]
        for job in both[theirs.notna() & (theirs != both[column])].to_dict("records"):
            raise InputError(
                f"baselines: {baseline.given} cannot be joined: it had other rows of "
                f"{job['dataset']!r} at seed {job['seed']}, where {column} is "
                f"{job[f'{column}_stored']} there, and {job[column]} here"
            )
