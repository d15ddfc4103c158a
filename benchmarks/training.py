"""Steps per second in the training loop."""

from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from statistics import median

import rlkatas
from benchmarks import yardsticks
from benchmarks.inputs import big_lake, print_table
from rlkatas.plugins.recipes import find, recipe
from rlkatas.runner.run import Run
from rlkatas.runner.seeded_agent import seeded_agent
from rlkatas_registry import parameters_of

TUTORIAL = {"alpha": yardsticks.ALPHA, "gamma": yardsticks.GAMMA, "epsilon": yardsticks.EPSILON}
TUTORIAL |= {"initial_q": 0, "ties": "first"}
ROUNDS = 5
LONGEST = 1.0  # seconds, after which a timing takes no more steps


def side_by_side() -> None:
    """Q-learning on Taxi with the tutorials' settings. The contenders take turns."""

    def ours(engine: str, episodes: int) -> float:
        result = rlkatas.train("taxi", "q-learning", {}, TUTORIAL, episodes=episodes, engine=engine)
        return result.steps / result.seconds

    contenders: dict[str, Callable[[], float]] = {
        "the tutorial loop on Gymnasium": yardsticks.tutorial_loop,
        "rlkatas, interpreted": partial(ours, "python", 20_000),
        "EnvPool, stepping only": yardsticks.envpool_stepping,
        "rlkatas, compiled": partial(ours, "compiled", 1_500_000),
        "one fused numba loop": yardsticks.fused_loop,
    }
    if not find_spec("envpool"):
        del contenders["EnvPool, stepping only"]
    rounds = [[measure() for measure in contenders.values()] for _ in range(ROUNDS)]
    rates = list(map(median, zip(*rounds, strict=True)))
    rows = (
        (name, f"{rate / 1e6:.3g}", f"{rate / rates[0]:,.1f}", f"{rate / rates[-1]:.1%}")
        for name, rate in zip(contenders, rates, strict=True)
    )
    print_table("Q-learning on Taxi", ["loop", "M steps/s", "x tutorial", "of fused"], rows)


def every_agent(folder: Path) -> None:
    """Each agent from its first step, with its defaults but a constant epsilon."""
    tables = {
        "Taxi": rlkatas.build_table("taxi"),
        "rainy Taxi": rlkatas.build_table("taxi", {"rainy": True}),
        "100x100 lake": rlkatas.build_table("frozen-lake", {"map": big_lake(folder)}),
        "10 disks": rlkatas.build_table("hanoi", {"disks": 10}),
        "12 disks": rlkatas.build_table("hanoi", {"disks": 12}),
    }

    def cell(agent: str, table: rlkatas.Table) -> str:
        rates = []
        for engine, steps in (("python", 300_000), ("compiled", 5_000_000)):
            explores = "epsilon" in parameters_of(find("agent", agent)[1])
            found = recipe("agent", agent, {"epsilon": yardsticks.EPSILON} if explores else {})
            seeded = seeded_agent(found, table, 0)
            run = Run(table, seeded.agent, agent, seeded.env_rng, engine)
            # Agents differ a hundredfold, so the slow ones stop early.
            while run.steps < steps and run.engine.seconds < LONGEST and not run.endless:
                run.advance(steps=min(steps, 2 * run.steps + steps // 30))
            rates.append(run.steps / run.engine.seconds / 1e6)
        return f"{rates[0]:.2f} / {rates[1]:.3g}"

    agents = [entry.name for entry in rlkatas.load_plugins().entries("agent")]
    rows = ([agent, *(cell(agent, table) for table in tables.values())] for agent in agents)
    print_table("Every agent: M steps/s, interpreted / compiled", ["agent", *tables], rows)
