"""Users' text made fit to show: harmless, of bounded length, and measured."""

import re
import unicodedata
from functools import lru_cache

from rich.cells import cell_len

MAX_CHARACTERS = 40

_HARMFUL = re.compile(
    r"[\x00-\x1f\x7f-\x9f\u2028\u2029"  # Controls and line ends.
    r"\u202a-\u202e\u2066-\u2069"  # Marks that reorder the text after them.
    r"\ud800-\udfff\ufffe\uffff]"  # Not allowed in UTF-8 or in XML.
)
_EMS = {
    **dict.fromkeys("ijl'|", 0.24),
    **dict.fromkeys("Ifrt .,:;!/()[]-`", 0.32),
    **dict.fromkeys("mwMW%@", 0.88),
}


def printable(text: str) -> str:
    r"""Spell out what a terminal would obey or a file cannot hold, as in ``\x1b``."""
    if text.isprintable():
        return text
    return _HARMFUL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def shorten(text: str, limit: int = MAX_CHARACTERS) -> str:
    """Printable text of at most ``limit`` characters."""
    text = printable(text)
    return text if len(text) <= limit else text[: limit - 1] + "…"


def abbreviate(count: int) -> str:
    """A count in a few characters, such as ``1.2M``."""
    for unit, size in (("B", 10**9), ("M", 10**6), ("k", 10**3)):
        if count >= size * 0.9995:
            return f"{count / size:.3g}{unit}"
    return str(count)


def duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    hours, minutes = divmod(minutes, 60)
    if hours:
        return f"{hours} h {minutes} min"
    return f"{minutes} min {seconds} s" if minutes else f"{seconds} s"


def cell_width(text: str) -> int:
    """How many terminal columns printable text takes."""
    return len(text) if text.isascii() else cell_len(text)


def pixel_width(text: str, font_size: float) -> float:
    """About how wide text is in Helvetica or Arial, erring on the wide side."""
    return font_size * sum(map(_ems, text))


@lru_cache(maxsize=4096)
def _ems(character: str) -> float:
    if character.isascii():
        return _EMS.get(character, 0.72 if character.isupper() else 0.56)
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0.0
    if unicodedata.east_asian_width(character) in "WF":
        return 1.2
    is_european = character < "\u0530"
    return 0.65 if is_european and character.islower() else 0.9
