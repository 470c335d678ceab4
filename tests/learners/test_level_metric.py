from collections import Counter

import numpy as np
import pandas as pd
import plain
import pytest
from made_up import central_differences, questionnaire
from sklearn.metrics import roc_auc_score

from metricbench import LevelEncoder, LevelMetric
from metricbench.errors import InputError
from metricbench.features.levels import find_levels
from metricbench.features.moves import Moves
from metricbench.learners.level_metric import loss as level_loss
from metricbench.learners.level_metric.basis import Basis
from metricbench.learners.level_metric.loss import LevelLoss, Terms

TERMS = Terms(neighbors=0.4, head=0.6, attacked=0.7, ridge=0.3, blocks=0.5)


def case(seed, rank=2):
    frame, y = questionnaire(seed, n=25, questions=5, classes=3)
    encoder = LevelEncoder().fit(frame)
    X = encoder.transform(frame)
    levels = find_levels(X, encoder.layout_)
    basis = Basis(X, levels, flexibility=1.3)
    loss = LevelLoss(basis, y, rank, TERMS, Moves(levels), X)
    size = basis.rows.shape[1] * rank + frame.shape[1] + (rank + 1) * 3
    return frame, y, encoder, basis, loss, np.random.default_rng(seed).normal(0, 0.5, size)


def floored(share, floor):
    return -(1 + floor) * np.log((share + floor) / (1 + floor))


def softmax(logits):
    return np.exp(logits) / np.exp(logits).sum()


@pytest.mark.parametrize("seed", range(4))
def test_the_objective_is_its_definition_with_every_attack_tried(seed):
    frame, y, encoder, basis, loss, point = case(seed)
    projection, weights, head, biases = loss.parts(point)
    X = encoder.transform(frame)

    def in_basis(rows):
        centre = basis.ramps.beside(X).mean(axis=0)
        return (basis.ramps.beside(encoder.transform(rows)) - centre) * basis.scales

    by_column = in_basis(frame) * weights[basis.feature_of]
    Z = np.hstack([in_basis(frame) @ projection, by_column[:, : X.shape[1]]])
    expected = 0.0
    for row, own in enumerate(y):
        others = np.arange(len(y)) != row
        drawn = softmax(-np.sum((Z[others] - Z[row]) ** 2, axis=1))
        expected += TERMS.neighbors * floored(drawn[y[others] == own].sum(), 0.001)
        possible = pd.concat([frame.iloc[[row]], plain.variants(frame, row, 1)])
        logits = in_basis(possible) @ projection @ head + biases
        expected += TERMS.head * floored(softmax(logits[0])[own], 0.001)
        worst = np.max(logits - logits[:, [own]], axis=0)
        expected += TERMS.attacked * floored(softmax(worst)[own], 2)
    for feature, weight in enumerate(weights):
        squares = np.sum(projection[basis.feature_of == feature] ** 2) + weight**2
        expected += (
            TERMS.ridge * squares + TERMS.blocks * np.log(1 + 2 * np.sqrt(squares + 0.001)) / 2
        )
    assert loss(point)[0] == pytest.approx(expected + TERMS.ridge * np.sum(head**2), rel=1e-10)


@pytest.mark.parametrize(
    ("seed", "rank", "batch"), [(0, 2, 512), (1, 1, 512), (2, 2, 9), (3, 0, 9)]
)
def test_the_gradient(seed, rank, batch, monkeypatch):
    monkeypatch.setattr(level_loss, "BATCH_ROWS", batch)
    *_, loss, point = case(seed, rank)
    expected = central_differences(lambda moved: loss(moved)[0], point)
    np.testing.assert_allclose(loss(point)[1], expected, atol=1e-5)


def test_the_exponential():
    for x in np.linspace(level_loss.LEAST_EXPONENT, 0, 50):
        assert level_loss._exp(x) == pytest.approx(np.exp(x), rel=1e-8, abs=0)


def scale(codes, count=5):
    return pd.Categorical.from_codes(codes, range(count), ordered=True)


def fitted(frame, y, **settings):
    encoder = LevelEncoder().fit(frame)
    learner = LevelMetric(layout=encoder.layout_, **settings).fit(encoder.transform(frame), y)
    return learner, lambda rows: learner.transform(encoder.transform(rows))


def test_it_drops_whole_questions_of_every_kind_and_only_with_sparsity():
    dropped = Counter()
    for rng in map(np.random.default_rng, range(6)):
        draws = rng.integers(0, 5, (4, 200))
        frame = pd.DataFrame({"pain": scale(draws[0]), "mood": scale(draws[1])}).assign(
            ward=pd.Categorical(draws[2]), site=pd.Categorical(draws[3]), age=rng.normal(size=200)
        )
        y = draws[0] + 2 * (draws[2] == 1) > 2
        learner, mapped = fitted(frame, y, penalty=3, sparsity=0.8)
        others = {name: frame[name].array[::-1] for name in learner.dropped_}
        np.testing.assert_array_equal(mapped(frame.assign(**others)), mapped(frame))
        assert fitted(frame, y, penalty=3, sparsity=0)[0].dropped_ == []
        dropped.update(learner.dropped_)
    assert set(dropped) == {"mood", "site", "age"}
    assert min(dropped.values()) >= 4  # noise can look like a weak signal


def test_without_a_layout_a_frame_names_what_is_dropped():
    frame = pd.DataFrame({"pain": np.arange(48) % 4, "huge": 1e17 + 16 * (np.arange(48) // 24)})
    learner = LevelMetric().fit(frame, frame["pain"] > 1)
    assert learner.dropped_ == ["huge"]
    assert np.isfinite(learner.transform(frame)).all()


def test_levels_are_spaced_as_the_classes_say_unless_it_is_rigid():
    frame = pd.DataFrame({"q": scale(np.arange(100) % 5)})
    y = frame["q"] > 3

    def steps(**settings):
        return np.linalg.norm(np.diff(fitted(frame, y, **settings)[1](frame[:5]), axis=0), axis=1)

    assert steps()[3] > 2 * steps()[:3].max()
    np.testing.assert_allclose(steps(flexibility=0), steps(flexibility=0)[0])


def test_a_number_can_bend_and_its_unit_does_not_matter():
    X = np.random.default_rng(0).normal(size=(200, 3))
    y = np.abs(X[:, 0]) > 0.7
    Z = LevelMetric().fit_transform(X, y)
    straight = LevelMetric(flexibility=0).fit_transform(X, y)
    bent, unbent = (roc_auc_score(y, scores[:, 0]) for scores in (Z, straight))
    assert max(bent, 1 - bent) > 0.99
    assert 0.35 < unbent < 0.65
    np.testing.assert_allclose(LevelMetric().fit_transform(X * [1e4, 1, 1e-3], y), Z, atol=1e-6)


def test_the_adversary_spreads_the_weight_so_that_one_answer_cannot_decide():
    rng = np.random.default_rng(0)
    y = np.arange(300) % 2
    wrong = rng.random((300, 8)) < [0.02, *[0.15] * 7]
    frame = pd.DataFrame(wrong ^ y[:, None]).astype("category")

    def share_of_the_best(weight):
        learner, _ = fitted(frame, y, adversary_weight=weight)
        sizes = np.abs(np.diff(learner._map.projection.reshape(8, 2)))
        return sizes[0] / sizes.sum()

    assert share_of_the_best(3) < 0.8 * share_of_the_best(0)


def test_the_objective_falls_at_every_step():
    learner, _ = fitted(*questionnaire(), max_iter=7, tol=0)
    assert learner.n_iter_ == 7
    assert np.all(np.diff(learner.loss_curve_) < 0)


def test_the_bin_encoding_is_refused_by_name():
    frame, y = questionnaire()
    encoder = LevelEncoder("bin").fit(frame)
    with pytest.raises(InputError, match="reads the int encoding"):
        LevelMetric(layout=encoder.layout_).fit(encoder.transform(frame), y)
