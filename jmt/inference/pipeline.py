"""A stream of examples through the network: pooled, batched by length, decoded, kept in order."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import chain
from typing import Protocol, TypeVar

import numpy as np

from jmt.corpus.sentence import Example, Pair, Sentence
from jmt.features.batching import cut_batches
from jmt.features.blueprint import VECTOR, Blueprint
from jmt.tasks.base import Arrays

ExampleType = TypeVar("ExampleType", bound=Sentence | Pair)
Stages = Sequence[Sequence[str]]
"""Requests that are run one after another: see ``Blueprint.stages``."""

_BATCH_WORDS = 1000
_FIRST_POOL_WORDS, _POOL_WORDS = 500, 32_000
"""The first pool is small, for a quick first result; later ones are large, for little padding."""


class Backend(Protocol):
    @property
    def workers(self) -> int:
        """How many batches to run side by side."""

    def score(self, batch: Arrays, request: Collection[str]) -> dict[str, Arrays]:
        """The outputs of each requested head."""

    def rescore(self, task: str, inputs: Arrays) -> np.ndarray:
        """The output of a head's second stage."""


class Pipeline:
    def __init__(self, blueprint: Blueprint, backend: Backend) -> None:
        self._blueprint, self._backend = blueprint, backend

    def run(self, examples: Iterable[ExampleType], stages: Stages) -> Iterator[ExampleType]:
        """Write the requested tasks' decisions into the examples, and yield those in order."""
        pools = _pools(examples)
        for pool in pools:
            batches = _batches(pool)
            if self._backend.workers > 1 and len(batches) > 1:
                yield from self._run_side_by_side(chain([pool], pools), stages)
                return
            for batch in batches:
                self._run_batch(batch, stages)
            yield from pool

    def _run_side_by_side(
        self, pools: Iterable[list[ExampleType]], stages: Stages
    ) -> Iterator[ExampleType]:
        """Keep the workers on the next pool while the caller takes this one."""
        executor = ThreadPoolExecutor(self._backend.workers)
        started: deque[tuple[list[ExampleType], list[Future[None]]]] = deque()
        try:
            for pool in pools:
                jobs = [executor.submit(self._run_batch, batch, stages) for batch in _batches(pool)]
                started.append((pool, jobs))
                if len(started) > 1:
                    yield from _finished(*started.popleft())
            yield from _finished(*started.popleft())
        finally:
            executor.shutdown(cancel_futures=True)

    def _run_batch(self, examples: Sequence[Example], stages: Stages) -> None:
        for request in stages:
            task = self._blueprint.tasks.get(request[0])
            if task and task.unit == "frame":
                sentences = [sentence for example in examples for sentence in example.sentences]
                for batch in _batches(task.instances(sentences)):
                    self._run_stage(batch, request)
            else:
                self._run_stage(examples, request)

    def _run_stage(self, examples: Sequence[Example], request: Sequence[str]) -> None:
        batch = self._blueprint.featurize(examples)
        outputs = self._backend.score(batch, request)
        sentences = [sentence for example in examples for sentence in example.sentences]
        for name in request:
            if name == VECTOR:
                for sentence, vector in zip(sentences, outputs[name]["vectors"], strict=True):
                    sentence.vector = vector.copy()
                continue
            task = self._blueprint.tasks[name]
            rescore = partial(self._backend.rescore, name)
            labelled = examples if task.unit == "pair" else sentences
            task.decode(outputs[name], batch["lengths"], labelled, rescore)


def _pools(examples: Iterable[ExampleType]) -> Iterator[list[ExampleType]]:
    pool: list[ExampleType] = []
    words, limit = 0, _FIRST_POOL_WORDS
    for example in examples:
        pool.append(example)
        words += 1 + sum(len(sentence.words) for sentence in example.sentences)
        if words >= limit:
            yield pool
            pool, words, limit = [], 0, min(8 * limit, _POOL_WORDS)
    if pool:
        yield pool


def _batches(pool: Sequence[Example]) -> list[list[Example]]:
    """Examples with an empty sentence are in none."""
    filled = [example for example in pool if all(row.words for row in example.sentences)]
    return list(cut_batches(filled, _BATCH_WORDS))


def _finished(pool: list[ExampleType], jobs: list[Future[None]]) -> list[ExampleType]:
    for job in jobs:
        job.result()
    return pool
