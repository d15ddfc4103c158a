"""Print the tables in docs/agents.md: each agent on each environment, with defaults and seed 0.

Name some agents to get their rows alone.
"""

import sys

import rlkatas
from rlkatas.authoring import number

GROUPS = [
    {
        "Taxi": ("taxi", {}),
        "5 disks": ("hanoi", {"disks": 5}),
        "cliff": ("cliff-walking", {}),
        "Dyna maze": ("gridworld", {"map": "dyna-maze"}),
        "windy": ("windy-gridworld", {}),
    },
    {
        "rainy Taxi": ("taxi", {"rainy": True}),
        "4x4 lake": ("frozen-lake", {}),
        "8x8 lake": ("frozen-lake", {"map": "8x8"}),
        "slippery cliff": ("cliff-walking", {"slippery": True}),
        "4x3 grid": ("gridworld", {}),
        "river swim": ("river-swim", {}),
    },
    {
        "bandit": ("bandit", {}),
        "random walk": ("random-walk", {}),
        "max. bias": ("maximization-bias", {}),
        "gambler": ("gambler", {}),
        "blackjack": ("blackjack", {}),
        "car rental": ("car-rental", {}),
    },
]
BUDGET = 1_000_000
BUDGETS = {"car-rental": 100_000}  # its actions have hundreds of outcomes, so models are slow


def rounded(score: float | None) -> str:
    return "loops" if score is None else number(score and round(score, 3 if abs(score) < 10 else 1))


def cell(table: rlkatas.Table, agent: str) -> str:
    """The exact score, in bold if it is optimal, and the steps taken."""
    result = rlkatas.train(table, agent, budget=BUDGETS.get(table.name, BUDGET))
    score = f"**{rounded(result.value)}**" if result.optimal else rounded(result.value)
    steps = f"{result.steps / 1e6:.1f}M" if result.steps >= 1e6 else f"{result.steps / 1e3:.1f}k"
    return f"{score} ({steps})"


def print_table(environments: dict[str, tuple[str, dict]], agents: list[str]) -> None:
    tables = [rlkatas.build_table(name, params) for name, params in environments.values()]
    print(f"| agent | {' | '.join(environments)} |\n|---|{'---|' * len(tables)}")
    print(f"| optimum | {' | '.join(rounded(rlkatas.solve(t).value) for t in tables)} |")
    for agent in agents:
        print(f"| `{agent}` | {' | '.join(cell(table, agent) for table in tables)} |", flush=True)
    print()


if __name__ == "__main__":
    for group in GROUPS:
        print_table(group, sys.argv[1:] or [a["name"] for a in rlkatas.list_plugins()["agents"]])
