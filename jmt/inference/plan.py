"""A checked request: which tasks run, in which stages, and what a sentence must bring for them."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

from jmt.config.section import unknown_name
from jmt.corpus.records import to_sentence
from jmt.corpus.sentence import Pair, Sentence
from jmt.errors import UserError
from jmt.features.blueprint import VECTOR, Blueprint
from jmt.tasks.base import is_one_per_word

SentenceLike = str | Sequence[str] | Sentence
"""One sentence: its text, its words, or a ``Sentence``, whose labels are never read."""

PairLike = tuple[SentenceLike, SentenceLike] | Pair | Mapping[str, SentenceLike]


class Plan:
    """Made once for a request, so that little is left to do for each sentence.

    Attributes:
        tasks: Those that were asked for, and those that supply them.
        features: The features that the input must give.
        needy: The tasks for which the input must give more than words.
        table_layouts: Those of the model's training tables of pairs, or else of sentences.
    """

    def __init__(
        self, blueprint: Blueprint, wanted: Sequence[str] | None, vectors: bool, of_pairs: bool
    ) -> None:
        self.stages = blueprint.stages(_request(blueprint, wanted, vectors, of_pairs))
        names = [name for stage in self.stages for name in stage]
        self.tasks = [task for name, task in blueprint.tasks.items() if name in names]
        self.features = blueprint.given_features(names)
        self.needy = [
            task
            for task in self.tasks
            if blueprint.given_features([task.name])
            or (task.unit == "frame" and not task.suppliers)
        ]
        unit = "pair" if of_pairs else "sentence"
        self.table_layouts = [own.settings for own in blueprint.tasks.values() if own.unit == unit]
        self._frame_tasks = {task.name: task for task in self.tasks if task.unit == "frame"}
        parsers = [task.name for task in self.tasks if task.unit == "tree"]
        if len(parsers) > 1:
            raise UserError(f"a sentence holds one tree: ask for one of {', '.join(parsers)}")

    def blank(self, item: SentenceLike, place: str) -> Sentence:
        """A new sentence for the tasks to write into."""
        sentence = to_sentence(item, place)
        if not sentence.words:
            self._fill_empty(sentence)
        elif self.features or self._frame_tasks or sentence.features or sentence.frames:
            self._take_given(sentence, place)
        return sentence

    def blank_pair(self, item: PairLike, place: str) -> Pair:
        first, second = (self.blank(side, place) for side in _sides(item, place))
        return Pair(first, second, line=item.line if isinstance(item, Pair) else None)

    def _fill_empty(self, sentence: Sentence) -> None:
        """It skips the network, but has the keys of any other."""
        sentence.tags = {task.name: [] for task in self.tasks if task.unit == "word"}
        sentence.frames = {name: [] for name in self._frame_tasks}
        if any(task.unit == "tree" for task in self.tasks):
            sentence.heads, sentence.relations = [], []

    def _take_given(self, sentence: Sentence, place: str) -> None:
        """Check its features and frames, and drop the frames that no task will label."""
        for name in (*self.features, *sentence.features):
            if not is_one_per_word(sentence.features.get(name), str, sentence):
                raise UserError(f"{place}: expected features[{name!r}], a string for each word")
        for task in self._frame_tasks.values():
            if cause := task.lacks(sentence):
                raise UserError(f"{place}: {cause}")
        for name in sentence.frames.keys() - self._frame_tasks.keys():
            del sentence.frames[name]


def _sides(item: Any, place: str) -> Sequence[SentenceLike]:
    if isinstance(item, Pair):
        return item.sentences
    if isinstance(item, Mapping):
        if "first" not in item or "second" not in item:
            raise UserError(f"{place}: a dict needs the keys first and second, not {list(item)}")
        return item["first"], item["second"]
    is_ordered = isinstance(item, Iterable) and not isinstance(item, str | Set)
    sides = tuple(item) if is_ordered else ()
    if len(sides) != 2:
        raise UserError(f"{place}: expected two sentences, not {item!r:.80}")
    return sides


def _request(
    blueprint: Blueprint, wanted: Sequence[str] | None, vectors: bool, of_pairs: bool
) -> list[str]:
    tasks = list(blueprint.tasks)
    if of_pairs and tasks == blueprint.sentence_tasks:
        raise UserError(f"this model has no task for pairs, only {', '.join(tasks)}")
    usable = tasks if of_pairs else blueprint.sentence_tasks
    for name in wanted or ():
        if name not in tasks:
            raise unknown_name("tasks", name, "task", tasks)
        if name not in usable:
            raise UserError(f"the task {name} needs a pair of sentences")
    request = [name for name in usable if wanted is None or name in wanted]
    if not (request or vectors):
        which = "this model has" if usable else "for pairs, this model has"
        raise UserError(f"no task to run; {which} {', '.join(tasks)}")
    return [*request, VECTOR] if vectors else request
