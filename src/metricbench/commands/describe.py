"""How a file was understood: for the terminal, as JSON, and as a config to correct."""

import json
import re
import unicodedata
from pathlib import Path
from typing import Any

import yaml
from rich.console import Console
from rich.table import Table

from metricbench.data.inference.understand import understand
from metricbench.data.reading.files import read_file
from metricbench.study.config import DatasetEntry
from metricbench.study.registry import OWN_DATA, USUAL_MEASURES

MOST_LEVELS_SHOWN = 12


def study_name(file: Path) -> str:
    plain = unicodedata.normalize("NFKD", file.stem).encode("ascii", "ignore").decode()
    name = re.sub(r"[^A-Za-z0-9]+", "_", plain).strip("_")[:50] or "study"
    return f"{name}_study" if name.lower() == "reference" else name


def understood(entry: DatasetEntry) -> dict[str, Any]:
    assert entry.file and entry.target
    expected = [entry.target, *(column.name for column in entry.columns)]
    sheet = read_file(Path(entry.file).expanduser(), entry, expected)
    return understand(sheet, entry.target, entry.group, entry.columns, entry.decimal).about


def as_json(about: dict[str, Any]) -> str:
    columns = {
        column["name"]: {
            "kind": column["kind"],
            "levels": column["levels"],
            "missing": column["n_missing"],
            "reason": column["reason"],
        }
        for column in about["columns"]
    }
    kept = {key: about[key] for key in ("rows_without_label", "notes", "warnings")}
    return json.dumps(
        {"rows": about["rows"], "classes": dict(about["classes"]), "columns": columns} | kept,
        indent=1,
    )


def terminal(stderr: bool = False) -> Console:
    """One that prints users' text as it is."""
    return Console(markup=False, highlight=False, emoji=False, stderr=stderr, soft_wrap=True)


def printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in text)


def print_decisions(about: dict[str, Any]) -> None:
    table = Table(box=None, pad_edge=False)
    for heading in ("Column", "Kind", "Missing", "Levels", "Why"):
        table.add_column(
            heading, overflow="fold", justify="right" if heading == "Missing" else "left"
        )
    for column in about["columns"]:
        levels = (" < " if column["kind"] == "ordinal" else ", ").join(
            column["levels"][:MOST_LEVELS_SHOWN]
        )
        levels += " ..." * (len(column["levels"]) > MOST_LEVELS_SHOWN)
        name = column["name"] + f" ({column['title']})" * bool(column["title"])
        table.add_row(
            *map(
                printable,
                (name, column["kind"], str(column["n_missing"]), levels, column["reason"]),
            )
        )
    terminal().print(table, "", soft_wrap=False)
    print_overview(about)


def print_overview(about: dict[str, Any]) -> None:
    between = " < " if about["target"]["kind"] == "ordinal" else ", "
    classes = between.join(f"{name} ({count})" for name, count in about["classes"])
    lines = [f"{about['rows']} rows. Classes of {about['target']['name']}: {classes}"]
    if ignored := [column["name"] for column in about["columns"] if column["kind"] == "ignored"]:
        lines.append(f"Columns left out: {', '.join(ignored)}")
    lines += [f"Note: {note}" for note in about["notes"]] + [
        f"Warning: {text}" for text in about["warnings"]
    ]
    terminal().print("\n".join(map(printable, lines)))


def as_config(entry: DatasetEntry, about: dict[str, Any], study: dict[str, Any]) -> str:
    """Every key is written out, so that a config.yaml in the directory cannot fill one in."""
    options = entry.model_dump(exclude_defaults=True, exclude={"name", "columns", "split"})
    lines = [
        "# Correct what is wrong, then give this file to: metricbench compare",
        *(f"# {printable(text)}" for text in about["notes"] + about["warnings"]),
        f"name: {_flow(entry.name)}  # results go to results/<name>/",
        "datasets:",
        f"  - name: {_flow(entry.name)}",
        *(f"    {key}: {_flow(value)}" for key, value in options.items()),
        *["    # group: household  # a column whose rows must stay on one side of each split"]
        * (not entry.group),
        f"    split: {_flow(OWN_DATA['split'])}  # tuning uses folds of the other rows",
        "    columns:  # kind: ordinal (levels from low to high), nominal, numeric or ignored",
    ]
    for column in [about["target"] | {"reason": "the target", "title": ""}, *about["columns"]]:
        shown = {"name": column["name"], "kind": column["kind"]}
        shown |= {"levels": column["levels"]} if column["kind"] == "ordinal" else {}
        shown |= {"missing": column["missing"]} if column["missing"] else {}
        remark = ": ".join(filter(None, [column["title"], column["reason"]]))
        if column["kind"] == "nominal" and len(column["levels"]) <= MOST_LEVELS_SHOWN:
            remark += f"; its answers are {_flow(column['levels'])}"
        lines += [f"      # {printable(remark)}", f"      - {_flow(shown)}"]
    remarks = {
        "methods": "docs/methods.md lists the others",
        "score": "accuracy, balanced_accuracy, macro_f1; if ordered, mae or quadratic_kappa",
        "seeds": "one split each",
        "trials": "settings tried per method and split",
        "neighbors": "the values of k to choose among",
    }
    rest = study | {
        "neighbors": OWN_DATA["neighbors"],
        "encodings": ["tuned"],
        "ties": "share",
        "measures": USUAL_MEASURES,
        "variants": [],
    }
    lines += [
        f"{key}: {_flow(value)}" + f"  # {remarks.get(key)}" * (key in remarks)
        for key, value in rest.items()
    ]
    return "\n".join(lines) + "\n"


def _flow(value: Any) -> str:
    """One line of YAML."""
    dumped = yaml.safe_dump(
        [value], default_flow_style=True, allow_unicode=True, sort_keys=False, width=10**9
    )
    return dumped.strip()[1:-1]
