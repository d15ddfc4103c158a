"""The commands that train, evaluate, solve and sweep."""

from pathlib import Path
from typing import Annotated, cast

from typer import Argument, Context, Option

import rlkatas
from rlkatas.base.options import PICTURE_SUFFIXES, EngineChoice
from rlkatas.cli import arguments as arg
from rlkatas.cli.reply import CHECK_FAILED, DONE, INTERRUPTED, Reply, Sections
from rlkatas_registry import RlkatasError


def train(
    context: Context,
    env: arg.Env,
    agent: Annotated[str, Argument(metavar="AGENT", help="An agent: see `rlkatas list`.")],
    env_params: arg.EnvParams = None,
    agent_params: arg.AgentParams = None,
    episodes: arg.Episodes = None,
    budget: arg.Budget = None,
    max_steps: arg.MaxSteps = None,
    gamma: arg.Gamma = None,
    seed: Annotated[int | None, Option(metavar="N", help="Fixes the run. Default: 0.")] = None,
    engine: arg.Engine = "auto",
    load: Annotated[
        Path | None, Option(metavar="FILE.npz", help="Go on from a saved agent.")
    ] = None,
    save: arg.Save = None,
    plot: arg.Plot = None,
    measures: arg.Measures = None,
    why: Annotated[
        bool, Option("--why", help="If it falls short, try one change at a time to find the cause.")
    ] = False,
) -> Reply:
    """Train an agent, and score its policy exactly.

    Ctrl-C stops it, and still reports and saves what was learned.
    """
    arg.check_output(save, [".npz"])
    arg.check_output(plot, PICTURE_SUFFIXES)
    with arg.progress_bar() as progress:
        result = rlkatas.train(
            env, agent, arg.pairs(env_params), arg.pairs(agent_params),
            episodes=episodes, budget=budget, max_steps=arg.step_limit(max_steps), gamma=gamma,
            seed=seed,
            engine=cast(EngineChoice, engine), load=load, measures=measures or (),
            plugins=context.obj.plugins, progress=progress,
        )  # fmt: skip
    if save:
        result.save(save)
    if plot:
        result.plot(plot)
    if result.stopped == "interrupted" or not why:
        return Reply(
            result, result.summary, INTERRUPTED if result.stopped == "interrupted" else DONE
        )
    with arg.progress_bar() as progress:
        found = rlkatas.why(result, progress)
    return Reply(
        Sections((result, found)),
        lambda: result.summary() | {"why": found.summary()},
        INTERRUPTED if found.interrupted else DONE,
    )


def evaluate(
    context: Context,
    env: arg.Env,
    agent: arg.ReadyAgent = None,
    env_params: arg.EnvParams = None,
    agent_params: arg.AgentParams = None,
    load: arg.Load = None,
    episodes: Annotated[int, Option(metavar="N", help="How many to sample.")] = 100,
    epsilon: Annotated[float, Option(metavar="P", help="The share of random actions.")] = 0.0,
    start: arg.Start = None,
    max_steps: arg.MaxSteps = None,
    gamma: arg.Gamma = None,
    seed: arg.Seed = 0,
    plot: arg.Plot = None,
) -> Reply:
    """Score a policy, and list where it goes wrong."""
    arg.check_output(plot, PICTURE_SUFFIXES)
    with arg.progress_bar() as progress:
        result = rlkatas.evaluate(
            env, agent, arg.pairs(env_params), arg.pairs(agent_params),
            load=load, episodes=episodes, epsilon=epsilon, start=start,
            max_steps=arg.step_limit(max_steps), gamma=gamma, seed=seed,
            plugins=context.obj.plugins, progress=progress,
        )  # fmt: skip
    if plot:
        rlkatas.plot_values(result.table, result.policy, path=plot)
    return Reply(result, result.summary)


def solve(
    context: Context,
    env: arg.Env,
    env_params: arg.EnvParams = None,
    max_steps: arg.MaxSteps = None,
    gamma: arg.Gamma = None,
    save: arg.Save = None,
    plot: arg.Plot = None,
) -> Reply:
    """Find the optimal values and policy."""
    arg.check_output(save, [".npz"])
    arg.check_output(plot, PICTURE_SUFFIXES)
    with arg.progress_bar() as progress:
        solution = rlkatas.solve(
            env, arg.pairs(env_params), max_steps=arg.step_limit(max_steps), gamma=gamma,
            plugins=context.obj.plugins,
            progress=progress,
        )  # fmt: skip
    if save:
        solution.save(save)
    if plot:
        solution.plot(plot)
    return Reply(solution, solution.summary)


def sweep(
    context: Context,
    env: arg.Env,
    agents: Annotated[str, Argument(metavar="AGENT[,AGENT]", help="One agent or several.")],
    env_params: arg.EnvParams = None,
    agent_params: arg.AgentParams = None,
    runs: Annotated[int, Option(metavar="N", help="Seeded runs for each setting.")] = 10,
    episodes: arg.Episodes = None,
    budget: arg.Budget = None,
    max_steps: arg.MaxSteps = None,
    gamma: arg.Gamma = None,
    seed: arg.Seed = 0,
    jobs: arg.Jobs = None,
    engine: arg.Engine = "auto",
    out: Annotated[
        Path | None, Option(metavar="DIR|FILE.csv", help="Write CSV, and keep runs to resume from.")
    ] = None,
    plot: arg.Plot = None,
    rank: Annotated[
        str, Option(metavar="FIGURE", help="value, return (while learning), regret or value_error.")
    ] = "value",
    average: Annotated[
        str | None, Option(metavar="KEY", help="Pool the values of this parameter of ENV.")
    ] = None,
    measures: arg.Measures = None,
    against: Annotated[
        str | None, Option(metavar="KEY", help="Plot the ranked figure against this parameter.")
    ] = None,
    dask: Annotated[
        str | None, Option(metavar="ADDRESS|local", help="Run on a Dask cluster.")
    ] = None,
) -> Reply:
    """Rank a grid of settings over many seeded runs.

    Give several values with commas, as in -a alpha=0.1,0.5,1.
    """
    arg.check_output(plot, PICTURE_SUFFIXES)
    env_grid, agent_grid = arg.grid(env_params), arg.grid(agent_params)
    if against and not (plot and against in env_grid | agent_grid):
        raise RlkatasError(f"--against {against} needs --plot, and values for {against}.")
    with arg.progress_bar() as progress:
        result = rlkatas.sweep(
            env, agents, env_grid, agent_grid,
            runs=runs, episodes=episodes, budget=budget, max_steps=arg.step_limit(max_steps),
            gamma=gamma,
            seed=seed, jobs=jobs, engine=cast(EngineChoice, engine), out=out, dask=dask,
            rank=rank, average=average, measures=measures or (),
            plugins=context.obj.plugins, progress=progress,
        )  # fmt: skip
    if plot and result.results:
        result.plot_against(against, plot) if against else result.plot(plot)
    status = INTERRUPTED if result.interrupted else CHECK_FAILED if result.failures else DONE
    return Reply(result, result.summary, status)
