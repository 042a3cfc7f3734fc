"""Graph attention: each node learns how much to listen to each neighbour.

Every array here has one row for each node or each link, never one for each pair of nodes.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from .. import nn
from ..nn import Array, Random, Sparse, Tensor
from .field import Field, Hop
from .models import NodeModel


class Steps(NamedTuple):
    """What an attention layer computes, in order."""

    projected: Tensor  # [sender, head × unit]
    scores: Tensor  # [link, head]
    attention: Tensor  # [link, head]; each receiver's add up to 1
    result: Tensor  # [receiver, head, unit]


class Attention(nn.Module):
    """eᵢⱼ = LeakyReLU(a · W hᵢ + b · W hⱼ), α = softmaxⱼ(e), h′ᵢ = Σⱼ αᵢⱼ W hⱼ"""

    def __init__(self, inputs: int, heads: int, units: int, random: Random) -> None:
        self.heads, self.units = heads, units
        self.weight = nn.glorot(inputs, heads * units, random)
        self.a, self.b = (nn.glorot(heads * units, 1, random) for _ in range(2))
        self.head_of_unit = np.eye(heads).repeat(units, axis=0)

    def dot(self, vectors: Tensor, direction: Tensor) -> Tensor:
        """[row, head × unit] to [row, head]: each head's own dot product."""
        return vectors @ (direction * self.head_of_unit)

    def score(self, h: Tensor | Sparse, z: Tensor, hop: Hop) -> Tensor:
        own, other = self.dot(z[: hop.receivers], self.a), self.dot(z, self.b)
        return nn.leaky_relu(hop.by_receiver.spread(own) + hop.by_sender.spread(other))

    def __call__(
        self, h: Tensor | Sparse, hop: Hop, dropout: float = 0, random: Random | None = None
    ) -> Steps:
        z = h @ self.weight
        scores = self.score(h, z, hop)
        attention = hop.by_receiver.softmax(scores)
        kept = nn.dropout(attention, dropout, random).reshape(-1, self.heads, 1)
        messages = kept * hop.by_sender.spread(z).reshape(-1, self.heads, self.units)
        return Steps(z, scores, attention, hop.by_receiver.sum(messages))


class DynamicAttention(Attention):
    """eᵢⱼ = a · LeakyReLU(V hᵢ + W hⱼ). Bending before the dot product lets each node rank its
    neighbours in its own way; in the original, all nodes agree on the ranking."""

    def __init__(self, inputs: int, heads: int, units: int, random: Random) -> None:
        super().__init__(inputs, heads, units, random)
        self.own_weight = nn.glorot(inputs, heads * units, random)
        del self.b

    def score(self, h: Tensor | Sparse, z: Tensor, hop: Hop) -> Tensor:
        own = (h @ self.own_weight)[: hop.receivers]
        pairs = hop.by_receiver.spread(own) + hop.by_sender.spread(z)
        return self.dot(nn.leaky_relu(pairs), self.a)


class GivenAttention(Attention):
    """The scores are a fixed rule of the receiver's features and the sender's. Only W learns."""

    rule: Callable[[Array, Array], Array]

    def score(self, h: Tensor | Sparse, z: Tensor, hop: Hop) -> Tensor:
        assert isinstance(h, Sparse)  # it is always the first layer
        features = h.to_dense()
        scores = self.rule(features[hop.links.rows], features[hop.links.columns])
        return Tensor(scores[:, None].repeat(self.heads, axis=1))


class GAT(NodeModel):
    """Veličković et al. 2018. Hidden layers join their heads side by side; the last averages."""

    activation = staticmethod(nn.elu)
    kind = Attention

    def __init__(self, sizes: Sequence[int], random: Random, heads: int = 2) -> None:
        features, *hidden, classes = sizes
        inputs = [features, *(heads * units for units in hidden)]
        shapes = [*((heads, units) for units in hidden), (1 if hidden else heads, classes)]
        self.attentions = [
            self.kind(size, *shape, random) for size, shape in zip(inputs, shapes, strict=True)
        ]
        self.biases = [nn.Parameter(np.zeros(size)) for size in [*inputs[1:], classes]]
        self.depth = len(inputs)

    def score_by(self, rule: Callable[[Array, Array], Array], random: Random) -> None:
        """Replace the first layer's learned scores."""
        first = self.attentions[0]
        given = GivenAttention(first.weight.shape[0], first.heads, first.units, random)
        given.rule, self.attentions[0] = rule, given
        del given.a, given.b

    def layer(
        self, index: int, h: Tensor | Sparse, field: Field, dropout: float, random: Random | None
    ) -> Tensor:
        heads = self.attentions[index](h, field.hops[index], dropout, random).result
        joined = heads.mean(1) if index == self.depth - 1 else heads.reshape(heads.shape[0], -1)
        return joined + self.biases[index]

    def decayed(self) -> list[nn.Parameter]:
        return self.parameters()


class GATv2(GAT):
    """Brody, Alon and Yahav 2022"""

    kind = DynamicAttention
