"""Scores from the exported graphs: the default on a CPU, and it needs no torch."""

import json
import zlib
from collections.abc import Collection
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from safetensors import safe_open

from jmt.features.blueprint import VECTOR, Blueprint
from jmt.features.folder import GRAPHS, WEIGHTS
from jmt.features.graphs import (
    SENTENCE_GRAPH,
    WHOLE_GRAPH,
    cut_graph,
    rescore_graph,
    split_output_name,
    table_names,
)
from jmt.files import reading
from jmt.tasks.base import Arrays


class Graph:
    """One thread runs each call: batches side by side scale better than a split batch."""

    def __init__(self, serialized: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # It would keep a plan for each shape of batch.
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            serialized,
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # Fused, it is five times slower.
        )
        self._inputs = [value.name for value in self._session.get_inputs()]
        self._outputs = [value.name for value in self._session.get_outputs()]

    def __call__(self, arrays: Arrays) -> dict[str, np.ndarray]:
        results = self._session.run(self._outputs, {name: arrays[name] for name in self._inputs})
        return dict(zip(self._outputs, results, strict=True))


class OnnxBackend:
    """Reads all its files at once, so that a model in use does not depend on its folder."""

    def __init__(self, blueprint: Blueprint, folder: Path, workers: int) -> None:
        self.workers = workers
        self._blueprint = blueprint
        self._files, self._tables = read_graphs(folder), read_tables(blueprint, folder)
        self.__setstate__({})

    def __getstate__(self) -> dict[str, Any]:
        """Sessions cannot travel to another process. They are opened there when needed."""
        return {key: value for key, value in vars(self).items() if not callable(value)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._graph_of_file = cache(lambda name: Graph(self._files[name]))
        self._graph_of_request = lru_cache(8)(self._find_graph)

    def score(self, batch: Arrays, request: Collection[str]) -> dict[str, Arrays]:
        outputs: dict[str, Any] = {task: {} for task in request}
        graph = self._graph_of_request(frozenset(request))
        for name, values in graph({**batch, **self._tables}).items():
            task, key = split_output_name(name)
            if task in outputs:
                outputs[task][key] = values
        return outputs

    def rescore(self, task: str, inputs: Arrays) -> np.ndarray:
        return self._graph_of_file(rescore_graph(task))(inputs)["scores"]

    def _find_graph(self, request: frozenset[str]) -> Graph:
        """A stored graph serves if it computes no more than the request needs."""
        blueprint = self._blueprint
        needed = blueprint.plan(request)
        if VECTOR not in request and needed == blueprint.plan(blueprint.sentence_tasks):
            return self._graph_of_file(SENTENCE_GRAPH)
        if needed == blueprint.plan(blueprint.tasks):
            return self._graph_of_file(WHOLE_GRAPH)
        import onnx

        whole = onnx.load_from_string(self._files[WHOLE_GRAPH])
        return Graph(cut_graph(whole, request).SerializeToString())


def read_graphs(folder: Path) -> dict[str, bytes]:
    """The contents of each ONNX file, checked now, since it is parsed only when first needed."""
    with reading(folder / GRAPHS) as path:
        checksums = dict(json.loads(path.read_bytes()))
    files = {}
    for name, checksum in checksums.items():
        with reading(folder / Path(name).name) as path:
            files[path.name] = path.read_bytes()
            if zlib.crc32(files[path.name]) != checksum:
                raise ValueError("its checksum differs")
    return files


def read_tables(blueprint: Blueprint, folder: Path) -> dict[str, np.ndarray]:
    with reading(folder / WEIGHTS) as path, safe_open(path, "numpy") as weights:
        tables = {name: weights.get_tensor(name) for name in table_names(blueprint)}
    return {
        name: table.astype(np.float32) if table.dtype == np.float16 else table
        for name, table in tables.items()
    }
