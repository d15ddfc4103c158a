"""All that the page can show before Python has loaded. The build asks for it once."""

from typing import Any

from rlkatas import RlkatasError, list_plugins
from rlkatas_dojo import Kata
from rlkatas_dojo.exhibits import exhibit_of
from rlkatas_dojo.grading import tasks
from rlkatas_dojo.tracks import katas_of
from rlkatas_registry import blame
from rlkatas_web.lab.choices import OWN
from rlkatas_web.lab.controls import as_text
from rlkatas_web.site import Site


def course_of(site: Site) -> dict[str, Any]:
    listing = list_plugins(site.registry)
    if site.registry.problems:
        raise RlkatasError("\n".join(site.registry.problems))
    return {
        "track": katas_of(site.track, list(site.katas)),
        "katas": [_kata(site, name, kata) for name, kata in site.katas.items()],
        "environments": _offers(listing["environments"]),
        "agents": _offers(listing["agents"]),
    }


def _offers(listed: list[dict[str, Any]]) -> list[dict[str, str]]:
    return [{"name": each["name"], "summary": each["summary"]} for each in listed]


def _kata(site: Site, name: str, kata: Kata) -> dict[str, Any]:
    with blame(f"The kata {name}"):
        return {
            "name": name,
            "number": site.katas.number(name),
            "title": kata.title,
            "lesson": kata.text("README.md"),
            "stub": kata.text("stub.py"),
            "solution": kata.text("solution.py") if site.solutions else None,
            "tasks": tasks.count(kata),
            "seconds": kata.seconds,
            "needs_processes": kata.needs_processes,
            "exhibit": _exhibit(name, kata),
        }


def _exhibit(name: str, kata: Kata) -> dict[str, Any] | None:
    if not (exhibit := exhibit_of(kata)):
        return None
    settings = {
        "env": OWN + name if callable(exhibit.env) else exhibit.env,
        "agent": OWN + name if callable(exhibit.agent) else exhibit.agent,
        "env_params": {key: as_text(value) for key, value in exhibit.env_params.items()},
        "agent_params": {key: as_text(value) for key, value in exhibit.agent_params.items()},
    }
    run = {"episodes": as_text(exhibit.episodes), "gamma": as_text(exhibit.gamma)}
    return {"about": exhibit.about, "settings": settings | run}
