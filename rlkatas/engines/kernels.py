"""Compile a plain function of arrays, for the solver's inner loops."""

from collections.abc import Callable
from types import FunctionType
from typing import Any, TypeVar, cast

from rlkatas.engines.digest import Digest

Kernel = TypeVar("Kernel", bound=Callable[..., Any])

_loaded: dict[tuple[Any, ...], Callable[..., Any]] = {}


def compiled(function: Kernel) -> Kernel:
    """The function as machine code. Its indexes come from a checked table, and are trusted."""

    def call(*arguments: Any) -> Any:
        kinds = (function, *(getattr(argument, "dtype", type(argument)) for argument in arguments))
        if kinds not in _loaded:
            _loaded[kinds] = _compile(function, arguments)
        return _loaded[kinds](*arguments)

    return cast(Kernel, call)


def _compile(function: Any, arguments: tuple[Any, ...]) -> Callable[..., Any]:
    import numba

    from rlkatas.engines.compiling.caching import compile_cached, load_quickly

    # Only the arguments whose names end in "_out" are written, so the rest may be read-only.
    signature = tuple(
        kind.copy(readonly=not name.endswith("_out"))
        if isinstance(kind, numba.types.Array)
        else kind
        for name, kind in zip(
            function.__code__.co_varnames, map(numba.typeof, arguments), strict=False
        )
    )
    copy = FunctionType(function.__code__, function.__globals__)
    key = f"{function.__name__}_{Digest(function, str(signature))}"
    return load_quickly(copy, signature, key) or compile_cached(
        copy, signature, key, nogil=True, error_model="numpy"
    )
