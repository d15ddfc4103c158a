"""Repeat two published sets of Q-learning experiments. docs/published-results.md explains them.

Taxi: Pau Labarta Bajo, "Reinforcement Learning [Part 2]: The Q-learning Algorithm".
Hanoi: the Rubber Duck blog, "Reinforcement Learning: Experimenting with QLearning" (2019).
"""

from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import rlkatas
from rlkatas.authoring import number

Row = tuple[str, str, str]  # the experiment, what was published, and what we find

TAXI = {"initial_q": 0, "ties": "first"}
HANOI = {"alpha": 0.7, "gamma": 0.618, "initial_q": 0}
HANOI |= {"epsilon": 1, "epsilon_min": 0.01, "epsilon_decay": 0.01}


def in_brief(result: rlkatas.Evaluation | rlkatas.Training, decimals: int) -> str:
    steps, penalties = result.history.steps.mean(), result.history.penalties.mean()
    return f"{steps:.{decimals}f} steps, {penalties:.{decimals}f} penalties"


def random_driver() -> Iterator[Row]:
    result = rlkatas.evaluate("taxi", "random", episodes=100, max_steps=None)
    yield "Taxi, random driver, 100 episodes", "2402 steps, 777 penalties", in_brief(result, 0)


def trained_driver() -> Iterator[Row]:
    settings = TAXI | {"alpha": 0.1, "gamma": 0.6, "epsilon": 0.1}
    trained = rlkatas.train("taxi", "q-learning", {}, settings, episodes=10_000, max_steps=None)
    result = rlkatas.evaluate("taxi", trained, episodes=100, epsilon=0.05, max_steps=None)
    name = "Taxi, alpha 0.1, gamma 0.6, 10,000 episodes"
    yield f"{name}; 100 more at epsilon 0.05", "15.95 steps, 0.09 penalties", in_brief(result, 2)
    with TemporaryDirectory() as folder:
        trained.save(file := Path(folder, "driver.npz"))
        more = rlkatas.train("taxi", "q-learning", {}, {"epsilon": 0.05}, load=file, episodes=100)
    yield f"{name}; the same, but still learning", "", in_brief(more, 2)
    exact = rlkatas.exact_score(rlkatas.build_table("taxi"), trained.policy)
    yield f"{name}; exact score within 200 steps", "", f"{exact.earned:.2f} of 7.93"


def alphas_and_gammas() -> Iterator[Row]:
    grid = TAXI | {"alpha": [0.01, 0.1, 1], "gamma": [0.1, 0.6, 0.9], "epsilon": 0.1}
    found = rlkatas.sweep("taxi", "q-learning", {}, grid, runs=10, episodes=1000, max_steps=None)
    for alpha, verdict in ((0.01, "slow"), (0.1, ""), (1, "best")):
        steps = {
            s.params["gamma"]: s.mean_steps for s in found.results if s.params["alpha"] == alpha
        }
        ours = ", ".join(f"{steps[gamma]:.0f}" for gamma in sorted(steps))
        yield f"Taxi, alpha {alpha}; mean steps at gamma 0.1, 0.6, 0.9", verdict, ours


def epsilons() -> Iterator[Row]:
    for epsilon, verdict in ((0.01, "like 0.1"), (0.1, "like 0.01"), (0.9, "near 250")):
        settings = TAXI | {"alpha": 1, "gamma": 0.9, "epsilon": epsilon}
        runs = [
            rlkatas.train("taxi", "q-learning", {}, settings, episodes=200, max_steps=None, seed=s)
            for s in range(10)
        ]
        late = mean(run.history.steps[-50:].mean() for run in runs)
        yield f"Taxi, epsilon {epsilon}; mean steps in episodes 151 to 200", verdict, f"{late:.0f}"


def towers() -> Iterator[Row]:
    def score(disks: int, episodes: int, limit: int, **changes: float) -> str:
        run = rlkatas.train(
            "hanoi", "q-learning", {"disks": disks}, HANOI | changes,
            episodes=episodes, max_steps=limit,
        )  # fmt: skip
        return number(run.greedy_return)

    scores = ", ".join(score(disks, 10_000, 99) for disks in range(2, 7))
    yield "Hanoi, 2 to 6 disks; score", "98, 94, 86, 70, 38", scores
    yield "Hanoi, 7 disks, 50,000 episodes of 400 steps", "fails", score(7, 50_000, 400)
    for gamma in (0.99, 1):
        yield f"The same at gamma {gamma}", "", score(7, 50_000, 400, gamma=gamma)


if __name__ == "__main__":
    print("| experiment | published | rlkatas |\n|---|---|---|")
    for experiment in (random_driver, trained_driver, alphas_and_gammas, epsilons, towers):
        for row in experiment():
            print(f"| {' | '.join(row)} |", flush=True)
