"""Score a fixed policy, from wherever it comes."""

import warnings
from collections.abc import Mapping
from functools import partial
from os import PathLike
from typing import Any

from numpy.typing import ArrayLike

from rlkatas.api.results import Evaluation, Result
from rlkatas.api.solving import Solution
from rlkatas.base import files
from rlkatas.base.arrays import Policy
from rlkatas.base.options import EPISODES, EPSILON, Progress, StepLimit
from rlkatas.foreign.policies import read_policy
from rlkatas.plugins.building import build_table, lasting_params
from rlkatas.plugins.recipes import (
    AgentLike,
    EnvironmentLike,
    Params,
    Plugins,
    is_named,
    load_plugins,
    read_once,
    recipe,
)
from rlkatas.runner.following import Follower, never_ends
from rlkatas.runner.run import Run, policy_of, streams
from rlkatas.solver.policies import with_exploration
from rlkatas.solver.scores import Score, best_policy
from rlkatas.tables.table import Table
from rlkatas_registry import Agent, RlkatasError, RlkatasWarning

PolicyLike = AgentLike | Agent | Result | Solution | ArrayLike | Mapping[Any, Any]


def evaluate(
    env: EnvironmentLike,
    agent: PolicyLike | None = None,
    env_params: Params = None,
    agent_params: Params = None,
    *,
    load: files.PathLike | None = None,
    episodes: int = 100,
    epsilon: float = 0.0,
    start: object = None,
    max_steps: StepLimit = "default",
    gamma: float | None = None,
    seed: int = 0,
    plugins: Plugins = (),
    progress: Progress | None = None,
) -> Evaluation:
    """Score a policy exactly, and run it for some episodes with a share `epsilon` of random steps.

    The policy comes from the file `load`, or from `agent`: a name, a class, an agent, a result,
    a solution, or a policy or Q-table as an array, a dict or a data frame.
    """
    episodes, epsilon = EPISODES.check(episodes), EPSILON.check(epsilon)
    if agent is None and load is None:
        raise RlkatasError("There is nothing to evaluate. Name an agent, or a file with --load.")
    table, policy = find_policy(
        env, agent, env_params, agent_params, load, max_steps, gamma, start, seed, plugins, progress
    )
    behaviour = with_exploration(table, policy, epsilon)
    env_rng, agent_rng = streams(seed)
    run = Run(table, Follower(table, behaviour, agent_rng), "under evaluation", env_rng)

    def on_slice(run: Run) -> None:
        run.expect_episodes(episodes)
        if progress:
            progress("episodes", run.episodes, episodes)

    run.on_slice = on_slice
    if not (note := never_ends(table, behaviour)):
        run.advance(episodes)
    if run.endless:
        note = f"Stopped: an episode ran for {run.longest_episode:,} steps without ending."
    return Evaluation(Score(table, policy), run.history, note)


def find_policy(
    env: EnvironmentLike,
    agent: PolicyLike | None,
    env_params: Params,
    agent_params: Params,
    load: files.PathLike | None,
    max_steps: StepLimit,
    gamma: float | None,
    start: object,
    seed: int,
    plugins: Plugins,
    progress: Progress | None = None,
) -> tuple[Table, Policy]:
    """The table, and the policy that a file or an agent stands for. With neither, the best one."""
    if not isinstance(env, Table) or isinstance(agent, str | type):
        plugins = load_plugins(plugins)
        env = read_once(env, plugins)
    by_name = isinstance(agent, str | type)
    if agent_params and (load is not None or not by_name):
        raise RlkatasError("Agent parameters cannot change a policy that has already been learned.")
    if isinstance(agent, PathLike) or (load is not None and agent is not None and not by_name):
        raise RlkatasError("Give a file as load=PATH, and no other policy with it.")
    named = recipe("agent", agent, agent_params, plugins) if by_name else None
    build = partial(
        build_table, env, max_steps=max_steps, gamma=gamma, seed=seed, plugins=plugins,
        progress=progress,
    )  # fmt: skip
    if load is not None:
        from rlkatas.saving.reading import open_saved

        saved = open_saved(load)
        table = build(
            saved.env_params(env, env_params, plugins), gamma=saved.gamma(env, gamma, plugins)
        )
        policy = saved.policy(table)
    elif named:
        table = build(env_params)
        if named.plugin.learn is not Agent.learn:
            untrained = f"{named.name} is untrained. Train it with --save, then give --load."
            warnings.warn(untrained, RlkatasWarning, stacklevel=3)
        policy = policy_of(named.agent(table, streams(seed)[1]), named.name, table)
    else:
        if isinstance(agent, Result | Solution) and is_named(env, agent.table.name, plugins):
            env_params = {**lasting_params(agent.table), **(env_params or {})}  # as if saved
            gamma = agent.gamma if gamma is None else gamma
        table = build(env_params, gamma=gamma)
        policy = _given_policy(table, agent)
    return build_table(table, start=start), policy


def _given_policy(table: Table, given: PolicyLike | None) -> Policy:
    if given is None:
        return best_policy(table)
    if isinstance(given, Agent):
        return policy_of(given, type(given).__name__, table)
    return read_policy(table, given.policy if isinstance(given, Result | Solution) else given)
