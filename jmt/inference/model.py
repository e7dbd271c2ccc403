"""The loaded model that users call."""

from collections.abc import Iterable, Iterator

from jmt.corpus.sentence import Document, Pair, Sentence
from jmt.corpus.tokenizer import split_text
from jmt.errors import UserError
from jmt.features.blueprint import Blueprint
from jmt.inference.pipeline import Backend, Pipeline
from jmt.inference.plan import PairLike, Plan, SentenceLike

_REMEMBERED_PLANS = 100


class Model:
    """A trained model. Several threads may call it at once, and it can be sent to other processes.

    Attributes:
        tasks: The names of all tasks, from the lowest to the highest.
        pair_tasks: Those that need two sentences.
    """

    def __init__(self, blueprint: Blueprint, backend: Backend) -> None:
        self.blueprint = blueprint
        self.tasks = list(blueprint.tasks)
        self.pair_tasks = [name for name in self.tasks if name not in blueprint.sentence_tasks]
        self._pipeline = Pipeline(blueprint, backend)
        self._plans: dict[object, Plan] = {}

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
        plan = self.plan(tasks, vectors, of_pairs=False)
        blanks = (plan.blank(item, f"sentence {at}") for at, item in enumerate(sentences, 1))
        return self._pipeline.run(blanks, plan.stages)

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
        pairs: Iterable[PairLike],
        tasks: Iterable[str] | None = None,
        vectors: bool = False,
    ) -> Iterator[Pair]:
        """Lazily ``compare`` many pairs, in order. One with an empty sentence gets no results."""
        plan = self.plan(tasks, vectors, of_pairs=True)
        blanks = (plan.blank_pair(item, f"pair {at}") for at, item in enumerate(pairs, 1))
        return self._pipeline.run(blanks, plan.stages)

    def plan(self, tasks: Iterable[str] | None, vectors: bool, of_pairs: bool) -> Plan:
        """Check a request, and say what runs for it."""
        if tasks is not None:
            tasks = (tasks,) if isinstance(tasks, str) else tuple(tasks)
        request = (tasks, vectors, of_pairs)
        if request in self._plans:
            return self._plans[request]
        plan = Plan(self.blueprint, *request)
        if len(self._plans) < _REMEMBERED_PLANS:
            self._plans[request] = plan
        return plan
