import numpy as np

import rlkatas
from rlkatas import Floats, Step
from rlkatas_dojo import Code, Pitfall, Wrong, agree, expect, real, show, task
from rlkatas_dojo.katas.gymnasium_habits import (
    FIVE_VALUES,
    OLD_STEP,
    RESET_PAIR,
    explaining_gymnasium,
)
from rlkatas_dojo.katas.sarsa_cliff.lab import your_sarsa
from rlkatas_envs.cliff_walking import CliffWalking

INTEGERS = Pitfall(
    "integer-table",
    "The table holds integers, so every update loses its fraction. Make it of floats, as np.zeros "
    "does unless it is told otherwise.",
    "np.zeros((n_states, n_actions))",
    "np.full((n_states, n_actions), 0)",
)
DRAWS_TWICE = Pitfall(
    "draws-the-next-action-twice",
    "You choose one next action to learn from, and then choose again for the step. SARSA must take "
    "the very action that it learned from, so carry it into the next turn of the loop.",
    "= next_state, next_action",
    "= next_state, choose(next_state)",
)
USES_MAX = Pitfall(
    "learns-from-the-best-action",
    "You use the best next value, which is Q-learning. SARSA uses the action that it takes next.",
    "q[next_state, next_action]",
    "q[next_state].max()",
)
SAME_ACTION = Pitfall(
    "next-value-from-the-same-action",
    "You take the next state's value for the action that you just took. Use the next action's.",
    "q[next_state, next_action]",
    "q[next_state, action]",
)
LIMIT_AS_END = Pitfall(
    "step-limit-as-termination",
    "You treat the step limit as termination. The walker was only interrupted, and that state is "
    "worth as much as ever. Drop the future only when `terminated` is true.",
    "0.0 if terminated",
    "0.0 if terminated or truncated",
)
BOOTSTRAPS = Pitfall(
    "bootstraps-when-terminated",
    "You add a next value although the episode has terminated. That step's target is its reward.",
    "0.0 if terminated else ",
    "",
)
SKIPS_THE_END = Pitfall(
    "skips-the-last-step",
    "You leave the loop before learning from the last step. Update first, then stop.",
    "        next_action =",
    "        if terminated or truncated:\n            return total + reward\n        next_action =",
)
WALKS_ON = Pitfall(
    "steps-after-the-end",
    "You go on after the step limit. Stop when the episode is terminated or truncated.",
    "if terminated or truncated",
    "if terminated",
)
STALE_STATE = Pitfall(
    "state-never-updated",
    "Every update goes to the first state. After each step, the next state becomes the state.",
    "state, action = next_state, next_action",
    "action = next_action",
)
STALE_ACTION = Pitfall(
    "action-never-updated",
    "You take the first action again, whatever choose() has said since. After each step, the next "
    "action becomes the action.",
    "state, action = next_state, next_action",
    "state = next_state",
)
OLD_CHOICE = Pitfall(
    "chooses-for-the-old-state",
    "You choose the next action for the state that you have just left. Give choose() the next "
    "state.",
    "choose(next_state)",
    "choose(state)",
)
ONE_STEP = Pitfall(
    "stops-after-one-step",
    "You leave after the first step, although the episode goes on. Look at the indentation of "
    "`return`, and at the loop's condition.",
    "if terminated or truncated:",
    "if True:",
)
FROZEN = Pitfall(
    "future-from-an-old-copy",
    "The future comes from the table as it was when the episode began. Read q itself, so that "
    "each step gains from the updates before it.",
    "if terminated else q[",
    "if terminated else vars(env).setdefault('copy', q.copy())[",
)
NO_DISCOUNT = Pitfall(
    "no-discount",
    "The future counts in full. Multiply it by gamma.",
    "gamma * future",
    "future",
)
OLD_SHARE = Pitfall(
    "leaves-out-the-old-value",
    "You add alpha x target without taking away the old value's share. Move by alpha x (target - "
    "old value).",
    "future - q[state, action]",
    "future",
)
LAST_REWARD = Pitfall(
    "keeps-only-the-last-reward",
    "The total is only the last step's reward. Add each reward to it: += and not =.",
    "total += reward",
    "total = reward",
)
PAST_THE_GOAL = Pitfall(
    "ignores-termination",
    "You go on after reaching the goal. Stop when the episode is terminated or truncated.",
    "if terminated or truncated",
    "if truncated",
)

CLIFF = CliffWalking()
# The start, the first choice, the step limit and the stride of each.
WALKS = (
    (26, 0, 2, 1),  # a stroll
    (34, 1, 3, 1),  # to the goal
    (36, 0, 1, 1),  # a single step
    (35, 2, 1, 1),  # the goal at the limit
    (25, 2, 2, 1),  # a fall
    (14, 3, 3, 1),
    (14, 0, 9, 1),  # round in circles, so that earlier updates matter
    (12, 0, 4, 0),  # against the edge, where the next entry is the one that changes
    (11, 2, 9, 0),  # straight down to the goal
    (25, 2, 260, 1),  # a fall, and a long way on
)


class Simulator:
    """The cliff from a chosen start. Its `choose` goes round the actions, `stride` at a time."""

    n_states, n_actions = CLIFF.n_states, len(CLIFF.actions)

    def __init__(
        self, q: Floats, start: int, first_choice: int, max_steps: int, stride: int = 1
    ) -> None:
        self.states, self.choice, self.max_steps = [start], first_choice - stride, max_steps
        self.q, self.stride = q, stride
        self.offered: list[list[int]] = [[]]  # by choose(), before each step
        self.tables: list[Floats] = []  # q as it was at each step
        self.taken: list[int] = []
        self.steps: list[Step] = []

    @property
    def over(self) -> bool:
        return bool(self.steps) and (self.steps[-1].terminated or self.steps[-1].truncated)

    def reset(self) -> int:
        return self.states[0]

    def choose(self, state: int) -> int:
        if state != (now := self.states[-1]):
            raise Wrong(
                f"{CLIFF.render(now)}\n\nThe state is {now}, but choose() got {state}.",
                OLD_CHOICE if self.states[-2:-1] == [state] and not self.offered[-1] else None,
            )
        self.choice = (self.choice + self.stride) % self.n_actions
        self.offered[-1].append(self.choice)
        return self.choice

    def step(self, action: int) -> Step:
        if self.over:
            message = f"You called env.step() again after {self.steps[-1]}."
            if self.steps[-1].terminated:
                raise Wrong(message, PAST_THE_GOAL)
            raise Wrong(f"{message}\n{OLD_STEP}", WALKS_ON)
        if action not in self.offered[-1]:
            raise Wrong(
                f"You took the action {action}, which choose() did not give for this state.",
                STALE_ACTION if self.taken == [action] else None,
            )
        [(_, after, reward, ended)] = CLIFF.outcomes(self.states[-1], action)
        self.tables.append(self.q.copy())
        self.taken.append(action)
        self.states.append(after)
        self.offered.append([])
        self.steps.append(
            Step(after, reward, ended, len(self.taken) == self.max_steps and not ended)
        )
        return self.steps[-1]


def check(code: Code) -> None:
    with task(1):
        for shape in ((2, 3), (2, 3), (48, 4), (5, 5)):
            _check_table(code, shape)
    with task(2), explaining_gymnasium(RESET_PAIR, FIVE_VALUES):
        rng = np.random.default_rng(0)
        for number, walk in enumerate(WALKS):
            q = rng.permuted(np.tile([-8.0, -3.0, 2.0, 10.0], (48, 1)), axis=1)
            q[:, (walk[1] + 2) % 4] = 20  # the best is neither the first choice nor the second
            q -= rng.integers(30_000, size=q.shape) / 1000 * (number > 5)
            alpha, gamma = ((0.4, 0.9), (0.25, 1.0), (0.8, 0.5))[number % 3]
            _check_episode(code, Simulator(q, *walk), alpha, gamma)


def _check_table(code: Code, shape: tuple[int, int]) -> None:
    q = code.make_table(*shape)
    if not isinstance(q, np.ndarray) or q.shape != shape or q.any():
        raise Wrong(
            f"{code.last_call} must be a new numpy array of zeros of shape {shape}, not {show(q)}."
        )
    for value in (1.5, -0.123456):
        q[1, 2] = value
        situation = f"q = {code.last_call}\nq[1, 2] = {value}\n\nq[1, 2]"
        expect(situation, float(q[1, 2]), value, "", {INTEGERS: 1})


def _check_episode(code: Code, env: Simulator, alpha: float, gamma: float) -> None:
    start = env.q.copy()
    total = code.sarsa_episode(env, env.q, env.choose, alpha, gamma)
    if not env.over:
        early = ONE_STEP if len(env.steps) == 1 else None
        raise Wrong(f"You stopped after step {len(env.steps)}, before the episode was over.", early)
    tables = [start, *env.tables[1:], env.q]
    for turn in range(len(env.steps)):
        _check_update(env, turn, tables, alpha, gamma)
    rewards = [step.reward for step in env.steps]
    total = real(total, "What sarsa_episode() returns")
    working = f"the sum of {show(rewards)}"
    expect("The total reward", total, sum(rewards), working, {LAST_REWARD: rewards[-1]})


def _check_update(
    env: Simulator, turn: int, tables: list[Floats], alpha: float, gamma: float
) -> None:
    """Compare the table before one step with the table before the next."""
    before, q, state, action = tables[turn], tables[turn + 1], env.states[turn], env.taken[turn]
    next_state, reward, terminated, truncated = env.steps[turn]
    for entry in np.argwhere(q != before).tolist():
        if entry != [state, action]:
            raise Wrong(
                f"Step {turn + 1} took action {action} in state {state}, but q{entry} changed.",
                STALE_STATE if entry == [env.states[0], action] else None,
            )
    offers = env.offered[turn + 1] or [(env.choice + 1) % 4]
    next_action = [*env.taken, offers[-1]][turn + 1]
    old, row, found = before[state, action], before[next_state], float(q[state, action])

    def learned(future: float) -> float:
        return float(old + alpha * (reward + gamma * future - old))

    right = learned(0 if terminated else row[next_action])
    if agree(found, right):
        return
    suspects = {SKIPS_THE_END: old} if turn and (terminated or truncated) else {}
    if terminated:
        suspects[BOOTSTRAPS] = learned(row[offers[0]])
    else:
        suspects |= {LIMIT_AS_END: learned(0)} if truncated else {}
        if unused := [offer for offer in offers if offer != next_action]:
            suspects[DRAWS_TWICE] = learned(row[unused[0]])
        suspects |= {
            SAME_ACTION: learned(row[action]),
            USES_MAX: learned(row.max()),
            FROZEN: learned(tables[0][next_state, next_action]),
            NO_DISCOUNT: learned(row[next_action] / gamma),
            OLD_SHARE: right + alpha * old,
        }
    then = f"{'was truncated, ' * truncated}and chose {next_action} next"
    situation = (
        f"{CLIFF.render(state)}\n\nAt step {turn + 1}, in state {state}, the walker took action "
        f"{action}, got {reward:g}, reached state {next_state},\n"
        f"{'and terminated' if terminated else then}. q[{next_state}] was {show(row)}.\n\n"
        f"q[{state}, {action}] after that step"
    )
    future = "" if terminated else f" + {gamma:g} x {row[next_action]:g}"
    working = f"= {old:g} + {alpha:g} x ({reward:g}{future} - {old:g})"
    expect(situation, found, right, working, suspects)


def pay_off(code: Code) -> rlkatas.Training:
    return rlkatas.train(
        "cliff-walking", your_sarsa(code), {}, {"epsilon": 0.1, "alpha": 0.2}, episodes=600
    )
