"""``jmt serve``."""

from typing import Annotated

from typer import Option

from jmt.cli import options
from jmt.extras import require_extra


def serve(
    folder: options.ModelFolder = None,
    host: Annotated[
        str, Option(metavar="H", help="The address to listen on. Only this machine, by default.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, metavar="P", help="The port.")] = 8000,
    max_bytes: Annotated[
        int, Option(min=1, metavar="N", help="The largest request to accept.")
    ] = 250_000,
    threads: options.Threads = None,
    device: options.Device = "cpu",
) -> None:
    """Serve a model: a JSON API, and a page on which to try sentences."""
    require_extra("serve")
    from jmt.inference import server
    from jmt.inference.loading import load

    server.serve(load(folder, threads=threads, device=device), host, port, max_bytes)
