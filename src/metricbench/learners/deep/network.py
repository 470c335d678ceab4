"""A ReLU network whose weights, not units, are dropped, and the paper's loss and regulariser.

A network is a list of matrices, one per layer. Each one's last column is its bias, which counts as
a weight like any other.
"""

import math
from itertools import pairwise

import torch
from torch import Tensor
from torch.nn.functional import batch_norm, linear, pad

EPSILON = 1e-5  # added to a variance before batch normalisation divides by it


def initial_weights(sizes: list[int], generator: torch.Generator) -> list[Tensor]:
    """Draw Glorot's uniform weights and zero biases, as in TensorFlow, which the paper used."""
    weights = []
    for inputs, outputs in pairwise(sizes):
        uniform = torch.rand(outputs, inputs, generator=generator)
        weights.append(pad((2 * uniform - 1) * math.sqrt(6 / (inputs + outputs)), (0, 1)))
    return weights


def with_ones(rows: Tensor) -> Tensor:
    return pad(rows, (0, 1), value=1.0)


def embed(inputs: Tensor, weights: list[Tensor], normalise: bool = False) -> Tensor:
    """Run the network. `inputs` come `with_ones`, and `normalise` uses their statistics."""
    for W in weights[:-1]:
        hidden = linear(inputs, W)
        if normalise:
            hidden = batch_norm(hidden, None, None, training=True, eps=EPSILON)
        inputs = with_ones(hidden.relu())
    return linear(inputs, weights[-1])


def with_normalisation_folded(inputs: Tensor, weights: list[Tensor]) -> list[Tensor]:
    """Make a plain network that treats any row as batch normalisation treats `inputs`."""
    folded = []
    for W in weights[:-1]:
        variance, mean = torch.var_mean(linear(inputs, W), dim=0, correction=0)
        centred = W - pad(mean[:, None], (W.shape[1] - 1, 0))
        folded.append(centred / (variance[:, None] + EPSILON).sqrt())
        inputs = with_ones(linear(inputs, folded[-1]).relu())
    return [*folded, weights[-1]]


def draw_mask(W: Tensor, rate: float, generator: torch.Generator) -> Tensor:
    """Draw ones and zeros in W's shape: a one with probability `rate`, to the nearest 2^-16."""
    draws = draw_bits(room_for_mask(W), generator).view(torch.int16)
    return draws[: W.numel()].view(W.shape).to(W).lt_(round(rate * 2**16) - 2**15)


def room_for_mask(W: Tensor) -> Tensor:
    """Make room for 16 bits a weight. A draw costs the same whatever its size, so it takes 64."""
    return torch.zeros(-(-W.numel() // 4), dtype=torch.int64)


def draw_bits(bits: Tensor, generator: torch.Generator) -> Tensor:
    return bits.random_(-(2**63), None, generator=generator)


def pair_signs(codes: Tensor) -> Tensor:
    return torch.where(codes[:, None] == codes, 1.0, -1.0)


def squared_distances(embedding: Tensor) -> Tensor:
    """Compute the squared distances between all rows, from one Gram matrix."""
    gram = embedding @ embedding.T
    norms = gram.diagonal()
    return torch.add(norms[:, None] + norms, gram, alpha=-2)


def pair_loss(embedding: Tensor, signs: Tensor, gamma: float) -> Tensor:
    """Average [1 + sign * (squared distance - gamma)]+ over the pairs of distinct rows."""
    n = len(embedding)
    hinges = (1 + signs * (squared_distances(embedding) - gamma)).relu()
    return (hinges.sum() - n * max(1 - gamma, 0)) / (n * (n - 1))


def pair_loss_gradient(embedding: Tensor, signs: Tensor, gamma: float) -> Tensor:
    """Differentiate `pair_loss` in the embedding, in far fewer operations than autograd."""
    n = len(embedding)
    slopes = squared_distances(embedding).sub_(gamma).mul_(signs).gt_(-1).mul_(signs)
    scale = 4 / (n * (n - 1))
    diagonal_part = embedding * slopes.sum(dim=1, keepdim=True)
    return torch.addmm(diagonal_part, slopes, embedding, beta=scale, alpha=-scale)


def complexity(weights: list[Tensor], rates: Tensor) -> Tensor:
    """Multiply |W| sqrt(rate) over the layers. It is the part of the bound that training moves."""
    return (torch.stack([torch.linalg.vector_norm(W) for W in weights]) * rates.sqrt()).prod()


def bound_constant(sizes: list[int], n: int) -> float:
    """Compute the paper's Delta without its factors B^L and V^L, for n training rows."""
    layers = len(sizes) - 1
    return (
        32 * sizes[-1] * (math.sqrt(2 * layers * math.log(2)) + 1) * math.sqrt(sizes[0] / (n // 2))
    )
