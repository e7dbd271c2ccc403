"""``jmt study``: one subcommand for each study."""

import typer

from jmt.cli.studies import metaphor, pairs, paper, trees, unreal

study = typer.Typer(help="Run an experiment of many runs. It resumes.", no_args_is_help=True)
for command in (paper.paper, pairs.pairs, trees.trees, metaphor.metaphor, unreal.unreal):
    study.command()(command)
