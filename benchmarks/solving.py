"""The solver against QuantEcon, mdpsolver and Storm, each with its best method. POSIX only."""

import math
import multiprocessing
import os
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from statistics import geometric_mean
from typing import Any

import numpy as np

import rlkatas
from benchmarks import peers
from benchmarks.families import FAMILIES
from benchmarks.inputs import print_table

SEED = int(os.environ.get("SEED", 1))  # the solver was tuned on the tables of seed 0
PATIENCE = 10.0  # seconds, after which a method is given up


def fastest(method: Callable[[], Any], exact: Any, patience: float) -> float:
    """Its least time, in a process that can be stopped. A wrong answer takes for ever."""

    def measure(results: Any) -> None:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        for _ in range(7):
            run = method() if isinstance(method, peers.Prepared) else method
            began = time.perf_counter()
            values = run()
            seconds = time.perf_counter() - began
            values = np.asarray(values() if callable(values) else values)[: len(exact)]
            results.send(
                seconds if np.abs(values - exact).max() <= 1e-4 * np.abs(exact).max() else math.inf
            )

    ours, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("fork").Process(target=measure, args=[theirs])
    process.start()
    times: list[float] = []
    while len(times) < 7 and sum(times) < 1 and ours.poll(patience):
        times.append(ours.recv())
    process.kill()
    return min(times, default=math.inf)


def best_of(methods: peers.Methods, exact: Any) -> float:
    best = math.inf
    for method in methods.values():
        best = min(best, fastest(method, exact, min(PATIENCE, 0.3 + 1.5 * best)))
    return best


def solve(table: rlkatas.Table, has_numba: bool = True) -> Any:
    os.environ["NUMBA_DISABLE_JIT"] = str(int(not has_numba))
    solution = rlkatas.solve(replace(table))  # a copy, of which the solver remembers nothing
    if table.gamma < 1:  # Storm is asked for no policy either
        assert len(solution.policy) == table.n_states
    os.environ["NUMBA_DISABLE_JIT"] = "0"
    return solution.values


def solver() -> None:
    ratios: list[float] = []

    def rows() -> Iterator[list[str]]:
        for family, gamma, size in FAMILIES:
            for table in (replace(family(n, SEED), gamma=gamma) for n in (size, 10 * size)):
                exact = solve(table)
                ours, plain = (
                    fastest(partial(solve, table, fast), exact, PATIENCE) for fast in (True, False)
                )
                rivals = (peers.quantecon, peers.mdpsolver) if gamma < 1 else (peers.storm,)
                times = {rival: best_of(rival(table), exact) for rival in rivals}
                ratios.extend([min(times.values()) / ours] * (gamma < 1))
                figures = [
                    ours,
                    plain,
                    *map(times.get, (peers.quantecon, peers.mdpsolver, peers.storm)),
                ]
                cells = ("" if seconds is None else f"{1e3 * seconds:,.1f}" for seconds in figures)
                name = family.__name__.replace("_", " ")
                yield [
                    name,
                    f"{table.n_states:,}",
                    f"{gamma:g}",
                    *cells,
                    f"{min(times.values()) / ours:.2f}",
                ]

    for warm_up in peers.quantecon(replace(FAMILIES[0][0](50, 0), gamma=0.5)).values():
        warm_up()
    solve(replace(FAMILIES[3][0](2500, 0), gamma=1.0), has_numba=False)
    headings = [
        "table",
        "states",
        "gamma",
        "rlkatas",
        "without `fast`",
        "QuantEcon",
        "mdpsolver",
        "Storm",
    ]
    print_table("Solving a finished table, in ms", [*headings, "best peer / rlkatas"], rows())
    print(f"\nBelow gamma 1, the geometric mean of that ratio is {geometric_mean(ratios):.1f}.")
