"""What an environment, an agent and an exercise must provide."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from rlkatas_registry.errors import RlkatasError
from rlkatas_registry.layouts import Layout

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure
    from numpy.typing import ArrayLike, NDArray


class Outcome(NamedTuple):
    """One thing that can follow an action. `terminated` ends the episode and its future."""

    probability: float
    next_state: Any
    reward: float
    terminated: bool


class Plugin(ABC):  # noqa: B024
    """What environments and agents share."""

    compilable: ClassVar[bool] = False
    """True lets numba compile the methods that are called for every row or step.

    A subclass must say it again.
    """

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        # Pickling a class for a worker drops whatever equals its parent's. This never does.
        cls._said_compilable = vars(cls).get("compilable", False), len(cls.__mro__)  # type: ignore[attr-defined]


def says_compilable(plugin: type) -> bool:
    """Whether the class says so itself, and does not just inherit it."""
    own = vars(plugin)
    return bool(own.get("compilable", own.get("_said_compilable", [False])[0]))


class Environment(Plugin):
    """The rules of a Markov decision process (MDP). Actions are numbered from 0.

    With `n_states`, so are the states. Without, they are any hashable values.

    The rules keep no state of their own and draw no random numbers: they list what can happen.
    The constructor's typed keyword arguments are the environment's parameters.
    """

    n_states: int
    actions: Sequence[str]
    max_steps: int | None = None
    gamma: float = 1.0
    """The discount of the task's objective. Below 1, the task need not end."""

    aliases: ClassVar[Sequence[str]] = ()
    """Other names that this environment answers to."""
    keys: ClassVar[Mapping[str, int]] = {}
    """The action for each key in `play`: a character, or left, right, up or down."""
    seed_parameter: ClassVar[str | None] = None
    """For rules that are generated at random: the parameter that takes the run's seed."""
    gym_ids: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    """The Gymnasium ids that it stands in for in `to_gymnasium`.

    Each has its `max_episode_steps`, and any `reward_threshold` and default arguments.
    """

    @abstractmethod
    def starts(self) -> Sequence[tuple[float, Any]]:
        """Where episodes begin, as (probability, state) pairs."""

    @abstractmethod
    def outcomes(self, state: Any, action: int) -> Sequence[Outcome]:
        """All that can follow this action, with probabilities that sum to 1."""

    def legal_actions(self, state: Any) -> Iterable[int | str] | None:
        """The actions that exist in this state, or None for all. Only they need `outcomes`."""
        return None

    def reward_noise(self, state: Any, action: int) -> float:
        """The standard deviation of Gaussian noise on this step's reward."""
        return 0.0

    def is_penalty(self, state: Any, action: int, next_state: Any, reward: float) -> bool:
        """Whether this step counts as a blunder in the statistics."""
        return False

    def saved_params(self) -> Mapping[str, Any]:
        """Parameters to save in place of those given, such as a file's contents for its path."""
        return {}

    @classmethod
    def params_from_gym(cls, arguments: Mapping[str, Any]) -> Mapping[str, Any]:
        """Its parameters, from the arguments of `to_gymnasium`, which may use Gymnasium's names."""
        return arguments

    def gym_attributes(self) -> Mapping[str, Any]:
        """More attributes for its `gymnasium.Env`, such as `desc`."""
        return {}

    def describe(self, state: Any) -> str:
        """The state in a few words."""
        return f"state {state}"

    def render(self, state: Any) -> str:
        """The state drawn as text."""
        return self.describe(state)

    def layout(self) -> Layout | None:
        """The grid, plane or line on which the states lie. The pictures are drawn from it."""
        return None

    def place(self, state: Any) -> Any:
        """Where the state lies: a `Cell`, a `Point`, a tuple like them, a number, or None.

        By default a state is its own place, and what follows a row and a column names a panel.
        """
        if isinstance(state, tuple) and len(state) > 2:
            return *state[:2], ", ".join(map(str, state[2:]))
        return None if isinstance(state, str) else state

    def pieces(self, state: Any) -> Mapping[str, Any]:
        """What a replay shows in this state: each thing's name and place, the agent first."""
        return {"agent": self.place(state)}

    def draw(self, axes: Axes, state: Any) -> None:
        """The state as a picture, in place of the layout's."""
        axes.set_axis_off()
        axes.text(0.5, 0.5, self.render(state), family="monospace", fontsize=16, parse_math=False,
                  ha="center", va="center", ma="left")  # fmt: skip

    def draw_values(self, figure: Figure, values: Any, policy: Any, path: Sequence[Any]) -> None:
        """Each state's value and action as a picture, in place of the layout's.

        `values` and `policy` are indexed by state: arrays with `n_states`, and dicts without.
        `path` is the states of one episode.
        """
        axes = figure.subplots()
        axes.plot(values, ".", label="all states")
        axes.plot(path, values[list(path)], "o", fillstyle="none", label="path taken")
        axes.set(xlabel="state", ylabel="value")
        axes.legend()


@dataclass(frozen=True)
class Task:
    """What an environment tells an agent before the first step."""

    n_states: int
    n_actions: int
    n_transitions: int
    max_steps: int | None
    deterministic: bool
    """Whether each action has one outcome, with no noise on its reward."""
    min_reward: float
    max_reward: float
    max_step_reward: float
    """The highest reward of a step that does not end the episode."""
    gamma: float = 1.0
    """The discount by which the agent's policy is judged."""
    reward_noise: float = 0.0
    """The highest standard deviation of a reward's noise. The rewards above are means."""
    can_loop: bool = True
    """False if the task is known to end whatever the agent does."""
    _table: Any = field(default=None, repr=False, compare=False)
    _legal: Any = field(default=None, repr=False, compare=False)

    @property
    def is_masked(self) -> bool:
        """Whether any action is illegal anywhere."""
        return self._legal is not None

    @cached_property
    def legal(self) -> NDArray[Any]:
        """States x actions: True where the action exists. An illegal choice wastes a step."""
        import numpy as np

        legal = self._legal if self.is_masked else np.ones((self.n_states, self.n_actions), bool)
        return np.array(legal)

    @property
    def table(self) -> Any:
        """The whole `rlkatas.Table`, which planners alone may read."""
        if self._table is None:
            raise RlkatasError(
                "Only a planner may read task.table. If this agent plans from the rules "
                "instead of learning from experience, put `planner = True` in its class."
            )
        return self._table


class Agent(Plugin):
    """A way to choose actions, and to learn from what follows.

    It is built as `Agent(task, rng, **parameters)`, and draws random numbers from `rng` alone.
    """

    planner: ClassVar[bool] = False
    """True gives the agent `task.table`."""
    predicts: ClassVar[bool] = False
    """True if its policy is fixed, and all that it learns is `values()`."""
    saved_state: ClassVar[Mapping[str, str]] = {}
    """What to save: each name in the file, with its attribute, such as "model.counts".

    It adds to the base classes'. A class that declares none has all its attributes saved.
    """

    wants_to_plan: bool = False
    """Set this while acting or learning, and `plan` is called before the next step."""

    @abstractmethod
    def act(self, state: int) -> int:
        """The action to take while training."""

    @abstractmethod
    def policy(self) -> ArrayLike:
        """The best known behaviour: an action per state, or states x actions probabilities.

        Asking for it changes nothing and draws no random numbers.
        """

    def learn(
        self, state: int, action: int, reward: float, next_state: int, terminated: bool
    ) -> None:
        """Learn from one step. Reaching the step limit does not set `terminated`."""

    def start_episode(self, episode: int) -> None:
        """Called before each episode. They count from 0."""

    def end_episode(self) -> None:
        """Called after each episode, whether it terminated or met the step limit."""

    def plan(self) -> None:
        """Occasional heavy work. It is never compiled, so it may use any library."""

    def values(self) -> ArrayLike | None:
        """Its estimate of each state's value under `policy()`, if it has one."""
        return None

    def derived_settings(self) -> Mapping[str, object]:
        """The values that the constructor chose for its parameters, for `train` to report."""
        return {}


class Exercise(ABC):
    """A kata, as far as the registry needs to know it. Build one with `rlkatas_dojo.Kata`."""

    @abstractmethod
    def faults(self) -> Iterator[tuple[str, str, str]]:
        """What is wrong with the exercise itself, as (rule, expected, found)."""
