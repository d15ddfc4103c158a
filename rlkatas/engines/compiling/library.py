"""Functions that numba lacks, or computes otherwise than Python and numpy do."""

import operator
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload, overload_method

from rlkatas.engines.errors import PythonDiffersError

INLINE = {"forceinline": True}


def _extreme(sign: int) -> Any:
    """max or min as Python has them: the first value stays unless another beats it, even NaN."""

    def stand_in(first: Any, *rest: Any) -> Any:
        raise NotImplementedError

    def of_many(first: Any, *rest: Any) -> Any:
        best = first
        for value in rest:
            best = value if (value > best if sign > 0 else value < best) else best
        return best

    def of_one(first: Any, *rest: Any) -> Any:
        if len(first) == 0:
            raise PythonDiffersError("there is no max or min of nothing")
        best = first[0]
        for index in range(1, len(first)):
            best = (
                first[index] if (first[index] > best if sign > 0 else first[index] < best) else best
            )
        return best

    def of_three(first: Any, *rest: Any) -> Any:
        return stand_in(stand_in(first, rest[0]), *rest[1:])

    def choose(first: Any, *rest: Any) -> Any:
        return {0: of_one, 1: of_many}.get(len(rest), of_three)

    overload(stand_in, strict=False, jit_options=INLINE)(choose)
    return stand_in


BUILTINS = {"max": _extreme(+1), "min": _extreme(-1)}


def _is_given(argument: Any) -> bool:
    return not (argument is None or isinstance(argument, types.Omitted | types.NoneType))


def _integers(rng: Any, low: Any, high: Any = None) -> Any:
    if _is_given(high):
        return lambda rng, low, high=None: rng.integers(low, high)
    return lambda rng, low, high=None: rng.integers(0, low)


def _choice(rng: Any, a: Any, p: Any = None) -> Any:
    """The same draws as numpy's `Generator.choice` makes for one item."""

    def weighted(rng: Any, a: Any, p: Any = None) -> Any:
        cumulative = np.cumsum(np.asarray(p))
        if len(cumulative) != a or not (
            np.asarray(p).min() >= 0 and abs(cumulative[-1] - 1) < 1e-8
        ):
            raise PythonDiffersError("the probabilities given to rng.choice do not sum to 1")
        return np.searchsorted(cumulative / cumulative[-1], rng.random(), side="right")

    if not isinstance(a, types.Integer):
        return lambda rng, a, p=None: a[rng.choice(len(a), p)]
    return weighted if _is_given(p) else lambda rng, a, p=None: rng.integers(0, a)


overload_method(types.NumPyRandomGeneratorType, "choice", strict=False)(_choice)
overload_method(types.NumPyRandomGeneratorType, "integers_from_0", strict=False)(_integers)


def _set_row(array: Any, index: Any, items: Any) -> Any:
    """As in `memory[i] = (state, action, reward)`, whose items differ in type."""

    def set_row(array: Any, index: Any, items: Any) -> None:
        array[index] = np.array(items)

    is_mixed = isinstance(array, types.Array) and isinstance(items, types.Tuple)
    return set_row if is_mixed and array.ndim == 2 and isinstance(index, types.Integer) else None


overload(operator.setitem, strict=False)(_set_row)
