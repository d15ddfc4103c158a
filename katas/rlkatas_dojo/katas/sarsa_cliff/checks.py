import numpy as np

import rlkatas
from rlkatas import Floats, Step
from rlkatas_agents.sarsa import Sarsa
from rlkatas_dojo import Code, Pitfall, Wrong, expect, real, show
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
    "You go on after the episode is over. Stop when it is terminated or truncated.",
    "if terminated or truncated",
    "if terminated",
)
STALE_STATE = Pitfall(
    "state-never-updated",
    "Every update goes to the first state. After each step, the next state becomes the state.",
    "state, action = next_state, next_action",
    "action = next_action",
)

CLIFF = CliffWalking()


class Script:
    """The cliff from a chosen start, with a `choose` that never gives one answer twice running."""

    n_states, n_actions = CLIFF.n_states, len(CLIFF.actions)

    def __init__(self, start: int, first_choice: int, max_steps: int) -> None:
        self.states, self.choice, self.max_steps = [start], first_choice - 1, max_steps
        self.offered: list[list[int]] = [[]]  # by choose(), before each step
        self.taken: list[int] = []
        self.steps: list[Step] = []

    @property
    def over(self) -> bool:
        return bool(self.steps) and (self.steps[-1].terminated or self.steps[-1].truncated)

    def reset(self) -> int:
        return self.states[0]

    def choose(self, state: int) -> int:
        if state != (now := self.states[-1]):
            raise Wrong(f"{CLIFF.render(now)}\n\nThe state is {now}, but choose() got {state}.")
        self.choice = (self.choice + 1) % self.n_actions
        self.offered[-1].append(self.choice)
        return self.choice

    def step(self, action: int) -> Step:
        if self.over:
            raise Wrong(f"You called env.step() again after {self.steps[-1]}.", WALKS_ON)
        if action not in self.offered[-1]:
            raise Wrong(
                f"You took the action {action}, which choose() did not give for this state."
            )
        [(_, after, reward, ended)] = CLIFF.outcomes(self.states[-1], action)
        self.taken.append(action)
        self.states.append(after)
        self.offered.append([])
        self.steps.append(
            Step(after, reward, ended, len(self.taken) == self.max_steps and not ended)
        )
        return self.steps[-1]


def check(code: Code) -> None:
    for shape in ((2, 3), (48, 4)):
        q = code.make_table(*shape)
        if not isinstance(q, np.ndarray) or q.shape != shape or q.any():
            raise Wrong(
                f"{code.last_call} must be a numpy array of zeros of shape {shape}, not {show(q)}."
            )
        q[1, 2] = 1.5
        expect(
            f"q = {code.last_call}\nq[1, 2] = 1.5\n\nq[1, 2]",
            float(q[1, 2]),
            1.5,
            "",
            {INTEGERS: 1},
        )
    rng = np.random.default_rng(0)
    # A stroll, a walk to the goal, a single step, the goal at the limit, a fall, and a long way.
    walks = ((26, 0, 2), (34, 1, 3), (36, 0, 1), (35, 2, 1), (25, 2, 2), (14, 3, 3))
    for number, (start, first_choice, limit) in enumerate(walks):
        q = rng.permuted(np.tile([-8.0, -3.0, 2.0, 10.0], (48, 1)), axis=1)
        q[:, (first_choice + 2) % 4] = 20  # the best is neither the first choice nor the second
        alpha, gamma = ((0.5, 0.9), (0.25, 1.0), (0.8, 0.5))[number % 3]
        _check_episode(code, Script(start, first_choice, limit), q, alpha, gamma)


def _check_episode(code: Code, script: Script, before: Floats, alpha: float, gamma: float) -> None:
    q = before.copy()
    total = code.sarsa_episode(script, q, script.choose, alpha, gamma)
    if not script.over:
        raise Wrong(f"You stopped after {len(script.steps)} steps, before the episode was over.")
    visited = [list(pair) for pair in zip(script.states, script.taken, strict=False)]
    for entry in np.argwhere(q != before).tolist():
        if entry not in visited:
            stale = (
                STALE_STATE if entry[0] == script.states[0] and entry[1] in script.taken else None
            )
            raise Wrong(
                f"q{entry} changed, but the (state, action) pairs taken were {visited}.", stale
            )
    last_offers = script.offered[-1] or [(script.choice + 1) % 4]
    for turn, (after, reward, ended, cut) in enumerate(script.steps):
        state, action = script.states[turn], script.taken[turn]
        next_action = [*script.taken, last_offers[-1]][turn + 1]
        old, row = before[state, action], before[after]

        def learned(future: float, old: float = old, reward: float = reward) -> float:
            return old + alpha * (reward + gamma * future - old)

        suspects = {SKIPS_THE_END: old} if ended or cut else {}
        if ended:
            suspects[BOOTSTRAPS] = learned(row[last_offers[0]])
        else:
            suspects |= {LIMIT_AS_END: learned(0)} if cut else {}
            if unused := [a for a in script.offered[turn + 1] if a != next_action]:
                suspects[DRAWS_TWICE] = learned(row[unused[0]])
            suspects |= {SAME_ACTION: learned(row[action]), USES_MAX: learned(row.max())}
        then = (
            "and terminated" if ended else f"{'was truncated, ' * cut}and chose {next_action} next"
        )
        situation = (
            f"{CLIFF.render(state)}\n\nIn state {state} the walker took action {action}, got "
            f"{reward:g}, reached state {after},\n{then}. q[{after}] was "
            f"{show(row)}.\n\nq[{state}, {action}]"
        )
        future = "" if ended else f" + {gamma:g} x {row[next_action]:g}"
        working = f"= {old:g} + {alpha:g} x ({reward:g}{future} - {old:g})"
        right = learned(0 if ended else row[next_action])
        expect(situation, float(q[state, action]), right, working, suspects)
    rewards = [step.reward for step in script.steps]
    total = real(total, "What sarsa_episode() returns")
    expect("The total reward", total, sum(rewards), f"the sum of {show(rewards)}")


def pay_off(code: Code) -> rlkatas.Training:
    class YourSarsa(Sarsa):
        """The runner owns the loop, so the learner's gets each step as an episode cut short."""

        def learn(
            self, state: int, action: int, reward: float, next_state: int, terminated: bool
        ) -> None:
            self.next_action = self.exploration.choose(next_state, self.q[next_state])
            script = Script(state, action, max_steps=1)
            script.offered[0].append(action)

            def choose(_: int) -> int:
                return self.next_action if script.taken else action

            code.sarsa_episode(script, self.q, choose, self.learning_rate.alpha, self.gamma)

    return rlkatas.train(
        "cliff-walking", YourSarsa, {}, {"epsilon": 0.1, "alpha": 0.2}, episodes=600
    )
