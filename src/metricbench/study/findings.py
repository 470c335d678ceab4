"""What matters to a study's saved model, and whether the fits to each split say the same."""

from typing import Any

import numpy as np

from metricbench._utils.arrays import Floats, Ints
from metricbench.models.explain import effects, question_shares, usual_answers
from metricbench.models.model import Model
from metricbench.tuning.rows import Rows
from metricbench.tuning.scores import SCORES

MOST_QUESTIONS = 20
SHUFFLED_ROWS = 600


def findings(model: Model, by_split: list[tuple[Model, Ints]]) -> list[dict[str, Any]]:
    """For the questions with the largest shares: the two answers that differ most in their effect.

    The effect is on the probability of one class: the rarer of two, the highest of ordered ones,
    and otherwise the one that this question moves most. `by_split` has each split's model
    and test rows.
    """
    shares, split_shares = question_shares(model), [question_shares(own) for own, _ in by_split]
    found = []
    for name in sorted(shares, key=lambda name: -shares[name])[:MOST_QUESTIONS]:
        answers = usual_answers(model.table.features[name])
        if len(answers) < 2:
            continue
        means = effects(model, name, answers)
        code = _class_to_show(model, means)
        ends = sorted([int(means[:, code].argmin()), int(means[:, code].argmax())])
        pair, gap = [answers[end] for end in ends], np.diff(means[ends, code]).item()
        found.append(
            {
                "name": name,
                "class": model.table.class_names[code],
                "answers": [
                    answer if isinstance(answer, str) else f"{answer:g}" for answer in pair
                ],
                "probabilities": means[ends, code].tolist(),
                "agreeing_splits": sum(
                    _agrees(*split, name, pair, code, gap) for split in by_split
                ),
                "shares_by_split": [own[name] for own in split_shares],
            }
        )
    return found


def _agrees(model: Model, test: Ints, name: str, pair: list[Any], code: int, gap: float) -> bool:
    """Whether a split finds the same direction, and its test rows are predicted the better for it.

    Splits share most of their training rows, so they would agree on the direction of noise too.
    """
    table, means = model.table, effects(model, name, pair)
    if means.shape[1] < len(table.class_names) or np.diff(means[:, code]).item() * gap <= 0:
        return False
    rows = np.resize(test, max(len(test), SHUFFLED_ROWS))[: 4 * SHUFFLED_ROWS]
    features, weights = (
        table.features.iloc[rows],
        None if table.weights is None else table.weights[rows],
    )
    shuffled = features.copy()
    shuffled[name] = features[name].array[np.random.RandomState(0).permutation(len(rows))]
    losses = []
    for answers in (features, shuffled):
        tested = Rows(model.encoded(answers), table.codes[rows], len(table.class_names), weights)
        losses.append(SCORES["log_loss"](*tested.predictions(model.predictor, [model.vote])))
    return losses[0] < losses[1]


def _class_to_show(model: Model, means: Floats) -> int:
    n_classes = len(model.table.class_names)
    if n_classes == 2:
        return model.event
    return n_classes - 1 if model.table.target.cat.ordered else int(np.ptp(means, axis=0).argmax())
