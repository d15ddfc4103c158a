"""How epsilon changes from one episode to the next."""

import math
from collections.abc import Callable
from dataclasses import asdict, dataclass
from numbers import Real

from rlkatas import RlkatasError, Task
from rlkatas_agents import defaults
from rlkatas_agents.parameters import Decay, Epsilon, Factor, Floor


@dataclass
class Schedule:
    """Decays exponentially towards a floor, or by a factor down to it, or stays as it is."""

    epsilon: float
    epsilon_min: float = 0.0
    epsilon_decay: float = 0.0
    epsilon_factor: float = 1.0

    def at(self, episode: int) -> float:
        if self.epsilon_decay > 0:
            span = self.epsilon - self.epsilon_min
            return self.epsilon_min + span * math.exp(-self.epsilon_decay * episode)
        if self.epsilon_factor < 1:
            return max(self.epsilon_min, self.epsilon * self.epsilon_factor**episode)
        return self.epsilon

    def settings(self) -> dict[str, float]:
        """Those that have an effect."""
        idle = asdict(Schedule(math.nan))
        return {name: value for name, value in asdict(self).items() if value != idle[name]}


@dataclass
class OwnSchedule:
    """A user's function of the episode, held to giving probabilities."""

    epsilon: Callable[[int], float]

    def at(self, episode: int) -> float:
        return _probability(self.epsilon(episode), episode)

    def settings(self) -> dict[str, float]:
        return {}


def _probability(epsilon: object, episode: int) -> float:
    if not (isinstance(epsilon, Real) and 0 <= float(epsilon) <= 1):
        raise RlkatasError(
            f"The epsilon schedule gave {epsilon!r} for episode {episode}. It must give a number "
            "from 0 to 1."
        )
    return float(epsilon)


def schedule_for(
    task: Task, start: Epsilon, floor: Floor, decay: Decay, factor: Factor
) -> Schedule | OwnSchedule:
    """The schedule that these parameters describe."""
    if callable(start):
        if (floor, decay, factor) != (None, None, None):
            raise RlkatasError("A function as epsilon takes no other epsilon parameter.")
        return OwnSchedule(start)
    if decay is not None and factor is not None:
        raise RlkatasError("Give epsilon_decay or epsilon_factor, not both.")
    if decay is not None and 0.9 <= decay < 1:
        raise RlkatasError(
            f"epsilon_decay is a rate, and {decay} would end exploration within a few episodes. "
            f"For `epsilon *= {decay}`, use epsilon_factor={decay}."
        )
    if floor is not None and decay is None and factor is None:
        decay = defaults.epsilon_decay(task)
    start = 1.0 if start is None else start
    if (floor or 0.0) > start:
        raise RlkatasError(f"epsilon_min must be from 0 to epsilon ({start}), not {floor}.")
    return Schedule(*map(float, (start, floor or 0, decay or 0, factor or 1)))
