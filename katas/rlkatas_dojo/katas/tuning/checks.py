import tempfile
from collections.abc import Callable
from itertools import product
from pathlib import Path

import numpy as np
from joblib import parallel_config

from rlkatas import Floats
from rlkatas_dojo import Code, Pitfall, Wrong, expect, items, real, show, task, whole
from rlkatas_dojo.katas.trials import LoggedTrial, Setting, SolitaryTrial, taxi_trial, worker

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
CLASHING = Pitfall(
    "seeds-can-repeat",
    "Some seeds come up twice, as random draws will. Count upward, or draw without replacement.",
    SEEDS,
    "int(np.random.default_rng([seed, run]).integers(10**4)) for",
)
FROM_ZERO = Pitfall(
    "best-score-starts-at-0",
    "It fails when every mean is negative, as Taxi's often are: none of them beats 0. Start the "
    "best score at -inf.",
    PICK,
    "scores.mean(axis=1).clip(0).argmax()",
)
SCRAMBLED = Pitfall(
    "scores-grouped-wrongly",
    "Your means mix the scores of different settings. The scores come back in the order of the "
    "calls, so group them in that same order.",
    PICK,
    "scores.reshape(runs, -1).mean(axis=0).argmax()",
)
MEDIAN = Pitfall(
    "median-for-mean",
    "That setting has the highest median. Compare the means.",
    PICK,
    "np.median(scores, axis=1).argmax()",
)
LAST_RUN = Pitfall(
    "judges-by-the-last-run",
    "You judge each setting by its last run alone. Compare the means over all the seeds.",
    PICK,
    "scores[:, -1].argmax()",
)
JOBS_IGNORED = Pitfall(
    "jobs-ignored",
    "The number of workers does not follow `jobs`. Pass it on, as in Parallel(n_jobs=jobs).",
    "n_jobs=jobs",
    "n_jobs=2",
)

# The best setting comes first. The others have the luckiest run, the best median and last run, the
# best worst run, nearly the best mean, and the worst mean.
SCORES = [
    [-5.0, 10.0, -1.1],
    [-40.0, 30.0, -40.0],
    [2.0, -33.0, 25.0],
    [-1.5, -1.0, -0.5],
    [-6.0, 9.7, -0.4],
    [-90.0, -70.0, -80.0],
]
PICKS: dict[Pitfall, Callable[[Floats], np.intp]] = {
    LOWEST: lambda scores: scores.mean(axis=1).argmin(),
    LUCKIEST: lambda scores: scores.max(axis=1).argmax(),
    MEDIAN: lambda scores: np.median(scores, axis=1).argmax(),
    LAST_RUN: lambda scores: scores[:, -1].argmax(),
    FROM_ZERO: lambda scores: scores.mean(axis=1).clip(0).argmax(),
    SCRAMBLED: lambda scores: scores.reshape(-1, len(scores)).mean(axis=0).argmax(),
}
SETTINGS: list[Setting] = list(product([0.1, 0.5, 1.0], [0.6, 0.9], [0.1]))
GRIDS = (
    ([0.1, 0.5], [0.6, 0.9], [0.0, 0.2]),
    ([1.0], [0.1, 0.6, 0.99], [0.3, 0.05]),
    ([0.5, 0.125, 0.9], [0.5], [0.9, 0.5, 0.001, 1.0]),
)


def check(code: Code) -> None:
    with task(1):
        for lists in GRIDS:
            made = sorted(map(_setting, items(code.grid(*map(list, lists)), code.last_call)))
            zipped = {ZIPPED: sorted(zip(*lists, strict=False))}
            expect(f"{code.last_call}, sorted", made, sorted(product(*lists)), "", zipped)
    with task(2):
        for seed, runs in ((7, 4), (0, 5), (3, 1), (12, 40), (1, 1000), (2, 1000), (2024, 1000)):
            _check_seeds(code, seed, runs)
    with task(3):
        # Threads start at once, so a call that ignores jobs=1 shows it without a wait.
        with parallel_config(backend="threading"):
            _check_choices(code)
        situation, found, best, _ = _tune(code, seed=9, runs=3, jobs=2)
        expect(situation, found, best)


def _check_seeds(code: Code, seed: int, runs: int) -> None:
    seeds = _seeds(code, seed, runs)
    gave = f"{code.last_call} gave {show(seeds)}"
    if min(seeds) < 0:
        raise Wrong(f"{gave}. None may be negative, but {min(seeds)} is.")
    if (different := len(set(seeds))) < runs:
        alike = ONE_SEED if different == 1 else CLASHING if runs > 5 else None
        raise Wrong(f"{gave}. They must all differ, but there are only {different} kinds.", alike)
    if (again := _seeds(code, seed, runs)) != seeds:
        raise Wrong(f"{gave}, and then {show(again)}.", UNREPEATABLE)
    if runs > 1 and _seeds(code, seed + 1, runs) == seeds:
        raise Wrong(f"{gave}, and so did {code.last_call}.", SEED_UNUSED)


def _check_choices(code: Code) -> None:
    choices = [_tune(code, seed, runs, jobs=1) for seed, runs in enumerate((3, 3, 4, 3, 7, 3))]
    # A mistake is named only if it explains every choice.
    explaining = [
        pitfall
        for pitfall, pick in PICKS.items()
        if all(found == SETTINGS[pick(scores)] for _, found, _, scores in choices)
    ]
    for situation, found, best, _ in choices:
        expect(situation, found, best, "", dict.fromkeys(explaining, found))


def _scores(seed: int, runs: int) -> Floats:
    """A row for each setting. The seed moves the best one about, and odd seeds sink them all."""
    rows = [[round(sum(row) / 3, 2)] * (runs - 3) + row for row in SCORES]
    scores: Floats = np.roll(rows, seed, axis=0) - 200.0 * (seed % 2)
    return scores


def _tune(code: Code, seed: int, runs: int, jobs: int) -> tuple[str, Setting, Setting, Floats]:
    """Call tune(). Give the case in words, its choice, the right choice and the scores."""
    seeds, scores = _seeds(code, seed, runs), _scores(seed, runs)
    known = dict(zip(product(SETTINGS, seeds), scores.ravel().tolist(), strict=True))
    call = f"tune(trial, settings, runs={runs}, seed={seed}, jobs={jobs})"
    with tempfile.TemporaryDirectory() as log, tempfile.TemporaryDirectory() as room:
        trial = LoggedTrial(known, Path(log))
        if seed == 0:
            trial = SolitaryTrial(known, Path(log), Path(room))
        found = code.tune(trial, list(SETTINGS), runs, seed, jobs)
        calls = trial.calls()
        if Path(room, "crowded").exists():
            raise Wrong(f"{call} ran two trials at the same time.", JOBS_IGNORED)
    for setting in SETTINGS:
        used = sorted(n for asked, n, _ in calls if tuple(asked) == setting)
        situation = f"{call}\nThe seeds that trial() got for {setting}"
        if used != sorted(seeds):  # exactly, since large seeds differ by less than rounding
            raise Wrong(
                f"{situation}\n  expected {show(sorted(seeds))}   from run_seeds({seed}, {runs})\n"
                f"  found    {show(used)}",
                ONE_SEED if used and used == used[:1] * runs else None,
            )
    if jobs > 1 and {by for _, _, by in calls} == {worker()}:
        raise Wrong(f"{call} used no workers.", SERIAL)
    if found is None and scores.max() < 0:
        raise Wrong(f"{call} gave None, where every score is negative.", FROM_ZERO)
    rows = zip(SETTINGS, scores, strict=True)
    lines = [f"  {s} scored {show(row)}, mean {row.mean():g}" for s, row in rows]
    best = SETTINGS[scores.mean(axis=1).argmax()]
    return "\n".join([call, *lines, ""]), _setting(found), best, scores


def _setting(value: object) -> Setting:
    return tuple(real(part, "Each part of a setting") for part in items(value, "A setting", 3))


def _seeds(code: Code, seed: int, runs: int) -> list[int]:
    return [whole(n, "Each seed") for n in items(code.run_seeds(seed, runs), code.last_call, runs)]


def pay_off(code: Code) -> list[str]:
    settings = list(map(_setting, code.grid([0.1, 1.0], [0.6, 0.9], [0.1, 0.5])))
    winner = _setting(code.tune(taxi_trial, list(settings), 2, 0, 2))
    # The winner's own score is flattered by the luck that made it win, so use another seed.
    fresh = max(_seeds(code, 0, 2)) + 1
    scores = {setting: taxi_trial(setting, fresh) for setting in settings}
    return [
        "Your code tuned a taxi. The winner is alpha {:g}, gamma {:g}, epsilon {:g}.".format(
            *winner
        ),
        "Here is each setting's mean return over 200 episodes, on a seed that tuning never saw:",
        "  alpha  gamma  epsilon   return",
        *(
            "  {:5g}  {:5g}  {:7g}  {:7.1f}".format(*s, scores[s]) + "   the winner" * (s == winner)
            for s in sorted(settings, key=lambda setting: -scores[setting])
        ),
        "Settings that are close can change places with other luck. More runs make it surer.",
    ]
