import random

import numpy as np

import rlkatas
from rlkatas_dojo import Code, Pitfall, task
from rlkatas_dojo.katas.monte_carlo import solution
from rlkatas_dojo.katas.small_mdps import as_lists, exact_values, numbers, play
from rlkatas_dojo.katas.worked import Case, Function, discounted_sum

Episode = list[tuple[int, int, float]]

LAST_VISIT = Pitfall(
    "last-visit-for-first",
    "You keep the return from each state's last visit. If you walk backwards, the visit that you "
    "meet first is the last one. If you walk forwards, a later visit must not overwrite the first.",
    "returns[state] = later",
    "returns.setdefault(state, later)",
)
FORWARDS = Pitfall(
    "adds-up-the-past",
    "You add up the rewards that came before each step. A return looks ahead, so a running total "
    "must go from the last step back to the first.",
    "reversed(episode)",
    "episode",
)
NO_DISCOUNT = Pitfall(
    "no-discount",
    "Later rewards count in full. Multiply the return that follows a step by gamma.",
    "gamma * later",
    "later",
)
OWN_DISCOUNTED = Pitfall(
    "own-reward-discounted",
    "Gamma multiplies the step's own reward too. It applies only to the return that follows.",
    "reward + gamma * later",
    "gamma * (reward + later)",
)
ALL_EPISODES = Pitfall(
    "divides-by-all-episodes",
    "You divide by the number of episodes. Divide by the number that visited this state.",
    "/ len(each)",
    "/ len(episodes)",
)
LAST_EPISODE = Pitfall(
    "keeps-only-the-last-sample",
    "Each state has only its latest sample. Take the mean of them all.",
    "sum(each) / len(each)",
    "each[-1]",
)
SHARED = Pitfall(
    "one-list-for-all-states",
    "Every state gets the mean of all the states' samples. Give each its own list: `[[]] * n` "
    "repeats a single one.",
    "[[] for _ in range(n_states)]",
    "[[]] * n_states",
)
BY_STATE = Pitfall(
    "first-visit-to-the-state",
    "You count only the first visit to each state. Coming back and trying another action is a "
    "first visit to that pair, and it counts too.",
    "    values = state_values(pairs, n_states * n_actions, gamma)",
    "    firsts = [{p // n_actions: p for p, _, _ in e[::-1]}.values() for e in pairs]\n"
    "    spare = n_states * n_actions\n"
    "    pairs = [[(p if p in f else spare, a, r) for p, a, r in e] "
    "for e, f in zip(pairs, firsts)]\n"
    "    values = state_values(pairs, spare + 1, gamma)",
)


def check(code: Code) -> None:
    case: Case
    rng = random.Random(18)

    def episode(states: str, actions: str) -> Episode:
        rewards = numbers(rng, len(states))
        return list(zip(map(int, states), map(int, actions), rewards, strict=True))

    games = [episode("2021", "1001"), episode("11", "00"), episode("01020", "10110")]
    # Returns of 0 are samples too, and so is an episode that repeats another.
    zeros = [[(1, 0, 0.0)], [(0, 1, 0.0), (1, 0, 2.6), (0, 1, 0.0)], [(1, 0, 0.0)], [(0, 1, -1.5)]]
    wide = [episode("0110", "2032"), episode("1", "3"), episode("10101", "02120")]
    with task(1):
        pitfalls = [LAST_VISIT, FORWARDS, NO_DISCOUNT, OWN_DISCOUNTED]
        cases = list(
            zip(games + zeros[:2] + wide, [0.9, 1.0, 0.63, 0.8, 0.7, 0.0, 0.5, 0.95], strict=True)
        )
        function = Function(solution.first_returns, *pitfalls, within=1e-9)
        for game, gamma in cases:
            function.check(code, (game, gamma), _return_workings(game, gamma))
    with task(2):
        function = Function(solution.state_values, ALL_EPISODES, LAST_EPISODE, SHARED, within=1e-9)
        for case in [(games, 4, 0.9), (zeros, 2, 0.7), (wide, 3, 1.0), (games[1:2], 3, 0.35)]:
            episodes, n_states, gamma = case
            function.check(code, case, [_mean(episodes, (s,), gamma) for s in range(n_states)])
    with task(3):
        function = Function(solution.action_values, BY_STATE, within=1e-9)
        for case in [(games, 4, 2, 0.9), (zeros, 2, 2, 0.7), (wide, 2, 4, 1.0), (wide, 3, 5, 0.35)]:
            function.check(code, case, _pair_means(*case))


def _first_visit(episode: Episode, start: tuple[int, ...]) -> int | None:
    """The first step that begins with this state, or this state and action."""
    return next((t for t, step in enumerate(episode) if step[: len(start)] == start), None)


def _return_workings(episode: Episode, gamma: float) -> dict[int, str]:
    states, _, rewards = zip(*episode, strict=True)
    firsts = {state: states.index(state) for state in states}
    return {
        state: f"From step {t}, it is {discounted_sum(rewards[t:], gamma)}."
        for state, t in firsts.items()
    }


def _mean(episodes: list[Episode], start: tuple[int, ...], gamma: float) -> str:
    samples = [
        f"{solution.first_returns(episode[t:], gamma)[start[0]]:g}"
        for episode in episodes
        if (t := _first_visit(episode, start)) is not None
    ]
    if not samples:
        return "It has no samples."
    return f"From first visits, it is ({' + '.join(samples)}) / {len(samples)}."


def _pair_means(
    episodes: list[Episode], n_states: int, n_actions: int, gamma: float
) -> list[list[str]]:
    return [[_mean(episodes, (s, a), gamma) for a in range(n_actions)] for s in range(n_states)]


def pay_off(code: Code) -> list[str]:
    best, rng = rlkatas.solve("blackjack"), random.Random(0)
    table, starts, chances = (
        as_lists(best.table),
        best.table.start_state,
        best.table.start_probability,
    )
    n_states = len(table)
    exact = exact_values(table, np.full((n_states, 2), 0.5), 1.0)
    deals = rng.choices(starts.tolist(), chances.tolist(), k=30_000)
    games = [[step[:3] for step in play(table, deal, rng)] for deal in deals]
    lines = [
        "Your code watched blackjack played at random, and estimated what each hand is worth.",
        "A new player then takes the action with your highest estimate.",
        "",
        "   games   mean error of your values   the new player earns, per game",
    ]
    for count in (300, 3000, 30_000):
        values = np.array(list(code.state_values(games[:count], n_states, 1.0)))
        q = np.array(list(code.action_values(games[:count], n_states, 2, 1.0)))
        earns = chances @ exact_values(table, q.argmax(axis=1), 1.0)[starts]
        lines.append(f"  {count:6,}{chances @ np.abs(values - exact)[starts]:28.3f}{earns:33.3f}")
    return [
        *lines,
        "",
        f"Exactly, random play earns {chances @ exact[starts]:.3f} a game, and the best play "
        f"{best.optimal_value:.3f}.",
        "Ten times the games leave about a third of the error. Your code never saw the rules.",
        "The new player falls short, as your estimates assume random play after the first action.",
    ]
