"""Options that several commands share."""

from typing import Annotated, Literal

from typer import Option

ModelFolder = Annotated[
    str | None,
    Option(
        "--model",
        metavar="DIR",
        help="A model folder or an id on the model hub. By default, the newest finished run.",
    ),
]
Tasks = Annotated[
    list[str] | None, Option("--task", metavar="NAME", help="Only this task. May be repeated.")
]
Threads = Annotated[
    int | None, Option(min=1, metavar="N", help="Cores to use. By default all, up to four.")
]
Device = Annotated[str, Option(metavar="D", help="Where to compute, such as cuda.")]
Backend = Annotated[
    Literal["onnx", "torch"] | None,
    Option(help="The exported graphs (the default on a CPU), or torch."),
]
Overrides = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change a setting, as in training.epochs=5."),
]
