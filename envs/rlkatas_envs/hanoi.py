"""The Tower of Hanoi (Lucas, 1883): move every disk from peg 0 to peg 2."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from rlkatas import Environment, Layout, Outcome, Point, Range

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOVES = ((0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1))
CORNERS = ((0.0, 0.0), (0.5, 0.75**0.5), (1.0, 0.0))  # of the picture, one for each peg
FINEST = 8  # with more disks than this, one dot stands for a small triangle of states


class Hanoi(Environment):
    """Move a tower one disk at a time, never putting a disk on a smaller one."""

    actions = tuple(f"{source}>{target}" for source, target in MOVES)
    compilable = True

    def __init__(
        self,
        disks: Annotated[int, Range(1, 14), "there are 3^disks states"] = 3,
        noise: Annotated[float, Range(0, 1), "the chance that a random move is made instead"] = 0.0,
        step_reward: Annotated[float, "for a legal move that does not finish"] = -1.0,
        illegal_reward: Annotated[float | None, "for an illegal move; else step_reward"] = None,
        goal_reward: Annotated[float, "for the finishing move"] = 100.0,
        masked: Annotated[bool, "only the moves that the rules allow are legal"] = False,
    ) -> None:
        self.disks, self.noise, self.masked = disks, float(noise), masked
        self.step_reward, self.goal_reward = float(step_reward), float(goal_reward)
        self.illegal_reward = float(step_reward if illegal_reward is None else illegal_reward)
        self.n_states = 3**disks
        self.goal = self.n_states - 1
        self.max_steps = max(200, 10 * 2**disks)

    def encode(self, pegs: Sequence[int]) -> int:
        """The state's number, from each disk's peg, smallest disk first."""
        return int("".join(map(str, pegs)), base=3)

    def decode(self, state: int) -> tuple[int, ...]:
        """Each disk's peg, smallest disk first."""
        return tuple(state // 3**power % 3 for power in reversed(range(self.disks)))

    def starts(self) -> list[tuple[float, int]]:
        return [(1.0, 0)]

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        if state == self.goal:
            return [Outcome(1.0, state, 0.0, True)]
        if self.noise == 0:
            return [self.outcome(1.0, state, action)]
        slip = self.noise / len(MOVES)
        return [
            self.outcome(slip + (1 - self.noise) * (made == action), state, made)
            for made in range(len(MOVES))
        ]

    def legal_actions(self, state: int) -> list[int] | None:
        if not self.masked:
            return None
        return [action for action in range(len(MOVES)) if self.move(state, action) != state]

    def outcome(self, probability: float, state: int, action: int) -> Outcome:
        """What the move leads to, and what it pays."""
        next_state = self.move(state, action)
        if next_state == self.goal:
            return Outcome(probability, next_state, self.goal_reward, True)
        reward = self.illegal_reward if next_state == state else self.step_reward
        return Outcome(probability, next_state, reward, False)

    def move(self, state: int, action: int) -> int:
        """The state after the move. Of the two pegs' disks, only the smallest may be moved."""
        source, target = MOVES[action]
        digit = self.n_states // 3  # the place value of the smallest disk
        while digit:
            peg = state // digit % 3
            if peg == source:
                return state + (target - source) * digit
            if peg == target:
                break
            digit //= 3
        return state

    def is_penalty(self, state: int, action: int, next_state: int, reward: float) -> bool:
        return next_state == state and state != self.goal

    def towers(self, state: int) -> list[list[int]]:
        """The sizes of the disks on each peg, bottom first. The smallest is 1."""
        disks = list(enumerate(self.decode(state), start=1))[::-1]
        return [[size for size, place in disks if place == peg] for peg in range(3)]

    def describe(self, state: int) -> str:
        return "pegs " + " ".join(str(tower).replace(",", "") for tower in self.towers(state))

    def render(self, state: int) -> str:
        columns = [
            ["|"] * (self.disks - len(tower)) + ["=" * (2 * size + 1) for size in tower[::-1]]
            for tower in self.towers(state)
        ]
        levels = [*zip(*columns, strict=True), "012"]
        width = 2 * self.disks + 3
        return "\n".join("".join(part.center(width) for part in row).rstrip() for row in levels)

    def draw(self, axes: Axes, state: int) -> None:
        from rlkatas_envs.pegs import draw_pegs

        draw_pegs(axes, self.towers(state))

    def layout(self) -> Layout:
        """The graph of states and legal moves is a Sierpinski triangle."""
        caption, shown = "Each dot is a state. Neighbours are one legal move apart.", None
        if self.disks > FINEST:
            caption = f"Each dot stands for the states that agree on the {FINEST} largest disks."
            shown = range(3**FINEST)
        elif self.disks <= 3:
            caption += "\nThe digits are the disks' pegs, smallest disk first."
        notes = [
            Point(0, -0.06, "start: all on peg 0"),
            Point(0.5, 0.92, "all on peg 1"),
            Point(1, -0.06, "goal: all on peg 2"),
        ]
        return Layout(kind="points", x_label=caption, notes=notes, shown=shown)

    def place(self, state: int) -> Point:
        """The largest disk picks a third of the triangle, the next a third of that, and so on."""
        pegs, corners, x, y = self.decode(state), [0, 1, 2], 0.0, 0.0
        for size in reversed(range(self.disks)):
            corner, share = corners[pegs[size]], 2**size / (2**self.disks - 1)
            x, y = x + share * CORNERS[corner][0], y + share * CORNERS[corner][1]
            corners = [(-corner - other) % 3 for other in corners]  # each third is mirrored
        return Point(x, y, "".join(map(str, pegs)))
