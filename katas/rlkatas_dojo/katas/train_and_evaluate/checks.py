import math
from collections import Counter
from collections.abc import Callable, Sequence
from traceback import walk_tb
from typing import Any, NamedTuple

import numpy as np

import rlkatas
from rlkatas import Floats
from rlkatas_dojo import Code, Pitfall, Wrong, expect, real, show, suspecting, task, whole
from rlkatas_dojo.katas.chances import SIGMAS, expect_shares, fits
from rlkatas_dojo.katas.small_mdps import Lists, as_lists, made_up
from rlkatas_dojo.katas.train_and_evaluate.gym_like import GymLike

TIES = Pitfall(
    "ties-go-to-the-first",
    "Among equal values you always take the first, as argmax does. On a new table the agent then "
    "keeps repeating action 0. Pick at random among the best.",
    "rng.choice(np.flatnonzero(q[state] == q[state].max()))",
    "q[state].argmax()",
)
REVERSED = Pitfall(
    "epsilon-reversed",
    "You explore with the probability 1 - epsilon. At epsilon 0 every choice must be greedy.",
    "rng.random() < epsilon",
    "rng.random() > epsilon",
)
RESET_PAIR = Pitfall(
    "reset-gives-a-pair",
    "You use all that reset() returns as the state. It is a pair: `state, info = env.reset()`.",
    "state, _ = env.reset()",
    "state = env.reset()",
)
FOUR_VALUES = Pitfall(
    "step-gives-five-values",
    "You unpack four values, as the old Gym had. Gymnasium's step() gives five: next_state, "
    "reward, terminated, truncated and info.",
    "truncated, _ = env.step",
    "truncated = env.step",
)
SAME_SEED = Pitfall(
    "same-seed-at-every-reset",
    "You give reset() the same seed again, so each episode has the same start and the same luck. "
    "Seed it once, or not at all.",
    "env.reset()",
    "env.reset(seed=0)",
)
WALKS_ON = Pitfall(
    "steps-after-the-end",
    "You go on after the episode is truncated. Stop when it is terminated or truncated.",
    "terminated or truncated",
    "terminated",
)
BOOTSTRAPS = Pitfall(
    "bootstraps-when-terminated",
    "You add the next state's value although the step terminated. Its future is 0.",
    "0.0 if terminated else ",
    "",
)
LIMIT_AS_END = Pitfall(
    "step-limit-as-termination",
    "You drop the future when the episode is truncated. Either ending stops the loop, but only "
    "`terminated` makes the future 0.",
    "0.0 if terminated",
    "0.0 if terminated or truncated",
)
ARGMAX = Pitfall(
    "argmax-for-max",
    "Your future is the number of the best action. Take its value: max, not argmax.",
    "q[next_state].max()",
    "q[next_state].argmax()",
)
SKIPS_THE_END = Pitfall(
    "skips-the-last-step",
    "You leave the loop before learning from an episode's last step. Update first, then stop.",
    "            future =",
    "            if terminated or truncated: break\n            future =",
)
STALE_STATE = Pitfall(
    "state-never-updated",
    "Every update goes to the episode's first state. After a step, next_state becomes the state.",
    "state, over = next_state, ",
    "over = ",
)
NO_MEAN = Pitfall(
    "total-for-mean",
    "You give the total of all the episodes. Divide it by their number.",
    "total / episodes",
    "total",
)


class Step(NamedTuple):
    state: int
    action: int
    reward: float
    next_state: int
    terminated: bool
    truncated: bool


class Watched(GymLike):
    """It records every episode, and objects to what Gymnasium would let go wrong in silence."""

    def __init__(self, table: Lists, starts: Sequence[int], max_steps: int) -> None:
        super().__init__(table, starts, max_steps)
        self.episodes: list[list[Step]] = []
        self.seeds: list[int | None] = []
        self.pair: object = None

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[int, dict[str, Any]]:
        self.expect_whole_episode()
        if not isinstance(seed, int | None):
            kind = type(seed).__name__
            raise Wrong(f"Gymnasium takes only a Python int as the seed of reset(), not {kind}.")
        if seed is not None and self.seeds[-2:] == [seed, seed]:
            raise Wrong(f"You called env.reset(seed={seed}) three times running.", SAME_SEED)
        self.seeds.append(seed)
        self.episodes.append([])
        self.pair = pair = super().reset(seed=seed)
        return pair

    def step(self, action: int) -> tuple[int, float, bool, bool, dict[str, Any]]:
        if not self.episodes:
            raise Wrong("You called env.step() before env.reset().")
        if (steps := self.episodes[-1]) and (steps[-1].terminated or steps[-1].truncated):
            ending = "terminated" if steps[-1].terminated else "truncated"
            raise Wrong(
                f"You called env.step() after a step that was {ending}, with no env.reset().",
                WALKS_ON if ending == "truncated" else None,
            )
        if (action := whole(action, "The action for env.step()")) not in range(self.action_space.n):
            raise Wrong(f"You took action {action}, but they are 0 to {self.action_space.n - 1}.")
        state = self._state
        next_state, reward, terminated, truncated, _ = result = super().step(action)
        steps.append(Step(state, action, reward, next_state, terminated, truncated))
        return result

    def expect_whole_episode(self) -> None:
        steps = self.episodes[-1] if self.episodes else []
        if steps and not (steps[-1].terminated or steps[-1].truncated):
            raise Wrong(
                f"You left an episode after {len(steps)} steps, when it was neither terminated "
                "nor truncated."
            )

    def run(self, function: Callable[[], Any], situation: str, episodes: int) -> Any:
        """What the function returns, once it has played that many whole episodes."""
        try:
            result = function()
        except (IndexError, ValueError) as error:
            if pitfall := self._old_interface(error):
                with suspecting(pitfall):
                    raise
            raise
        self.expect_whole_episode()
        self.episodes = [steps for steps in self.episodes if steps]  # a spare reset does no harm
        expect(f"{situation}: the number of episodes played", len(self.episodes), episodes)
        return result

    def _old_interface(self, error: Exception) -> Pitfall | None:
        if "too many values to unpack (expected 4" in str(error) and any(self.episodes):
            return FOUR_VALUES
        frame, _ = list(walk_tb(error.__traceback__))[-1]
        holds_pair = self.pair and any(value is self.pair for value in frame.f_locals.values())
        return RESET_PAIR if holds_pair and "only integers" in str(error) else None


def check(code: Code) -> None:
    with task(1):
        for shape in ((3, 2), (2, 5)):
            what = f"With {shape[0]} states and {shape[1]} actions, what make_table(env) returns"
            q = _table(code.make_table(GymLike(made_up(0, *shape))), what, shape)
            if q.any():
                raise Wrong(f"{what} must be all zeros, but it is {show(q)}.")
    with task(2):
        _check_choose(code, [-1.7, -0.4, -2.2], 0.0)
        _check_choose(code, [0.6, -1.1, 0.6, 0.59], 0.0)
        _check_choose(code, [0.3, 2.4, -0.8, 1.1], 1.0)
        _check_choose(code, [1.9, 0.2, -0.5], 0.3)
        _check_choose(code, [0.0, 0.7], 0.7)
    with task(3):
        _check_train(code, Watched(made_up(1, 3, 2), [0, 1, 2], 3), 12, 0.3, 0.9, 0.5)
        _check_train(code, Watched(made_up(2, 4, 3, -9, 1), [1, 3], 4), 40, 0.65, 0.6, 0.0)
        _check_train(code, Watched(made_up(3, 3, 4), [0, 2], 5), 250, 0.15, 1.0, 0.4)
        # With no rewards, every choice is a tie. And this episode is longer than most limits.
        env = Watched([[[(1.0, 0, 0.0, False)]] * 3], [0], 1100)
        _check_train(code, env, 1, 0.5, 0.9, 0.0)
        counts = Counter(step.action for step in env.episodes[0])
        situation = "The actions of train() at epsilon 0, while the table is all zeros"
        expect_shares(situation, counts, [1 / 3] * 3, TIES if set(counts) == {0} else None)
    with task(4):
        q = np.array([[-1.2, -0.3, -4.1], [2.6, 0.4, 2.5], [0.1, -0.7, 0.9], [1.4, 1.4, -2.0]])
        _check_evaluate(code, Watched(made_up(4, 4, 3), [0, 1, 2], 3), q, 4)
        _check_evaluate(code, Watched(made_up(5, 4, 3), [0, 1, 2, 3], 6), -q, 75)
        _check_evaluate(code, Watched([[[(1.0, 0, -0.3, False)]] * 3], [0], 1100), q[:1], 1)


def _table(q: Any, what: str, shape: tuple[int, ...]) -> Floats:
    if not isinstance(q, np.ndarray):
        raise Wrong(f"{what} must be a numpy array, but it is {show(q)}.")
    if q.shape != shape:
        raise Wrong(f"{what} must have the shape {shape}, states x actions, but it has {q.shape}.")
    if q.dtype.kind != "f":
        raise Wrong(
            f"{what} must hold floats, or updates lose their fractions. It holds {q.dtype}."
        )
    return q


def _check_choose(code: Code, row: list[float], epsilon: float) -> None:
    n, before = len(row), np.array([np.roll(row, 1), row, np.roll(row, -1) + 5])
    situation = f"choose(env, q, 1, {epsilon}, rng), where q[1] is {row}"

    def choices(count: int) -> list[int]:
        env, q, rng = GymLike(made_up(0, 3, n)), before.copy(), np.random.default_rng(0)
        found = [whole(code.choose(env, q, 1, epsilon, rng), "The action") for _ in range(count)]
        if not np.array_equal(q, before):
            raise Wrong(f"{situation}, changed q. Leave it as it is.")
        return found

    actions = choices(1200 if epsilon else 300)
    if actions[:30] != choices(30):
        raise Wrong(
            f"{situation}, chooses differently from the same seeds. Draw only from rng and "
            "env.action_space.sample()."
        )
    counts, best = Counter(actions), [a for a in range(n) if row[a] == max(row)]
    pitfall = None
    if len(best) > 1 and set(counts) == {best[0]}:
        pitfall = TIES
    elif epsilon == 0 and fits(counts, [1 / n] * n):
        pitfall = REVERSED
    shares = [epsilon / n + (1 - epsilon) * (a in best) / len(best) for a in range(n)]
    expect_shares(situation, counts, shares, pitfall)


class Replay:
    """Q-learning on the very steps that the learner took: done right, or with one mistake."""

    def __init__(
        self, env: Watched, alpha: float, gamma: float, mistake: Pitfall | None = None
    ) -> None:
        self.q = q = np.zeros((env.observation_space.n, env.action_space.n))
        self.workings: dict[tuple[int, int], str] = {}
        self.choices: list[tuple[list[float], int]] = []  # the row at the time, and the action
        for steps in env.episodes:
            for state, action, reward, next_state, terminated, truncated in steps:
                self.choices.append((q[state].tolist(), action))
                if mistake is SKIPS_THE_END and (terminated or truncated):
                    continue
                entry = steps[0].state if mistake is STALE_STATE else state, action
                ended = terminated or (truncated and mistake is LIMIT_AS_END)
                best = q[next_state].argmax() if mistake is ARGMAX else q[next_state].max()
                old, future = q[entry], 0 if ended and mistake is not BOOTSTRAPS else best
                q[entry] += alpha * (reward + gamma * future - old)
                self.workings[entry] = (
                    f"= {old:g} + {alpha:g} x ({reward:g} + {gamma:g} x {future:g} - {old:g}), "
                    "at its last update"
                )


def _check_train(
    code: Code, env: Watched, episodes: int, alpha: float, gamma: float, epsilon: float
) -> None:
    settings, rng = (episodes, alpha, gamma, epsilon), np.random.default_rng(1)
    situation = f"train(env, {', '.join(map(str, settings))}, rng)"
    result = env.run(lambda: code.train(env, *settings, rng), situation, episodes)
    right = Replay(env, alpha, gamma)
    q = _table(result, "What train() returns", right.q.shape)
    close = 1e-4  # wide enough for a table of float32
    for state, action in np.argwhere(~np.isclose(q, right.q, 0, close)).tolist()[:1]:
        mistakes = [
            mistake
            for mistake in (BOOTSTRAPS, LIMIT_AS_END, ARGMAX, SKIPS_THE_END, STALE_STATE)
            if np.allclose(q, Replay(env, alpha, gamma, mistake).q, 0, close)
        ]
        working = right.workings.get((state, action), "as you never took that action there")
        raise Wrong(
            f"{situation}[{state}, {action}], after the {len(right.choices)} steps that you took\n"
            f"  expected {right.q[state, action]:.8g}   {working}\n"
            f"  found    {q[state, action]:.8g}",
            mistakes[0] if len(mistakes) == 1 else None,
        )
    worse = [([x < max(row) - close for x in row], action) for row, action in right.choices]
    found = sum(flags[action] for flags, action in worse)
    expected = epsilon * sum(sum(flags) / len(flags) for flags, _ in worse)
    if abs(found - expected) > SIGMAS * math.sqrt(expected):
        raise Wrong(
            f"{situation} took an action that was not greedy, for the table at that moment, in "
            f"{found} of {len(worse)} steps. At epsilon {epsilon:g}, expect about {expected:.0f}."
        )


def _check_evaluate(code: Code, env: Watched, before: Floats, episodes: int) -> None:
    q, situation = before.copy(), f"evaluate(env, q, {episodes})"
    result = env.run(lambda: code.evaluate(env, q, episodes), situation, episodes)
    if not np.array_equal(q, before):
        raise Wrong(f"{situation} changed q. An evaluation must not learn.")
    for state, action, *_ in (step for steps in env.episodes for step in steps):
        if q[state, action] < q[state].max():
            raise Wrong(
                f"{situation} took action {action} in state {state}, where q[{state}] is "
                f"{show(q[state])}. Every action must be greedy."
            )
    totals = [sum(step.reward for step in steps) for steps in env.episodes]
    found, working = real(result, "What evaluate() returns"), f"the mean of {show(totals)}"
    expect(situation, found, sum(totals) / episodes, working, {NO_MEAN: sum(totals)})


def pay_off(code: Code) -> list[str]:
    best = rlkatas.solve("taxi")
    table, starts = as_lists(best.table), best.table.start_state.tolist()
    lines = [
        "Your code trained on Taxi through Gymnasium's interface, at alpha 1, gamma 0.99 and",
        "epsilon 0.1. Then it evaluated the table from each of the 300 starts.",
        "",
        "  episodes   its last 100, while training   evaluated",
    ]
    for episodes in (100, 500, 3000):
        env = Watched(table, starts, 200)
        q = code.train(env, episodes, 1.0, 0.99, 0.1, np.random.default_rng(0))
        played = [steps for steps in env.episodes if steps][-100:]
        training = sum(step.reward for steps in played for step in steps) / len(played)
        score = np.mean([code.evaluate(GymLike(table, [start]), q, 1) for start in starts])
        lines.append(f"  {episodes:8,}{training:31.2f}{score:12.2f}")
    return [
        *lines,
        f"  {'the exact optimum':<39}{best.optimal_value:12.2f}",
        "",
        "The two scores differ. Training pays for its random moves, and a half-trained greedy taxi",
        "can get stuck in a loop. Report the evaluation.",
    ]
