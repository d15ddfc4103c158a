from collections.abc import Hashable, Iterator

import numpy as np
from numpy.random import Generator

from rlkatas import Agent, Ints, RlkatasError, Task
from rlkatas_agents.choices import LegalActions
from rlkatas_dojo import Code, Exhibit, Wrong, show
from rlkatas_envs.hanoi import MOVES, Hanoi

FITTED_ON = range(2, 7)
Move = tuple[int, int]


def shortest(disks: int, source: int = 0, target: int = 2) -> Iterator[int]:
    """The one shortest solution: clear the way, move the largest disk, and pile the rest on it."""
    if disks:
        yield from shortest(disks - 1, source, 3 - source - target)
        yield MOVES.index((source, target))
        yield from shortest(disks - 1, 3 - source - target, target)


def look(code: Code, hanoi: Hanoi, state: int, last_move: Move | None) -> Hashable:
    seen: Hashable = code.view(tuple(map(tuple, hanoi.towers(state))), last_move)
    try:
        hash(seen)
    except TypeError:
        raise Wrong(f"The view {show(seen)} cannot be a dict's key.") from None
    return seen


def fit(code: Code) -> dict[Hashable, int]:
    """For each view, the move that small towers first needed with it."""
    moves: dict[Hashable, int] = {}
    for hanoi in map(Hanoi, FITTED_ON):
        state, last_move = 0, None
        for action in shortest(hanoi.disks):
            moves.setdefault(look(code, hanoi, state, last_move), action)
            state, last_move = hanoi.move(state, action), MOVES[action]
    return moves


def your_view(code: Code) -> type[Agent]:
    class YourView(Agent):
        planner = True  # only to see the towers

        def __init__(self, task: Task, rng: Generator) -> None:
            hanoi = task.table.rules
            if not isinstance(hanoi, Hanoi) or hanoi.noise:
                raise RlkatasError("Your view() looks at towers, so it needs hanoi, with no noise.")
            self.hanoi, self.rng, self.legal = hanoi, rng, LegalActions(task)
            self.moves = fit(code)
            self.actions = self.legal.enforce(np.zeros(task.n_states, int))

        def start_episode(self, episode: int) -> None:
            self.last_move: Move | None = None
            self.visited: set[int] = set()

        def act(self, state: int) -> int:
            seen = look(code, self.hanoi, int(state), self.last_move)
            action = self.moves[seen] if seen in self.moves else self.legal.draw(state, self.rng)
            if state not in self.visited:  # a later move here would hide the detour from the score
                self.visited.add(state)
                self.actions[state] = action
            if self.hanoi.move(state, action) != state:
                self.last_move = MOVES[action]
            return action

        def policy(self) -> Ints:
            return self.actions

    return YourView


EXHIBIT = Exhibit(
    about="Before every move, your view() is looked up in a table of the moves that 2 to 6 disks "
    "needed. A view that they never showed gets a random move.",
    env="hanoi",
    agent=your_view,
    env_params={"disks": 7},
    episodes=3,
)
