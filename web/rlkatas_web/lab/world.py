"""What the page needs to draw an environment, and any one of its states."""

from typing import Any

import numpy as np

from rlkatas import Table, layout_of
from rlkatas.api.playing import keys_of
from rlkatas.runner.measures import in_play
from rlkatas_registry import blame, natural_of, placement_of

MOST_ARROWS = 800
ARROWS: dict[tuple[int, ...], str] = {
    (-1, 0): "up", (1, 0): "down", (0, -1): "left", (0, 1): "right",
}  # fmt: skip


def world_of(table: Table) -> dict[str, Any]:
    """What does not change as an agent learns."""
    layout, rules = layout_of(table), natural_of(table.rules)
    with blame(f"The environment {table.name}"):
        states = range(0 if layout else table.n_states)
        descriptions = [str(table.rules.describe(state)) for state in states]
    return {
        "actions": [str(action) for action in table.actions],
        "keys": _keys(table, layout["moves"] if layout and not layout["upward"] else {}),
        "gamma": table.gamma,
        "max_steps": table.max_steps,
        "in_play": in_play(table).tolist(),
        "layout": layout and {key: value for key, value in layout.items() if key != "pieces"},
        "descriptions": descriptions,
        "successors": _successors(table) if layout and layout["kind"] == "points" else None,
        "rows": list(rules.rows) if hasattr(rules, "map_letters") else None,
    }


def scene_of(table: Table, state: int) -> dict[str, Any]:
    env, rules = table.rules, natural_of(table.rules)
    with blame(f"The environment {table.name}"):
        placement = placement_of(env)
        pieces = placement.pieces(state) if placement else {}
        return {
            "state": state,
            "description": str(env.describe(state)),
            "text": "" if placement else str(env.render(state)),
            "pieces": [{"name": name, "at": list(at[:2])} for name, at in pieces.items()],
            "towers": rules.towers(table.states[state]) if hasattr(rules, "towers") else None,
        }


def _keys(table: Table, moves: dict[str, list[int]]) -> list[str | None]:
    """An environment that names no keys still gets the arrows for its moves."""
    keys, moves = keys_of(table), {} if table.rules.keys else moves
    return [
        ARROWS.get(tuple(moves.get(name, ())), keys.get(action))
        for action, name in enumerate(table.actions)
    ]


def _successors(table: Table) -> list[list[int]] | None:
    """The likeliest next state of each state and action, if there is room to draw arrows."""
    if table.n_states > MOST_ARROWS:
        return None
    likeliest = np.lexsort((-table.probability, table.row_numbers))[table.indptr[:-1]]
    found: list[list[int]] = table.next_state[likeliest].reshape(table.n_states, -1).tolist()
    return found
