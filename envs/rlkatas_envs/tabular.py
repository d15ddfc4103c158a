"""An MDP that is given as data, and not as rules."""

import math
from collections.abc import Hashable, Mapping, Sequence
from typing import Annotated, Any, ClassVar

from rlkatas import Environment, Outcome, RlkatasError

Rows = Mapping[Any, Mapping[int, Sequence[Outcome]]]
"""`rows[state][action]`. An action that is left out is not legal."""

SUM_TOLERANCE = 1e-6  # probabilities may have been float32, or typed to six places
BELOW_ZERO = -1e-7  # as when the last probability is "what is left"


class Tabular(Environment):
    """A table of transitions. It starts in its first state, unless it or `start` says otherwise."""

    rows: ClassVar[Rows]
    start_chances: ClassVar[Mapping[Hashable, float]]

    def __init__(
        self, start: Annotated[Any, "a state, a list of them, or their probabilities"] = None
    ) -> None:
        self.chances = dict(self.start_chances)
        if start is not None:
            given = start if isinstance(start, list | Mapping) else [start]
            weights = given if isinstance(given, Mapping) else dict.fromkeys(given, 1 / len(given))
            self.chances = {self._state_called(state): weight for state, weight in weights.items()}

    def starts(self) -> list[tuple[float, Any]]:
        return [(chance, state) for state, chance in self.chances.items()]

    def legal_actions(self, state: Any) -> list[int]:
        return list(self.rows.get(state, ()))

    def outcomes(self, state: Any, action: int) -> Sequence[Outcome]:
        row = [o for o in self.rows[state][action] if not BELOW_ZERO <= o.probability <= 0]
        total = math.fsum(outcome.probability for outcome in row)
        if not 1e-12 < abs(total - 1) <= SUM_TOLERANCE * len(row):
            return row  # exact, or so wrong that the kit will refuse it, and name this row
        return [outcome._replace(probability=outcome.probability / total) for outcome in row]

    def _state_called(self, name: object) -> Any:
        if name in self.rows or (found := [s for s in self.rows if str(s) == str(name)]):
            return name if name in self.rows else found[0]
        raise RlkatasError(f"{type(self).__name__} has no state {name!r} to start in.")


def tabular(
    name: str, rows: Rows, actions: Sequence[str], starts: Mapping[Hashable, float] | None = None,
    **attributes: Any,
) -> type[Environment]:  # fmt: skip
    """The environment class for these rows. States that are numbers from 0 keep their numbers."""
    if not rows:
        raise RlkatasError(f"{name} has no transitions.")
    ends = (o.next_state for row in rows.values() for outcomes in row.values() for o in outcomes)
    states = {*rows, *ends}
    if all(type(state) is int and 0 <= state < 2 * len(states) + 1000 for state in states):
        attributes["n_states"], first = max(states) + 1, min(rows)
    else:
        first = next(iter(rows))
    attributes |= {"rows": rows, "actions": tuple(actions), "start_chances": starts or {first: 1.0}}
    return type(name, (Tabular,), attributes)
