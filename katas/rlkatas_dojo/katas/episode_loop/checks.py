from collections import Counter
from functools import partial

import numpy as np

import rlkatas
from rlkatas import Step
from rlkatas_dojo import Code, Pitfall, Wrong, agree, expect, items, real, show, task, whole
from rlkatas_dojo.katas.chances import expect_shares, tally
from rlkatas_dojo.katas.gymnasium_habits import (
    FIVE_VALUES,
    OLD_STEP,
    RESET_PAIR,
    explaining_gymnasium,
)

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
FIRST_ACTION_MISSING = Pitfall(
    "never-takes-action-0",
    "Action 0 is never drawn. Actions count from 0, and so does rng.integers(n).",
    "integers(n_actions)",
    "integers(1, n_actions)",
)
ONE_ACTION_TOO_MANY = Pitfall(
    "draws-one-action-too-many",
    "You also draw n_actions itself, but the last action is n_actions - 1.",
    "integers(n_actions)",
    "integers(n_actions + 1)",
)
NEVER_STOPS = Pitfall(
    "ignores-both-endings",
    "You go on after either ending. One of the two is enough: stop when the episode is terminated "
    "or truncated.",
    "terminated or truncated",
    "terminated and truncated",
)
STEP_UNCOUNTED = Pitfall(
    "one-step-not-counted",
    "The count is one short. Every call of env.step() is a step, the first and the last too.",
    "return steps, total",
    "return steps - 1, total",
)
LAST_REWARD_ALONE = Pitfall(
    "keeps-only-the-last-reward",
    "The total is only the last step's reward. Add each reward to it: += and not =.",
    "total + reward",
    "reward",
)
MEAN_STEPS = Pitfall(
    "mean-of-the-steps",
    "That is the mean number of steps. The return is the second value that run_episode() gives.",
    "rng))[1]",
    "rng))[0]",
)
MEDIAN = Pitfall(
    "median-for-mean",
    "That is the median return. The baseline is the mean: the sum over the number of episodes.",
    "sum(returns) / episodes",
    "np.median(returns)",
)
TOTAL = Pitfall(
    "sum-for-mean",
    "That is the sum of the returns. Divide it by the number of episodes.",
    "sum(returns) / episodes",
    "sum(returns)",
)
ONE_ACTION = Pitfall(
    "one-action-per-episode",
    "The driver draws one action and keeps to it for the whole episode. `choose` must draw again "
    "each time that it is called.",
    "lambda state: random_action(env.n_actions, rng)",
    "lambda state, action=random_action(env.n_actions, rng): action",
)
SAME_DRAW = Pitfall(
    "same-draw-at-every-step",
    "The driver takes one and the same action throughout. A generator that is made afresh from "
    "the seed gives the same first draw each time, so make it once and draw from it at every "
    "step.",
    "env.n_actions, rng))",
    "env.n_actions, np.random.default_rng(seed)))",
)
ACTION_SPACE = Pitfall(
    "gymnasium-action-space",
    "You ask for env.action_space, as you would in Gymnasium. Draw with your own "
    "random_action(env.n_actions, rng).",
    "random_action(env.n_actions, rng)",
    "env.action_space.sample()",
)
OWN_LIMIT = Pitfall(
    "counts-to-its-own-limit",
    "You stop at a step limit of your own, but each simulator has its own. It tells you with "
    "`truncated`.",
    "terminated or truncated",
    "terminated or steps == 200",
)
EXTRA_STEP = Pitfall(
    "one-step-too-many",
    "The count is one too high. Start it at 0, and add 1 for each call of env.step().",
    "env.reset(), 0,",
    "env.reset(), 1,",
)


class Simulator(rlkatas.Simulator):
    """Keeps the start, the actions and the steps of each episode."""

    def __init__(self, name: str, max_steps: int, seed: int, **params: float) -> None:
        self.log: list[tuple[int, list[int], list[Step]]] = []
        super().__init__(name, params, max_steps=max_steps, seed=seed)
        self.log.clear()
        self.made = f"Simulator({name!r}, {params}, max_steps={max_steps}, seed={seed})"

    def __repr__(self) -> str:
        return self.made

    def reset(self, state: int | None = None, *, seed: int | None = None) -> int:
        self.log.append((super().reset(state, seed=seed), [], []))
        return self.state

    def step(self, action: int | str) -> Step:
        if not self.log:
            raise Wrong("You called env.step() before env.reset().")
        _, actions, steps = self.log[-1]
        if self.over:
            message = f"{self.render()}\n\nYou called env.step() again after {steps[-1]}."
            if steps[-1].terminated:
                raise Wrong(message, IGNORES_END)
            wrong = Wrong(f"{message}\n{OLD_STEP}", IGNORES_LIMIT)
            wrong.matching.append(OWN_LIMIT)
            raise wrong
        steps.append(super().step(action))
        actions.append(int(action))
        return steps[-1]

    @property
    def episodes(self) -> list[tuple[int, list[int], list[Step]]]:
        return [episode for episode in self.log if episode[2]]


def check(code: Code) -> None:
    with task(1):
        for n_actions in (6, 2, 11, 1):
            _check_random_action(code, n_actions)
    with task(2), explaining_gymnasium(RESET_PAIR, FIVE_VALUES):
        _check_episodes(code)
    with task(3), explaining_gymnasium(RESET_PAIR, FIVE_VALUES, ACTION_SPACE):
        _check_baseline(code)


def _check_random_action(code: Code, n_actions: int) -> None:
    counts = tally(code, partial(code.random_action, n_actions))
    ranges = {
        LAST_ACTION_MISSING: range(n_actions - 1),
        FIRST_ACTION_MISSING: range(1, n_actions),
        ONE_ACTION_TOO_MANY: range(n_actions + 1),
    }
    matching = (pitfall for pitfall, drawn in ranges.items() if set(counts) == set(drawn))
    expect_shares(code.last_call, counts, [1 / n_actions] * n_actions, next(matching, None))


def _check_episodes(code: Code) -> None:
    best = rlkatas.solve("taxi").policy.tolist()
    try:
        _check_episode(code, Simulator("taxi", 40, 1), best)
    except Wrong as wrong:
        if wrong.pitfall == IGNORES_END and _passes_the_limit(code):
            raise Wrong(str(wrong), NEVER_STOPS) from None
        raise
    for seed, limit in ((2, 4), (3, 200), (4, 7), (5, 1)):
        _check_episode(code, Simulator("taxi", limit, seed), best)
    # Penalties on the way to a distant limit; an end that pays nothing; fractions, twice over.
    _check_episode(code, Simulator("taxi", 1100, 6), [4] * 500)
    _check_episode(code, Simulator("frozen-lake", 100, 7), [1] * 16)
    hanoi = Simulator("hanoi", 30, 8, step_reward=-0.123)
    for _ in range(2):
        _check_episode(code, hanoi, rlkatas.solve("hanoi").policy.tolist())
        hanoi.log.clear()


def _passes_the_limit(code: Code) -> bool:
    try:
        code.run_episode(Simulator("taxi", 3, 0), lambda state: 0)
    except Wrong as wrong:
        return wrong.pitfall == IGNORES_LIMIT
    return False


def _check_episode(code: Code, env: Simulator, best: list[int]) -> None:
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
        raise Wrong(
            "run_episode() must play exactly one episode on env, to its end.",
            OWN_LIMIT if env.steps >= 100 and not env.over else None,
        )
    start, actions, steps = env.episodes[0]
    states, rewards = [start, *(step.state for step in steps[:-1])], [s.reward for s in steps]
    expect("The actions given to env.step(), from choose()", actions, [best[s] for s in states])
    suspects = {
        LAST_REWARD_LOST: (found[0], sum(rewards[:-1])),
        STEP_UNCOUNTED: (len(steps) - 1, sum(rewards)),
        EXTRA_STEP: (len(steps) + 1, sum(rewards)),
        LAST_REWARD_ALONE: (len(steps), rewards[-1]),
    }
    if agree(found[1], sum(rewards)):
        del suspects[LAST_REWARD_LOST]
    situation = f"{env.render()}\n\nrun_episode() ended here"
    working = f"from the rewards {show(rewards)}"
    expect(situation, found, (len(steps), sum(rewards)), working, suspects)


def _run_baseline(
    code: Code, env: Simulator, episodes: int, seed: int
) -> tuple[tuple[int, ...], tuple[list[int], ...]]:
    """Check one call, and give its episodes' starts and actions."""
    found = real(code.random_baseline(env, episodes, seed), "What random_baseline() returns")
    call = f"random_baseline({env}, {episodes}, {seed})"
    expect(f"The number of episodes in {call}", len(env.episodes), episodes)
    starts, actions, steps = zip(*env.episodes, strict=True)
    if not all(episode[-1].terminated or episode[-1].truncated for episode in steps):
        raise Wrong(f"{call} left an episode before its end.")
    returns = [sum(step.reward for step in episode) for episode in steps]
    suspects = {
        MEAN_STEPS: sum(map(len, steps)) / episodes,
        MEDIAN: float(np.median(returns)),
        TOTAL: sum(returns),
    }
    expect(call, found, sum(returns) / episodes, f"= {sum(returns):g} / {episodes}", suspects)
    if episodes == 1:
        return starts, actions
    if len(set(starts)) == 1 < len(list(env.env.starts())):
        raise Wrong(f"{env.env.render(starts[0])}\n\nAll episodes of {call} began here.", SAME_SEED)
    taken = Counter(np.concatenate(actions).tolist())
    if len(taken) == 1:
        raise Wrong(f"Every step of {call} took the action {actions[0][0]}.", SAME_DRAW)
    if all(len(set(episode)) == 1 for episode in actions):
        raise Wrong(f"The first episode of {call} took {show(actions[0])}.", ONE_ACTION)
    if len({tuple(episode[:5]) for episode in actions}) == 1:
        raise Wrong(
            f"Every episode of {call} began with the actions {actions[0][:5]}.", SAME_DRIVER
        )
    expect_shares(f"The actions in {call}", taken, [1 / env.n_actions] * env.n_actions)
    return starts, actions


def _check_baseline(code: Code) -> None:
    for seed in (5, 0):
        _check_seeding(code, seed)
    _run_baseline(code, Simulator("cliff-walking", 40, 1), 13, 2)
    _run_baseline(code, Simulator("taxi", 9, 1), 1, 3)


def _check_seeding(code: Code, seed: int) -> None:
    runs = [
        _run_baseline(code, Simulator("taxi", 25, own_seed), 29, given)
        for own_seed, given in ((1, seed), (2, seed), (1, seed + 1))
    ]
    twice = f"Two runs of random_baseline(env, 29, {seed}) differ"
    if runs[0][0][0] != runs[1][0][0]:
        raise Wrong(f"{twice} in their starts.", SIMULATOR_UNSEEDED)
    if runs[0][1] != runs[1][1]:
        raise Wrong(f"{twice} in their actions.", DRIVER_UNSEEDED)
    if runs[0] != runs[1]:
        raise Wrong(f"{twice} in their later starts.")
    if runs[0][0] == runs[2][0] or runs[0][1][0][:10] == runs[2][1][0][:10]:
        raise Wrong(
            f"The seeds {seed} and {seed + 1} give the same starts or actions. Use the given seed."
        )


def pay_off(code: Code) -> list[str]:
    env, best = rlkatas.Simulator("taxi"), rlkatas.solve("taxi").policy.tolist()
    baselines = [float(code.random_baseline(env, 50, seed)) for seed in (0, 1, 0)]
    env.reset(seed=0)
    perfect = np.mean([code.run_episode(env, best.__getitem__)[1] for _ in range(50)])
    return [
        "Your loop drove the taxi. Each figure is the mean return of 50 episodes.",
        f"  a random driver, seed 0    {baselines[0]:7.1f}   the baseline",
        f"  a random driver, seed 1    {baselines[1]:7.1f}   other luck",
        f"  seed 0 again               {baselines[2]:7.1f}   the same luck",
        f"  a perfect driver           {perfect:7.1f}",
        "A learner has learned something once it beats the baseline by more than luck can.",
    ]
