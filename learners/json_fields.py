"""Typed access to parsed JSON, with errors that say where the fault is."""

import json
import math
import sys
from collections.abc import Callable, Collection
from typing import Any, NoReturn

from learners.bulk import collector_paused
from learners.errors import InputError


def parse(text: str | bytes) -> Field:
    try:
        with collector_paused():
            # Each call of the hook lets other threads run.
            return Field(json.loads(text, parse_constant=_refuse_constant, object_hook=_itself))
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not valid JSON: {error}.") from None


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not allowed")


class Field:
    """A JSON value together with its place in the document, such as `nodes[3].split`."""

    __slots__ = ("_key", "_parent", "value")

    def __init__(self, value: Any, parent: Field | None = None, key: str | int = "") -> None:
        self.value, self._parent, self._key = value, parent, key

    @property
    def place(self) -> str:
        before = "" if self._parent is None else self._parent.place
        return f"{before}[{self._key}]" if isinstance(self._key, int) else f"{before}.{self._key}".removeprefix(".")

    def refuse(self, reason: str) -> NoReturn:
        raise InputError(f"{self.place or 'The file'} {reason}.")

    def require(self, holds: object, reason: str) -> None:
        if not holds:
            self.refuse(reason)

    # A large tree has millions of fields, so from here on a valid one costs no further call and no message.

    def __contains__(self, key: str) -> bool:
        return self.optional(key, lambda _: True, False)

    def __getitem__(self, key: str) -> Field:
        return self.optional(key, _itself, None) or self.refuse(f'has no "{key}"')

    def optional[T, D](self, key: str, read: Callable[[Field], T], default: D) -> T | D:
        if not isinstance(self.value, dict):
            self.refuse("must be a JSON object")
        value = self.value.get(key)
        return default if value is None else read(Field(value, self, key))

    def each[T](self, read: Callable[[Field], T], length: int | None = None) -> tuple[T, ...]:
        if not isinstance(self.value, list):
            self.refuse("must be a list")
        if length is not None and length != len(self.value):
            self.refuse(f"must have {length} entries")
        return tuple([read(Field(item, self, index)) for index, item in enumerate(self.value)])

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
        if type(self.value) not in (int, float) or not abs(self.value) <= sys.float_info.max:
            self.refuse("must be a finite number")
        if self.value < least:
            self.refuse(f"must be at least {least}")
        return float(self.value)

    def whole(self, below: int = 2**53) -> int:
        if type(self.value) is int and 0 <= self.value < below:
            return self.value
        self.require(self.number(least=0) % 1 == 0 and self.value < below, f"must be a whole number below {below}")
        return int(self.value)


def _itself[T](value: T) -> T:
    return value
