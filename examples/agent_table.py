"""Print the table in docs/agents.md: each agent on each environment, with defaults and seed 0.

Name some agents to get their rows alone.
"""

import sys

import rlkatas
from rlkatas.authoring import number

ENVIRONMENTS = {
    "Taxi": ("taxi", {}),
    "rainy Taxi": ("taxi", {"rainy": True}),
    "5 disks": ("hanoi", {"disks": 5}),
    "4x4 lake": ("frozen-lake", {}),
    "8x8 lake": ("frozen-lake", {"map": "8x8"}),
    "cliff": ("cliff-walking", {}),
    "slippery cliff": ("cliff-walking", {"slippery": True}),
}


def rounded(score: float | None) -> str:
    return "loops" if score is None else number(score and round(score, 3 if abs(score) < 10 else 1))


def cell(table: rlkatas.Table, agent: str) -> str:
    """The exact score, in bold if it is optimal, and the steps taken."""
    result = rlkatas.train(table, agent)
    score = f"**{rounded(result.value)}**" if result.optimal else rounded(result.value)
    steps = f"{result.steps / 1e6:.1f}M" if result.steps >= 1e6 else f"{result.steps / 1e3:.1f}k"
    return f"{score} ({steps})"


if __name__ == "__main__":
    tables = [rlkatas.build_table(name, params) for name, params in ENVIRONMENTS.values()]
    print(f"| agent | {' | '.join(ENVIRONMENTS)} |\n|---|{'---|' * len(tables)}")
    print(f"| optimum | {' | '.join(rounded(rlkatas.solve(t).value) for t in tables)} |")
    for agent in sys.argv[1:] or [found["name"] for found in rlkatas.list_plugins()["agents"]]:
        print(f"| `{agent}` | {' | '.join(cell(table, agent) for table in tables)} |", flush=True)
