"""Predictions as HTML that needs no other file and runs no script."""

from collections.abc import Iterable, Iterator

from jmt.corpus.sentence import Example, Pair
from jmt.reports.picture import sentence_picture
from jmt.reports.templating import render, templates
from jmt.reports.verdicts import verdicts


def example_html(example: Example) -> str:
    """A fragment with its own styles, which touch nothing outside it."""
    return f"<style>{render('example.css')}</style>\n{example_figure(example)}"


def examples_page(examples: Iterable[Example]) -> Iterator[str]:
    """One page in pieces. Each example is read only when its turn comes."""
    page = templates.get_template("examples.html")
    return map(str, page.generate(figures=map(example_figure, examples)))


def example_figure(example: Example) -> str:
    """The fragment alone, for a page that includes ``example.css``."""
    if isinstance(example, Pair):
        parts = [example_figure(sentence) for sentence in example.sentences]
    else:
        parts = [sentence_picture(example)]
    return render("example.html", parts=parts, verdicts=verdicts(example))
