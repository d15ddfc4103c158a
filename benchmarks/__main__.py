"""`python -m benchmarks [PART...]` prints the tables of docs/performance.md."""

import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks import browser, commands, figures, solving, training

with tempfile.TemporaryDirectory() as scratch:
    parts = {
        "taxi": training.side_by_side,
        "agents": partial(training.every_agent, Path(scratch)),
        "solver": solving.solver,
        "figures": partial(figures.figures, Path(scratch)),
        "commands": partial(commands.every_command, Path(scratch)),
        "sweeps": partial(commands.sweeps, Path(scratch)),
        "browser": partial(browser.browser, Path(scratch)),
    }
    if not set(sys.argv[1:]) <= set(parts):
        sys.exit(f"The parts are: {', '.join(parts)}.")
    for name in sys.argv[1:] or parts:
        parts[name]()
