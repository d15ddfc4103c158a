"""Run a loop and a plugin's methods: interpreted, or compiled by numba from the same source."""

from rlkatas.engines.engine import Engine

__all__ = ["Engine"]
