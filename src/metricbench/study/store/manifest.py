"""The manifest, which tells the later steps a study's jobs and how to present them."""

import json
from typing import Any

from metricbench._utils.files import sha256_of
from metricbench._utils.imports import module_of
from metricbench.data.catalogue.entries import catalogue
from metricbench.learners.method import Method
from metricbench.study.planning.config import DatasetEntry, MethodEntry, Named, Preparation, Variant
from metricbench.study.planning.digests import own_code_digest, source_digest
from metricbench.study.planning.plan import Plan
from metricbench.study.planning.spec import digest
from metricbench.study.store import groups
from metricbench.study.store.baselines import Baseline
from metricbench.study.store.folder import StudyFolder
from metricbench.study.store.record import (
    ConfigRecord,
    DatasetRecord,
    Manifest,
    MethodRecord,
    StudyRecord,
    Sweep,
)
from metricbench.tuning.own_score import OwnScore


def manifest_name(plan: Plan) -> str:
    """Name the manifest by a digest of the jobs, their presentation, and the gathering code."""
    modules = [
        "metricbench.study.store.collect",
        *(module_of(entry.function) for entry in plan.config.scores),
    ]
    if plan.models:
        modules.append("metricbench.study.final.best_model")
    stored = [
        sha256_of(Baseline(name).folder.collected(table))
        for name in plan.config.baselines
        for table in ("scores", "measures")
    ]
    return digest([list(plan.jobs), _record_of(plan).as_json(), source_digest(modules), stored])


def write_manifest(plan: Plan, folder: StudyFolder) -> None:
    """Replace the manifest, so that going back to an earlier config writes a new file again."""
    jobs = [vars(job) for job in plan.jobs.values()]
    bases = {entry.name: entry.base or entry.name for entry in plan.config.methods}
    storable = {"distances": plan.storable(True), "classifiers": plan.storable(False)}
    planned = Manifest(study=_record_of(plan), jobs=jobs, storable=storable, bases=bases)
    path = folder.planning(f"{manifest_name(plan)}.json")
    folder.write(groups.MANIFEST, {path: json.dumps(planned.as_json())})


def _record_of(plan: Plan) -> StudyRecord:
    config = plan.config
    keys = {
        key: [_shortest(entry) for entry in value] if isinstance(value, list) else value
        for key, value in config
    }
    return StudyRecord(
        config=ConfigRecord.model_validate(keys),
        datasets=list(map(_dataset_record, config.datasets)),
        methods=[_method_record(entry, plan.methods[entry.name]) for entry in config.methods],
        sweep=_sweep(config.variants),
        outcome=config.outcome,
        control=config.control_method,
        score_code={
            entry.name: own_code_digest(module_of(entry.function)) for entry in config.scores
        },
    )


def _dataset_record(dataset: DatasetEntry) -> DatasetRecord:
    title, credit, note = dataset.name, dataset.file or f"OpenML data set {dataset.openml}", ""
    if not (dataset.file or dataset.openml):
        listed = catalogue()[dataset.origin]
        credit = listed.credit
        if not dataset.base:
            title, note = listed.title, listed.note
    return DatasetRecord(name=dataset.name, title=title, credit=credit, note=note)


def _method_record(entry: MethodEntry, method: Method) -> MethodRecord:
    title, note = (entry.name, "") if entry.base else (method.title, method.note)
    return MethodRecord(
        name=entry.name, title=entry.title or title, note=note, reference=method.reference
    )


def _shortest(entry: Any) -> Any:
    """Give a config's entry as a user would write it."""
    if isinstance(entry, OwnScore):
        return entry.model_dump()
    if not isinstance(entry, Named):
        return entry
    written = entry.model_dump(mode="json", exclude_defaults=True)
    return written if len(written) > 1 else entry.name


def _sweep(variants: list[Variant]) -> Sweep | None:
    """Find the one number in which the variants differ, if there is just one, and its values."""
    overrides = {
        variant.name: variant.model_dump(include={*Preparation.model_fields} - {"name", "split"})
        | (variant.split.model_dump() if variant.split else {})
        | variant.settings
        for variant in variants
    }
    keys = {key for values in overrides.values() for key in values}
    differing = [key for key in keys if len({repr(o.get(key)) for o in overrides.values()}) > 1]
    if len(differing) != 1:
        return None
    values: dict[str, Any] = {
        name: override.get(differing[0]) for name, override in overrides.items()
    }
    if any(type(value) not in (int, float) for value in values.values()):
        return None
    return Sweep(setting=differing[0], values=values)
