"""What settles one run of the agent."""

from typing import Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from jmt.config.section import Probability, Section

AUXILIARIES = ("pixel_control", "feature_control", "reward_prediction", "value_replay")


class Settings(Section):
    environment: str = "MiniGrid-DoorKey-5x5-v0"
    steps: PositiveInt = 150_000
    seed: NonNegativeInt = 1
    target: float = 0.8
    window: PositiveInt = 100
    """The return to reach, as a mean over this many episodes."""

    copies: PositiveInt = 16
    unroll: PositiveInt = 10
    """An update follows this many steps in each copy of the environment."""
    replay: int = Field(default=1000, ge=4)
    """The steps kept of each copy."""
    width: PositiveInt = 64
    discount: Probability = 0.99
    control_discount: Probability = 0.9

    learning_rate: PositiveFloat = 0.002
    entropy_cost: NonNegativeFloat = 0.001
    baseline_learning_rate: PositiveFloat = 0.001
    baseline_entropy_cost: NonNegativeFloat = 0.0002
    """Each agent has the pair with which it did best."""

    pixel_control: NonNegativeFloat = 0.1
    feature_control: NonNegativeFloat = 0.003
    reward_prediction: NonNegativeFloat = 0.01
    value_replay: NonNegativeFloat = 1.0
    """The weights of the auxiliary losses. 0 switches one off."""

    @property
    def auxiliaries(self) -> list[str]:
        return [name for name in AUXILIARIES if getattr(self, name)]

    @property
    def baseline(self) -> Self:
        own = {
            "learning_rate": self.baseline_learning_rate,
            "entropy_cost": self.baseline_entropy_cost,
        }
        return self.model_copy(update=own | dict.fromkeys(AUXILIARIES, 0.0))
