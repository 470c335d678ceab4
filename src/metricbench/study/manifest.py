"""The file that tells aggregation which jobs belong to the study, and how to present them."""

import hashlib
import json
from pathlib import Path
from typing import Any

from metricbench.data.catalogue import catalogue
from metricbench.files import write_text
from metricbench.study.config import Variant
from metricbench.study.plan import Plan, method_of
from metricbench.study.sources import source_digest
from metricbench.study.spec import digest

TEMPLATE = Path(__file__).parents[1] / "report" / "report.html.jinja"


def manifest_name(plan: Plan) -> str:
    """Changes with the jobs, their presentation, and the code that presents them."""
    code = source_digest(["metricbench.study.collect", "metricbench.report.build"])
    template = hashlib.sha256(TEMPLATE.read_bytes()).hexdigest()
    return digest([list(plan.jobs), _description(plan), code, template])


def write_manifest(plan: Plan, path: Path) -> None:
    # With the others gone, going back to an earlier config writes a new file, and so new tables.
    for other in path.parent.glob("*.json"):
        other.unlink()
    jobs = [vars(job) for job in plan.jobs.values()]
    write_text(path, json.dumps({"study": _description(plan), "jobs": jobs}))


def _description(plan: Plan) -> dict[str, Any]:
    config = plan.config
    datasets, methods = [], []
    for dataset in config.datasets:
        entry = catalogue()[dataset.origin]
        title, note = (dataset.name, "") if dataset.base else (entry.title, entry.note)
        datasets.append(
            {"name": dataset.name, "title": title, "credit": entry.credit, "note": note}
        )
    for chosen in config.methods:
        method = method_of(chosen)
        title, note = (chosen.name, "") if chosen.base else (method.title, method.note)
        methods.append({"name": chosen.name, "title": title, "note": note})
    return {
        "config": config.model_dump(mode="json", exclude_none=True),
        "datasets": datasets,
        "methods": methods,
        "sweep": _sweep(config.variants),
    }


def _sweep(variants: list[Variant]) -> dict[str, Any] | None:
    """If the variants differ in just one number: its name, and its value in each."""
    overrides = {
        variant.name: variant.model_dump(include={"features", "discretise", "ambiguity"})
        | (variant.split.model_dump() if variant.split else {})
        | variant.settings
        for variant in variants
    }
    keys = {key for values in overrides.values() for key in values}
    differing = [key for key in keys if len({repr(o.get(key)) for o in overrides.values()}) > 1]
    if len(differing) != 1:
        return None
    values = {name: override.get(differing[0]) for name, override in overrides.items()}
    if any(type(value) not in (int, float) for value in values.values()):
        return None
    return {"setting": differing[0], "values": values}
