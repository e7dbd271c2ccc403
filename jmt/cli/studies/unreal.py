"""``jmt study unreal``."""

from typing import Annotated, Any

from typer import Option

from jmt.cli.studies.options import Jobs, Out, Quick, Seeds, show, study_folder
from jmt.extras import require_extra

_QUICK = {"environment": "MiniGrid-Empty-5x5-v0", "steps": 1600, "window": 20}


def unreal(
    environment: Annotated[
        str | None,
        Option(
            metavar="ID",
            help="A MiniGrid task, an Atari game such as ALE/Pong-v5, or any Gymnasium environment "
            "with RGB pictures and discrete actions. By default MiniGrid-DoorKey-5x5-v0.",
        ),
    ] = None,
    steps: Annotated[int | None, Option(min=1, metavar="N", help="The length of a run.")] = None,
    pixel_control: Annotated[bool, Option(help="Learn to change each part of the picture.")] = True,
    feature_control: Annotated[bool, Option(help="Learn to activate each visual unit.")] = True,
    reward_prediction: Annotated[bool, Option(help="Learn to foresee a reward.")] = True,
    value_replay: Annotated[bool, Option(help="Learn values from past steps too.")] = True,
    overrides: Annotated[
        list[str] | None,
        Option(
            "--set",
            metavar="KEY=VALUE",
            help="Change target (the return to reach), window, seed (the first), copies, unroll, "
            "replay, width, discount, control_discount, learning_rate, entropy_cost, "
            "baseline_learning_rate, baseline_entropy_cost, or the weight of an auxiliary task, "
            "as in pixel_control=0.3.",
        ),
    ] = None,
    quick: Quick = False,
    out: Out = None,
    seeds: Seeds = None,
    jobs: Jobs = None,
) -> None:
    """Do auxiliary rewards speed up an agent that learns from pixels?

    Trains a recurrent actor-critic with and without them, on three seeds, and reports the steps to
    a fixed return.
    """
    require_extra("games")
    from jmt.config.section import validate
    from jmt.studies.unreal.settings import AUXILIARIES, Settings
    from jmt.studies.unreal.study import compare

    switches = (pixel_control, feature_control, reward_prediction, value_replay)
    changes: dict[str, Any] = dict(each.partition("=")[::2] for each in overrides or ())
    changes |= {key: 0 for key, on in zip(AUXILIARIES, switches, strict=True) if not on}
    named = {"environment": environment, "steps": steps}
    changes |= {key: value for key, value in named.items() if value is not None}
    settings = validate(Settings, _QUICK | changes if quick else changes)
    folder = study_folder("unreal", out, quick, changes | ({"seeds": seeds} if seeds else {}))
    show([compare(settings, seeds or (1 if quick else 3), folder, jobs)], folder, quick)
