"""The scheme that every graph layer follows (Gilmer et al. 2017)."""

import inspect
from collections.abc import Callable
from functools import cache
from typing import Any

from ...autograd import Tensor, as_tensor, scatter
from ...utils import as_edge_index
from ..module import Module

_AGGREGATIONS = ("sum", "add", "mean", "max", "min", None)


@cache
def _arguments(function: Callable[..., Any], skipped: int) -> dict[str, bool]:
    """The names that a step asks for, and whether each must be given."""
    found = list(inspect.signature(function).parameters.values())[skipped:]
    return {x.name: x.default is x.empty for x in found if x.kind is not x.VAR_KEYWORD}


class MessagePassing(Module):
    """x′ᵢ = update(xᵢ, aggregate over edges j → i of message(xᵢ, xⱼ, eⱼᵢ))

    Call `propagate` from `forward`, and define the steps that you need. Each step asks by name
    for what `propagate` was given. With `_j` after a name it gets the row of each edge's source,
    and with `_i` that of its target. It may also ask for `index` (the targets), `size_i`, `size_j`,
    `edge_index_i` and `edge_index_j`.

        class Difference(MessagePassing):
            def __init__(self):
                super().__init__(aggr="mean")

            def forward(self, x, edge_index):
                return self.propagate(edge_index, x=x)

            def message(self, x_i, x_j):
                return x_j - x_i
    """

    def __init__(
        self, aggr: str | None = "sum", *, flow: str = "source_to_target", node_dim: int = -2
    ) -> None:
        if aggr not in _AGGREGATIONS:
            raise ValueError(f"aggr must be sum, mean, max or min, not {aggr!r}.")
        if flow not in ("source_to_target", "target_to_source"):
            raise ValueError(f"flow must be source_to_target or target_to_source, not {flow!r}.")
        self.aggr, self.flow, self.node_dim = aggr, flow, node_dim

    def propagate(self, edge_index: Any, size: Any = None, **given: Any) -> Tensor:
        """One round: message, aggregate, update. `size` counts the sources and the targets."""
        known = self._collect(self.message, edge_index, size, given)
        messages = self._call(self.message, known)
        return self._call(self.update, known, self._call(self.aggregate, known, messages))

    def edge_updater(self, edge_index: Any, size: Any = None, **given: Any) -> Tensor:
        """Call `edge_update`, which asks for its arguments as `message` does."""
        return self._call(
            self.edge_update, self._collect(self.edge_update, edge_index, size, given)
        )

    def message(self, x_j: Any) -> Any:
        """What travels along each edge: [edge, ...]."""
        return x_j

    def aggregate(self, inputs: Any, index: Any, ptr: None = None, dim_size: Any = None) -> Any:
        """Combine the messages into each node. One that gets none has 0."""
        return scatter(inputs, index, 0, dim_size, self.aggr or "")

    def update(self, inputs: Any) -> Any:
        """Each node's result, from its aggregated messages."""
        return inputs

    def edge_update(self) -> Any:
        raise NotImplementedError(f"{type(self).__name__} needs a method called edge_update.")

    def reset_parameters(self) -> None:
        pass

    def _collect(
        self, step: Any, edge_index: Any, size: Any, given: dict[str, Any]
    ) -> dict[str, Any]:
        """All that the steps may ask for."""
        if "aggr" not in vars(self):
            raise TypeError(f"Call super().__init__() first in {type(self).__name__}.__init__.")
        j, i = (0, 1) if self.flow == "source_to_target" else (1, 0)
        edges, at_ends = as_edge_index(edge_index), []
        sizes: list[Any] = list(size or (None, None))
        for name in (wanted := _arguments(step.__func__, 1)):
            if name[-2:] in ("_i", "_j") and (x := given.get(name[:-2])) is not None:
                pair = (
                    x if isinstance(x, (tuple, list)) else (x, x)
                )  # sources and targets may differ
                side = j if name[-1] == "j" else i
                at_ends.append((name, self._rows(name, pair[side]), side))
                for side in (0, 1):
                    if sizes[side] is None and pair[side] is not None:
                        sizes[side] = pair[side].shape[0]
        if sizes[i] is None:
            sizes[i] = sizes[j]
        if edges.hops:  # the loader has pruned the graph, so only some nodes are computed
            every = edges.shape[1]
            edges, places, sizes[i] = edges.block(sizes[j])
            for name in wanted if len(places) < every else ():
                if isinstance(x := given.get(name), Tensor) and len(x) == every:
                    given[name] = x[places]
        ends = edges.source, edges.target
        for name, x, side in at_ends:
            given[name] = ends[side].gather_rows(x)
        given.update(edge_index=edges, edge_index_i=ends[i], edge_index_j=ends[j], index=ends[i])
        given.update(size_i=sizes[i], size_j=sizes[j], dim_size=sizes[i], ptr=None)
        return given

    def _rows(self, name: str, x: Any) -> Tensor:
        x = as_tensor(x)
        if self.node_dim not in (0, -len(x.shape)):
            raise ValueError(
                f"{name[:-2]} has the shape {list(x.shape)}. Give it one row a node and a column "
                "for each feature, or pass node_dim=0 to super().__init__."
            )
        return x

    def _call(self, step: Any, known: dict[str, Any], *first: Any) -> Any:
        arguments = {}
        for name, is_needed in _arguments(step.__func__, 1 + len(first)).items():
            if name in known:
                arguments[name] = known[name]
            elif is_needed:
                base = name.removesuffix("_i").removesuffix("_j")
                raise TypeError(f"{step.__name__} asks for {name}, so pass {base}=… to propagate.")
        return step(*first, **arguments)
