from typing import Any

from rlkatas import Environment, Outcome
from rlkatas_dojo import Code, Exhibit, Wrong, flag, items, real, whole
from rlkatas_dojo.katas.gymnasium_habits import three_values
from rlkatas_envs.taxi import Taxi


def situation_from(returned: Any, call: str) -> tuple[int, int, int, int]:
    parts = [whole(part, "Each part of a situation") for part in items(returned, "A situation", 4)]
    if not all(0 <= part < size for part, size in zip(parts, (5, 5, 5, 4), strict=True)):
        raise Wrong(f"{call} gives {tuple(parts)}, which is not a possible situation.")
    return parts[0], parts[1], parts[2], parts[3]


def your_outcome(code: Code, state: int, action: int) -> Outcome:
    situation = Taxi.decode(state)
    reached, reward, terminated = three_values(code.step(situation, action))
    next_state = Taxi.encode(*situation_from(reached, f"step({situation}, {action})"))
    return Outcome(1.0, next_state, real(reward, "The reward"), flag(terminated, "terminated"))


def your_taxi(code: Code) -> type[Environment]:
    class YourTaxi(Taxi):
        def __init__(self) -> None:
            super().__init__()

        def outcomes(self, state: int, action: int) -> list[Outcome]:
            _, _, passenger, destination = self.decode(state)
            try:
                return [your_outcome(code, state, action)]
            except (Exception, Wrong):
                if passenger == destination:  # the kata asks for no rules after a delivery
                    return super().outcomes(state, action)
                raise

    return YourTaxi


EXHIBIT = Exhibit(
    about="Your step() is the rules, read once for every state and action. The kit's Q-learning "
    "drives by them, and the exact values are those of your rules, right or wrong.",
    env=your_taxi,
    agent="q-learning",
)
