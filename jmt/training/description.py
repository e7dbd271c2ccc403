"""A network's graph, in the terms of the reports."""

from jmt.config.layers import Layer
from jmt.features.topology import Part
from jmt.model.network import Network
from jmt.reports.diagram import Node


def describe_graph(network: Network) -> list[Node]:
    blueprint = network.blueprint
    nodes = []
    for part in blueprint.plan(blueprint.tasks):
        name, size = part.name, _size(network, part)
        if part.kind == "embeddings":
            kind, rows = blueprint.embeddings[name].type, blueprint.lexicons[name].size
            text = f"{kind}, {rows:,} × {network.module(part).width}"
            nodes.append(Node(name, "embedding", text, [], [], size))
        elif part.kind == "layers":
            layer = blueprint.layers[name]
            nodes.append(Node(name, "layer", _describe(layer), layer.inputs, layer.labels, size))
        elif part.kind == "heads":
            settings, labels = blueprint.tasks[name].settings, blueprint.tasks[name].labels
            text = f"{settings.type}, {len(labels)} labels"
            nodes.append(Node(name, "task", text, [settings.layer], settings.labels, size))
    return nodes


def _size(network: Network, part: Part) -> int:
    return sum(tensor.numel() for tensor in network.module(part).state_dict().values())


def _describe(layer: Layer) -> str:
    if layer.tree:
        leaves = _describe(layer.model_copy(update={"tree": None}))
        return f"{layer.tree.order} Tree-LSTM on {leaves}"
    if layer.type == "projection":
        return f"projection to {2 * layer.units}"
    depth = f"{layer.depth} × " * (layer.depth > 1)
    kind = {"residual": "residual BiLSTM", "lstm": "BiLSTM", "gru": "BiGRU"}[layer.type]
    return f"{depth}{kind}, {layer.units} units{', highway' * layer.highway}"
