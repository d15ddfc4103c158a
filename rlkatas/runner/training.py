"""Train any agent on any environment."""

import warnings
from collections.abc import Callable
from functools import partial

from rlkatas.files import PathLike
from rlkatas.options import ENGINE, SEED, EngineChoice, Length, Progress, StepLimit
from rlkatas.plugins import AgentLike, EnvironmentLike, Params, Plugins, load_plugins, recipe
from rlkatas.runner import stopping
from rlkatas.runner.causes import short_limit
from rlkatas.runner.results import Training
from rlkatas.runner.run import FOR_EVER, Run
from rlkatas.runner.snapshots import Snapshot
from rlkatas.runner.trainee import Trainee, new_trainee
from rlkatas.tables.building import build_table
from rlkatas.tables.table import Table
from rlkatas.wording import number
from rlkatas_registry import RlkatasWarning

Advance = Callable[[int, int], None]


def train(
    env: EnvironmentLike,
    agent: AgentLike,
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
    plugins: Plugins = (),
    progress: Progress | None = None,
) -> Training:
    """Train for exactly `episodes`, or until the policy is optimal or stops improving.

    Without `episodes`, it also stops after `budget` steps. `gamma` replaces the task's discount.
    The seed is 0 unless given. `load` goes on from a saved agent, with its settings and its
    random streams, except where others are given. Ctrl-C returns what was learned so far.
    """
    length = Length.checked(episodes, budget)
    seed, engine = seed if seed is None else SEED.check(seed), ENGINE.check(engine)
    plugins = load_plugins(plugins)
    learner = recipe("agent", agent, agent_params, plugins)
    build = partial(build_table, max_steps=max_steps, engine=engine, progress=progress)
    if load is None:
        table = build(env, env_params, gamma=gamma, plugins=plugins)
        trainee = new_trainee(learner, table, seed or 0)
    else:
        from rlkatas.saving.reading import open_saved

        saved = open_saved(load)
        limit = saved.max_steps(env, plugins) if max_steps == "default" else max_steps
        params = saved.env_params(env, env_params, plugins)
        table = build(
            env, params, max_steps=limit, gamma=saved.gamma(env, gamma, plugins), plugins=plugins
        )
        trainee = saved.resume(learner, table, seed)
    if cause := short_limit(table):
        warnings.warn(cause.advice, RlkatasWarning, stacklevel=2)

    def show(monitor: stopping.Monitor) -> None:
        if progress and length.episodes:
            progress("episodes", monitor.run.episodes, length.episodes)
        elif progress:
            so_far = (
                f", scoring {number(monitor.checkpoints[-1].value)}" if monitor.checkpoints else ""
            )
            progress(f"steps at most{so_far}", monitor.run.steps, monitor.budget)

    return run_training(table, trainee, length, engine, show)


def run_training(
    table: Table,
    trainee: Trainee,
    length: Length,
    engine: EngineChoice = "auto",
    watch: Callable[[stopping.Monitor], None] = lambda _: None,
    find_optimum: bool = False,
    runs_after: int = 0,
) -> Training:
    """Train, and score the result. `find_optimum` dates the first optimal policy closely.

    `runs_after` is how many runs like it will follow, which makes compiling more worthwhile.
    """
    name, rng = trainee.recipe.name, trainee.env_rng
    run = Run(table, trainee.agent, name, rng, engine, trainee.episodes_before)
    episodes, monitor = length.episodes, stopping.Monitor(run, length.budget)

    def on_slice(run: Run) -> None:
        watch(monitor)
        if episodes:
            run.expect_episodes(episodes, runs_after)
        else:
            whole = max(stopping.usual_length(table), 1.5 * run.steps)
            run.engine.weigh(whole * (1 + runs_after) - run.steps, table.n_rows)

    run.on_slice = on_slice
    advance = partial(_advance_looking, monitor) if find_optimum else run.advance
    try:
        reason = _for(episodes, monitor, advance) if episodes else _until_done(monitor, advance)
    except KeyboardInterrupt:
        reason = "interrupted"
        run.cut_episode_short()
    score = monitor.look_for_optimum() if find_optimum else monitor.score()
    return Training(score, run.history, trainee, monitor, length, reason)


def _advance_looking(monitor: stopping.Monitor, episodes: int, steps: int) -> None:
    """Advance the run, and look at its policy often until it has once been optimal."""
    run = monitor.run
    while run.episodes < episodes and run.steps < steps and not run.endless:
        monitor.look_for_optimum()
        is_looking = monitor.steps_to_optimal is None
        run.advance(episodes, min(steps, monitor.next_look()) if is_looking else steps)


def _for(episodes: int, monitor: stopping.Monitor, advance: Advance) -> stopping.Reason:
    for quarters in (2, 3):
        advance(episodes * quarters // 4, FOR_EVER)
        monitor.snapshots.append(Snapshot.of(monitor.run, monitor.score().policy))
    advance(episodes, FOR_EVER)
    return "endless" if monitor.run.endless else "episodes"


def _until_done(monitor: stopping.Monitor, advance: Advance) -> stopping.Reason:
    run = monitor.run
    is_continuing = run.table.gamma < 1 and run.table.max_steps is None
    if is_continuing:  # it may never end, and need not
        run.longest_episode = FOR_EVER
    while True:
        advance(FOR_EVER, min(monitor.next_scoring(), monitor.budget))
        if run.steps_into_episode:
            advance(
                run.episodes + 1, min(monitor.budget, 2 * run.steps if is_continuing else FOR_EVER)
            )
        if run.endless:
            return "endless"
        if run.steps >= monitor.budget:
            run.cut_episode_short()
        if reason := monitor.reason_to_stop():
            run.cut_episode_short()
            return reason
