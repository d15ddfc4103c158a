"""Draw figures of Sutton and Barto's book (second edition): `python examples/textbook.py OUT`.

Name some figures after OUT to draw those alone. docs/textbook.md shows them.
"""

import sys
from pathlib import Path

import rlkatas
from rlkatas import Sweep, sweep

# The book's agents begin at 0. Its curves are of the return earned while learning.
BOOK = {"initial_q": 0, "epsilon": 0.1}
ONLINE = {"rank": "return", "jobs": 1}


def bandit(path: Path) -> Sweep:
    """Figure 2.2: sample averages on 2,000 ten-armed bandits."""
    agent = BOOK | {"epsilon": [0, 0.01, 0.1], "alpha": 1, "alpha_half_life": 1}
    problems = {"problem": range(2000)}
    found = sweep(
        "bandit", "q-learning", problems, agent, runs=1, episodes=1000, average="problem", **ONLINE
    )
    found.plot(path)
    return found


def car_rental(path: Path) -> None:
    """Figure 4.2."""
    rlkatas.solve("car-rental").plot(path)


def gambler(path: Path) -> None:
    """Figure 4.3."""
    rlkatas.solve("gambler").plot(path)


def blackjack(path: Path) -> None:
    """Figure 5.2."""
    rlkatas.solve("blackjack").plot(path)


def random_walk(path: Path) -> Sweep:
    """Example 6.2: TD(0) against Monte Carlo."""
    agent = {"lam": [0, 1], "alpha": [0.03, 0.1], "initial_value": 0.5}
    found = sweep("random-walk", "td", {}, agent, runs=100, episodes=100, rank="value_error")
    found.plot(path, ["value_error"])
    return found


def cliff(path: Path) -> Sweep:
    """Example 6.6: SARSA against Q-learning."""
    found = sweep(
        "cliff-walking",
        "sarsa,q-learning",
        {},
        BOOK | {"alpha": 0.5},
        runs=50,
        episodes=500,
        **ONLINE,
    )
    found.plot(path, ["return"])
    return found


def maximization_bias(path: Path) -> Sweep:
    """Figure 6.5. An episode that goes left has two steps, and one that goes right has one."""
    agent = BOOK | {"alpha": 0.1, "gamma": 1}
    found = sweep(
        "maximization-bias", "q-learning,double-q", {}, agent, runs=1000, episodes=300, **ONLINE
    )
    found.plot(path, ["steps"])
    return found


def dyna_maze(path: Path) -> Sweep:
    """Figure 8.2: more planning needs fewer episodes."""
    agent = BOOK | {"alpha": 0.1, "planning_steps": [0, 5, 50]}
    found = sweep(
        "gridworld",
        "dyna-q",
        {"map": "dyna-maze"},
        agent,
        runs=10,
        episodes=50,
        max_steps=100_000,
        **ONLINE,
    )
    found.plot(path, ["steps"])
    return found


def traces(path: Path) -> Sweep:
    """Figure 12.6: the error over ten episodes of a 19-state walk, by alpha and lambda."""
    agent = {
        "lam": [0, 0.4, 0.8, 0.95],
        "alpha": [0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8],
        "initial_value": 0,
    }
    walk = {"length": 19, "left_reward": -1}
    found = sweep("random-walk", "td", walk, agent, runs=50, episodes=10, rank="value_error")
    figure = found.plot_against("alpha")
    figure.axes[0].set_ylim(0.2, 0.6)  # beyond which TD(lambda) diverges
    figure.savefig(path)
    return found


FIGURES = [
    bandit,
    car_rental,
    gambler,
    blackjack,
    random_walk,
    cliff,
    maximization_bias,
    dyna_maze,
    traces,
]

if __name__ == "__main__":
    by_name = {draw.__name__.replace("_", "-"): draw for draw in FIGURES}
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(by_name):
        sys.exit(f"Usage: textbook.py OUT [FIGURE...], where the figures are {', '.join(by_name)}.")
    (out := Path(sys.argv[1])).mkdir(parents=True, exist_ok=True)
    for name in sys.argv[2:] or by_name:
        by_name[name](out / f"{name}.png")
        print(out / f"{name}.png", flush=True)
