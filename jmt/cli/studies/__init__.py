"""``jmt study``: one subcommand for each study."""

from importlib import import_module
from pkgutil import iter_modules

import typer

study = typer.Typer(help="Run an experiment of many runs. It resumes.", no_args_is_help=True)
for module in iter_modules(__path__):
    if module.name != "options":
        study.command()(getattr(import_module(f"{__name__}.{module.name}"), module.name))
