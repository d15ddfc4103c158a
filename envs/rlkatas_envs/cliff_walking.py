"""Cliff Walking (Sutton and Barto, 2018, Example 6.6), numbered as in Gymnasium."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from rlkatas import Outcome
from rlkatas_envs.grid import Grid
from rlkatas_envs.gym_names import renamed

MAP = (
    "............",
    "............",
    "............",
    "SCCCCCCCCCCG",
)
STEP, FALL = -1.0, -100.0


class CliffWalking(Grid):
    """Walk along a cliff to the goal. A fall costs 100 and sends you back to the start."""

    actions = ("up", "right", "down", "left")
    moves = ((-1, 0), (0, 1), (1, 0), (0, -1))
    keys: ClassVar[Mapping[str, int]] = {name: number for number, name in enumerate(actions)}
    gym_ids: ClassVar[Mapping[str, Mapping[str, Any]]] = {
        "CliffWalking-v0": {"max_episode_steps": None},
        "CliffWalking-v1": {"max_episode_steps": None},
        "CliffWalkingSlippery-v1": {"max_episode_steps": None, "is_slippery": True},
    }

    def __init__(
        self, slippery: Annotated[bool, "a step goes to each side with 1/3"] = False
    ) -> None:
        super().__init__(MAP, slippery)

    def arrive(self, probability: float, cell: int) -> Outcome:
        if self.letters[cell] == "C":
            return Outcome(probability, self.letters.index("S"), FALL, False)
        return Outcome(probability, cell, STEP, self.letters[cell] == "G")

    def is_penalty(self, state: int, action: int, next_state: int, reward: float) -> bool:
        return reward == FALL

    @classmethod
    def params_from_gym(cls, arguments: Mapping[str, Any]) -> dict[str, Any]:
        return renamed(arguments, {"is_slippery": "slippery"}, {})
