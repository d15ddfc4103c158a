"""Number the states of an environment whose states are any hashable values."""

import sys
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from rlkatas.plugins.legality import legal_numbers
from rlkatas.tables.failures import BrokenTableError, Failure
from rlkatas_registry import Environment, Layout, Outcome, RlkatasError, explain, overrides

MOST_STATES, MOST_TRANSITIONS = 250_000, 5_000_000
LARGEST_STATE = 2_000  # bytes or characters


def numbered(env: Environment, name: str) -> Environment:
    """The environment itself if it has `n_states`, and otherwise a view of it that has."""
    return env if hasattr(env, "n_states") else Numbered(env, name)


class Numbered(Environment):
    """State i is `states[i]`. They are sorted if they can be, and else in the order found."""

    def __init__(self, natural: Environment, name: str) -> None:
        self.natural, self.actions = natural, getattr(natural, "actions", ())
        self.max_steps, self.gamma = natural.max_steps, natural.gamma
        vars(self)["keys"] = natural.keys
        found, self._in_play = _explore(natural, name)
        with suppress(TypeError):
            found = sorted(found)
        self.states, self.n_states = found, len(found)
        self.numbers = {state: number for number, state in enumerate(found)}

    def starts(self) -> list[tuple[float, int]]:
        return [(chance, self.numbers[state]) for chance, state in self.natural.starts() if chance]

    def outcomes(self, state: int, action: int) -> list[Outcome]:
        return [
            Outcome(probability, self.numbers[next_state], reward, terminated)
            for probability, next_state, reward, terminated in self.natural.outcomes(
                self.states[state], action
            )
            if probability != 0
        ]

    def legal_actions(self, state: int) -> Sequence[int]:
        """None at all in a state that only ever ends an episode, so its rules are never asked."""
        if self.states[state] not in self._in_play:
            return ()
        return legal_numbers(self.natural, self.states[state])

    def reward_noise(self, state: int, action: int) -> float:
        return self.natural.reward_noise(self.states[state], action)

    def is_penalty(self, state: int, action: int, next_state: int, reward: float) -> bool:
        return self.natural.is_penalty(self.states[state], action, self.states[next_state], reward)

    def describe(self, state: int) -> str:
        return self.natural.describe(self.states[state])

    def render(self, state: int) -> str:
        return self.natural.render(self.states[state])

    def layout(self) -> Layout | None:
        layout = self.natural.layout()
        if not isinstance(layout, Layout) or layout.shown is None:
            return layout
        return replace(layout, shown=[self.numbers[s] for s in layout.shown if s in self.numbers])

    def place(self, state: int) -> Any:
        return self.natural.place(self.states[state])

    def pieces(self, state: int) -> Mapping[str, Any]:
        return self.natural.pieces(self.states[state])

    def draw(self, axes: Any, state: int) -> None:
        self.natural.draw(axes, self.states[state])

    def draw_values(self, figure: Any, values: Any, policy: Any, path: Sequence[int]) -> None:
        if not overrides(self, "draw_values"):
            super().draw_values(figure, values, policy, path)
            return
        values, policy = (dict(zip(self.states, x.tolist(), strict=True)) for x in (values, policy))
        self.natural.draw_values(figure, values, policy, [self.states[state] for state in path])


def _explore(env: Environment, name: str) -> tuple[list[Any], set[Hashable]]:
    """Every state that can be met, and those in which an agent may have to act."""
    rule, state, action = "starts", None, None
    try:
        queue = list(dict.fromkeys(start for chance, start in env.starts() if chance))
        found, in_play, transitions, rule = dict.fromkeys(queue), set(queue), 0, "outcomes"
        for done, state in enumerate(queue):
            is_large = sys.getsizeof(state) > LARGEST_STATE or (
                done % 32 == 0 and len(repr(state)) > LARGEST_STATE
            )
            if is_large or len(found) > MOST_STATES or transitions > MOST_TRANSITIONS:
                raise _too_many(name, len(found), state)
            for action in legal_numbers(env, state):
                for probability, next_state, _, terminated in env.outcomes(state, action):
                    if probability != 0:
                        found[next_state], transitions = None, transitions + 1
                        if not terminated and next_state not in in_play:
                            in_play.add(next_state)
                            queue.append(next_state)
    except RlkatasError:
        raise
    except (Exception, SystemExit) as error:
        expected = "(probability, hashable state) pairs"
        if rule == "outcomes":
            expected = "a list of Outcome(probability, hashable next_state, reward, True or False)"
        where = () if rule == "starts" else (f"state {state!r:.80}", f"action {action}")
        raise BrokenTableError([Failure(name, rule, expected, explain(error), *where)]) from error
    return list(found), in_play


def _too_many(name: str, count: int, state: object) -> RlkatasError:
    shown = f"{state!r:.60}" if sys.getsizeof(state) < LARGEST_STATE else "a very large one"
    return RlkatasError(
        f"The states of {name} keep growing: it has found {count:,}, lately {shown}. Bound what a "
        f"state counts or remembers. Without `n_states`, the limits are {MOST_STATES:,} states, "
        f"{MOST_TRANSITIONS:,} transitions and {LARGEST_STATE:,} bytes a state."
    )
