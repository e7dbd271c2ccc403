"""``jmt export``."""

from pathlib import Path
from typing import Annotated

from typer import Option

from jmt.cli import options


def export(
    source: options.ModelFolder = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="A new or empty folder. By default, onnx/ in the model's."),
    ] = None,
) -> None:
    """Write a model as self-contained ONNX graphs.

    They run in ONNX Runtime, from any language.
    """
    from jmt.features.hub import find_model
    from jmt.inference.standalone import write_standalone

    folder = find_model(source)
    out = out or folder / "onnx"
    write_standalone(folder, out)
    print(out)
