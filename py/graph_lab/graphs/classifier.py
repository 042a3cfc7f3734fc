"""A network, a graph with a few labels, and the trainer that joins them."""

from collections.abc import Iterator
from functools import cached_property

from .. import nn, optim
from ..arrays import Array, Random
from ..autograd import Tensor
from ..data import Data, receptive_field
from ..nn import functional as F
from ..nn.conv.gat import Attention
from ..training import Trainer, accuracy
from .models import GNN


def reach(model: nn.Module) -> int:
    """How many hops away a node can matter."""
    layers = [layer for layer in model.modules() if isinstance(layer, nn.MessagePassing)]
    return sum(layer.K if isinstance(layer, nn.APPNP) else 1 for layer in layers)


class NodeClassifier:
    """Only the library's own layers are known to suit a pruned graph, so `prune` can be off."""

    def __init__(
        self, model: GNN, data: Data, random: Random, patience: int = 0, prune: bool = True
    ) -> None:
        self.model, self.data, self.prune = model, data, prune
        self.attentions = [conv for conv in model.convs if isinstance(conv, Attention)]
        # As in their papers, a GAT's L2 penalty is on all its weights, and a GCN's on its first.
        first = [w for w in model.convs[0].parameters() if w.dim() > 1]
        decayed = list(model.parameters()) if self.attentions else first
        self.optimizer = optim.Adam([{"params": decayed}, {"params": model.parameters()}])
        self.trainer = Trainer(
            model, self._losses, self.optimizer, patience=patience, random=random
        )
        self._training = self._batch(data.train_mask)  # with no labels but those of these nodes

    def _batch(self, mask: Tensor) -> Data:
        if self.prune:
            batch = receptive_field(self.data, mask, reach(self.model))
            batch.wanted = slice(batch.batch_size)
            return batch
        return Data(self.data.x, self.data.edge_index, y=self.data.y[mask], wanted=mask)

    def _scores(self, batch: Data) -> Tensor:
        return self.model(batch.x, batch.edge_index)[batch.wanted]

    def _losses(self) -> Iterator[Tensor]:
        yield F.cross_entropy(self._scores(self._training), self._training.y)

    def train_epoch(self, lr: float, dropout: float, l2: float) -> Iterator[float]:
        self.model.dropout = dropout
        for conv in self.attentions:
            conv.dropout = dropout
        self.optimizer.param_groups[0]["weight_decay"] = l2
        return self.trainer.train_epoch(lr)

    def predict(self) -> tuple[Array, Array]:
        """Every node's class scores, and its last hidden layer if there is one."""
        with self.trainer.evaluating():
            hidden = self.model.embed(self.data.x, self.data.edge_index)
            scores = self.model.classify(hidden, self.data.edge_index)
        return scores.numpy(), (scores if hidden is self.data.x else hidden).numpy()

    @cached_property
    def _testing(self) -> Data:
        return self._batch(self.data.test_mask)

    def test_accuracy(self) -> float:
        """For a baseline, whose other predictions nobody looks at."""
        with self.trainer.evaluating():
            return accuracy(self._scores(self._testing), self._testing.y)
