import numpy as np
from numpy.typing import NDArray

Table = NDArray[np.float64]
Model = dict[tuple[int, int], tuple[float, int, bool]]


def update(
    q: Table, s: int, a: int, target: float, s2: int, over: bool, alpha: float, gamma: float
) -> None:
    if not over:
        target += gamma * max(q[s2])
    q[s][a] = (1 - alpha) * q[s][a] + alpha * target


def remember(model: Model, s: int, a: int, r: float, s2: int, over: bool) -> None:
    model.update({(s, a): (r, s2, over)})


def plan(
    q: Table, model: Model, steps: int, alpha: float, gamma: float, rng: np.random.Generator
) -> None:
    # As the book does: a state, and then one of its actions.
    states = sorted({s for s, _ in model})
    for draw in rng.random(steps):
        s = states[int(draw * len(states))]
        actions = [a for seen, a in model if seen == s]
        a = actions[int(rng.random() * len(actions))]
        r, s2, over = model[s, a]
        update(q, s, a, r, s2, over, alpha, gamma)


def dyna_step(
    q: Table,
    model: Model,
    s: int,
    a: int,
    r: float,
    s2: int,
    over: bool,
    steps: int,
    alpha: float,
    gamma: float,
    rng: np.random.Generator,
) -> None:
    remember(model, s, a, r, s2, over)
    update(q, s, a, *model[s, a], alpha, gamma)
    plan(q, model, steps, alpha, gamma, rng)
