"""The templates of every page and picture. Whatever is put into one is escaped."""

import html
from functools import lru_cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from jmt.reports.metrics import metric_name, metric_value
from jmt.reports.text import abbreviate, printable, shorten

COLOURS = ("#3b7dd8", "#e07b24", "#2a9d6f", "#a463d6", "#d9527a", "#1f9fb5", "#a8901a", "#7d8794")
"""Told apart easily, and legible on white and on black."""


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def render(template: str, /, **values: object) -> str:
    return templates.get_template(template).render(values)


def _finalize(value: object) -> object:
    if isinstance(value, float):
        return _pixels(value)
    if isinstance(value, str) and not isinstance(value, Markup):
        return printable(value)
    return value


def _escaped(value: float | str) -> str:
    """What ``_finalize`` and automatic escaping give together, at less cost."""
    return html.escape(printable(value)) if isinstance(value, str) else _pixels(value)


@lru_cache(4096)
def _pixels(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


templates = Environment(
    loader=PackageLoader("jmt.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=_finalize,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.globals.update(
    FONT="Helvetica, Arial, sans-serif", colour=colour, metric_value=metric_value
)
templates.filters.update(abbreviate=abbreviate, metric_name=metric_name, shorten=shorten)

pictures = templates.overlay(autoescape=False, finalize=_escaped)
"""For templates of only numbers and plain text, of which one page may have millions."""
