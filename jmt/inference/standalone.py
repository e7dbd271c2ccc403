"""A model's graphs for use outside jmt: the same ones, with their embedding tables put back in."""

from pathlib import Path

import onnx

from jmt.errors import UserError
from jmt.features.folder import read_blueprint, require_graphs, write_blueprint
from jmt.files import write_atomically
from jmt.inference.onnx_backend import read_graphs, read_tables


def write_standalone(folder: Path, out: Path) -> None:
    """Write the graphs, the lexicons that make their inputs, and the manifest with the labels."""
    blueprint = read_blueprint(folder)
    require_graphs(folder)
    graphs, tables = read_graphs(folder), read_tables(blueprint, folder)
    out.mkdir(parents=True, exist_ok=True)
    if any(out.iterdir()):
        raise UserError(f"{out}: it holds other files; choose a new or empty folder for --out")
    for name, serialized in graphs.items():
        model = onnx.load_from_string(serialized)
        for value in [value for value in model.graph.input if value.name in tables]:
            model.graph.input.remove(value)
            table = onnx.numpy_helper.from_array(tables[value.name], value.name)
            model.graph.initializer.append(table)
        _add_rows_in_turn(model.graph)
        write_atomically(out / name, model.SerializeToString())
    write_blueprint(blueprint, out)


def _add_rows_in_turn(graph: onnx.GraphProto) -> None:
    """On several threads, ONNX Runtime's ScatterND loses sums where an index repeats.

    jmt runs each graph on one thread. Others may not, so they get the slower ScatterElements.
    """
    make_node, nodes = onnx.helper.make_node, []
    for node in graph.node:
        if node.op_type == "ScatterND" and any(each.s == b"add" for each in node.attribute):
            (sums, column, rows), (output,) = node.input, node.output
            shape, places = f"{output}/shape", f"{output}/places"
            nodes += [
                make_node("Shape", [rows], [shape]),
                make_node("Expand", [column, shape], [places]),
                make_node("ScatterElements", [sums, places, rows], [output], reduction="add"),
            ]
        else:
            nodes.append(node)
    graph.CopyFrom(
        onnx.helper.make_graph(nodes, graph.name, graph.input, graph.output, graph.initializer)
    )
