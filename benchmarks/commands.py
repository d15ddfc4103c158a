"""Each command as a whole process: wall time and peak memory. POSIX only."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks import yardsticks
from benchmarks.inputs import big_lake, print_table

PUBLISHED_SWEEP = (
    "sweep taxi q-learning -a alpha=0.1,1 -a gamma=0.1,0.6,0.9 -a epsilon=0.1 -a initial_q=0 "
    "-a ties=first --episodes 1000 --max-steps none"
)
PUBLISHED_STEPS = 5_800_000
LONG_SWEEP = "sweep taxi q-learning -a epsilon=0.1 --runs 120 --episodes 1000000 --jobs"
TINY_SWEEP = "sweep taxi q-learning --runs 2 --episodes 100 --jobs"
COMMANDS = [
    "--help",
    "list",
    "table taxi",
    "train taxi q-learning --save agent.npz",
    "train taxi q-learning --plot curves.png",
    "train taxi q-learning -e rainy=true",
    "train hanoi q-learning -e disks=10",
    "train hanoi r-max -e disks=12",
    "evaluate taxi --load agent.npz",
    "solve taxi",
    "solve frozen-lake -e map=lake.txt",
    "solve frozen-lake -e map=lake.txt --gamma 1",
    "train frozen-lake q-learning",
    "solve hanoi -e disks=10",
    "solve hanoi -e disks=12",
    "solve hanoi -e disks=14",
    "replay taxi",
    "replay taxi --out ride.gif",
    "play taxi",
    "check",
    "check frozen-lake -e map=lake.txt",
    "sweep taxi q-learning --runs 100 --episodes 1000 --jobs 1",
    "sweep taxi q-learning --runs 1000 --episodes 1000 --jobs 1",
    "dojo start .",
    "dojo list",
    "dojo check q-learning",
]


def measure(line: str, folder: Path) -> tuple[float, float]:
    """The seconds and the megabytes of one run, whose compiled code is cached in `folder`."""
    # A child's peak memory starts from its parent's, so a small process stands between.
    timer = (
        "import resource as r, subprocess as s, sys; done = s.run(sys.argv[1:], stdout=s.DEVNULL); "
        "print(done.returncode, r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-S", "-c", timer, sys.executable, "-m", "rlkatas", *line.split()]
    variables = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")}
    began = time.perf_counter()
    printed = subprocess.check_output(command, cwd=folder, env=variables, stdin=subprocess.DEVNULL)
    status, peak = map(int, printed.split())
    if status > 1:
        raise RuntimeError(f"`rlkatas {line}` failed.")
    return time.perf_counter() - began, peak / (1e6 if sys.platform == "darwin" else 1e3)


def every_command(folder: Path) -> None:
    def rows() -> Iterator[list[str]]:
        for line in COMMANDS:
            first, (again, megabytes) = measure(line, folder)[0], measure(line, folder)
            yield [f"`{line}`", f"{first:.2f}", f"{again:.2f}", f"{megabytes:,.0f}"]
        seconds, megabytes = measure("new env maze", folder)
        yield ["`new env maze`", f"{seconds:.2f}", "", f"{megabytes:,.0f}"]

    big_lake(folder)
    print_table("Commands", ["command", "first time, s", "again, s", "peak MB"], rows())


def sweeps(folder: Path) -> None:
    def best(line: str, tries: int) -> float:
        return min(measure(line, folder)[0] for _ in range(tries))

    usual = PUBLISHED_STEPS / yardsticks.tutorial_loop()
    pairs = {
        "the published sweep: the tutorial loop, and ours": (usual, best(PUBLISHED_SWEEP, 5)),
        "a long sweep: one job, and two": (best(f"{LONG_SWEEP} 1", 1), best(f"{LONG_SWEEP} 2", 1)),
        "a tiny sweep: one job, and two": (best(f"{TINY_SWEEP} 1", 5), best(f"{TINY_SWEEP} 2", 5)),
    }
    rows = ((name, f"{a:.2f}", f"{b:.2f}", f"{a / b:.2f}") for name, (a, b) in pairs.items())
    print_table("Sweeps", ["comparison", "first, s", "second, s", "ratio"], rows)
