"""States along a line, as charts of the value and of the action."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from rlkatas.pictures import marks
from rlkatas.pictures.valued import ValuedPolicy
from rlkatas_registry import Placement

TIE = 1e-9  # action values this close, beside the largest value, are equal


def draw_state(figure: Figure, placement: Placement, state: int) -> None:
    """The line, and the state's pieces on it."""
    figure.set_size_inches(5, 2.2)
    axes, xs = figure.subplots(), [point.x for point in placement.places.values()]
    axes.plot(xs, np.zeros(len(xs)), "|-", color="0.7")
    marks.draw_pieces(axes, {name: (at.x, 0) for name, at in placement.pieces(state).items()}, 16)
    axes.set(yticks=[], frame_on=False)
    _label(axes, placement)
    marks.add_legend(figure)


def draw_values(figure: Figure, placement: Placement, policy: ValuedPolicy) -> None:
    """The values, and under them the policy, if there is anything to choose."""
    places, names = placement.places, policy.table.actions
    states = np.array(sorted(places, key=places.__getitem__))
    states = states[~policy.is_terminal(states)]
    xs, values = [places[state].x for state in states], policy.values[states]
    panels = figure.subplots(1 + (len(names) > 1), sharex=True, squeeze=False)[:, 0]
    panels[0].plot(xs, values, ".-", color=marks.BLUE)
    panels[0].set_ylabel("value")
    panels[0].grid(color="0.9")
    if len(names) > 1:
        # Many policies can share these values. Books tend to show the one of the first actions.
        q, chosen = policy.q[states], policy.actions[states]
        tolerance = TIE * np.abs(values[np.isfinite(values)]).max(initial=0)
        ties = np.isclose(q, q[np.arange(len(q)), chosen, None], rtol=0, atol=tolerance)
        first = np.where(ties.any(axis=1), ties.argmax(axis=1), chosen)
        if (first != chosen).any():
            label = "first action of equal value"
            panels[1].step(xs, first, where="mid", color=marks.BLUE, label=label)
        panels[1].plot(xs, chosen, ".", color=marks.VERMILION, label="action taken")
        panels[1].set_ylabel(placement.layout.action_label)
        marks.name_actions(panels[1].yaxis, names)
    _label(panels[-1], placement)
    marks.add_legend(figure)


def draw_action_values(figure: Figure, policy: ValuedPolicy) -> None:
    """For a task with a single state, such as a bandit: the value of each action."""
    axes, [q], [chosen] = figure.subplots(), policy.q, policy.actions
    q = np.where(np.isfinite(q), q, np.nan)
    axes.bar(range(len(q)), q, color="0.75")
    axes.bar(chosen, q[chosen], color=marks.VERMILION, label="action taken")
    axes.axhline(0, color="black", linewidth=0.8)
    axes.set(xlabel="action", ylabel="action value")
    marks.name_actions(axes.xaxis, policy.table.actions)
    marks.add_legend(figure)


def _label(axes: Axes, placement: Placement) -> None:
    axes.set_xlabel(placement.layout.x_label or "state")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))
    if ticks := placement.layout.x_ticks:
        axes.set_xticks(list(ticks), list(ticks.values()))
