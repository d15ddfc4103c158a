"""The worker's one way in. web/src/python/calls.ts has the types of these calls."""

import json
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from rlkatas import RlkatasError
from rlkatas.authoring import explain
from rlkatas_web.clock import slowness
from rlkatas_web.dojo import calls as dojo
from rlkatas_web.dojo.exporting import export
from rlkatas_web.dojo.importing import read_upload
from rlkatas_web.lab.session import Lab
from rlkatas_web.site import this_site


def answer(name: str, arguments: str) -> dict[str, Any]:
    """The call's `result`, or the `problem` with what it was given."""
    try:
        return {"result": _calls()[name](**json.loads(arguments))}
    except RlkatasError as error:
        return {"problem": str(error)}
    except Exception as error:  # the learner's own are verdicts by now
        return {"problem": f"The site or one of its plugins failed: {explain(error)}"}


@cache
def _calls() -> dict[str, Callable[..., Any]]:
    site = this_site()
    lab = Lab(site)
    of_dojo: list[Callable[..., Any]] = [
        dojo.check, dojo.locate, dojo.pay_off, dojo.hint, dojo.gave_up, export, read_upload,
    ]  # fmt: skip
    of_lab: list[Callable[..., Any]] = [
        lab.open, lab.advance, lab.step, lab.finish_episode, lab.inspect, lab.drive,
    ]  # fmt: skip
    return (
        {call.__name__: partial(call, site) for call in of_dojo}
        | {call.__name__: call for call in of_lab}
        | {"slowness": slowness}
    )
