"""Modules that hold other modules."""

from collections.abc import ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
from typing import Any, Self

from .module import Module


class ModuleList(Module):
    def __init__(self, modules: Iterable[Module] = ()) -> None:
        self._items = list(modules)

    def _members(self) -> Iterator[tuple[str, Module]]:
        return ((str(at), module) for at, module in enumerate(self._items))

    def append(self, module: Module) -> Self:
        return self.extend([module])

    def extend(self, modules: Iterable[Module]) -> Self:
        self._items.extend(modules)
        return self

    def __getitem__(self, index: int | slice) -> Any:
        return ModuleList(self._items[index]) if isinstance(index, slice) else self._items[index]

    def __setitem__(self, index: int, module: Module) -> None:
        self._items[index] = module

    def __iter__(self) -> Iterator[Any]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)


class Sequential(ModuleList):
    """Each module takes what the one before it gives."""

    def __init__(self, *modules: Module) -> None:
        super().__init__(modules)

    def forward(self, x: Any) -> Any:
        for module in self._items:
            x = module(x)
        return x

    def __getitem__(self, index: int | slice) -> Any:
        return Sequential(*self._items[index]) if isinstance(index, slice) else self._items[index]


class ModuleDict(Module):
    def __init__(self, modules: Mapping[str, Module] | None = None) -> None:
        self._items = dict(modules or {})

    def _members(self) -> Iterator[tuple[str, Module]]:
        return iter(self._items.items())

    def __getitem__(self, name: str) -> Any:
        return self._items[name]

    def __setitem__(self, name: str, module: Module) -> None:
        self._items[name] = module

    def __iter__(self) -> Iterator[str]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def keys(self) -> KeysView[str]:
        return self._items.keys()

    def values(self) -> ValuesView[Any]:
        return self._items.values()

    def items(self) -> ItemsView[str, Any]:
        return self._items.items()
