"""``jmt export``."""

from pathlib import Path
from typing import Annotated

from typer import Option

from jmt.cli import options


def export(
    folder: options.ModelFolder = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="A new or empty folder. By default, onnx/ in the model's."),
    ] = None,
) -> None:
    """Write a model as self-contained ONNX graphs, for ONNX Runtime in any language."""
    from jmt.features.runs import newest_finished_run
    from jmt.inference.standalone import write_standalone

    folder = folder or newest_finished_run()
    out = out or folder / "onnx"
    write_standalone(folder, out)
    print(out)
