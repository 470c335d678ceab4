"""A file's study as a config, with every decision in it to correct."""

from pathlib import Path
from typing import Any

import yaml

from metricbench._utils.config_model import validated
from metricbench.commands.describe import MOST_LEVELS_SHOWN, printable, understood
from metricbench.data.description import Description
from metricbench.data.schema import Column
from metricbench.study import own_file
from metricbench.study.config import Config, DatasetEntry
from metricbench.tuning.scores import SCORES

REMARKS = {
    "methods": "docs/methods.md lists the others",
    "score": f"one of {', '.join(SCORES)}",
    "seeds": "one split each",
    "trials": "settings tried per method and split",
    "neighbors": "the values of k to choose among",
}


def study_text(entry: DatasetEntry, score: str | None) -> str:
    study = own_file.STUDY | {"score": score or own_file.STUDY["score"]}
    validated(Config, study | {"name": entry.name, "datasets": [entry]})
    assert entry.file
    return as_config(entry, understood(Path(entry.file), entry), study)


def as_config(entry: DatasetEntry, about: Description, study: dict[str, Any]) -> str:
    """Every key is written out, so that a config.yaml in the directory cannot fill one in."""
    assert about.target
    options = entry.model_dump(exclude_defaults=True, exclude={"name", "columns", "split"})
    lines = [
        "# Correct what is wrong, then give this file to: metricbench compare",
        *(f"# {printable(text)}" for text in about.notes + about.warnings),
        f"name: {_flow(entry.name)}  # results go to results/<name>/",
        "datasets:",
        f"  - name: {_flow(entry.name)}",
        *(f"    {key}: {_flow(value)}" for key, value in options.items()),
    ]
    if not entry.group:
        lines.append(
            "    # group: household  # a column whose rows must stay on one side of each split"
        )
    lines += [
        f"    split: {_flow(own_file.SPLIT)}  # tuning uses folds of the other rows",
        "    columns:  # kind: ordinal (levels from low to high), nominal, numeric or ignored",
    ]
    if about.thresholds is None:
        lines += _column_lines(about.target, "the target")
    else:
        numbers = Column(name=about.target.name, kind="numeric", missing=about.target.missing)
        lines += _column_lines(numbers, f"the target, cut into {_flow(about.target.levels)}")
    for column in about.columns:
        lines += _column_lines(column, ": ".join(filter(None, [column.title, column.reason])))
    for key, value in study.items():
        remark = f"  # {REMARKS[key]}" if key in REMARKS else ""
        lines.append(f"{key}: {_flow(value)}{remark}")
    return "\n".join(lines) + "\n"


def _column_lines(column: Column, remark: str) -> list[str]:
    shown: dict[str, Any] = {"name": column.name, "kind": column.kind}
    if column.kind == "ordinal":
        shown["levels"] = column.levels
    if column.missing:
        shown["missing"] = column.missing
    if column.kind == "nominal" and len(column.levels) <= MOST_LEVELS_SHOWN:
        remark += f"; its answers are {_flow(column.levels)}"
    return [f"      # {printable(remark)}", f"      - {_flow(shown)}"]


def _flow(value: Any) -> str:
    """One line of YAML."""
    dumped = yaml.safe_dump(
        [value], default_flow_style=True, allow_unicode=True, sort_keys=False, width=10**9
    )
    return dumped.strip()[1:-1]
