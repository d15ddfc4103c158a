"""Let a person take the actions."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress

from rlkatas.api.evaluation import find_policy
from rlkatas.api.replays import Episode
from rlkatas.api.simulator import Simulator
from rlkatas.base.files import PathLike
from rlkatas.base.options import StepLimit
from rlkatas.base.terminal import screen
from rlkatas.base.wording import number
from rlkatas.plugins.building import build_table
from rlkatas.plugins.recipes import EnvironmentLike, Params, Plugins
from rlkatas.solver.scores import Score
from rlkatas.tables.table import Table

PLAIN_KEYS = "0123456789abcdefghijklmnoprstuvwxyz"  # q quits
QUIT = ("q", "quit", "\x1b")
ARROWS = {
    prefix + letter: name
    for prefixes, letters in (
        (("\x1b[", "\x1bO"), "ABCD"),
        (("\xe0", "\x00"), "HPMK"),
    )  # Unix, Windows
    for prefix in prefixes
    for letter, name in zip(letters, ("up", "down", "right", "left"), strict=True)
}


def play(
    env: EnvironmentLike,
    env_params: Params = None,
    *,
    keys: Iterable[str] | None = None,
    load: PathLike | None = None,
    start: object = None,
    max_steps: StepLimit = "default",
    gamma: float | None = None,
    seed: int = 0,
    plugins: Plugins = (),
) -> Episode:
    """Play one episode from the keyboard, or from `keys`. `load` is an agent to compare with."""
    if load is None:
        table, rival = (
            build_table(
                env, env_params, max_steps=max_steps, gamma=gamma, seed=seed, plugins=plugins
            ),
            None,
        )
    else:
        table, rival = find_policy(
            env, None, env_params, None, load, max_steps, gamma, None, seed, plugins
        )
    game = Simulator(table.rules, max_steps=table.max_steps, seed=seed)
    episode = Episode(
        table, [game.reset(None if start is None else table.number_of(start, "start"))]
    )
    bindings, legend = _bindings(table)
    with screen() as show, suppress(KeyboardInterrupt, EOFError):
        show(f"{episode.frame(0)}\n{legend}")
        for pressed in _keyboard() if keys is None else keys:
            key = ARROWS.get(pressed, pressed).lower()
            is_legal = key in bindings and table.is_legal(game.state, bindings[key])
            if is_legal:
                state, reward, terminated, _ = game.step(bindings[key])
                episode.add(bindings[key], reward, state, terminated)
            elif key in QUIT:
                break
            problem = "is not legal here" if key in bindings else "is not one of the keys"
            remark = "" if is_legal else f"\n{key!r} {problem}."
            show(f"{episode.frame(game.steps)}\n{legend}{remark}")
            if game.over:
                break
    if rival is not None:
        earned = Score(table.starting_at(episode.states[0]), rival).greedy_return
        episode.note = f"The saved agent earns {number(earned)} from there."
    return episode


def keys_of(table: Table) -> dict[int, str]:
    """The key to show for each action: the environment's own, or else a digit or a letter."""
    own = {action: key.lower() for key, action in table.rules.keys.items()}
    return dict(enumerate(PLAIN_KEYS[: table.n_actions])) | own


def _bindings(table: Table) -> tuple[dict[str, int], str]:
    """An action answers to its number, its name and the environment's key for it."""
    own = {key.lower(): action for key, action in table.rules.keys.items()}
    bindings = {key: action for action, key in enumerate(PLAIN_KEYS[: table.n_actions])}
    for action, name in enumerate(table.actions):
        bindings |= {str(action): action, name.lower(): action}
    pairs = [(key, table.actions[action]) for action, key in keys_of(table).items()]
    return bindings | own, "  ".join(f"[{key}] {name}" for key, name in [*pairs, ("q", "quit")])


def _keyboard() -> Iterator[str]:
    """Single key presses on a terminal. From a pipe, words."""
    if not sys.stdin.isatty():
        yield from (word for line in sys.stdin for word in line.split())
        return
    from typer import getchar

    while True:  # keys that are pressed quickly arrive together
        yield from re.findall(r"(?s)\x1b[\[O].|[\xe0\x00].|.", getchar())
