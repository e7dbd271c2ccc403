"""An ONNX graph in 8-bit integers, with results that do not depend on the batch.

Matrix products get a fixed input scale. ONNX Runtime's only quantized LSTM takes its scales from
the least and greatest value in the batch, so those are pinned instead:

- the input is clipped to a fixed range, and gains two columns that hold the range's ends;
- the state gains two units with wide-open gates. After ``t`` words they hold ``±tanh(t)``, which
  no other unit can exceed.

No weight reads the extra columns or units.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import NodeProto, helper, numpy_helper

from jmt.features.graphs import prune

_RUNTIME = "com.microsoft"
_LARGEST_WEIGHT = 63
"""With 7 bits, the pairwise sums of processors without VNNI cannot overflow."""

_OPEN = 30.0
"""A bias that saturates a gate."""


def quantize(model: onnx.ModelProto, calibration: Mapping[str, np.ndarray]) -> None:
    """Rewrite a graph in place, with the ranges that its values have for the given inputs."""
    graph = model.graph
    writer = _Writer(graph)
    nodes = list(graph.node)
    costly = [node for node in nodes if _is_costly(node, writer.weights)]
    bounds = _measure(model, sorted({node.input[0] for node in costly}), calibration)
    biases = _find_biases(nodes)
    for node in nodes:
        if node.output[0] in writer.written:
            continue
        if not _is_costly(node, writer.weights):
            writer.nodes.append(node)
        elif node.op_type == "LSTM":
            _write_lstm(writer, node, bounds[node.input[0]])
        else:
            _write_product(writer, node, bounds[node.input[0]], biases.get(node.output[0]))
    del graph.node[:]
    graph.node.extend(writer.nodes)
    model.opset_import.append(helper.make_opsetid(_RUNTIME, 1))
    model.CopyFrom(prune(model, graph.output))


def _is_costly(node: NodeProto, weights: Mapping[str, np.ndarray]) -> bool:
    return node.op_type in ("LSTM", "MatMul") and node.input[1] in weights


def _find_biases(nodes: list[NodeProto]) -> dict[str, NodeProto]:
    """The nodes that add a bias, by the name of what they add it to."""
    return {
        node.input[1]: node
        for node in nodes
        if node.op_type == "Add" and node.input[0].endswith(".bias")
    }


def _measure(
    model: onnx.ModelProto, names: list[str], inputs: Mapping[str, np.ndarray]
) -> dict[str, float]:
    """The greatest magnitude that each named value takes."""
    probe = onnx.ModelProto()
    probe.CopyFrom(model)
    known = {value.name for value in probe.graph.output}
    probe.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names if name not in known)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(probe.SerializeToString(), options)
    values = session.run(names, {value.name: inputs[value.name] for value in session.get_inputs()})
    return {name: float(abs(value).max()) or 1.0 for name, value in zip(names, values, strict=True)}


class _Writer:
    """Collects a graph's new nodes and constants."""

    def __init__(self, graph: onnx.GraphProto) -> None:
        self._graph = graph
        self.written: set[str] = set()
        self.nodes: list[NodeProto] = []
        self.weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
        for node in graph.node:  # The exporter stores equal weights once.
            if node.op_type == "Identity" and node.input[0] in self.weights:
                self.weights[node.output[0]] = self.weights[node.input[0]]

    def add(self, operator: str, *inputs: Any, output: str | None = None, **settings: Any) -> str:
        """Append a node whose inputs are names or constants, and return its output's name."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = output or f"int8/{len(self.nodes)}"
        self.written.add(output)
        self.nodes.append(helper.make_node(operator, names, [output], **settings))
        return output

    def _constant(self, value: Any) -> str:
        name = f"int8/constant{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
        return name


def _write_product(writer: _Writer, node: NodeProto, bound: float, bias: NodeProto | None) -> None:
    weights, scales = _round_columns(writer.weights[node.input[1]])
    step, zero = np.float32(bound / 127), np.uint8(128)
    rounded = writer.add("QuantizeLinear", node.input[0], step, zero)
    operands = (rounded, weights, step, scales, zero, "", bias.input[0] if bias else "")
    writer.add("MatMulIntegerToFloat", *operands, output=(bias or node).output[0], domain=_RUNTIME)


def _write_lstm(writer: _Writer, node: NodeProto, bound: float) -> None:
    """A BiLSTM from a zero state. ONNX orders the gates input, output, forget, candidate."""
    input_weights, state_weights, biases = (writer.weights[name] for name in node.input[1:4])
    units = state_weights.shape[-1]

    def widened(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        padded = np.pad(weights.reshape(2, 4, units, -1), [(0, 0), (0, 0), (0, 2), (0, 2)])
        return _round_columns(padded.reshape(2, 4 * (units + 2), -1).transpose(0, 2, 1))

    (inputs, input_scales), (states, state_scales) = widened(input_weights), widened(state_weights)
    biases = np.pad(biases.reshape(2, 8, units), [(0, 0), (0, 0), (0, 2)])
    biases[:, :4, units:] = _OPEN
    biases[:, 3, -1] = -_OPEN
    zeros = np.zeros(input_scales.shape, np.int8)

    ends = np.array([-bound, bound], np.float32)
    shape = writer.add("Concat", writer.add("Shape", node.input[0], end=2), [2], axis=0)
    clipped = writer.add("Clip", node.input[0], *ends)
    pinned = writer.add("Concat", clipped, writer.add("Expand", ends, shape), axis=2)
    operands = (pinned, inputs, states, biases.reshape(2, -1), node.input[4], "", "", "")
    result = writer.add(
        "DynamicQuantizeLSTM",
        *(*operands, input_scales, zeros, state_scales, zeros),
        direction="bidirectional",
        hidden_size=units + 2,
        domain=_RUNTIME,
    )
    writer.add("Slice", result, [0], [units], [3], output=node.output[0])


def _round_columns(weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(..., inputs, outputs) weights as integers, and the (..., outputs) scales to restore them."""
    scales = np.maximum(abs(weights).max(axis=-2), 1e-12) / _LARGEST_WEIGHT
    return np.round(weights / scales[..., None, :]).astype(np.int8), scales.astype(np.float32)
