import json

import numpy as np
import pytest
from matplotlib.text import Text
from PIL import Image

import rlkatas
from rlkatas import Environment, Layout, Outcome, RlkatasError

MAP = ["S#G", "..K"]
MOVES = {"up": (-1, 0), "right": (0, 1), "down": (1, 0)}


class Vault(Environment):
    """Take the key at K, and then enter G."""

    actions = (*MOVES, "take")

    def starts(self):
        return [(1.0, (0, 0, "no key"))]

    def outcomes(self, state, action):
        row, column, key = state
        if action == 3:
            key = "key" if MAP[row][column] == "K" else key
        else:
            down, right = list(MOVES.values())[action]
            r, c = row + down, column + right
            if 0 <= r < 2 and c < 3 and MAP[r][c] not in ("#" if key == "key" else "#G"):
                row, column = r, c
        return [Outcome(1.0, (row, column, key), -1.0, MAP[row][column] == "G")]

    def layout(self):
        return Layout(map=MAP, legend={"G": "goal"}, moves=MOVES)


def vault(**members):
    return type("Vault", (Vault,), members)


def texts(artist):
    return {text.get_text() for text in artist.findobj(Text)}


def test_tuple_states_get_a_heat_map_for_each_panel_with_arrows_and_named_actions():
    figure = rlkatas.solve(Vault).plot()
    panels = {axes.get_title(): axes for axes in figure.axes}
    before = panels["no key"]
    assert before.images[0].get_array().tolist() == [[-5, None, None], [-4, -3, -2]]
    assert panels["key"].images[0].get_array().tolist() == [[None] * 3, [None, None, -1]]
    [arrows] = before.collections
    assert list(zip(arrows.V, arrows.U, strict=True)) == [(1, 0), (0, 1), (0, 1)]
    assert "take" in texts(before)
    assert texts(figure.legends[0]) >= {"wall", "goal", "path taken"}


def test_a_state_is_drawn_from_its_value_and_an_episode_frame_by_frame(here):
    [agent] = rlkatas.plot_state(Vault(), (1, 2, "key")).axes[0].lines
    assert agent.get_xydata().tolist() == [[2, 1]]
    with pytest.raises(RlkatasError, match="has no state"):
        rlkatas.plot_state(Vault(), (9, 9))
    solution = rlkatas.solve(Vault)
    rlkatas.replay(solution.table, solution.policy).save("walk.gif")
    assert Image.open("walk.gif").n_frames == 6


def test_the_layout_is_plain_json():
    data = rlkatas.layout_of(rlkatas.build_table("taxi"))
    assert data == json.loads(json.dumps(data)) and len(data["shown"]) == 400
    index = data["shown"].index(328)
    assert data["places"][index] == [3, 1, "passenger at Y", "for R"]
    assert data["pieces"][index]["passenger"][:2] == [4, 0]
    assert rlkatas.layout_of(rlkatas.build_table("bandit")) is None


def test_drawing_overrides_win_and_are_given_natural_states():
    seen = []
    own = vault(
        draw=lambda self, axes, state: seen.append(state),
        draw_values=lambda self, figure, values, policy, path: seen.extend(
            (path[0], values[path[0]], policy[path[0]])
        ),
    )
    solution = rlkatas.solve(own)
    solution.plot()
    rlkatas.plot_state(solution.table.rules, 0)
    assert seen == [(0, 0, "no key"), -5, 2, (0, 0, "no key")]


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"place": lambda self, state: state[:2]}, "in one cell"),
        ({"place": lambda self, state: (5, 0)}, "not a cell of the 2 x 3 map"),
        ({"place": lambda self, state: (0.5, 0)}, "not a whole (row, column)"),
        ({"place": lambda self, state: None}, "No state has a place"),
        ({"pieces": lambda self, state: {"key": (1, 7)}}, "pieces() gave (1, 7)"),
        ({"layout": lambda self: MAP}, "must give a Layout"),
        ({"layout": lambda self: Layout(map=["..", "."])}, "strings of one length"),
        ({"layout": lambda self: Layout(moves={"jump": (1, 0)})}, "actions' names"),
        ({"layout": lambda self: Layout(x_label=object())}, "JSON"),
    ],
)
def test_check_names_what_is_wrong_with_a_layout(members, cause):
    [failure] = rlkatas.check(vault(**members)).failures
    assert failure.rule == "layout" and cause in str(failure)


@pytest.mark.parametrize("kind", ["grid", "points", "line", None])
def test_dollar_signs_stay_text(kind, here):
    bad = r"$\nonsense$"  # as a formula, it cannot be drawn

    class Shop(Environment):
        actions = (bad, bad + "!")

        def __init__(self, price: str = ""): ...

        def starts(self):
            return [(1.0, 0)]

        def outcomes(self, state, action):
            return [Outcome(1.0, 0, -1.0, True)]

        def describe(self, state):
            return bad

        def layout(self):
            words = {"x_label": bad, "action_label": bad, "x_ticks": {0: bad}}
            return kind and Layout(kind=kind, map=["$"], legend={"$": bad}, **words)

        def place(self, state):
            return 0, 0, bad

    solution = rlkatas.solve(Shop, {"price": bad})
    assert bad in texts(solution.plot("values.png"))
    assert bad in texts(rlkatas.plot_state(solution.table.rules, 0, "state.png"))


def test_the_gamblers_chart_shows_the_smallest_optimal_stakes():
    stakes = rlkatas.solve("gambler").plot().axes[1].lines[0].get_ydata() + 1
    assert stakes[np.array([12, 20, 25, 26, 50, 51, 75]) - 1].tolist() == [12, 5, 25, 1, 50, 1, 25]


def test_actions_that_are_not_moves_get_a_map_of_their_own():
    hard_hands = rlkatas.solve("blackjack").plot().axes[0]
    assert (hard_hands.get_title(), hard_hands.get_ylim()) == ("no usable ace", (11.5, 21.5))
    assert hard_hands.images[0].get_array()[0].tolist() == [1, 1, 1, 0, 0, 0, 1, 1, 1, 1]


@pytest.mark.parametrize(("name", "state"), [("taxi", 123), ("gridworld", (2, 0))])
def test_a_table_stands_for_its_environment_in_a_states_picture(name, state):
    of_table = rlkatas.plot_state(rlkatas.build_table(name), state)
    assert (
        of_table.get_suptitle()
        == rlkatas.plot_state(rlkatas.make(name), state).get_suptitle()
        != ""
    )
