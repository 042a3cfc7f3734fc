"""Reads TOML into dataclasses. A mistake is reported with its key, and the nearest valid name."""

import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import MISSING, fields, is_dataclass
from typing import Any, TypeVar, get_args, get_origin

from ....errors import LabError
from ....kit.settings import no_such

T = TypeVar("T")

_WORDS = {
    str: "text in quotes",
    bool: "true or false",
    float: "a number",
    list: "a list in [brackets]",
    dict: "a table",
}


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Any fault inside is reported as being at this place."""
    try:
        yield
    except LabError as error:
        raise LabError(f"{place}: {error}") from error


def one_of(name: str, known: Collection[str], what: str) -> str:
    """The known spelling of a name, which may be written in any letter case."""
    for candidate in (name, *known):
        if candidate in known and candidate.lower() == name.strip().lower():
            return candidate
    raise LabError(f"there is no {what} {no_such(name, list(known)) if known else f'“{name}”.'}")


def read_toml(kind: type[T], text: str) -> T:
    try:
        return _convert(kind, tomllib.loads(text), "")
    except tomllib.TOMLDecodeError as error:
        raise LabError(f"this is not valid TOML. {error}.") from error


def _convert(kind: Any, value: Any, key: str) -> Any:
    shape = dict if is_dataclass(kind) else get_origin(kind) or kind
    if shape is list and isinstance(value, str):
        value = [value]
    if shape is float and type(value) is int:
        value = float(value)
    if not isinstance(value, shape):
        raise LabError(f"{key} must be {_WORDS[shape]}.")
    if shape is list:
        return [_convert(get_args(kind)[0], x, f"{key}[{at}]") for at, x in enumerate(value, 1)]
    if is_dataclass(kind):
        return _fill(kind, value, key)
    if shape is dict:
        return {name: _convert(get_args(kind)[1], x, f"{key}.{name}") for name, x in value.items()}
    return value


def _fill(kind: Any, table: dict[str, Any], key: str) -> Any:
    declared, given = {field.name: field for field in fields(kind)}, {}
    prefix = f"{key}." if key else ""
    for written, value in table.items():
        with blaming(prefix + written):
            name = one_of(written, declared, "key")
        given[name] = _convert(declared[name].type, value, prefix + name)
    for name, field in declared.items():
        if name not in given and field.default is field.default_factory is MISSING:
            raise LabError(f"{prefix}{name} is missing.")
    return kind(**given)
