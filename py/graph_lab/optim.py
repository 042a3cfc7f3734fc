"""Rules that turn gradients into changes of the parameters, as in `torch.optim`."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from .arrays import Array
from .autograd import Tensor


class Optimizer:
    """`params` is parameters, or groups of them with their own options: {"params": …, "lr": …}."""

    def __init__(self, params: Iterable[Any], defaults: dict[str, Any]) -> None:
        if isinstance(params, Tensor) or not (given := list(params)):
            raise ValueError("An optimiser needs a list of parameters, such as model.parameters().")
        self.param_groups: list[dict[str, Any]] = []
        self.state: dict[Tensor, dict[str, Any]] = {}
        for group in given if isinstance(given[0], dict) else [{"params": given}]:
            members = [group["params"]] if isinstance(group["params"], Tensor) else group["params"]
            new = [w for w in dict.fromkeys(members) if w not in self.state]  # tied ones step once
            self.state |= {w: {} for w in new}
            self.param_groups.append(defaults | group | {"params": new})

    def zero_grad(self) -> None:
        """`backward` adds to the gradients, so clear them before each step."""
        for w in self.state:
            w.gradient = None

    def step(self) -> None:
        """w ← w − lr · direction"""
        for group in self.param_groups:
            for w in group["params"]:
                if (g := w.gradient) is not None:
                    if group["weight_decay"]:  # the gradient of the penalty ½ λ w²
                        g = g + group["weight_decay"] * w.array
                    # A new array, so whoever holds the old weights still has them.
                    w.array = np.asarray(
                        w.array - self.change(g, self.state[w], group), w.array.dtype
                    )

    def change(self, g: Array, state: dict[str, Any], group: dict[str, Any]) -> Array:
        raise NotImplementedError


class SGD(Optimizer):
    """v ← μ v + g,  w ← w − lr · v. With no momentum μ, that is plain gradient descent."""

    def __init__(
        self,
        params: Iterable[Any],
        lr: float = 0.001,
        momentum: float = 0,
        *,
        weight_decay: float = 0,
    ) -> None:
        super().__init__(params, {"lr": lr, "momentum": momentum, "weight_decay": weight_decay})

    def change(self, g: Array, state: dict[str, Any], group: dict[str, Any]) -> Array:
        if group["momentum"]:
            g = state["velocity"] = group["momentum"] * state.get("velocity", 0) + g
        return group["lr"] * g


class Adam(Optimizer):
    """Follow each weight's mean gradient, divided by its usual size (Kingma & Ba 2015).

    m ← β₁ m + (1 − β₁) g,  v ← β₂ v + (1 − β₂) g²,  w ← w − lr · m̂ / (√v̂ + ε)
    """

    def __init__(
        self,
        params: Iterable[Any],
        lr: float = 0.001,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
    ) -> None:
        super().__init__(
            params, {"lr": lr, "betas": betas, "eps": eps, "weight_decay": weight_decay}
        )

    def change(self, g: Array, state: dict[str, Any], group: dict[str, Any]) -> Array:
        if not state:
            state.update(t=0, m=np.zeros_like(g), v=np.zeros_like(g))
        state["t"] += 1
        (beta1, beta2), t, m, v = group["betas"], state["t"], state["m"], state["v"]
        # These are sums, m / (1 − β₁) and v / (1 − β₂), which take fewer steps to keep.
        m *= beta1
        m += g
        v *= beta2
        v += g * g
        # Dividing by the total weight of the t terms so far gives m̂ and √v̂.
        to_mean, to_size = (1 - beta1) / (1 - beta1**t), math.sqrt((1 - beta2) / (1 - beta2**t))
        return m * (group["lr"] * to_mean / to_size) / (np.sqrt(v) + group["eps"] / to_size)
