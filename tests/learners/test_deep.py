import math
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import torch
from fitted import rows_of, run_of
from made_up import numbers

from metricbench import ADroDML, DMLCons, NormalDML
from metricbench.errors import InputError
from metricbench.learners.deep import network
from metricbench.learners.deep.bound import generalisation_bound
from metricbench.learners.deep.compiled_steps import CompiledSteps
from metricbench.learners.deep.training import Adam, Objective, Steps, Trainer
from metricbench.study.jobs.measures.networks import curves

X, y = numbers(n=90)
QUICK = {"layer_sizes": (8, 3), "max_iter": 150, "learning_rate": 0.01, "random_state": 0}


def seeded(seed=0):
    return torch.Generator().manual_seed(seed)


def plain_loss(embedding, labels, gamma):
    losses = [
        max(
            0,
            1
            + (1 if labels[a] == labels[b] else -1)
            * (((embedding[a] - embedding[b]) ** 2).sum() - gamma),
        )
        for a, b in combinations(range(len(labels)), 2)
    ]
    return sum(losses) / len(losses)


def plain_embed(rows, weights):
    for place, W in enumerate(weights):
        rows = (rows * (rows > 0) if place else rows) @ W[:, :-1].T + W[:, -1]
    return rows


@pytest.mark.parametrize(("gamma", "expected"), [(2.0, 14), (0.25, 14.25)])
def test_the_loss_of_four_points_by_hand(gamma, expected):
    # Squared distances: 0.25 and 12.25 within the classes; 1, 2.25, 20.25 and 25 between them.
    # Gamma 2: 0 + 11.25 + 2 + 0.75. Gamma 0.25: 1 + 13 + 0.25.
    embedding, signs = (
        torch.tensor([[0], [0.5], [1.5], [5]]),
        network.pair_signs(torch.tensor([0, 0, 1, 1])),
    )
    assert network.pair_loss(embedding, signs, gamma).item() == pytest.approx(expected / 6)


def test_the_regulariser_and_its_gradient_in_the_rates_by_hand():
    weights = [torch.tensor([[3.0, 4.0]]), torch.tensor([[0.0, 2.0]])]
    rates = torch.tensor([0.25, 0.64], requires_grad=True)
    value = network.complexity(weights, rates)
    assert value.item() == pytest.approx(5 * 2 * 0.5 * 0.8)
    assert torch.autograd.grad(value, rates)[0].tolist() == pytest.approx([4 / 0.5, 4 / 1.28])
    delta = 32 * 10 * math.sqrt(784 / 600) * (math.sqrt(4 * math.log(2)) + 1)
    assert network.bound_constant([784, 64, 10], 1201) == pytest.approx(delta)


def test_masks_drop_single_weights_and_average_to_the_scaled_layer():
    generator = seeded()
    W, inputs = (
        torch.randn(3, 7, generator=generator),
        network.with_ones(torch.rand(2, 6, generator=generator)),
    )
    masks = torch.stack([network.draw_mask(W, 0.3, generator) for _ in range(20_000)])
    outputs = inputs @ (W * masks).mT
    np.testing.assert_allclose(outputs.mean(dim=0), network.embed(inputs, [0.3 * W]), atol=0.03)
    np.testing.assert_allclose(masks.mean(dim=0), 0.3, atol=0.015)
    np.testing.assert_allclose(np.corrcoef(masks.flatten(1).T), np.eye(21), atol=0.04)


@pytest.mark.parametrize("rate", [0.6, 1.0])
def test_both_steps_follow_the_gradient_of_a_plain_loop(rate):
    rows, labels = torch.tensor(X[:12], dtype=torch.float32), torch.tensor(y[:12])
    batch = network.with_ones(rows), network.pair_signs(labels)
    trainer = Trainer([4, 5, 5, 2], rate, Objective(1.5, 0.01, False), seeded())
    weights = [W.add_(0.05).clone().requires_grad_() for W in trainer.weights]
    rates = trainer.rates.clone().requires_grad_()

    def objective(factors):
        kept = [W * factor for W, factor in zip(weights, factors, strict=True)]
        penalty = math.prod(
            (W**2).sum().sqrt() * r.sqrt() for W, r in zip(weights, rates, strict=True)
        )
        return plain_loss(plain_embed(rows, kept), labels, 1.5) + 0.01 * penalty

    trainer.generator, same = seeded(1), seeded(1)
    masks = [network.draw_mask(W, rate, same) for W in weights]
    expected = torch.autograd.grad(objective(masks), weights)
    for found, gradient in zip(trainer.weight_gradients(*batch), expected, strict=True):
        np.testing.assert_allclose(found, gradient, atol=1e-5)
    expected = torch.autograd.grad(objective(rates), rates)[0]
    np.testing.assert_allclose(trainer.rate_gradient(*batch), expected, atol=1e-5)


@pytest.mark.parametrize(
    ("sizes", "rate", "penalty", "decay"),
    [([4, 7, 3], 0.6, 0.01, 0.0), ([4, 7, 3], 1.0, 0.0, 0.1), ([4, 5, 6, 2], 0.8, 0.02, 0.05)],
)
def test_the_compiled_steps_are_those_of_torch(sizes, rate, penalty, decay):
    inputs, found = network.with_ones(torch.tensor(X, dtype=torch.float32)), []
    for kind in (Steps, CompiledSteps):
        trainer = Trainer(sizes, rate, Objective(1.5, penalty, False), seeded())
        # Adam would make a full step of the rounding in a gradient that is truly 0.
        trainer.weights[-1][:, -1] = 1.0
        steps, batches = (
            kind(trainer, inputs, torch.tensor(y), 0.01, decay),
            trainer.batches(90, 20),
        )
        for _ in range(15):
            steps.update_weights(next(batches))
        found.append([*trainer.weights, steps.rate_gradient(next(batches))])
    for expected, compiled in zip(*found, strict=True):
        np.testing.assert_allclose(compiled, expected, atol=2e-5)


def test_adam_is_pytorchs():
    ours = torch.randn(3, 4, generator=seeded())
    theirs = ours.clone()
    adam, optimiser = Adam([ours], 0.1, 0.01), torch.optim.Adam([theirs], 0.1, weight_decay=0.01)
    for _ in range(5):
        adam.step([ours.sin()])
        theirs.grad = theirs.sin()
        optimiser.step()
    np.testing.assert_allclose(ours, theirs, atol=1e-6)


def test_folded_batch_normalisation_equals_it_on_those_rows():
    inputs = network.with_ones(torch.tensor(X, dtype=torch.float32))
    weights = network.initial_weights([4, 6, 5, 2], seeded())
    folded = network.with_normalisation_folded(inputs, weights)
    np.testing.assert_allclose(
        network.embed(inputs, folded), network.embed(inputs, weights, True), atol=1e-5
    )


@pytest.mark.parametrize(("rate", "other"), [(0.5, DMLCons), (1.0, NormalDML)])
def test_with_frozen_rates_and_no_regulariser_it_is_the_simpler_method(rate, other):
    frozen = ADroDML(**QUICK, retention_rate=rate, beta=0, retention_learning_rate=0).fit(X, y)
    np.testing.assert_array_equal(frozen.transform(X), other(**QUICK).fit(X, y).transform(X))
    assert list(frozen.retention_rates_) == [rate, rate]


def test_the_initial_scale_narrows_the_first_embedding_and_so_tames_batch_normalisation():
    still = QUICK | {"max_iter": 1, "learning_rate": 1e-12}
    wide, narrow = (DMLCons(**still, initial_scale=scale).fit(X, y) for scale in (1, 0.1))
    np.testing.assert_allclose(narrow.transform(X), 0.1 * wide.transform(X), atol=1e-6)
    normalised = still | {"layer_sizes": (64, 10), "batch_norm": True}
    wide, narrow = (NormalDML(**normalised, initial_scale=scale).fit(X, y) for scale in (1, 0.1))
    assert narrow.loss_curve_[0] < wide.loss_curve_[0]


def test_a_seed_repeats_exactly_and_test_rows_are_only_watched():
    first = ADroDML(**QUICK).fit(X, y).transform(X)
    np.testing.assert_array_equal(ADroDML(**QUICK).fit(X, y, *numbers(1)).transform(X), first)
    assert not np.allclose(ADroDML(**QUICK | {"random_state": 1}).fit(X, y).transform(X), first)


@pytest.mark.parametrize("batch_norm", [False, True])
def test_the_curves_are_losses_of_the_test_time_network(batch_norm):
    X_test, y_test = numbers(1)
    fitted = ADroDML(**QUICK, batch_norm=batch_norm).fit(X, y, X_test, y_test)
    assert list(fitted.curve_steps_) == [0, 50, 100, 150]
    scaled = np.clip((X_test - X.min(axis=0)) / np.ptp(X, axis=0), 0, 1)
    embedding = plain_embed(scaled, fitted.weights_)
    np.testing.assert_allclose(fitted.transform(X_test), embedding)
    assert fitted.test_loss_curve_[-1] == pytest.approx(plain_loss(embedding, y_test, 2), rel=1e-4)
    assert fitted.loss_curve_[-1] == pytest.approx(plain_loss(fitted.transform(X), y, 2), rel=1e-4)
    assert fitted.loss_curve_[-1] < 0.8 * fitted.loss_curve_[0]
    recorded = {
        (name, step): v
        for name, step, v in curves(run_of(fitted, rows_of(X, y, 3), rows_of(X_test, y_test, 3)))
    }
    assert recorded["test_loss", 150] == fitted.test_loss_curve_[-1]
    assert recorded["rate_2", 150] == fitted.retention_rates_[1]


def test_the_regulariser_lowers_the_rates_and_decay_the_weights():
    free, held = (ADroDML(**QUICK, beta=beta).fit(X, y) for beta in (0, 1e-3))
    assert np.all(held.retention_rates_ < free.retention_rates_)
    plain, decayed = (NormalDML(**QUICK, weight_decay=decay).fit(X, y) for decay in (0, 0.1))
    assert np.linalg.norm(decayed.weights_[0]) < 0.8 * np.linalg.norm(plain.weights_[0])


def test_it_stops_at_the_first_round_that_changes_less_than_tol():
    changes = np.abs(
        np.diff(NormalDML(**QUICK | {"max_iter": 5000}, tol=0.01).fit(X, y).objective_curve_)
    )
    assert changes[-1] < 0.01 <= changes[:-1].min()


def test_the_unit_of_the_inputs_does_not_matter():
    expected = NormalDML(**QUICK).fit(X, y).transform(X)
    found = NormalDML(**QUICK).fit(X * 1024 + 64, y).transform(X * 1024 + 64)
    np.testing.assert_allclose(found, expected, atol=1e-3)


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_value_that_is_not_finite_is_refused_by_column(value):
    frame = pd.DataFrame(X.copy(), columns=["a", "b", "age", "d"])
    frame.loc[5, "age"] = value
    with pytest.raises(InputError, match="column 'age'"):
        NormalDML().fit(frame, y)


def test_divergence_and_collapse_are_errors():
    with pytest.raises(FloatingPointError, match="diverged"):
        NormalDML(**QUICK | {"learning_rate": 1e20}).fit(X, y)
    with pytest.raises(FloatingPointError, match="collapsed"):
        NormalDML(**QUICK | {"max_iter": 1000}, weight_decay=100, tol=0).fit(X, y)


def test_each_term_of_the_bound():
    rows = (X - X.min()) / np.ptp(X)
    fitted = DMLCons(**QUICK).fit(rows, y)
    bound, (first, last) = generalisation_bound(fitted, rows, y), fitted.weights_
    embedding = fitted.transform(rows)
    largest = max(
        plain_loss(embedding[[a, b]], y[[a, b]], 2) for a, b in combinations(range(90), 2)
    )
    hidden = np.maximum(plain_embed(rows, [first]), 0)
    V, B = math.sqrt(np.max(np.sum(hidden**2, axis=1)) + 1), np.linalg.norm(last) / 0.5
    product = np.linalg.norm(first) / 0.5 * B * 0.5
    assert bound.deviation == pytest.approx(3 * largest * math.sqrt(2 * math.log(20) / 90))
    assert bound.sampling == pytest.approx(6 / math.sqrt(45))
    depth = math.sqrt(4 * math.log(2)) + 1
    assert bound.complexity == pytest.approx(32 * 3 * B * V * depth * product * math.sqrt(4 / 45))


@pytest.mark.parametrize("callers", [False, True])
def test_a_fit_flushes_denormals_and_then_restores_the_callers_setting(callers, monkeypatch):
    def is_flushing():
        return (np.float32(1e-30) * np.float32(1e-10)) == 0

    seen = []
    monkeypatch.setattr(NormalDML, "_report", lambda *_: seen.append(is_flushing()))
    if not torch.set_flush_denormal(callers):
        pytest.skip("this processor cannot flush")
    try:
        NormalDML(**QUICK | {"max_iter": 1}).fit(X, y)
        assert (set(seen), is_flushing()) == ({True}, callers)
    finally:
        torch.set_flush_denormal(False)
