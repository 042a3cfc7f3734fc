"""Gasteiger, Bojchevski and Günnemann 2019: Predict then Propagate."""

from typing import Any

from ...autograd import Tensor, as_tensor
from .. import functional as F
from .gcn import gcn_norm
from .message_passing import MessagePassing


class APPNP(MessagePassing):
    """Z ← (1 − α) Â Z + α X, K times from Z = X: personalised PageRank, with no weights."""

    def __init__(
        self,
        K: int,
        alpha: float,
        dropout: float = 0,
        cached: bool = False,  # Â is always kept, for as long as its graph
        add_self_loops: bool = True,
    ) -> None:
        super().__init__(aggr="sum")
        self.K, self.alpha, self.dropout, self.add_self_loops = K, alpha, dropout, add_self_loops

    def forward(self, x: Any, edge_index: Any, edge_weight: Any = None) -> Tensor:
        edge_index, norm = gcn_norm(
            edge_index, edge_weight, len(x), add_self_loops=self.add_self_loops
        )
        z = as_tensor(x)
        restart, norm = self.alpha * z, (1 - self.alpha) * norm.unsqueeze(-1)
        for _ in range(self.K):
            z = self.propagate(edge_index, z=z, norm=F.dropout(norm, self.dropout, self.training))
            z = z + restart[: len(z)]
        return z

    def message(self, z_j: Tensor, norm: Tensor) -> Tensor:
        return z_j * norm
