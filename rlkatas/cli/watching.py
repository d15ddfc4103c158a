"""The commands that show an episode."""

from pathlib import Path
from typing import Annotated

from typer import Context, Option

import rlkatas
from rlkatas.base.options import REPLAY_SUFFIXES
from rlkatas.cli import arguments as arg
from rlkatas.cli.reply import Reply

Out = Annotated[Path | None, Option(metavar="FILE.gif", help="Write the episode as .gif or .txt.")]


def replay(
    context: Context,
    env: arg.Env,
    agent: arg.ReadyAgent = None,
    env_params: arg.EnvParams = None,
    agent_params: arg.AgentParams = None,
    load: arg.Load = None,
    start: arg.Start = None,
    max_steps: arg.MaxSteps = None,
    gamma: arg.Gamma = None,
    seed: arg.Seed = 0,
    out: Out = None,
    delay: Annotated[
        float | None, Option(metavar="SECONDS", help="The pause after a step.")
    ] = None,
) -> Reply:
    """Animate one episode of a policy.

    With no AGENT and no --load, it shows the optimal policy.
    """
    arg.check_output(out, REPLAY_SUFFIXES)
    episode = rlkatas.replay(
        env, agent, arg.pairs(env_params), arg.pairs(agent_params),
        load=load, start=start, max_steps=arg.step_limit(max_steps), gamma=gamma, seed=seed,
        plugins=context.obj.plugins,
    )  # fmt: skip
    if out:
        with arg.progress_bar() as progress:
            episode.save(out, delay, progress)
    elif not context.obj.as_json:
        episode.animate(delay)
    return Reply(episode, episode.summary)


def play(
    context: Context,
    env: arg.Env,
    env_params: arg.EnvParams = None,
    load: Annotated[
        Path | None, Option(metavar="FILE", help="A saved agent to play against.")
    ] = None,
    start: arg.Start = None,
    max_steps: arg.MaxSteps = None,
    gamma: arg.Gamma = None,
    seed: arg.Seed = 0,
    out: Out = None,
) -> Reply:
    """Play with the keyboard, then see the optimum."""
    arg.check_output(out, REPLAY_SUFFIXES)
    episode = rlkatas.play(
        env, arg.pairs(env_params),
        load=load, start=start, max_steps=arg.step_limit(max_steps), gamma=gamma, seed=seed,
        plugins=context.obj.plugins,
    )  # fmt: skip
    if out:
        episode.save(out)
    return Reply(episode, episode.summary)
