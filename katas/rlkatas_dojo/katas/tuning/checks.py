import tempfile
from itertools import product
from pathlib import Path

import numpy as np

import rlkatas
from rlkatas_dojo import Code, Pitfall, Wrong, expect, items, real, show, whole
from rlkatas_dojo.katas.trials import LoggedTrial, Setting, taxi_trial, worker

SEEDS, PICK = "seed * runs + run for", "scores.mean(axis=1).argmax()"

ZIPPED = Pitfall(
    "zip-for-product",
    "You pair the lists up, as zip does. A grid has each alpha with each gamma with each epsilon.",
    "list(product(",
    "list(zip(",
)
ONE_SEED = Pitfall(
    "same-seed-for-every-run",
    "Every run has the same seed, so they are all one run, and their mean is no surer than it is.",
    SEEDS,
    "seed for",
)
UNREPEATABLE = Pitfall(
    "seeds-not-reproducible",
    "The seeds come from a source that `seed` does not fix, so nobody could repeat the experiment.",
    SEEDS,
    "np.random.randint(10**9) for",
)
SEED_UNUSED = Pitfall(
    "seed-ignored",
    "The list does not depend on `seed`, so nobody could try the experiment with fresh luck.",
    SEEDS,
    "run for",
)
LOWEST = Pitfall(
    "picks-the-lowest",
    "That setting has the lowest mean. A higher score is better.",
    PICK,
    "scores.mean(axis=1).argmin()",
)
LUCKIEST = Pitfall(
    "picks-the-luckiest-run",
    "That setting has the best single run, which was luck. Compare the means over all the seeds.",
    PICK,
    "scores.max(axis=1).argmax()",
)
SERIAL = Pitfall(
    "not-parallel",
    "Every trial ran in the caller, one after another. Hand them to `jobs` workers, as with "
    "Parallel(n_jobs=jobs) and delayed(trial)(setting, seed).",
    "n_jobs=jobs",
    "n_jobs=1",
)

# Of the best setting, the one with the luckiest run, a middling one and the worst.
SCORES = [[-5.0, 10.0, -2.0], [-40.0, -40.0, 20.0], [0.0, -12.0, 6.0], [-90.0, -70.0, -80.0]]


def check(code: Code) -> None:
    for lists in ([0.1, 0.5], [0.6, 0.9], [0.0, 0.2]), ([1.0], [0.1, 0.6, 0.99], [0.3, 0.05]):
        made = sorted(map(_setting, items(code.grid(*map(list, lists)), code.last_call)))
        zipped = {ZIPPED: sorted(zip(*lists, strict=False))}
        expect(f"{code.last_call}, sorted", made, sorted(product(*lists)), "", zipped)
    for seed, runs in ((7, 4), (0, 1), (12, 40)):
        seeds = _seeds(code, seed, runs)
        gave = f"{code.last_call} gave {show(seeds)}"
        if len(set(seeds)) < runs or min(seeds) < 0:
            alike = ONE_SEED if len(set(seeds)) == 1 < runs else None
            raise Wrong(f"{gave}. They must all differ, and none may be negative.", alike)
        if (again := _seeds(code, seed, runs)) != seeds:
            raise Wrong(f"{gave}, and then {show(again)}.", UNREPEATABLE)
        if _seeds(code, seed + 1, runs) == seeds:
            raise Wrong(f"{gave}, and so did {code.last_call}.", SEED_UNUSED)
    choices = [_tune(code, seed, jobs=1) for seed in range(4)]
    for situation, found, ranked in choices:
        # A mistake is named only if it explains every choice.
        suspects = {
            pitfall: found
            for pitfall, place in ((LOWEST, -1), (LUCKIEST, 1))
            if all(chosen == order[place] for _, chosen, order in choices)
        }
        expect(situation, found, ranked[0], "", suspects)
    situation, found, ranked = _tune(code, seed=6, jobs=2)
    expect(situation, found, ranked[0])


def _tune(code: Code, seed: int, jobs: int) -> tuple[str, Setting, list[Setting]]:
    """Call tune(). Give the case in words, its choice, and the settings in the order of SCORES."""
    settings: list[Setting] = list(product([0.1, 1.0], [0.6, 0.9], [0.1]))
    ranked = [settings[place] for place in np.random.default_rng(seed).permutation(len(SCORES))]
    seeds, rows = _seeds(code, seed, 3), dict(zip(ranked, SCORES, strict=True))
    scores = {(s, n): score for s in settings for n, score in zip(seeds, rows[s], strict=True)}
    with tempfile.TemporaryDirectory() as scratch:
        trial = LoggedTrial(scores, Path(scratch))
        found = _setting(code.tune(trial, list(settings), 3, seed, jobs))
        calls = trial.calls()
    call = f"tune(trial, settings, runs=3, seed={seed}, jobs={jobs})"
    for setting in settings:
        used = sorted(n for asked, n, _ in calls if tuple(asked) == setting)
        situation = f"{call}\nThe seeds that trial() got for {setting}"
        suspects = {ONE_SEED: used[:1] * 3} if used else {}
        expect(situation, used, sorted(seeds), f"from run_seeds({seed}, 3)", suspects)
    if jobs > 1 and {by for _, _, by in calls} == {worker()}:
        raise Wrong(f"{call} used no workers.", SERIAL)
    lines = [f"  {s} scored {show(rows[s])}, mean {np.mean(rows[s]):g}" for s in settings]
    return "\n".join([call, *lines, ""]), found, ranked


def _setting(value: object) -> Setting:
    return tuple(real(part, "Each part of a setting") for part in items(value, "A setting", 3))


def _seeds(code: Code, seed: int, runs: int) -> list[int]:
    return [whole(n, "Each seed") for n in items(code.run_seeds(seed, runs), code.last_call, runs)]


def pay_off(code: Code) -> rlkatas.Training:
    settings = code.grid([0.1, 1.0], [0.6, 0.9], [0.1, 0.5])
    alpha, gamma, epsilon = code.tune(taxi_trial, list(settings), 2, 0, 2)
    return rlkatas.train(
        "taxi", "q-learning", {}, {"alpha": alpha, "gamma": gamma, "epsilon": epsilon}
    )
