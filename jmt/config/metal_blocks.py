"""The blocks of a Metal config: values are checked as they are read, and the rest is named."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import ConfigDict, TypeAdapter, ValidationError

from jmt.errors import UserError

_CONVERSIONS = ConfigDict(allow_inf_nan=False, coerce_numbers_to_str=True, str_min_length=1)


@dataclass
class Block:
    """The keys between two braces. One that is null counts as absent."""

    file: Path
    values: Mapping[str, Any]
    place: tuple[str, ...] = ()
    _asked: set[str] = field(default_factory=set)
    _reasons: dict[str, str] = field(default_factory=dict)
    _children: dict[str, "Block"] = field(default_factory=dict)

    def __contains__(self, key: str) -> bool:
        return self.values.get(key) is not None

    def get(self, key: str, kind: Any, default: Any = None) -> Any:
        """A key's value, as a type that pydantic can check."""
        self._asked.add(key)
        if key not in self:
            return default
        value = self.values[key]
        written = str(value).lower() if isinstance(value, bool) else value  # So true is not 1.
        try:
            return TypeAdapter(kind, config=_CONVERSIONS).validate_python(written)
        except ValidationError as error:
            cause = error.errors()[0]["msg"]
            got = "a block" if isinstance(value, Mapping) else f"{written!r:.80}"
            raise self.fault(key, f"{cause[0].lower()}{cause[1:]} (got {got})") from None

    def require(self, key: str, kind: Any) -> Any:
        if key not in self:
            raise self.fault(key, "this key is required")
        return self.get(key, kind)

    def block(self, key: str) -> "Block":
        if not isinstance(values := self.values.get(key), Mapping):
            cause = f"expected a block, as in '{key} {{ ... }}'"
            raise self.fault(key, cause if key in self else "this block is required")
        self._asked.add(key)
        return self._children.setdefault(key, Block(self.file, values, (*self.place, key)))

    def dismiss(self, key: str, reason: str) -> None:
        """Record why a key has no effect, should the config have it."""
        self._reasons[key] = reason

    def dismiss_numbered(self, prefix: str, reason: str) -> None:
        """The same for those of ``task1``, ``task2`` and so on that were not read."""
        for key in self.values.keys() - self._asked:
            if key.startswith(prefix) and key.removeprefix(prefix).isdecimal():
                self.dismiss(key, reason)

    def unused(self) -> Iterator[tuple[str, str]]:
        """Each key in or below this block that has no effect, and why."""
        for key in self.values:
            if key in self._reasons:
                yield self.path(key), self._reasons[key]
            elif key in self._children:
                yield from self._children[key].unused()
            elif key not in self._asked:
                close = get_close_matches(key, self._asked, n=1, cutoff=0.8)
                hint = f" (did you mean {close[0]}?)" if close else ""
                yield self.path(key), f"Metal has no such key{hint}"

    def path(self, key: str) -> str:
        return ".".join((*self.place, key))

    def fault(self, key: str, cause: str) -> UserError:
        return UserError(f"{self.file}: {self.path(key)}: {cause}")
