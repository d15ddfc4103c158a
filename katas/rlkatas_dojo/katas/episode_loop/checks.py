from collections import Counter
from functools import partial

import numpy as np

import rlkatas
from rlkatas import Simulator, Step
from rlkatas_agents.q_learning import QLearning
from rlkatas_dojo import Code, Pitfall, Wrong, expect, items, real, whole
from rlkatas_dojo.katas.chances import expect_shares, tally

LAST_ACTION_MISSING = Pitfall(
    "never-takes-the-last-action",
    "The last action is never drawn. rng.integers(n) already stops at n - 1.",
    "integers(n_actions)",
    "integers(n_actions - 1)",
)
IGNORES_LIMIT = Pitfall(
    "ignores-the-step-limit",
    "You go on after the step limit. Stop when the episode is terminated or truncated.",
    "terminated or truncated",
    "terminated",
)
IGNORES_END = Pitfall(
    "ignores-termination",
    "You go on after the job is done. Stop when the episode is terminated or truncated.",
    "terminated or truncated",
    "truncated",
)
STALE_STATE = Pitfall(
    "state-never-updated",
    "`choose` keeps getting the first state. After each step, the next state becomes the state.",
    "        state, reward",
    "        _, reward",
)
LAST_REWARD_LOST = Pitfall(
    "last-reward-lost",
    "The last step's reward is missing from the total. Add it before you leave the loop.",
    "return steps, total",
    "return steps, total - reward",
)
SAME_SEED = Pitfall(
    "same-seed-at-every-reset",
    "You give the same seed at every reset, so every episode has the same start: 1 of the 300. "
    "Seed the simulator once, before the loop.",
    "        returns.append",
    "        env.reset(seed=seed)\n        returns.append",
)
SAME_DRIVER = Pitfall(
    "generator-remade-every-episode",
    "The driver makes the same moves in every episode. Make its generator once, before the loop.",
    "        returns.append",
    "        rng = np.random.default_rng(seed)\n        returns.append",
)
SIMULATOR_UNSEEDED = Pitfall(
    "simulator-not-seeded",
    "The seed does not reach the simulator, so the starts differ from run to run. Call "
    "env.reset(seed=seed) once, before the loop.",
    "env.reset(seed=seed)",
    "env.reset()",
)
DRIVER_UNSEEDED = Pitfall(
    "driver-not-seeded",
    "The seed does not reach the driver. Draw every action from np.random.default_rng(seed).",
    "default_rng(seed)",
    "default_rng()",
)


class Spy(Simulator):
    """Keeps the start, the actions and the steps of each episode."""

    def __init__(self, name: str, max_steps: int, seed: int) -> None:
        self.log: list[tuple[int, list[int], list[Step]]] = []
        super().__init__(name, max_steps=max_steps, seed=seed)
        self.log.clear()

    def reset(self, state: int | None = None, *, seed: int | None = None) -> int:
        self.log.append((super().reset(state, seed=seed), [], []))
        return self.state

    def step(self, action: int | str) -> Step:
        if not self.log:
            raise Wrong("You called env.step() before env.reset().")
        _, actions, steps = self.log[-1]
        if self.over:
            pitfall = IGNORES_END if steps[-1].terminated else IGNORES_LIMIT
            raise Wrong(
                f"{self.render()}\n\nYou called env.step() again after {steps[-1]}.", pitfall
            )
        steps.append(super().step(action))
        actions.append(int(action))
        return steps[-1]

    @property
    def episodes(self) -> list[tuple[int, list[int], list[Step]]]:
        return [episode for episode in self.log if episode[2]]


def check(code: Code) -> None:
    for n_actions in (6, 2):
        counts = tally(code, partial(code.random_action, n_actions))
        missing = LAST_ACTION_MISSING if set(counts) == set(range(n_actions - 1)) else None
        expect_shares(code.last_call, counts, [1 / n_actions] * n_actions, missing)
    best = rlkatas.solve("taxi").policy.tolist()
    for seed, limit in ((1, 40), (2, 4), (3, 200), (4, 7)):
        _check_episode(code, Spy("taxi", limit, seed), best)
    _check_baseline(code)


def _check_episode(code: Code, env: Spy, best: list[int]) -> None:
    def choose(state: int) -> int:
        if whole(state, "The state that you give to choose()") != env.state:
            stale = STALE_STATE if env.log and state == env.log[-1][0] else None
            raise Wrong(
                f"{env.render()}\n\nThe state is {env.state}, but choose() got {state}.", stale
            )
        return best[state]

    count, total = items(code.run_episode(env, choose), "What run_episode() returns", 2)
    found = whole(count, "The number of steps"), real(total, "The total reward")
    if len(env.episodes) != 1 or not env.over:
        raise Wrong("run_episode() must play exactly one episode on env, to its end.")
    start, actions, steps = env.episodes[0]
    states, rewards = [start, *(step.state for step in steps[:-1])], [s.reward for s in steps]
    expect("The actions given to env.step(), from choose()", actions, [best[s] for s in states])
    lost = {LAST_REWARD_LOST: (found[0], sum(rewards[:-1]))} if found[1] != sum(rewards) else {}
    working = f"{len(steps) - 1} steps at -1, then one at {rewards[-1]:g}"
    expect(
        f"{env.render()}\n\nrun_episode() ended here",
        found,
        (len(steps), sum(rewards)),
        working,
        lost,
    )


def _check_baseline(code: Code) -> None:
    runs = []
    for own_seed, seed in ((1, 5), (2, 5), (1, 6)):
        env = Spy("taxi", 25, own_seed)
        found = real(code.random_baseline(env, 30, seed), "What random_baseline() returns")
        call = f"random_baseline(env, 30, {seed})"
        expect(f"The number of episodes in {call}", len(env.episodes), 30)
        starts, actions, steps = zip(*env.episodes, strict=True)
        if not all(episode[-1].terminated or episode[-1].truncated for episode in steps):
            raise Wrong(f"{call} left an episode before its end.")
        total = sum(step.reward for episode in steps for step in episode)
        expect(call, found, total / 30, f"= {total:g} / 30")
        if len(set(starts)) == 1:
            raise Wrong(
                f"{env.env.render(starts[0])}\n\nAll 30 episodes of {call} began here.", SAME_SEED
            )
        if len({tuple(episode[:5]) for episode in actions}) == 1:
            raise Wrong(
                f"Every episode of {call} began with the actions {actions[0][:5]}.", SAME_DRIVER
            )
        expect_shares(
            f"The actions in {call}", Counter(np.concatenate(actions).tolist()), [1 / 6] * 6
        )
        runs.append((starts, actions))
    twice = "Two runs of random_baseline(env, 30, 5) differ"
    if runs[0][0][0] != runs[1][0][0]:
        raise Wrong(f"{twice} in their starts.", SIMULATOR_UNSEEDED)
    if runs[0] != runs[1]:
        raise Wrong(f"{twice} in their actions.", DRIVER_UNSEEDED)
    if runs[0][0] == runs[2][0] or runs[0][1][0][:10] == runs[2][1][0][:10]:
        raise Wrong(
            "The seeds 5 and 6 give the same starts or actions. Use the seed that is given."
        )


def pay_off(code: Code) -> rlkatas.Training:
    class YourDriver(QLearning):
        """The random driver is at the wheel at first, and less and less as the taxi learns."""

        def act(self, state: int) -> int:
            if self.rng.random() < self.epsilon:
                return int(code.random_action(self.q.shape[1], self.rng))
            return int(self.q[state].argmax())

    return rlkatas.train("taxi", YourDriver, {}, {"epsilon": 1, "epsilon_decay": 0.004})
