"""Typed access to parsed JSON, with errors that say where the fault is."""

import json
import math
from collections.abc import Callable, Collection
from typing import Any, NoReturn

from learners.errors import InputError


def parse(text: str | bytes) -> Field:
    try:
        return Field(json.loads(text, parse_constant=_refuse_constant))
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not valid JSON: {error}.") from None


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not allowed")


class Field:
    """A JSON value together with its place in the document, such as `nodes[3].split`."""

    __slots__ = ("place", "value")

    def __init__(self, value: Any, place: str = "") -> None:
        self.value = value
        self.place = place

    def refuse(self, reason: str) -> NoReturn:
        raise InputError(f"{self.place or 'The file'} {reason}.")

    def require(self, holds: object, reason: str) -> None:
        if not holds:
            self.refuse(reason)

    def __contains__(self, key: str) -> bool:
        self.require(isinstance(self.value, dict), "must be a JSON object")
        return self.value.get(key) is not None

    def __getitem__(self, key: str) -> Field:
        self.require(key in self, f'has no "{key}"')
        return Field(self.value[key], f"{self.place}.{key}" if self.place else key)

    def optional[T, D](self, key: str, read: Callable[[Field], T], default: D) -> T | D:
        return read(self[key]) if key in self else default

    def each[T](self, read: Callable[[Field], T], length: int | None = None) -> tuple[T, ...]:
        self.require(isinstance(self.value, list), "must be a list")
        self.require(length in (None, len(self.value)), f"must have {length} entries")
        return tuple(read(Field(item, f"{self.place}[{index}]")) for index, item in enumerate(self.value))

    def text(self) -> str:
        self.require(isinstance(self.value, str), "must be text")
        self.require(self.value.isascii() or not any("\ud800" <= c <= "\udfff" for c in self.value), "is not text")
        return str(self.value)

    def distinct_texts(self) -> tuple[str, ...]:
        texts = self.each(Field.text)
        self.require(len(set(texts)) == len(texts), "names something twice")
        return texts

    def text_map(self) -> frozendict[str, str]:
        self.require(isinstance(self.value, dict), "must be a JSON object")
        return frozendict({key: self[key].text() for key in self.value})

    def one_of[T](self, choices: Collection[T], name: str = "") -> T:
        if not isinstance(self.value, str) or self.value not in choices:
            self.refuse(f"is {self.value!r}, which is not one of {name or ', '.join(map(str, choices))}")
        choice: T = self.value  # type: ignore[assignment]
        return choice

    def flag(self) -> bool:
        self.require(isinstance(self.value, bool), "must be true or false")
        return bool(self.value)

    def number(self, least: float = -math.inf) -> float:
        self.require(type(self.value) in (int, float) and abs(self.value) < 2**1024, "must be a finite number")
        self.require(self.value >= least, f"must be at least {least}")
        return float(self.value)

    def whole(self, below: int = 2**53) -> int:
        self.require(self.number(least=0) % 1 == 0 and self.value < below, f"must be a whole number below {below}")
        return int(self.value)
