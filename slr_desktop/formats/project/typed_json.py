"""Dataclasses to and from JSON, by their own annotations, so a new field needs no code here."""

import json
import os
from dataclasses import is_dataclass
from enum import Enum
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypeVar, cast, get_args, get_origin, get_type_hints

T = TypeVar("T")


def strict_json(value: object) -> str:
    """JSON has no NaN or infinity, so they become null. Every other float keeps every bit."""
    plain = json.loads(json.dumps(value, default=os.fspath), parse_constant=lambda _name: None)
    return json.dumps(plain, indent=1)


def decoded(kind: type[T], value: object) -> T:
    """`value` as a `kind`, or a ValueError. A field that is left out takes its default."""
    try:
        return cast(T, _decoded(kind, value))
    except (TypeError, KeyError, OverflowError) as error:
        raise ValueError(f"not a {kind.__name__}: {error}") from error


def _decoded(kind: Any, value: Any) -> Any:
    if isinstance(kind, UnionType):
        (present,) = set(get_args(kind)) - {NoneType}
        return None if value is None else _decoded(present, value)
    if get_origin(kind) is tuple:
        return tuple(_decoded(get_args(kind)[0], item) for item in _decoded(list, value))
    if get_origin(kind) is dict:
        return {
            key: _decoded(get_args(kind)[1], item) for key, item in _decoded(dict, value).items()
        }
    if kind is Any:
        return value
    if issubclass(kind, tuple):
        hints = get_type_hints(kind)
        return kind(*(_decoded(*each) for each in zip(hints.values(), value, strict=True)))
    if isinstance(kind, type) and is_dataclass(kind):
        hints, given = get_type_hints(kind), _decoded(dict, value)
        return kind(**{name: _decoded(hints[name], item) for name, item in given.items()})
    if issubclass(kind, Enum | Path) or (kind is float and type(value) is int):
        return kind(value)
    if type(value) is not kind:
        raise TypeError(f"{type(value).__name__} in place of {kind.__name__}")
    return value
