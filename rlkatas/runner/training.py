"""Train any agent on any environment."""

import warnings
from collections.abc import Callable
from functools import partial

from rlkatas.files import PathLike
from rlkatas.options import ENGINE, EPISODES, SEED, EngineChoice, Progress, StepLimit
from rlkatas.plugins import AgentLike, EnvironmentLike, Params, Plugins, load_plugins, recipe
from rlkatas.runner import stopping
from rlkatas.runner.advice import short_limit
from rlkatas.runner.results import Training
from rlkatas.runner.run import FOR_EVER, Run
from rlkatas.runner.trainee import Trainee, new_trainee
from rlkatas.tables.building import build_table
from rlkatas.tables.table import Table
from rlkatas_registry import RlkatasWarning


def train(
    env: EnvironmentLike,
    agent: AgentLike,
    env_params: Params = None,
    agent_params: Params = None,
    *,
    episodes: int | None = None,
    max_steps: StepLimit = "default",
    seed: int | None = None,
    engine: EngineChoice = "auto",
    load: PathLike | None = None,
    plugins: Plugins = (),
    progress: Progress | None = None,
) -> Training:
    """Train for exactly `episodes`, or until the policy is optimal or stops improving.

    The seed is 0 unless given. `load` goes on from a saved agent, with its settings and its
    random streams, except where others are given. Ctrl-C returns what was learned so far.
    """
    episodes = episodes if episodes is None else EPISODES.check(episodes)
    seed, engine = seed if seed is None else SEED.check(seed), ENGINE.check(engine)
    if isinstance(env, str) or isinstance(agent, str):
        plugins = load_plugins(plugins)
    learner = recipe("agent", agent, agent_params, plugins)
    build = partial(build_table, max_steps=max_steps, engine=engine, progress=progress)
    if load is None:
        table = build(env, env_params, plugins=plugins)
        trainee = new_trainee(learner, table, seed or 0)
    else:
        from rlkatas.saving.agents import open_saved

        saved = open_saved(load)
        table = build(env, saved.env_params(env, env_params, plugins), plugins=plugins)
        trainee = saved.resume(learner, table, seed)
    if warning := short_limit(table):
        warnings.warn(warning, RlkatasWarning, stacklevel=2)

    def show(run: Run) -> None:
        if progress and episodes:
            progress("episodes", run.episodes, episodes)
        elif progress:
            progress("steps", run.steps, stopping.budget(table))

    return run_training(table, trainee, episodes, engine, show)


def run_training(
    table: Table,
    trainee: Trainee,
    episodes: int | None,
    engine: EngineChoice = "auto",
    watch: Callable[[Run], None] = lambda _: None,
    find_optimum: bool = False,
    runs_after: int = 0,
) -> Training:
    """Train, and score the result. `find_optimum` also scores a set number of episodes on the way.

    `runs_after` is how many runs like it will follow, which makes compiling more worthwhile.
    """
    name, rng = trainee.recipe.name, trainee.env_rng
    run = Run(table, trainee.agent, name, rng, engine, trainee.episodes_before)
    keeper = stopping.Scorekeeper(run)

    def on_slice(run: Run) -> None:
        watch(run)
        if episodes:
            run.expect_episodes(episodes, runs_after)
        else:
            usual = stopping.sweep_of(table) if table.deterministic else stopping.patience(table)
            whole = max(usual, 1.5 * run.steps)
            run.engine.weigh(whole * (1 + runs_after) - run.steps, table.n_rows)

    run.on_slice = on_slice
    try:
        reason = _for(episodes, keeper, find_optimum) if episodes else _until_done(keeper)
    except KeyboardInterrupt:
        reason = "interrupted"
    policy, score = keeper.score()
    return Training(
        table, policy, score, run.history,
        trainee, run, reason, keeper.steps_to_optimal, keeper.scores,
    )  # fmt: skip


def _for(episodes: int, keeper: stopping.Scorekeeper, find_optimum: bool) -> stopping.Reason:
    run = keeper.run
    while run.episodes < episodes and not run.endless:
        searching = find_optimum and keeper.steps_to_optimal is None
        run.advance(episodes, keeper.next_scoring() if searching else FOR_EVER)
        if searching:
            keeper.score()
    return "endless" if run.endless else "episodes"


def _until_done(keeper: stopping.Scorekeeper) -> stopping.Reason:
    run = keeper.run
    while True:
        run.advance(steps=min(keeper.next_scoring(), stopping.budget(run.table)))
        if run.steps_into_episode:
            run.advance(episodes=run.episodes + 1)
        if run.endless:
            return "endless"
        if reason := keeper.reason_to_stop():
            return reason
