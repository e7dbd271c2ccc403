"""The loaded model that users call."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from jmt.config.section import unknown_name
from jmt.corpus.records import to_sentence
from jmt.corpus.sentence import Document, Pair, Sentence
from jmt.corpus.tokenizer import split_text
from jmt.errors import UserError
from jmt.features.blueprint import VECTOR, Blueprint
from jmt.inference.pipeline import Backend, Pipeline

SentenceLike = str | Sequence[str] | Sentence
"""One sentence: its text, its words, or a ``Sentence``, whose labels are never read."""


class Model:
    """A trained model. Several threads may call it at once.

    Attributes:
        tasks: The names of all tasks, from the lowest to the highest.
        pair_tasks: Those that need two sentences.
    """

    def __init__(self, blueprint: Blueprint, backend: Backend) -> None:
        self.blueprint = blueprint
        self.tasks = list(blueprint.tasks)
        self.pair_tasks = [name for name in self.tasks if name not in blueprint.sentence_tasks]
        self._pipeline = Pipeline(blueprint, backend)

    def __repr__(self) -> str:
        return f"<jmt.Model: {', '.join(self.tasks)}>"

    def __call__(
        self, text: str, tasks: Iterable[str] | None = None, vectors: bool = False
    ) -> Document:
        """Split raw text of any length into sentences and annotate them, as a list."""
        if not isinstance(text, str):
            raise UserError(f"expected text, not {type(text).__name__}; for words, use annotate")
        return Document(self.annotate(split_text([text]), tasks, vectors))

    def annotate(
        self,
        sentences: Iterable[SentenceLike],
        tasks: Iterable[str] | None = None,
        vectors: bool = False,
    ) -> Iterator[Sentence]:
        """Lazily annotate sentences, yielding one new ``Sentence`` for each, in order.

        Args:
            tasks: By default, all that apply to one sentence. Only the layers they need are run.
            vectors: Whether to fill in ``Sentence.vector``.
        """
        if isinstance(sentences, str):
            raise UserError("annotate takes a list of sentences; for raw text, call the model")
        request = self._request(tasks, self.blueprint.sentence_tasks, vectors)
        return self._pipeline.run(self._blanks(sentences, request), request)

    def compare(
        self,
        first: SentenceLike,
        second: SentenceLike,
        tasks: Iterable[str] | None = None,
        vectors: bool = False,
    ) -> Pair:
        """Relate two sentences, and by default annotate each too."""
        (pair,) = self.compare_all([(first, second)], tasks, vectors)
        return pair

    def compare_all(
        self,
        pairs: Iterable[tuple[SentenceLike, SentenceLike] | Pair],
        tasks: Iterable[str] | None = None,
        vectors: bool = False,
    ) -> Iterator[Pair]:
        """Lazily ``compare`` many pairs, in order. One with an empty sentence gets no results."""
        if not self.pair_tasks:
            raise UserError(f"this model has no task for pairs, only {', '.join(self.tasks)}")
        request = self._request(tasks, self.tasks, vectors)
        return self._pipeline.run(map(_blank_pair, pairs, count(1)), request)

    def _request(self, tasks: Iterable[str] | None, usable: list[str], vectors: bool) -> list[str]:
        wanted = usable if tasks is None else [tasks] if isinstance(tasks, str) else list(tasks)
        for name in wanted:
            if name not in self.tasks:
                raise unknown_name("tasks", name, "task", self.tasks)
            if name not in usable:
                raise UserError(f"the task {name} needs a pair of sentences")
        request = [name for name in usable if name in wanted]
        parsers = [name for name in request if self.blueprint.tasks[name].unit == "tree"]
        if len(parsers) > 1:
            raise UserError(f"a sentence holds one tree: ask for one of {', '.join(parsers)}")
        if not (request or vectors):
            raise UserError(f"no task to run; for pairs, this model has {', '.join(self.tasks)}")
        return [*request, VECTOR] if vectors else request

    def _blanks(self, items: Iterable[SentenceLike], request: list[str]) -> Iterator[Sentence]:
        for number, item in enumerate(items, 1):
            sentence = to_sentence(item, f"sentence {number}")
            if not sentence.words:  # It skips the network, but has the keys of any other.
                for name, task in self.blueprint.tasks.items():
                    if name in request and task.unit == "word":
                        sentence.tags[name] = []
                    elif name in request and task.unit == "tree":
                        sentence.heads, sentence.relations = [], []
            yield sentence


def _blank_pair(item: tuple[SentenceLike, SentenceLike] | Pair, number: int) -> Pair:
    sides = item.sentences if isinstance(item, Pair) else item
    if isinstance(sides, str) or len(sides) != 2:
        raise UserError(f"pair {number}: expected two sentences, not {item!r:.80}")
    first, second = (to_sentence(side, f"pair {number}") for side in sides)
    return Pair(first, second, line=item.line if isinstance(item, Pair) else None)
