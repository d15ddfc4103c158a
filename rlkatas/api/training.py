"""Train any agent on any environment."""

import warnings
from functools import partial

from rlkatas.api.results import Training
from rlkatas.base.files import PathLike
from rlkatas.base.options import ENGINE, SEED, EngineChoice, Length, Progress, StepLimit
from rlkatas.base.progress import reporting_to
from rlkatas.diagnosis.causes import short_limit
from rlkatas.plugins.building import build_table
from rlkatas.plugins.recipes import (
    AgentLike,
    EnvironmentLike,
    Params,
    Plugins,
    Recipe,
    load_plugins,
    read_once,
    recipe,
)
from rlkatas.runner import stopping
from rlkatas.runner.course import Course
from rlkatas.runner.measures import Measures, checked_measures
from rlkatas.runner.seeded_agent import seeded_agent
from rlkatas_registry import RlkatasWarning


def train(
    env: EnvironmentLike,
    agent: AgentLike | Training,
    env_params: Params = None,
    agent_params: Params = None,
    *,
    episodes: int | None = None,
    budget: int | None = None,
    max_steps: StepLimit = "default",
    gamma: float | None = None,
    seed: int | None = None,
    engine: EngineChoice = "auto",
    load: PathLike | None = None,
    measures: Measures = (),
    plugins: Plugins = (),
    progress: Progress | None = None,
) -> Training:
    """Train for exactly `episodes`, or until the policy is optimal or stops improving.

    Without `episodes`, it also stops after `budget` steps. `gamma` replaces the task's discount.
    The seed is 0 unless given. `load` goes on from a saved agent, with its settings and its
    random streams, except where others are given. So does an earlier result given as the
    agent, even in a changed environment of the same size. `measures` are taken as it goes.
    Ctrl-C returns what was learned so far.
    """
    length = Length.checked(episodes, budget)
    seed, engine = seed if seed is None else SEED.check(seed), ENGINE.check(engine)
    plugins = load_plugins(plugins)
    if isinstance(agent, Training):
        old = agent.seeded.recipe
        learner = Recipe.checked(
            "agent", old.name, old.plugin, {**old.params, **(agent_params or {})}
        )
    else:
        learner = recipe("agent", agent, agent_params, plugins)
    build = partial(build_table, max_steps=max_steps, seed=seed, engine=engine, progress=progress)
    if isinstance(agent, Training) and load is None:
        from rlkatas.saving.carrying import carry_over

        table = build(env, env_params, gamma=gamma, plugins=plugins)
        new_agent = partial(
            carry_over, agent.seeded, agent.table, agent.episodes, learner, table, seed
        )
    elif load is None:
        table = build(env, env_params, gamma=gamma, plugins=plugins)
        new_agent = partial(seeded_agent, learner, table, seed or 0)
    else:
        from rlkatas.saving.reading import open_saved

        saved, env = open_saved(load), read_once(env, plugins)
        limit = saved.max_steps(env, plugins) if max_steps == "default" else max_steps
        params = saved.env_params(env, env_params, plugins)
        table = build(
            env, params, max_steps=limit, gamma=saved.gamma(env, gamma, plugins), plugins=plugins
        )
        new_agent = partial(saved.resume, learner, table, seed)
    if cause := short_limit(table):
        warnings.warn(cause.advice, RlkatasWarning, stacklevel=2)

    def show(monitor: stopping.Monitor) -> None:
        if progress and length.episodes:
            progress("episodes", monitor.run.episodes, length.episodes)
        elif progress:
            so_far = f"; it {monitor.checkpoints[-1]}" if monitor.checkpoints else ""
            progress(f"steps at most{so_far}", monitor.run.steps, monitor.budget)

    course = Course(length, engine, show, measures=checked_measures(measures), keeps_snapshots=True)
    with reporting_to(progress):
        finished = course.run(table, new_agent)
    return Training(
        finished.score,
        finished.monitor.run.history,
        finished.seeded,
        finished.monitor,
        length,
        finished.stopped,
    )
