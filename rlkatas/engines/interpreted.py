"""Run a loop in plain Python, on the containers that Python indexes fastest."""

from collections.abc import Callable
from typing import Any

import numpy as np

LARGEST_LIST = 5_000_000  # a list takes four times the memory of an array


class Interpreted:
    """Indexing a numpy array makes a slow numpy scalar. Memoryviews and lists do not."""

    def __init__(self, loop: Callable[..., int], plugin: object) -> None:
        self._loop, self._plugin = loop, plugin
        self._arrays: dict[str, Any] = {}

    def __call__(self, *arguments: Any) -> int:
        if not self._arrays and vars(type(self._plugin)).get("runs_on_lists"):
            self._lend_lists()
        views = (value.data if isinstance(value, np.ndarray) else value for value in arguments)
        return self._loop(self._plugin, *views)

    def release(self) -> None:
        """Give the plugin its arrays back, holding what it wrote to the lists."""
        for name, array in self._arrays.items():
            if array.ndim > 1:
                array[...] = getattr(self._plugin, name)
            setattr(self._plugin, name, array)
        self._arrays.clear()

    def _lend_lists(self) -> None:
        for name, value in vars(self._plugin).items():
            if isinstance(value, np.ndarray) and (value.ndim == 1 or 0 < value.size < LARGEST_LIST):
                self._arrays[name] = value
        for name, array in self._arrays.items():
            setattr(self._plugin, name, array.data if array.ndim == 1 else array.tolist())
