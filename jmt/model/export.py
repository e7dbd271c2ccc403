"""The fast path: the network's own modules, traced to ONNX."""

import io
import json
import math
import random
import re
import warnings
import zlib
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from jmt.config.embeddings import Transformer
from jmt.corpus.sentence import Example, Sentence
from jmt.features.blueprint import VECTOR
from jmt.features.folder import GRAPHS
from jmt.features.graphs import (
    SENTENCE_GRAPH,
    WHOLE_GRAPH,
    cut_graph,
    output_name,
    prune,
    rescore_graph,
    table_names,
)
from jmt.files import write_atomically
from jmt.model.heads.base import Head, Tensors
from jmt.model.network import Network
from jmt.model.quantization import quantize

_OPSET = 18
_CALIBRATION_SENTENCES = 128


def can_export(network: Network) -> bool:
    """Python cuts a transformer's windows and steps through a tree, so these run in torch."""
    blueprint = network.blueprint
    has_transformer = any(isinstance(own, Transformer) for own in blueprint.embeddings.values())
    return not (has_transformer or blueprint.trees(blueprint.tasks))


def export_model(
    network: Network, folder: Path, calibration: Sequence[Sequence[Example]] | None
) -> None:
    """Write the graphs in int8, with ranges from some sets of examples; with none, in float32.

    The embedding tables become inputs of the graphs, so that the folder holds them only once.
    """
    blueprint = network.blueprint
    request = [*blueprint.tasks, VECTOR]
    batch = network.tensors(blueprint.featurize(_sample(calibration or [])))

    def score(inputs: Tensors) -> Tensors:
        return {
            output_name(task, key): tensor
            for task, outputs in network(inputs, request).items()
            for key, tensor in outputs.items()
        }

    stages: dict[str, tuple[Callable[[Tensors], Tensors], Tensors]] = {WHOLE_GRAPH: (score, batch)}
    with torch.no_grad():
        for task, outputs in network(batch, list(blueprint.tasks)).items():
            head = network.head(task)
            if inputs := head.rescore_example(outputs):
                stages[rescore_graph(task)] = (partial(_rescore, head), inputs)

    graphs = {}
    for name, (function, inputs) in stages.items():
        graphs[name] = _trace(network, function, inputs)
        if calibration is not None:
            quantize(graphs[name], {key: tensor.numpy() for key, tensor in inputs.items()})
    _take_tables_out(graphs[WHOLE_GRAPH].graph, table_names(blueprint))
    if blueprint.sentence_tasks:
        graphs[SENTENCE_GRAPH] = cut_graph(graphs[WHOLE_GRAPH], blueprint.sentence_tasks)

    files = {name: graph.SerializeToString() for name, graph in graphs.items()}
    for name, content in files.items():
        write_atomically(folder / name, content)
    checksums = {name: zlib.crc32(content) for name, content in files.items()}
    write_atomically(folder / GRAPHS, json.dumps(checksums, indent=1))


def _rescore(head: Head, inputs: Tensors) -> Tensors:
    return {"scores": head.rescore(inputs)}


def _sample(sets: Sequence[Sequence[Example]]) -> list[Sentence]:
    """An even number of sentences, since pair heads read rows two by two."""
    generator = random.Random(0)
    sentences = [Sentence(["Two", "rows", "."]), Sentence(["of", "unequal", "length", "!"])]
    for examples in sets:
        drawn = generator.choices(examples, k=2 * math.ceil(_CALIBRATION_SENTENCES / len(sets) / 2))
        sentences += [_shortened(example.sentences[0]) for example in drawn]
    return sentences


def _shortened(sentence: Sentence, length: int = 40) -> Sentence:
    heads = [min(max(head, 0), length) for head in (sentence.heads or [])[:length]]
    features = {name: values[:length] for name, values in sentence.features.items()}
    return Sentence(sentence.words[:length], heads=heads, features=features)


class _Stage(nn.Module):
    """A function of named tensors, in the positional form that the exporter wants."""

    def __init__(self, network: Network, function: Callable[[Tensors], Tensors], names: list[str]):
        super().__init__()
        self.network, self.function, self.names = network, function, names

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(self.function(dict(zip(self.names, inputs, strict=True))).values())


@torch.no_grad()
def _trace(
    network: Network, function: Callable[[Tensors], Tensors], inputs: Tensors
) -> onnx.ModelProto:
    outputs = function(inputs)
    free_axes = {
        name: {axis: f"{name}_{axis}" for axis in range(tensor.dim())}
        for name, tensor in {**inputs, **outputs}.items()
    }
    file = io.BytesIO()
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.register_custom_op_symbolic("aten::index_add", _add_rows, _OPSET)
        # The tracing exporter keeps an LSTM one operator at any length, and takes a second.
        torch.onnx.export(
            _Stage(network, function, list(inputs)).eval(),
            tuple(inputs.values()),
            file,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes=free_axes,
            opset_version=_OPSET,
            dynamo=False,
        )
    model = onnx.load_from_string(file.getvalue())
    for value, name in zip(model.graph.output, outputs, strict=True):
        if value.name != name:  # An output that is a constant loses its name.
            model.graph.node.append(onnx.helper.make_node("Identity", [value.name], [name]))
            value.name = name
    return _with_lengths(model)


def _with_lengths(model: onnx.ModelProto) -> onnx.ModelProto:
    """Tell each RNN where its rows end, and let it start from its default state of zeros.

    The rows of one inside an embedding are words; the tracer names a node after its module.
    """
    sources = set()
    for node in model.graph.node:
        if node.op_type in ("LSTM", "GRU"):
            embedding = re.search(r"/embeddings/([\w-]+)/reader/", node.name)
            sources.add(source := f"{embedding[1]}.counts" if embedding else "lengths")
            node.input[4:] = [f"{source}32"]
    for source in sorted(sources):
        cast = onnx.helper.make_node("Cast", [source], [f"{source}32"], to=onnx.TensorProto.INT32)
        model.graph.node.insert(0, cast)
    return prune(model, model.graph.output)


def _add_rows(graph: Any, sums: Any, axis: Any, owners: Any, rows: Any, scale: Any) -> Any:
    """``index_add`` on the first axis. Torch's own translation fails where an index repeats."""
    column = graph.op("Unsqueeze", owners, graph.op("Constant", value_t=torch.tensor([1])))
    return graph.op("ScatterND", sums, column, rows, reduction_s="add")


def _take_tables_out(graph: onnx.GraphProto, names: Sequence[str]) -> None:
    """Turn each table from a constant into an input."""
    stored = {tensor.name: tensor for tensor in graph.initializer}
    for name in names:
        table = stored[f"network.{name}"]
        graph.input.append(onnx.helper.make_tensor_value_info(name, table.data_type, table.dims))
        for node in graph.node:
            node.input[:] = [name if source == table.name else source for source in node.input]
        graph.initializer.remove(table)
