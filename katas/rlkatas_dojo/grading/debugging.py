"""Find the call that a verdict is about, and make it again under pdb."""

import inspect
import pdb
import sys
from bisect import bisect_left
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from rlkatas_dojo.folder import KataFolder
from rlkatas_dojo.grading.code import Code
from rlkatas_dojo.grading.patience import Stalled
from rlkatas_dojo.grading.scratch import Scratch, quietly
from rlkatas_dojo.grading.verdicts import Wrong

HELP = "This is the failing call, in pdb. n: next line, p NAME: print, c: continue, q: quit."
FAILURES = (Wrong, Stalled, Exception, SystemExit)


class _Over(BaseException):
    """The learner has seen the call, so the checks need not go on."""


class Rerun:
    """Runs the checks on a file, with a say in how each call is made."""

    def __init__(self, kata: KataFolder, path: Path) -> None:
        self.kata, self.path = kata, path
        self.check = kata.checks()["check"]

    def failing_call(self) -> int:
        """Its number, from 1, or 0 if the code fails before any call.

        It need not be the last: checks may make many calls before they judge any. So the solution
        takes over ever earlier, for as long as the failure stays the same.
        """
        with Scratch() as scratch, quietly():
            code = Code(self.path, self.kata.seconds)
            failure = self._failure(code)
            if not isinstance(failure, Wrong):
                return code._calls if failure else 0
            solution = scratch.code(self.kata.text("solution.py"), self.kata.seconds)
            solution.load()

            def fails_alike(number: int) -> bool:
                mixed = code._afresh(self.kata.seconds)
                mixed._divert = lambda name, own: (
                    own if mixed._calls <= number else solution._get(name)
                )
                return str(self._failure(mixed)) == str(failure)

            return min(bisect_left(range(1, code._calls), True, key=fails_alike) + 1, code._calls)

    def stop_at(self, number: int) -> None:
        code, hook = Code(self.path), sys.breakpointhook
        debugger = pdb.Pdb(nosigint=True)

        def stepped(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
            debugger.reset()
            sys.breakpointhook = lambda *_, **__: debugger.set_trace(sys._getframe(1))
            return debugger.runcall(function, *arguments, **keywords)

        def once(function: Callable[..., Any], *arguments: Any, **keywords: Any) -> None:
            stepped(function, *arguments, **keywords)
            raise _Over

        def method(function: Callable[..., Any]) -> Callable[..., Any]:
            def call(*arguments: Any, **keywords: Any) -> Any:
                if sys.gettrace() == debugger.trace_dispatch:  # one method calls another
                    return function(*arguments, **keywords)
                return stepped(function, *arguments, **keywords)

            return call

        def divert(_: str, own: Callable[..., Any]) -> Callable[..., Any]:
            if code._calls != number:
                return own
            if not isinstance(own, type):
                return partial(once, own)
            # An object goes wrong in its methods, so stop in each as the checks call it.
            methods = inspect.getmembers(own, inspect.isfunction)
            return type(own.__name__, (own,), {name: method(each) for name, each in methods})

        def leave(_: str) -> bool:
            raise _Over

        vars(debugger).update(do_q=leave, do_quit=leave, do_exit=leave, do_EOF=leave)
        code._divert, sys.breakpointhook = divert, lambda *_, **__: None
        try:
            with suppress(_Over):
                self._failure(code)
        finally:
            sys.breakpointhook = hook

    def _failure(self, code: Code) -> BaseException | None:
        try:
            code.load()
            self.check(code)
        except FAILURES as error:
            return error
        return None
