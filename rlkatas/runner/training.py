"""Train any agent on any environment."""

import warnings
from collections.abc import Callable
from functools import partial

from rlkatas.files import PathLike
from rlkatas.options import ENGINE, SEED, EngineChoice, Length, Progress, StepLimit
from rlkatas.plugins import AgentLike, EnvironmentLike, Params, Plugins, load_plugins, recipe
from rlkatas.runner import stopping
from rlkatas.runner.advice import short_limit
from rlkatas.runner.results import Training
from rlkatas.runner.run import FOR_EVER, Run
from rlkatas.runner.trainee import Trainee, new_trainee
from rlkatas.tables.building import build_table
from rlkatas.tables.table import Table
from rlkatas.wording import number
from rlkatas_registry import RlkatasWarning


def train(
    env: EnvironmentLike,
    agent: AgentLike,
    env_params: Params = None,
    agent_params: Params = None,
    *,
    episodes: int | None = None,
    budget: int | None = None,
    max_steps: StepLimit = "default",
    seed: int | None = None,
    engine: EngineChoice = "auto",
    load: PathLike | None = None,
    plugins: Plugins = (),
    progress: Progress | None = None,
) -> Training:
    """Train for exactly `episodes`, or until the policy is optimal or stops improving.

    Without `episodes`, it also stops with the episode in which it passes `budget` steps.
    The seed is 0 unless given. `load` goes on from a saved agent, with its settings and its
    random streams, except where others are given. Ctrl-C returns what was learned so far.
    """
    length = Length.checked(episodes, budget)
    seed, engine = seed if seed is None else SEED.check(seed), ENGINE.check(engine)
    plugins = load_plugins(plugins)
    learner = recipe("agent", agent, agent_params, plugins)
    build = partial(build_table, max_steps=max_steps, engine=engine, progress=progress)
    if load is None:
        table = build(env, env_params, plugins=plugins)
        trainee = new_trainee(learner, table, seed or 0)
    else:
        from rlkatas.saving.reading import open_saved

        saved = open_saved(load)
        limit = saved.max_steps(env, plugins) if max_steps == "default" else max_steps
        params = saved.env_params(env, env_params, plugins)
        table = build(env, params, max_steps=limit, plugins=plugins)
        trainee = saved.resume(learner, table, seed)
    if warning := short_limit(table):
        warnings.warn(warning, RlkatasWarning, stacklevel=2)

    def show(keeper: stopping.Scorekeeper) -> None:
        if progress and length.episodes:
            progress("episodes", keeper.run.episodes, length.episodes)
        elif progress:
            so_far = f", scoring {number(keeper.scores[-1][2])}" if keeper.scores else ""
            progress(f"steps at most{so_far}", keeper.run.steps, keeper.budget)

    return run_training(table, trainee, length, engine, show)


def run_training(
    table: Table,
    trainee: Trainee,
    length: Length,
    engine: EngineChoice = "auto",
    watch: Callable[[stopping.Scorekeeper], None] = lambda _: None,
    find_optimum: bool = False,
    runs_after: int = 0,
) -> Training:
    """Train, and score the result. `find_optimum` also scores a set number of episodes on the way.

    `runs_after` is how many runs like it will follow, which makes compiling more worthwhile.
    """
    name, rng = trainee.recipe.name, trainee.env_rng
    run = Run(table, trainee.agent, name, rng, engine, trainee.episodes_before)
    episodes, keeper = length.episodes, stopping.Scorekeeper(run, length.budget)

    def on_slice(run: Run) -> None:
        watch(keeper)
        if episodes:
            run.expect_episodes(episodes, runs_after)
        else:
            whole = max(stopping.usual_length(table), 1.5 * run.steps)
            run.engine.weigh(whole * (1 + runs_after) - run.steps, table.n_rows)

    run.on_slice = on_slice
    try:
        reason = _for(episodes, keeper, find_optimum) if episodes else _until_done(keeper)
    except KeyboardInterrupt:
        reason = "interrupted"
        run.cut_episode_short()
    policy, score = keeper.score()
    return Training(
        table, policy, score, run.history,
        trainee, run, reason, keeper.budget, keeper.steps_to_optimal, keeper.scores,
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
        run.advance(steps=min(keeper.next_scoring(), keeper.budget))
        if run.steps_into_episode:
            run.advance(episodes=run.episodes + 1)
        if run.endless:
            return "endless"
        if reason := keeper.reason_to_stop():
            return reason
