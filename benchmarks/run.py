"""Run the benchmarks named on the command line, or all, on one thread. Use an idle machine."""

import os
import sys
from importlib import import_module
from pathlib import Path

BENCHMARKS = [
    "waiting.compare",
    "waiting.first_run",
    "waiting.postcodes",
    "racing.on_ten_sets",
    "racing.on_leaderboard",
    "estimate.accuracy",
    "estimate.whole_runs",
    "scaling.default_fit",
    "scaling.numeric_fit",
    "distance.parts",
    "mladv.per_update",
    "mladv.speed",
    "mladv.accuracy",
    "mladv.profile",
    "level_metric.tuning",
    "level_metric.idle_questions",
    "lmnn.speed",
    "scaling.neighbors",
    "scaling.growth",
    "scaling.large_table",
    "scaling.cores",
    "deep.step",
    "clustering.published_sets",
    "truth.verdicts.classes",
    "truth.verdicts.numbers",
    "truth.effects.intervals",
    "truth.effects.idle_questions",
    "truth.groups.found",
    "reading.growth",
    "reading.far_cell",
    "pipeline.large_study",
    "pipeline.table2",
    "reference.sampled_jobs",
    "published.small_data",
]

if __name__ == "__main__":
    os.environ |= {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    sys.path.append(str(Path(__file__).parents[1] / "tests"))
    names = []
    for asked in sys.argv[1:]:  # a module's name stands for all its benchmarks
        if not (found := [name for name in BENCHMARKS if f"{name}.".startswith(f"{asked}.")]):
            sys.exit(f"{asked} is not one of {', '.join(BENCHMARKS)}")
        names += found
    for name in names or BENCHMARKS:
        module, function = name.rsplit(".", 1)
        print(f"\n## {name}\n", flush=True)
        getattr(import_module(module), function)()
