"""Networks that classify nodes. They differ only in how a layer uses the edges."""

from collections.abc import Sequence
from itertools import pairwise

from .. import nn
from ..nn import Array, Random, Sparse, Tensor
from .field import Field


class NodeModel(nn.Module):
    """Layers of the given sizes, features first and classes last, with dropout before each."""

    activation = staticmethod(nn.relu)

    def __init__(self, sizes: Sequence[int], random: Random) -> None:
        self.layers = [nn.Linear(inputs, outputs, random) for inputs, outputs in pairwise(sizes)]
        self.depth = len(self.layers)

    @property
    def reach(self) -> int:
        """How many hops away a node can matter."""
        return self.depth

    def layer(
        self, index: int, h: Tensor | Sparse, field: Field, dropout: float, random: Random | None
    ) -> Tensor:
        raise NotImplementedError

    def decayed(self) -> list[nn.Parameter]:
        """The weights under the L2 penalty: the first layer's, as in the GCN paper."""
        return [self.layers[0].weight]

    def smooth(self, values: Tensor, field: Field) -> Tensor:
        """What happens to the nodes' values after the layers."""
        return values

    def __call__(
        self, field: Field, dropout: float = 0, random: Random | None = None
    ) -> tuple[Tensor, Array]:
        """The class scores, and the last hidden layer."""
        h = hidden = self.layer(0, field.features.dropout(dropout, random), field, dropout, random)
        for index in range(1, self.depth):
            hidden = self.activation(h)
            h = self.layer(index, nn.dropout(hidden, dropout, random), field, dropout, random)
        return self.smooth(h, field), hidden.data


class GCN(NodeModel):
    """H′ = Â H W (Kipf & Welling 2017)"""

    def layer(
        self, index: int, h: Tensor | Sparse, field: Field, dropout: float, random: Random | None
    ) -> Tensor:
        linear, a_hat = self.layers[index], field.hops[index].symmetric
        return a_hat @ (h @ linear.weight) + linear.bias


class SAGE(NodeModel):
    """h′ᵢ = hᵢ W + mean(hⱼ) V: the node and its neighbours stay apart (Hamilton et al. 2017)"""

    def __init__(self, sizes: Sequence[int], random: Random) -> None:
        super().__init__(sizes, random)
        self.neighbour_weights = [nn.glorot(*shape, random) for shape in pairwise(sizes)]

    def layer(
        self, index: int, h: Tensor | Sparse, field: Field, dropout: float, random: Random | None
    ) -> Tensor:
        hop = field.hops[index]
        own = self.layers[index](h)[: hop.receivers]
        return own + hop.neighbour_mean @ (h @ self.neighbour_weights[index])

    def decayed(self) -> list[nn.Parameter]:
        return [*super().decayed(), self.neighbour_weights[0]]


class MLP(NodeModel):
    """H′ = H W: each node on its own, as if there were no graph."""

    @property
    def reach(self) -> int:
        return 0

    def layer(
        self, index: int, h: Tensor | Sparse, field: Field, dropout: float, random: Random | None
    ) -> Tensor:
        return self.layers[index](h)


class APPNP(MLP):
    """Predict with an MLP, then repeat Z ← (1 − α) Â Z + α H (Gasteiger et al. 2019)"""

    ALPHA = 0.1

    @property
    def reach(self) -> int:
        return 10

    def smooth(self, values: Tensor, field: Field) -> Tensor:
        z, restart = values, self.ALPHA * values
        for hop in field.hops:
            z = (1 - self.ALPHA) * (hop.symmetric @ z) + restart[: hop.receivers]
        return z
