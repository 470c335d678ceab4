"""Keeping one file's results from replacing those of another file of the same name."""

from itertools import count
from pathlib import Path

from metricbench._utils import parquet
from metricbench._utils.files import sha256_of
from metricbench.errors import InputError


def other_owner(name: str, file: Path) -> str | None:
    """What the finished study `name` was of, unless that is `file`, as it is now or as it was."""
    try:
        study = parquet.read(Path("results", name, "scores.parquet"), "scores", [])[1]["study"]
    except InputError:
        return None
    entries, checksum = study["config"]["datasets"], sha256_of(file.expanduser())
    files = [entry["file"] for entry in entries if isinstance(entry, dict) and "file" in entry]
    if any(Path(own).expanduser().resolve() == file.expanduser().resolve() for own in files):
        return None
    if any(dataset.get("table", {}).get("sha256") == checksum for dataset in study["datasets"]):
        return None
    return ", ".join(files or [dataset["name"] for dataset in study["datasets"]])


def free_name(name: str, file: Path) -> str:
    names = (name if number == 1 else f"{name}_{number}" for number in count(1))
    return next(one for one in names if not other_owner(one, file))


def check_free(name: str, file: Path) -> None:
    if owner := other_owner(name, file):
        raise InputError(
            f"results/{name} holds the results of {owner}. Keep them with --name "
            f"{free_name(name, file)}, or replace them with --name {name}"
        )
