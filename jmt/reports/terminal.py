"""A prediction as plain text, one row for each word."""

from collections.abc import Callable, Iterable

from jmt.corpus.sentence import NO_HEAD, Example, Pair, Sentence
from jmt.corpus.spans import Span
from jmt.reports.box_tree import draw_tree
from jmt.reports.text import cell_width, shorten
from jmt.reports.verdicts import Verdict, verdicts

_GAP = "  "
_TOO_DEEP = "The tree is too deep to draw whole; the head column has every arc."


def render_example(example: Example) -> str:
    """The table of each sentence, then any scores and labels, without a final line end."""
    if isinstance(example, Pair):
        blocks = [render_example(sentence) for sentence in example.sentences]
    else:
        blocks = [_word_table(example)]
    blocks.append(_verdict_table(verdicts(example)))
    return "\n\n".join(filter(None, blocks))


def _word_table(sentence: Sentence) -> str:
    length = len(sentence.words)
    if not length:
        return ""
    columns = [
        _column(["#", *map(str, range(1, length + 1))], str.rjust),
        _column(["word", *sentence.words]),
    ]
    spans = sentence.spans
    for task, tags in sentence.word_labels.items():
        columns.append(
            _column([task, *(_brackets(spans[task], length) if task in spans else tags)])
        )
    if sentence.heads is not None:
        heads = ("" if head == NO_HEAD else str(head) for head in sentence.heads)
        columns.append(_column(["head", *heads], str.rjust))
    if sentence.relations is not None:
        columns.append(_column(["relation", *sentence.relations]))
    if sentence.heads is None:
        return _join(columns)
    tree = draw_tree(sentence.heads)
    table = _join([*columns, ["", *tree.lines]])
    return table if tree.is_complete else f"{table}\n{_TOO_DEEP}"


def _brackets(spans: list[Span], length: int) -> list[str]:
    cells = [""] * length
    for label, start, end in spans:
        if end - start == 1:
            cells[start] = f"─ {label}"
        else:
            cells[start:end] = [f"┌ {label}", *["│"] * (end - start - 2), "└"]
    return cells


def _verdict_table(found: list[Verdict]) -> str:
    if not found:
        return ""
    tasks = _column(verdict.task for verdict in found)
    answers = _column(verdict.answer for verdict in found)
    return _join([tasks, answers, map(_details, found)])


def _details(verdict: Verdict) -> str:
    if not verdict.probabilities:
        return ""
    if verdict.is_score:
        (lowest, _), (highest, _) = verdict.probabilities[0], verdict.probabilities[-1]
        return f"(on a scale from {shorten(lowest)} to {shorten(highest)})"
    shares = (f"{shorten(label)} {share:.1%}" for label, share in verdict.probabilities)
    return f"({', '.join(shares)})"


def _column(texts: Iterable[str], pad: Callable[[str, int], str] = str.ljust) -> list[str]:
    cells = list(map(_cell, texts))
    widest = max(width for _, width in cells)
    return [pad(text, widest + len(text) - width) for text, width in cells]


def _cell(text: str) -> tuple[str, int]:
    shown = shorten(text)
    return shown, cell_width(shown)


def _join(columns: Iterable[Iterable[str]]) -> str:
    return "\n".join(_GAP.join(row).rstrip(" ") for row in zip(*columns, strict=True))
