"""The one estimator behind NormalDML, DMLCons and ADroDML."""

from itertools import islice
from typing import Any, ClassVar, Self

import numpy as np
import torch
from sklearn.base import ClassNamePrefixFeaturesOutMixin
from sklearn.utils import check_consistent_length, check_random_state
from torch import Tensor

from metricbench._utils.arrays import Floats, Ints
from metricbench._utils.checks import COUNT, NON_NEGATIVE, POSITIVE, Each, Limits, OneOf, Range
from metricbench.errors import InputError
from metricbench.learners.base import COLLAPSED, EmbeddingLearner
from metricbench.learners.deep import network
from metricbench.learners.deep.compiled_steps import CompiledSteps
from metricbench.learners.deep.distance import Network, unit_inputs
from metricbench.learners.deep.training import (
    LOWEST_RATE,
    Adam,
    Objective,
    Steps,
    Trainer,
    flushing_denormals,
)

WEIGHT_STEPS = 50  # in a round, which ends with the rate steps and a record of the losses
RATE_STEPS = 5
RECORDED_ROWS = 512  # of the training rows; all pairs of more would take longer than the round


class DeepLearner(ClassNamePrefixFeaturesOutMixin, EmbeddingLearner):
    """A Siamese ReLU network, trained by Adam on all the pairs of each batch of rows."""

    _limits: ClassVar[Limits] = {
        "layer_sizes": Each(COUNT),
        "gamma": POSITIVE,
        "learning_rate": POSITIVE,
        "batch_size": Range(2, whole=True),
        "batch_norm": OneOf(False, True),
        "weight_decay": NON_NEGATIVE,
        "max_iter": COUNT,
        "tol": NON_NEGATIVE,
        "device": OneOf("auto", "cpu", "cuda"),
        "initial_scale": POSITIVE,
    }
    # Without dropout. Subclasses make these into settings.
    retention_rate, beta, retention_learning_rate = 1.0, 0.0, 0.0

    def __init__(
        self,
        layer_sizes: tuple[int, ...] = (64, 10),
        gamma: float = 2.0,
        learning_rate: float = 1e-4,
        batch_size: int = 64,
        batch_norm: bool = False,
        weight_decay: float = 0.0,
        max_iter: int = 2000,
        tol: float = 1e-6,
        device: str = "auto",
        random_state: Any = None,
        verbose: bool = False,
        initial_scale: float = 1.0,
    ) -> None:
        self.layer_sizes = layer_sizes
        self.gamma = gamma
        self.learning_rate = learning_rate
        self.batch_size = batch_size
        self.batch_norm = batch_norm
        self.weight_decay = weight_decay
        self.max_iter = max_iter
        self.tol = tol
        self.device = device
        self.random_state = random_state
        self.verbose = verbose
        self.initial_scale = initial_scale

    def fit(self, X: Any, y: Any, X_test: Any = None, y_test: Any = None) -> Self:
        """Train the network.

        Parameters
        ----------
        X : array-like of shape (n_samples, n_features)
            Encoded rows.
        y : array-like of shape (n_samples,)
            Their labels.
        X_test : array-like of shape (n_test_samples, n_features), default=None
            Rows that are only watched: their pairs' loss goes to `test_loss_curve_`.
        y_test : array-like of shape (n_test_samples,), default=None
            Their labels.

        Returns
        -------
        self : object
            The fitted learner.
        """
        X, codes = self._training_data(X, y)
        if (X_test is None) != (y_test is None):
            raise InputError("give both X_test and y_test, or neither")
        self.input_low_, self.input_scale_ = np.zeros(X.shape[1]), np.ones(X.shape[1])
        if X.min() < 0 or X.max() > 1:
            self.input_low_, ranges = X.min(axis=0), np.ptp(X, axis=0)
            self.input_scale_ = np.divide(1, ranges, np.zeros(len(ranges)), where=ranges > 0)
        seed = check_random_state(self.random_state).randint(2**31)
        generator, device = torch.Generator().manual_seed(seed), torch.device(self._device())
        sizes = [X.shape[1], *map(int, self.layer_sizes)]
        penalty = self.beta * network.bound_constant(sizes, len(X))
        objective = Objective(float(self.gamma), penalty, bool(self.batch_norm))
        trainer = Trainer(sizes, float(self.retention_rate), objective, generator, device)
        trainer.weights[-1].mul_(self.initial_scale)
        # Spread evenly, in case the rows are sorted by class.
        recorded = np.linspace(0, len(X) - 1, min(len(X), RECORDED_ROWS)).astype(int)
        watched = [self._tensors(X[recorded], codes[recorded], device)]
        if X_test is not None:
            watched.append(self._tensors(*self._test_rows(X_test, y_test), device))
        with torch.enable_grad(), flushing_denormals():
            self._train(trainer, *self._tensors(X, codes, device), watched)
        self._n_features_out = sizes[-1]
        return self

    def _distance(self) -> Network:
        return Network(self.input_low_, self.input_scale_, self.weights_)

    def _arrays(self) -> dict[str, Floats]:
        return {"retention_rates": self.retention_rates_}

    def _train(
        self, trainer: Trainer, inputs: Tensor, codes: Tensor, watched: list[tuple[Tensor, Tensor]]
    ) -> None:
        batches = trainer.batches(len(inputs), int(self.batch_size))
        kind = CompiledSteps if inputs.is_cpu and not self.batch_norm else Steps
        stepper = kind(trainer, inputs, codes, float(self.learning_rate), float(self.weight_decay))
        on_rates = Adam([trainer.rates], float(self.retention_learning_rate), 0.0)
        watched = [(rows, network.pair_signs(classes)) for rows, classes in watched]
        steps, losses, objectives, rates = [0], [], [], []
        starting_extent = _extent(inputs, trainer.deterministic(inputs))
        while True:
            weights = trainer.deterministic(inputs)
            losses.append(
                [
                    network.pair_loss(network.embed(rows, weights), signs, self.gamma).item()
                    for rows, signs in watched
                ]
            )
            objectives.append(losses[-1][0] + trainer.penalty())
            rates.append(trainer.rates.tolist())
            self._report(f"step {steps[-1]}, objective {objectives[-1]:.6g}")
            if not np.isfinite(objectives[-1]):
                raise FloatingPointError(f"{type(self).__name__} diverged; lower its learning_rate")
            settled = len(steps) > 1 and abs(objectives[-1] - objectives[-2]) < self.tol
            if settled or steps[-1] == self.max_iter:
                break
            steps.append(min(steps[-1] + WEIGHT_STEPS, int(self.max_iter)))
            for batch in islice(batches, steps[-1] - steps[-2]):
                stepper.update_weights(batch)
            for batch in islice(batches, RATE_STEPS if self.retention_learning_rate else 0):
                on_rates.step([stepper.rate_gradient(batch)])
                trainer.rates.clamp_(LOWEST_RATE, 1)
        if _extent(inputs, weights) < COLLAPSED * starting_extent:
            raise FloatingPointError(
                f"{type(self).__name__} collapsed: every row maps to one point"
            )
        self.weights_ = [W.cpu().double().numpy() for W in weights]
        self.n_iter_, self.curve_steps_ = steps[-1], np.array(steps)
        self.loss_curve_, self.objective_curve_ = np.array(losses)[:, 0], np.array(objectives)
        self.test_loss_curve_ = np.array(losses)[:, 1] if len(watched) > 1 else None
        self.retention_curve_, self.retention_rates_ = np.array(rates), np.array(rates[-1])

    def _inputs(self, X: Floats) -> Tensor:
        return network.with_ones(
            torch.from_numpy(unit_inputs(X, self.input_low_, self.input_scale_))
        )

    def _tensors(self, X: Floats, codes: Ints, device: torch.device) -> tuple[Tensor, Tensor]:
        return self._inputs(X).to(device, torch.float32), torch.tensor(codes, device=device)

    def _test_rows(self, X: Any, y: Any) -> tuple[Floats, Ints]:
        check_consistent_length(X, y)
        if len(y) < 2:
            raise InputError("X_test needs two rows to make a pair")
        return self._new_rows(X), np.unique(y, return_inverse=True)[1]

    def _device(self) -> str:
        if self.device == "cpu" or not torch.cuda.is_available():
            if self.device == "cuda":
                raise InputError("device is 'cuda', but PyTorch finds no GPU")
            return "cpu"
        return "cuda"


def _extent(inputs: Tensor, weights: list[Tensor]) -> float:
    embedding = network.embed(inputs.double(), [W.double() for W in weights])
    return (embedding - embedding[0]).abs().max().item() if (inputs != inputs[0]).any() else 0.0
