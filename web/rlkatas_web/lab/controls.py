"""A plugin's parameters, described so that the page can make a control for each."""

from collections.abc import Mapping
from typing import Any, Literal, get_args, get_origin

from rlkatas_registry import Parameter, parameters_of
from rlkatas_registry.parameters import ANY_NAME


def controls_of(plugin: type) -> list[dict[str, Any]]:
    return [_control(each) for each in parameters_of(plugin).values() if each.name != ANY_NAME]


def in_use(settings: Mapping[str, object]) -> dict[str, str]:
    """The numbers among them, to show where a parameter's default is worked out."""
    numbers = {name: x for name, x in settings.items() if type(x) in (int, float)}
    return {name: f"{number:.6g}" for name, number in numbers.items()}


def as_text(value: object) -> str:
    """A setting as one would type it."""
    if isinstance(value, float):
        return f"{value:.12g}"
    return "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _control(parameter: Parameter) -> dict[str, Any]:
    literals = [kind for kind in parameter.kinds if get_origin(kind) is Literal]
    others = [kind for kind in parameter.kinds if kind not in (*literals, type(None))]
    choices = [as_text(choice) for kind in literals for choice in get_args(kind)]
    limits = parameter.range
    return {
        "name": parameter.name,
        "help": parameter.help,
        "default": "" if parameter.required else as_text(parameter.default),
        "choices": ["true", "false"] if others == [bool] else choices,
        "excludes_zero": bool(limits and limits.exclude_low),
        "is_fraction": bool(limits and (limits.low, limits.high) == (0, 1) and float in others),
    }
