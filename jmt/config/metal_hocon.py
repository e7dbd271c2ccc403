"""Parsing HOCON, the syntax of Metal's configs, from local files only."""

import logging
from pathlib import Path
from typing import Any, NoReturn
from unittest.mock import patch

from jmt.errors import UserError

logger = logging.getLogger(__name__)


def read_hocon(path: Path) -> dict[str, Any]:
    """A file's values, with its includes and substitutions filled in."""
    from pyparsing import ParserElement

    whitespace = ParserElement.DEFAULT_WHITE_CHARS
    try:
        return _parse(path, ()).as_plain_ordered_dict()
    finally:  # After an error, pyhocon leaves this changed for all who use pyparsing.
        ParserElement.set_default_whitespace_chars(whitespace)


def _parse(path: Path, includers: tuple[Path, ...]) -> Any:
    """pyhocon has no hook for ``include``, so its loaders are replaced while it parses."""
    from pyhocon import ConfigFactory, ConfigParser, ConfigTree
    from pyparsing import ParseBaseException

    def include(name: str, required: bool = False, **_: Any) -> Any:
        file = Path(name).resolve()
        if file in (path, *includers):
            raise UserError(f"{path}: include {name}: the config includes itself")
        if file.is_file():
            return _parse(file, (*includers, path))
        if required:
            raise UserError(f"{path}: include {name}: no such file")
        logger.warning("%s: include %s has no effect: no such file.", path.name, name)
        return ConfigTree()

    def refuse(address: str, **_: Any) -> NoReturn:
        raise UserError(f"{path}: include {address}: only a local file's path can be included")

    try:
        text = path.read_text(encoding="utf-8-sig")
        with (
            patch.multiple(ConfigFactory, parse_file=include, parse_URL=refuse),
            patch.multiple(ConfigParser, resolve_package_path=refuse),
        ):
            tree = ConfigFactory.parse_string(text, str(path.parent), resolve=not includers)
    except (UserError, OSError):
        raise
    except UnicodeDecodeError as error:
        raise UserError(f"{path}: not UTF-8 text ({error.reason})") from None
    except ParseBaseException as error:
        found = repr(rest) if (rest := error.line[error.col - 1 :].strip()) else "the line's end"
        cause = f"not valid HOCON at {found:.60}; check the braces, quotes and '='"
        raise UserError(f"{path}, line {error.lineno}: {cause}") from None
    except Exception as error:  # Besides its own errors, pyhocon lets built-in ones escape.
        raise UserError(f"{path}: not valid HOCON: {error}") from None
    if not isinstance(tree, ConfigTree):
        raise UserError(f"{path}: a config of Metal is a block 'mtl {{ ... }}', not a list")
    return tree
