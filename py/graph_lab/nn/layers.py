"""The layers that need no graph."""

from typing import Any

import numpy as np

from ..autograd import Tensor, gather
from ..autograd.values import unwrap
from . import functional as F
from . import init
from .module import Module, Parameter


class Linear(Module):
    """y = x Wᵀ + b

    The first weights are PyTorch's. As in PyG, the initialisers may be "glorot" and "zeros".
    """

    def __init__(
        self,
        in_features: int,
        out_features: int,
        bias: bool = True,
        weight_initializer: str | None = None,
        bias_initializer: str | None = None,
    ) -> None:
        if in_features < 0:
            raise ValueError("Give the number of input features: it is not worked out later.")
        self.in_features, self.out_features = in_features, out_features
        self.weight_initializer, self.bias_initializer = weight_initializer, bias_initializer
        # Each input's weights lie together in memory, which is what a sparse product reads.
        self.weight = Parameter(np.zeros((in_features, out_features)).T)
        self.bias = Parameter(np.zeros(out_features)) if bias else None
        self.reset_parameters()

    def reset_parameters(self) -> None:
        limit = max(self.in_features, 1) ** -0.5
        if self.weight_initializer == "glorot":
            init.xavier_uniform_(self.weight)
        else:
            init.uniform_(self.weight, -limit, limit)
        if self.bias is not None and self.bias_initializer == "zeros":
            init.zeros_(self.bias)
        elif self.bias is not None:
            init.uniform_(self.bias, -limit, limit)

    def forward(self, x: Any) -> Tensor:
        return F.linear(x, self.weight, self.bias)

    def extra_repr(self) -> str:
        return f"{self.in_features}, {self.out_features}, bias={self.bias is not None}"


def glorot_linear(in_features: int, out_features: int, bias: bool = True) -> Linear:
    return Linear(in_features, out_features, bias, "glorot", "zeros")


class Embedding(Module):
    """A learned vector for each of some things, looked up by number."""

    def __init__(self, num_embeddings: int, embedding_dim: int) -> None:
        self.num_embeddings, self.embedding_dim = num_embeddings, embedding_dim
        self.weight = Parameter(np.zeros((num_embeddings, embedding_dim)))
        self.reset_parameters()

    def reset_parameters(self) -> None:
        init.normal_(self.weight)

    def forward(self, index: Any) -> Tensor:
        ids = np.asarray(unwrap(index))
        rows = gather(self.weight, index if ids.ndim == 1 else ids.ravel())
        return rows.reshape(*ids.shape, self.embedding_dim)


class LayerNorm(Module):
    """y = (x − mean) / √(variance + ε) · γ + β, within each row, as in `torch.nn`."""

    def __init__(self, normalized_shape: int | tuple[int, ...], eps: float = 1e-5) -> None:
        self.weight = Parameter(np.ones(normalized_shape))
        self.bias = Parameter(np.zeros(normalized_shape))
        self.eps = eps

    def forward(self, x: Any) -> Tensor:
        return F.layer_norm(x, self.weight.shape, self.weight, self.bias, self.eps)


class Dropout(Module):
    """While training, silences a random share p of its input."""

    def __init__(self, p: float = 0.5) -> None:
        self.p = p

    def forward(self, x: Any) -> Tensor:
        return F.dropout(x, self.p, self.training)


class ReLU(Module):
    def forward(self, x: Any) -> Tensor:
        return F.relu(x)


class Tanh(Module):
    def forward(self, x: Any) -> Tensor:
        return F.tanh(x)


class Identity(Module):
    def forward(self, x: Any) -> Any:
        return x


class CrossEntropyLoss(Module):
    def forward(self, logits: Any, target: Any) -> Tensor:
        return F.cross_entropy(logits, target)


class MSELoss(Module):
    def forward(self, x: Any, target: Any) -> Tensor:
        return F.mse_loss(x, target)
