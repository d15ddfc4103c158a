"""Compile a function through the cache. numba's own misses edits to other files; a key does not."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.runtime import rtsys

from rlkatas.engines import cache


def compile_cached(function: Any, signature: Any, key: str, **options: Any) -> Callable[..., Any]:
    with cache.folder_for(key) as folder:
        dispatcher = _dispatcher(function, key, folder, **options)
        dispatcher.compile(signature)
    dispatcher.disable_compile()
    compiled: Callable[..., Any] = dispatcher.get_overload(signature)
    return compiled


def load_quickly(function: Any, signature: Any, key: str) -> Callable[..., Any] | None:
    """Cached code, without the half second in which numba imports all that it can compile.

    Only for code that needs nothing of numba's but its arrays, as scalar code and the solver's do.
    """
    if not cache.holds(key):
        return None
    with cache.folder_for(key) as folder:
        dispatcher = _dispatcher(function, key, folder)
        rtsys.initialize(dispatcher.targetctx)
        load = getattr(dispatcher._cache, "_load_overload", lambda *_: None)
        found = load(signature, dispatcher.targetctx)
    if found:
        dispatcher.add_overload(found)
        _kept.append(dispatcher)
    return found.entry_point if found else None


_kept: list[Any] = []  # machine code lives as long as its dispatcher


def _dispatcher(function: Any, key: str, folder: Path | None, **options: Any) -> Any:
    function.__qualname__ = key
    dispatcher = numba.njit(function, **options)
    usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    if folder:
        with suppress(RuntimeError):  # it cannot be written after all
            dispatcher.enable_caching()
    numba.config.CACHE_DIR = usual
    return dispatcher
