"""The two steps of training: one on the weights under a sampled mask, one on the rates."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.optim.adam import adam

from metricbench.learners.deep import network

LOWEST_RATE = 0.05  # the regulariser's gradient in a rate is infinite at 0
ADAM_DECAYS, ADAM_FLOOR = (0.9, 0.999), 1e-8


@contextmanager
def flushing_denormals() -> Iterator[None]:
    """Have this thread take the tiniest floats as 0 in the block. Some processors are slow there.

    Adam's averages for a unit that is never active decay into that range, and stay.
    """
    # PyTorch has no way to read the setting. The probe is long enough to start its other threads
    # now, which would otherwise inherit the setting and keep it.
    was_flushing = torch.full([2**16], 1e-30, dtype=torch.float32).mul(1e-10)[0].item() == 0
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(was_flushing)


@dataclass(frozen=True)
class Objective:
    """The pair loss with margin `gamma`, plus `penalty` times the network's complexity."""

    gamma: float
    penalty: float
    batch_norm: bool


class Adam:
    """PyTorch's fused Adam, without the bookkeeping that takes longer than a small step does."""

    def __init__(self, tensors: list[Tensor], learning_rate: float, weight_decay: float) -> None:
        self.tensors, self.learning_rate, self.weight_decay = tensors, learning_rate, weight_decay
        self._means, self._squares = ([torch.zeros_like(t) for t in tensors] for _ in range(2))
        self._steps = [torch.zeros((), device=t.device) for t in tensors]

    def step(self, gradients: list[Tensor]) -> None:
        adam(
            self.tensors, gradients, self._means, self._squares, [], self._steps,
            fused=True, amsgrad=False, maximize=False, beta1=ADAM_DECAYS[0], beta2=ADAM_DECAYS[1],
            eps=ADAM_FLOOR, lr=self.learning_rate, weight_decay=self.weight_decay,
        )  # fmt: skip


class Trainer:
    """A network's weights and retention rates, which its steps change in place.

    The generator is the CPU's on any device, so that a seed draws the same numbers on a GPU.
    """

    def __init__(
        self,
        sizes: list[int],
        rate: float,
        objective: Objective,
        generator: torch.Generator,
        device: torch.device | str = "cpu",
    ) -> None:
        self.objective, self.generator = objective, generator
        self.weights = [W.to(device) for W in network.initial_weights(sizes, generator)]
        self.rates = torch.full([len(self.weights)], rate, device=device)

    def batches(self, n_rows: int, size: int) -> Iterator[Tensor]:
        """Yield the rows of each batch, in shuffled passes without end."""
        size = min(size, n_rows)
        while True:
            order = torch.randperm(n_rows, generator=self.generator).to(self.rates.device)
            yield from order[: n_rows // size * size].view(-1, size)

    def weight_gradients(self, inputs: Tensor, signs: Tensor) -> list[Tensor]:
        """Give the weights' gradients under one mask, which both ends of a pair then share."""
        masks = [
            network.draw_mask(W, rate, self.generator) if rate < 1 else None
            for W, rate in zip(self.weights, self.rates.tolist(), strict=True)
        ]
        layers = list(zip(self.weights, masks, strict=True))
        kept = [(W.detach() if mask is None else W * mask).requires_grad_() for W, mask in layers]
        embedding = network.embed(inputs, kept, self.objective.batch_norm)
        slope = network.pair_loss_gradient(embedding.detach(), signs, self.objective.gamma)
        # Passing `slope` to autograd would make it import SymPy, which takes longer than a fit.
        along = embedding.view(-1).dot(slope.view(-1))
        gradients = [gradient.contiguous() for gradient in torch.autograd.grad(along, kept)]
        for gradient, mask in zip(gradients, masks, strict=True):
            if mask is not None:
                gradient.mul_(mask)
        if penalty := self.penalty():
            for gradient, W in zip(gradients, self.weights, strict=True):
                gradient.add_(W, alpha=penalty / W.view(-1).dot(W.view(-1)).item())
        return gradients

    def rate_gradient(self, inputs: Tensor, signs: Tensor) -> Tensor:
        """Give the rates' gradient on the scaled network.

        Under a mask only the penalty would have a gradient in a rate.
        """
        rates, objective = self.rates.detach().requires_grad_(), self.objective
        embedding = network.embed(inputs, self._scaled(rates), objective.batch_norm)
        loss = network.pair_loss(embedding, signs, objective.gamma)
        penalty = objective.penalty * network.complexity(self.weights, rates)
        return torch.autograd.grad(loss + penalty, rates)[0]

    def penalty(self) -> float:
        weight = self.objective.penalty
        return weight and weight * network.complexity(self.weights, self.rates).item()

    def deterministic(self, inputs: Tensor) -> list[Tensor]:
        """Make the network for test time. Batch normalisation gets its statistics from `inputs`."""
        if self.objective.batch_norm:
            return network.with_normalisation_folded(inputs, self._scaled(self.rates))
        return self._scaled(self.rates)

    def _scaled(self, rates: Tensor) -> list[Tensor]:
        return [W * rate for W, rate in zip(self.weights, rates, strict=True)]


class Steps:
    """The two steps on a batch of the training rows, in PyTorch."""

    def __init__(
        self, trainer: Trainer, inputs: Tensor, codes: Tensor, learning_rate: float, decay: float
    ) -> None:
        self.trainer, self.inputs, self.codes = trainer, inputs, codes
        self.adam = Adam(trainer.weights, learning_rate, decay)

    def update_weights(self, rows: Tensor) -> None:
        self.adam.step(self.trainer.weight_gradients(*self._batch(rows)))

    def rate_gradient(self, rows: Tensor) -> Tensor:
        return self.trainer.rate_gradient(*self._batch(rows))

    def _batch(self, rows: Tensor) -> tuple[Tensor, Tensor]:
        return self.inputs.index_select(0, rows), network.pair_signs(self.codes[rows])
