"""The loaded model that users call."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from jmt.config.section import unknown_name
from jmt.corpus.records import to_sentence
from jmt.corpus.sentence import Document, Pair, Sentence
from jmt.corpus.tokenizer import split_text
from jmt.errors import UserError
from jmt.features.blueprint import VECTOR, Blueprint
from jmt.inference.pipeline import Backend, Pipeline, Stages
from jmt.tasks.base import Task, is_one_per_word

SentenceLike = str | Sequence[str] | Sentence
"""One sentence: its text, its words, or a ``Sentence``, whose labels are never read."""

_REMEMBERED_PLANS = 100


class _Plan(NamedTuple):
    """What runs for a request, and the features that the input must give for that."""

    stages: Stages
    tasks: list[Task[Any]]
    features: list[str]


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
        self._plans: dict[object, _Plan] = {}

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
        plan = self._plan(tasks, vectors, of_pairs=False)
        blanks = (_blank(item, f"sentence {at}", plan) for at, item in enumerate(sentences, 1))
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
        pairs: Iterable[tuple[SentenceLike, SentenceLike] | Pair],
        tasks: Iterable[str] | None = None,
        vectors: bool = False,
    ) -> Iterator[Pair]:
        """Lazily ``compare`` many pairs, in order. One with an empty sentence gets no results."""
        if not self.pair_tasks:
            raise UserError(f"this model has no task for pairs, only {', '.join(self.tasks)}")
        plan = self._plan(tasks, vectors, of_pairs=True)
        blanks = (_blank_pair(item, f"pair {at}", plan) for at, item in enumerate(pairs, 1))
        return self._pipeline.run(blanks, plan.stages)

    def _plan(self, tasks: Iterable[str] | None, vectors: bool, of_pairs: bool) -> _Plan:
        wanted = None if tasks is None else (tasks,) if isinstance(tasks, str) else tuple(tasks)
        if (key := (wanted, vectors, of_pairs)) not in self._plans:
            if len(self._plans) > _REMEMBERED_PLANS:
                self._plans = {}
            usable = self.tasks if of_pairs else self.blueprint.sentence_tasks
            stages = self.blueprint.stages(self._request(wanted, usable, vectors))
            run = [name for stage in stages for name in stage]
            tasks_run = [task for name, task in self.blueprint.tasks.items() if name in run]
            parsers = [task.name for task in tasks_run if task.unit == "tree"]
            if len(parsers) > 1:
                raise UserError(f"a sentence holds one tree: ask for one of {', '.join(parsers)}")
            plan = self._plans[key] = _Plan(stages, tasks_run, self.blueprint.given_features(run))
            return plan
        return self._plans[key]

    def _request(self, wanted: Sequence[str] | None, usable: list[str], vectors: bool) -> list[str]:
        for name in wanted or ():
            if name not in self.tasks:
                raise unknown_name("tasks", name, "task", self.tasks)
            if name not in usable:
                raise UserError(f"the task {name} needs a pair of sentences")
        request = [name for name in usable if wanted is None or name in wanted]
        if not (request or vectors):
            raise UserError(f"no task to run; for pairs, this model has {', '.join(self.tasks)}")
        return [*request, VECTOR] if vectors else request


def _blank(item: SentenceLike, place: str, plan: _Plan) -> Sentence:
    sentence = to_sentence(item, place)
    if not sentence.words:  # It skips the network, but has the keys of any other.
        for task in plan.tasks:
            if task.unit == "word":
                sentence.tags[task.name] = []
            elif task.unit == "tree":
                sentence.heads, sentence.relations = [], []
            elif task.unit == "frame":
                sentence.frames[task.name] = []
        return sentence
    for name in plan.features:
        if not is_one_per_word(sentence.features.get(name), str, sentence):
            raise UserError(f"{place}: this model needs features[{name!r}], a string for each word")
    for task in plan.tasks:
        if cause := task.lacks(sentence):
            raise UserError(f"{place}: {cause}")
    if sentence.frames:
        sentence.frames = {
            t.name: sentence.frames[t.name] for t in plan.tasks if t.name in sentence.frames
        }
    return sentence


def _blank_pair(item: tuple[SentenceLike, SentenceLike] | Pair, place: str, plan: _Plan) -> Pair:
    sides = item.sentences if isinstance(item, Pair) else item
    if isinstance(sides, str) or len(sides) != 2:
        raise UserError(f"{place}: expected two sentences, not {item!r:.80}")
    first, second = (_blank(side, place, plan) for side in sides)
    return Pair(first, second, line=item.line if isinstance(item, Pair) else None)
