"""How a model's ONNX graphs name their files, inputs and outputs."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

from jmt.features.blueprint import Blueprint

if TYPE_CHECKING:
    from onnx import ModelProto, ValueInfoProto

WHOLE_GRAPH = "network.onnx"
"""Scores every task, and gives sentence vectors."""

SENTENCE_GRAPH = "sentences.onnx"
"""The part of it for the tasks on one sentence, cut out in advance for a quick start."""


def rescore_graph(task: str) -> str:
    return f"{task}.rescore.onnx"


def table_names(blueprint: Blueprint) -> list[str]:
    """The embedding tables, as the weights file names them. The graphs take them as inputs."""
    parts = blueprint.plan(blueprint.tasks)
    return [f"{part}.table" for part in parts if part.kind == "embeddings"]


def output_name(task: str, key: str) -> str:
    return f"{task}:{key}"


def split_output_name(name: str) -> tuple[str, str]:
    task, _, key = name.partition(":")
    return task, key


def cut_graph(whole: "ModelProto", request: Collection[str]) -> "ModelProto":
    """Keep what some tasks need. ONNX Runtime runs all of a graph, whatever it is asked for."""
    outputs = [value for value in whole.graph.output if split_output_name(value.name)[0] in request]
    return prune(whole, outputs)


def prune(model: "ModelProto", outputs: Sequence["ValueInfoProto"]) -> "ModelProto":
    """A copy with only these outputs, and only the nodes, inputs and weights that they need."""
    from onnx import helper  # It takes half a second, and the usual requests do without it.

    needed = {value.name for value in outputs}
    nodes = []
    for node in reversed(model.graph.node):
        if needed.intersection(filter(None, node.output)):
            needed.update(node.input)
            nodes.append(node)
    inputs = [value for value in model.graph.input if value.name in needed]
    weights = [tensor for tensor in model.graph.initializer if tensor.name in needed]
    graph = helper.make_graph(nodes[::-1], model.graph.name, inputs, outputs, weights)
    return helper.make_model(graph, opset_imports=model.opset_import, ir_version=model.ir_version)
