"""The command line: a thin layer over the public functions."""

from rlkatas.cli.app import main

__all__ = ["main"]
