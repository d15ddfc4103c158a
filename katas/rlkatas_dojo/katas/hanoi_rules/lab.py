from typing import Annotated

from rlkatas import Environment, Outcome, Range
from rlkatas_dojo import Code, Exhibit, Wrong, flag, items, real, whole
from rlkatas_dojo.katas.gymnasium_habits import three_values
from rlkatas_envs.hanoi import Hanoi


def your_outcome(code: Code, hanoi: Hanoi, state: int, action: int) -> Outcome:
    before = hanoi.decode(state)
    next_pegs, reward, terminated = three_values(code.step(before, action))
    pegs = tuple(whole(peg, "Each peg") for peg in items(next_pegs, "The next pegs"))
    if len(pegs) != hanoi.disks or not set(pegs) <= {0, 1, 2}:
        raise Wrong(f"step({before}, {action}) gives {pegs}, which is not a peg for each disk.")
    return Outcome(
        1.0, hanoi.encode(pegs), real(reward, "The reward"), flag(terminated, "terminated")
    )


def your_hanoi(code: Code) -> type[Environment]:
    class YourHanoi(Hanoi):
        def __init__(
            self, disks: Annotated[int, Range(1, 8), "there are 3^disks states"] = 4
        ) -> None:
            super().__init__(disks)

        def outcomes(self, state: int, action: int) -> list[Outcome]:
            try:
                return [your_outcome(code, self, state, action)]
            except (Exception, Wrong):
                if state == self.goal:  # the kata asks for no rules after the finish
                    return super().outcomes(state, action)
                raise

    return YourHanoi


EXHIBIT = Exhibit(
    about="Your step() is the rules, read once for every state and action. The kit's Q-learning "
    "plays by them, and the exact values are those of your rules, right or wrong.",
    env=your_hanoi,
    agent="q-learning",
)
