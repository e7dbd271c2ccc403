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
        write_atomically(out / name, model.SerializeToString())
    write_blueprint(blueprint, out)
