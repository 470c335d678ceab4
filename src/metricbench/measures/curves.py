"""The objective over training, and the share of triplets in each region."""

from typing import Any

from metricbench.measures import Measures

REGIONS = ("support", "vulnerable", "robust")


def curves(estimator: Any, train: Any, test: Any) -> Measures:
    for step, value in enumerate(estimator.loss_curve_):
        yield "objective", step, value
    for step, shares in enumerate(getattr(estimator, "region_curve_", [])):
        for region, share in zip(REGIONS, shares, strict=True):
            yield f"share_{region}", step, share
