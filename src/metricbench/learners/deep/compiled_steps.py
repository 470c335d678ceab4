"""The steps of training as compiled loops, for a CPU.

On a small network, PyTorch spends most of a step on calling its operations. These steps make the
same draws and the same updates, in place on the trainer's tensors. They lack batch normalisation.
"""

import math

import numpy as np
import torch
from torch import Tensor

from metricbench._utils.arrays import Floats, Ints
from metricbench._utils.compiled import kernel
from metricbench.learners.deep import network
from metricbench.learners.deep.training import ADAM_DECAYS, ADAM_FLOOR, Trainer

Layers = tuple[Floats, ...]


class CompiledSteps:
    """As `training.Steps`, without batch normalisation and on a CPU."""

    def __init__(
        self, trainer: Trainer, inputs: Tensor, codes: Tensor, learning_rate: float, decay: float
    ) -> None:
        self.trainer, self.inputs, self.codes = trainer, inputs.contiguous().numpy(), codes.numpy()
        self.learning_rate, self.decay, self.count = learning_rate, decay, 0
        self.weights, self.rates = tuple(W.numpy() for W in trainer.weights), trainer.rates.numpy()
        self.kept, self.gradients, self.means, self.squares = (
            tuple(np.zeros_like(W) for W in self.weights) for _ in range(4)
        )
        self.bits = [network.room_for_mask(W) for W in trainer.weights]
        self.draws = tuple(bits.view(torch.int16).numpy() for bits in self.bits)

    def update_weights(self, rows: Tensor) -> None:
        for bits, rate in zip(self.bits, self.rates.tolist(), strict=True):
            if rate < 1:
                network.draw_bits(bits, self.trainer.generator)
        self.count += 1
        _mask(self.weights, self.draws, self.rates, self.kept)
        self._differentiate(rows)
        _mask(self.gradients, self.draws, self.rates, self.gradients)
        penalty = self.trainer.objective.penalty
        _add_penalties(self.weights, self.rates, penalty, self.decay, self.gradients)
        adam = (self.means, self.squares, self.count, self.learning_rate, *ADAM_DECAYS, ADAM_FLOOR)
        _adam(self.weights, self.gradients, *adam)

    def rate_gradient(self, rows: Tensor) -> Tensor:
        for W, rate, scaled in zip(self.weights, self.rates, self.kept, strict=True):
            np.multiply(W, rate, out=scaled)
        self._differentiate(rows)
        of_loss = [np.vdot(*pair) for pair in zip(self.weights, self.gradients, strict=True)]
        penalty = self.trainer.objective.penalty * _complexity(self.weights, self.rates)
        return torch.from_numpy((of_loss + penalty / (2 * self.rates)).astype(np.float32))

    def _differentiate(self, rows: Tensor) -> None:
        """Fill `gradients` with those of the batch's loss, in the weights of `kept`."""
        batch, gamma = rows.numpy(), self.trainer.objective.gamma
        _backpropagate(self.inputs[batch], self.codes[batch], self.kept, gamma, self.gradients)


@kernel
def _mask(layers: Layers, draws: tuple[Ints, ...], rates: Floats, masked: Layers) -> None:
    """Keep the entries that `network.draw_mask` would keep after these draws."""
    for layer in range(len(layers)):
        source, target, drawn = layers[layer].ravel(), masked[layer].ravel(), draws[layer]
        limit = round(rates[layer] * 2.0**16) - 2**15
        for i in range(len(source)):
            target[i] = source[i] * np.float32(drawn[i] < limit)


@kernel
def _backpropagate(
    inputs: Floats, codes: Ints, weights: Layers, gamma: float, gradients: Layers
) -> None:
    layer_inputs = [inputs]
    for layer in range(len(weights) - 1):
        hidden = np.dot(layer_inputs[layer], weights[layer].T)
        active = np.ones((len(hidden), hidden.shape[1] + 1), np.float32)
        for i in range(len(hidden)):
            for unit in range(hidden.shape[1]):
                active[i, unit] = max(hidden[i, unit], np.float32(0))
        layer_inputs.append(active)
    slope = _pair_loss_gradient(np.dot(layer_inputs[-1], weights[-1].T), codes, gamma)
    for layer in range(len(weights) - 1, -1, -1):
        active = layer_inputs[layer]
        np.dot(slope.T, active, gradients[layer])
        if layer:
            before = np.dot(slope, weights[layer])
            slope = np.empty((len(active), active.shape[1] - 1), np.float32)
            for i in range(len(slope)):
                for unit in range(slope.shape[1]):
                    slope[i, unit] = before[i, unit] * np.float32(active[i, unit] > 0)


@kernel
def _pair_loss_gradient(embedding: Floats, codes: Ints, gamma: float) -> Floats:
    """Compute `network.pair_loss_gradient`, as the pairs' Laplacian times the embedding."""
    n, laplacian = len(embedding), np.dot(embedding, embedding.T)
    norms, scale = np.empty(n, np.float32), np.float32(4 / (n * (n - 1)))
    for i in range(n):
        norms[i] = laplacian[i, i]
    for i in range(n):
        total, offset = np.float32(0), norms[i] - np.float32(gamma)
        for j in range(n):
            sign = np.float32(1) if codes[i] == codes[j] else np.float32(-1)
            beyond_margin = offset + norms[j] - np.float32(2) * laplacian[i, j]
            slope = scale * sign * np.float32(sign * beyond_margin > -1)
            laplacian[i, j] = -slope
            total += slope
        laplacian[i, i] += total
    return np.dot(laplacian, embedding)


@kernel
def _squared_norm(W: Floats) -> float:
    return float(np.dot(W.ravel(), W.ravel()))


@kernel
def _complexity(weights: Layers, rates: Floats) -> float:
    product = 1.0
    for layer in range(len(weights)):
        product *= math.sqrt(_squared_norm(weights[layer]) * rates[layer])
    return product


@kernel
def _add_penalties(
    weights: Layers, rates: Floats, penalty: float, decay: float, gradients: Layers
) -> None:
    """Add the gradients of the regulariser and of weight decay. Both are multiples of a layer."""
    value = penalty * _complexity(weights, rates)
    for layer in range(len(weights)):
        W, gradient = weights[layer].ravel(), gradients[layer].ravel()
        multiple = np.float32(decay + (value / _squared_norm(weights[layer]) if value else 0.0))
        for i in range(len(W)):
            gradient[i] += multiple * W[i]


@kernel
def _adam(
    weights: Layers,
    gradients: Layers,
    means: Layers,
    squares: Layers,
    count: int,
    learning_rate: float,
    mean_decay: float,
    square_decay: float,
    floor: float,
) -> None:
    size = np.float32(learning_rate / (1 - mean_decay**count))
    unbiasing = np.float32(1 / math.sqrt(1 - square_decay**count))
    to_mean, to_square = np.float32(1 - mean_decay), np.float32(1 - square_decay)
    for layer in range(len(weights)):
        W, gradient = weights[layer].ravel(), gradients[layer].ravel()
        mean, square = means[layer].ravel(), squares[layer].ravel()
        for i in range(len(W)):
            mean[i] += to_mean * (gradient[i] - mean[i])
            square[i] += to_square * (gradient[i] * gradient[i] - square[i])
            W[i] -= size * mean[i] / (np.sqrt(square[i]) * unbiasing + np.float32(floor))
