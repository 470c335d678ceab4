"""The ADroDML paper's table, claims and figures."""

from collections.abc import Iterator
from itertools import pairwise, product

import pandas as pd

from generate.evidence import (
    Claim,
    Reference,
    datasets_of,
    judge,
    mean_and_sd,
    measure,
    rows_of,
    table,
)
from generate.mladv_claims import bound_claim
from metricbench.report.plots.losses import draw_curves
from metricbench.report.plots.style import (
    BAND,
    Plot,
    drawn_as,
    line_with_band,
    look_of,
    panels,
    shared_legend,
)
from metricbench.report.study import Study

KS = (3, 5, 7)
DEEP = ("normal_dml", "dml_cons", "adrodml")
FIGURE_1 = {
    "training size": ["20_rows", "50_rows", "110_rows"],
    "batch normalisation": ["plain", "narrow_start", "narrow_batch_norm"],
    "weight decay": ["plain", "decay_0.001", "decay_0.01"],
}


def _studies_and_datasets(reference: Reference, *names: str) -> list[tuple[Study, str]]:
    return [
        (reference[name], dataset) for name in names for dataset in datasets_of(reference[name])
    ]


def _tuned(reference: Reference) -> list[tuple[Study, str]]:
    return _studies_and_datasets(reference, "adrodml_mnist", "adrodml_wine")


def _by_rate(reference: Reference) -> list[tuple[Study, str]]:
    return _studies_and_datasets(reference, "adrodml_retention", "adrodml_retention_wine")


def _knn(study: Study, dataset: str, method: str, k: int) -> pd.Series:
    return 100 * measure(study, "accuracy_share", k, dataset=dataset, method=method)


def accuracy_on_wine(reference: Reference, dataset: str) -> str:
    return f"{_knn(reference['adrodml_wine'], dataset, 'adrodml', 3).mean():.0f}%"


def accuracies(reference: Reference) -> str:
    rows = []
    for study, dataset in _tuned(reference):
        majority = mean_and_sd(
            100 * rows_of(study.scores, dataset=dataset, method="majority")["accuracy"]
        )
        for k in KS:
            cells = [
                mean_and_sd(_knn(study, dataset, method, k)) for method in (*DEEP, "raw_features")
            ]
            rows.append([f"{study.dataset_title(dataset)}, K = {k}", *cells, majority])
    published = reference.published.query("experiment == 'adrodml_knn_k'").set_index("method")
    rows.append(
        ["Published: wine, K = 3", *(f"{published['accuracy_mean'][m]:.1f}" for m in DEEP), "", ""]
    )
    return table(["", "NormalDML", "DMLCons", "ADroDML", "Raw features", "Majority class"], rows)


def claims(reference: Reference) -> Iterator[Claim]:
    tuned, published = _tuned(reference), reference.published.query("method == 'adrodml'")
    yield judge(
        "ADroDML is the most accurate of the three, at every K",
        {
            f"{study.dataset_title(name)} at K = {k} against {study.method_title(rival)}": _knn(
                study, name, "adrodml", k
            )
            - _knn(study, name, rival, k)
            for (study, name), k, rival in product(tuned, KS, DEEP[:2])
        },
    )
    wine = published["accuracy_mean"].item()
    gaps = {
        study.dataset_title(name): _knn(study, name, "adrodml", 3) - wine
        for study, name in tuned[1:]
    }
    yield judge(f"ADroDML reaches {wine}% on wine, under either labelling", gaps, needed=1)
    loss = measure(reference["adrodml_mnist"], "train_loss", method="adrodml")
    yield judge(
        "ADroDML's training loss on MNIST converges to 0 (say below 0.05)",
        {"0.05 minus the last loss:": 0.05 - loss},
        3,
    )
    yield from _on_test_loss(reference)
    study = reference["adrodml_dimension"]
    falls = {
        f"{method}, {more}": measure(study, "train_loss", method=method, variant=fewer)
        - measure(study, "train_loss", method=method, variant=more)
        for method, (fewer, more) in product(
            study.scores["method"].unique(), pairwise(study.scores["variant"].unique())
        )
    }
    yield judge("Fewer input dimensions give a higher training loss", falls, 3)
    yield bound_claim(reference["adrodml_bound"])


def _on_test_loss(reference: Reference) -> Iterator[Claim]:
    def falls(steps: list[tuple[str, str]]) -> dict[str, pd.Series]:
        return {
            f"{study.dataset_title(name)}, {after.replace('_', ' ')}": measure(
                study, "test_loss", dataset=name, variant=before
            )
            - measure(study, "test_loss", dataset=name, variant=after)
            for (study, name), (before, after) in product(
                _studies_and_datasets(reference, "adrodml_generalisation"), steps
            )
        }

    sizes, (_, narrow, narrow_normalised), (plain, *decays) = FIGURE_1.values()
    yield judge("More training rows lower the test loss", falls(list(pairwise(sizes))), 3)
    yield judge(
        "Batch normalisation lowers the test loss (both from the narrow start)",
        falls([(narrow, narrow_normalised)]),
        3,
    )
    yield judge(
        "The same (narrow start with normalisation, default start without)",
        falls([(plain, narrow_normalised)]),
        3,
    )
    yield judge("The same (both from the default start)", falls([(plain, "batch_norm")]), 3)
    yield judge(
        "Regularisation lowers the test loss", falls([(plain, decay) for decay in decays]), 3
    )
    dropout, lowest = {}, {}
    for study, name in _by_rate(reference):
        *dropped, none = (
            measure(study, "test_loss", dataset=name, variant=v)
            for v in study.scores["variant"].unique()
        )
        dropout[study.dataset_title(name)] = none - min(dropped, key=pd.Series.mean)
        lowest[study.dataset_title(name)] = dropped[0] - min(dropped[1:], key=pd.Series.mean)
    yield judge("Dropout lowers the test loss (taking the best rate in hindsight)", dropout, 3)
    yield judge("The lowest retention rate is not the best", lowest, 3)


def _curves(
    study: Study, name: str, variants: list[str] | None = None, **labels: object
) -> dict[str, pd.DataFrame]:
    found = rows_of(study.measures, measure=name, **labels)
    return {
        v.replace("_", " "): found[found["variant"] == v]
        for v in variants or found["variant"].unique()
    }


def figures(reference: Reference) -> Iterator[Plot]:
    cases = list(
        product(_studies_and_datasets(reference, "adrodml_generalisation"), FIGURE_1.items())
    )
    figure, all_axes = panels(len(cases), 3, (2.9, 2.6))
    for axes, ((study, name), (title, variants)) in zip(all_axes, cases, strict=True):
        draw_curves(axes, _curves(study, "test_loss", variants, dataset=name), "Test loss")
        axes.set_title(f"{study.dataset_title(name)}:\n{title}")
        axes.legend()
    yield Plot(
        "adrodml-generalisation", f"NormalDML's loss on 4,950 held-out pairs. {BAND}", figure
    )

    figure, all_axes = panels(len(_by_rate(reference)), 2, (4.3, 2.6))
    for axes, (study, name) in zip(all_axes, _by_rate(reference), strict=True):
        draw_curves(axes, _curves(study, "test_loss", dataset=name), "Test loss")
        axes.set_title(study.dataset_title(name))
    shared_legend(figure)
    yield Plot(
        "adrodml-retention", f"The loss on held-out pairs, by retention rate. {BAND}", figure
    )

    study = reference["adrodml_dimension"]
    figure, all_axes = panels(3, 3, (2.9, 2.6), sharey=True)
    for axes, method in zip(all_axes, study.scores["method"].unique(), strict=True):
        draw_curves(axes, _curves(study, "train_loss", method=method), "Training loss")
        axes.set_title(f"MNIST 8v9, layers ({method.replace('-', ', ')})")
    shared_legend(figure)
    yield Plot("adrodml-dimension", f"Training loss by the number of pixels drawn. {BAND}", figure)

    yield _by_method(reference, "accuracy_share", "K", "Test accuracy (%)", "adrodml-knn")
    yield _by_method(reference, "train_loss", "Batches", "Training loss", "adrodml-convergence")

    figure, all_axes = panels(3, 3, (2.9, 2.6), sharey=True)
    for axes, (study, name) in zip(all_axes, _tuned(reference), strict=True):
        for layer, line in (("1", "-"), ("2", ":")):
            runs = rows_of(study.measures, measure=f"rate_{layer}", dataset=name)
            for _, run in runs.groupby("seed"):
                axes.plot(
                    run["step"],
                    run["value"],
                    line,
                    color=look_of("adrodml").colour,
                    linewidth=int(layer),
                    label=f"Layer {layer}",
                )
        axes.set(title=study.dataset_title(name), xlabel="Batches", ylim=(0, 1.04))
    all_axes[0].set_ylabel("Retention rate")
    shared_legend(figure)
    yield Plot("adrodml-rates", "The rates that ADroDML learns, one path per split.", figure)


def _by_method(reference: Reference, name: str, xlabel: str, ylabel: str, file: str) -> Plot:
    figure, all_axes = panels(3, 3, (2.9, 2.6))
    for axes, (study, dataset) in zip(all_axes, _tuned(reference), strict=True):
        found = rows_of(study.measures, measure=name, dataset=dataset)
        for method, runs in found.groupby("method"):
            values = runs.pivot(index="step", columns="seed", values="value").ffill()
            label = study.method_title(method).replace("raw_features", "Raw features")
            look = drawn_as(method) | {"label": label}
            if xlabel == "K":
                line_with_band(axes, 100 * values.loc[list(KS)].stack(), **look)
                axes.set_xticks(KS)
            else:
                line_with_band(axes, values.stack(), markevery=10, **look)
        axes.set(title=study.dataset_title(dataset), xlabel=xlabel, ylabel=ylabel)
    shared_legend(figure)
    return Plot(file, f"{ylabel} of the tuned methods. {BAND}", figure)
