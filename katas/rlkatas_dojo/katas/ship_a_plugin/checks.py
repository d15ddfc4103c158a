import inspect
import warnings
from collections import Counter
from contextlib import suppress
from itertools import product

import numpy as np

import rlkatas
from rlkatas import Outcome, Table
from rlkatas.authoring import Registry
from rlkatas.planning import reachable
from rlkatas_dojo import Code, Pitfall, Wrong, task

LEAP = "[self.land(1 - self.splash, state + 3), self.land(self.splash, 0)]"

UNMARKED = Pitfall(
    "hook-not-found",
    "The kit looks for a function named exactly rlkatas_environments, with @hookimpl above it.",
    "@hookimpl\n",
    "",
)
INSTANCE = Pitfall(
    "offers-an-instance",
    "Offer the class itself, with no brackets after it. The kit builds it with the user's "
    "parameters.",
    '"frog": Frog',
    '"frog": Frog()',
)
BAD_SUM = Pitfall(
    "probabilities-do-not-sum-to-1",
    "Something must happen after every action, so its outcomes' probabilities must sum to 1. List "
    "every case once.",
    LEAP,
    "[self.land(1 - self.splash, state + 3)]",
)
OFF_THE_BOARD = Pitfall(
    "next-state-off-the-board",
    "A move leads past the edge. Even an outcome that terminates needs a next state that exists.",
    "min(pad, last)",
    "pad",
)
ROLLS_DICE = Pitfall(
    "rules-roll-their-own-dice",
    "Your rules draw random numbers. List every outcome with its probability, and let the kit "
    "draw.",
    LEAP,
    '[self.land(1.0, __import__("random").choice([0, state + 3]))]',
)
REMEMBERS = Pitfall(
    "rules-keep-state",
    "The same question gets different answers, so the rules remember something or draw at random. "
    "Whatever the future depends on must be part of the state's number.",
    "        if action == 0:",
    "        self.splash *= 0.999\n        if action == 0:",
)
ENDLESS = Pitfall(
    "no-way-to-end",
    "Play cannot get to an end. Set terminated to True on the outcomes that finish the game.",
    "pad >= last",
    "False",
)
BARE = Pitfall(
    "outcome-not-in-a-list",
    "outcomes() gives a list, even when only one thing can happen. Put square brackets round the "
    "Outcome.",
    "[self.land(1.0, state + 1)]",
    "self.land(1.0, state + 1)",
)
EMPTY_ROW = Pitfall(
    "state-without-outcomes",
    "Every state needs outcomes for every action, even one in which the game is over. There, give "
    "[Outcome(1.0, state, 0.0, True)].",
    "        if action == 0:",
    "        if state == self.n_states - 1:\n            return []\n        if action == 0:",
)

BY_RULE = {
    "probabilities": BAD_SUM,
    "next-state": OFF_THE_BOARD,
    "global-randomness": ROLLS_DICE,
    "repeatable": REMEMBERS,
    "reachable-end": ENDLESS,
}
FEWEST, MOST = 6, 2000


def check(code: Code) -> None:
    with task(1):
        if code.defines("rlkatas_environments"):
            code.rlkatas_environments()  # a crash here is shown with the learner's own lines
        registry, name = _load(code)
    with task(2):
        _check_rules(registry, name)
    with task(3):
        _check_that_it_is_a_game(rlkatas.build_table(name, plugins=registry))


def _check_rules(registry: Registry, name: str) -> None:
    try:
        env = rlkatas.make(name, plugins=registry)
        # First as plain calls, for the same reason.
        for _, state in list(env.starts())[:1]:
            env.outcomes(state, 0), env.describe(state)
    except rlkatas.RlkatasError as error:
        if error.__cause__:
            raise
        raise Wrong(str(error)) from None
    failures = rlkatas.check(f"environment/{name}", plugins=registry).failures
    draws = any(failure.rule == "global-randomness" for failure in failures)
    for failure in failures:
        # Rules that draw also change their answers, but in other places on each run.
        is_luck = draws and failure.expected.startswith("the same answer as before")
        pitfall = ROLLS_DICE if is_luck else BY_RULE.get(failure.rule)
        raise Wrong(str(failure), _misshapen(env) or pitfall)


def _misshapen(env: rlkatas.Environment) -> Pitfall | None:
    """The mistake in the first row that is no list of outcomes."""
    with suppress(Exception):  # the failure that was found says more than a crash here would
        for state, action in product(range(min(env.n_states, MOST)), range(len(env.actions))):
            row: object = env.outcomes(state, action)
            if isinstance(row, Outcome):
                return BARE
            if row == []:
                return EMPTY_ROW
    return None


def _load(code: Code) -> tuple[Registry, str]:
    with warnings.catch_warnings(action="ignore"):
        registry = rlkatas.load_plugins(code.path)
        origin = str(registry.files[0])
        offers = [entry for entry in registry.entries("environment") if entry.origin == origin]
    problems = [p.replace(origin, "kata.py") for p in registry.problems if origin in p]
    if not offers:
        problem = problems[0] if problems else "rlkatas_environments() offers no environment."
        is_instance = "is not a subclass" in problem
        raise Wrong(problem, INSTANCE if is_instance else UNMARKED if "hook" in problem else None)
    if problems:
        raise Wrong(problems[0])
    return registry, offers[0].name


def _check_that_it_is_a_game(table: Table) -> None:
    if not inspect.signature(type(table.rules)).parameters:
        raise Wrong("Your game has no parameter. Give its constructor one with a default.")
    states = np.flatnonzero(reachable(table)).tolist()
    if not FEWEST <= len(states) <= MOST:
        raise Wrong(f"Play can reach {len(states):,} states. Make it from {FEWEST} to {MOST:,}.")
    if type(table.rules).describe is rlkatas.Environment.describe:
        raise Wrong("Write describe(), so that it gives each state its own words.")
    [(words, times)] = Counter(map(table.rules.describe, states)).most_common(1)
    if times > 1:
        raise Wrong(f"describe() gives {words!r} for {times} states. Give each its own words.")
    if table.deterministic:
        raise Wrong("Nothing is left to chance. Give some action two or more outcomes.")
    random_play = rlkatas.exact_score(
        table, np.full((table.n_states, table.n_actions), 1 / table.n_actions)
    )
    if random_play.optimal_return is None:
        raise Wrong("A player could collect rewards for ever. Set max_steps.")
    if random_play.optimal:
        raise Wrong(
            f"Random play already earns the best return, {random_play.earned:g}. Make choices "
            "matter."
        )


def pay_off(code: Code) -> rlkatas.Training:
    registry, name = _load(code)
    return rlkatas.train(name, "q-learning", plugins=registry, budget=300_000)
