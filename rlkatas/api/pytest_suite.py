"""The conformance rules as pytest tests."""

from collections.abc import Callable
from typing import Any

from rlkatas.api.checking import check
from rlkatas.conformance.subjects import Subject, everything
from rlkatas.plugins.recipes import Plugins, load_plugins


def conformance_tests(
    *subjects: Subject, plugins: Plugins = (), **options: Any
) -> Callable[..., None]:
    """One test per plugin. It takes the arguments of `check`. Name it so that pytest finds it:

    test_conformance = rlkatas.conformance_tests("corridor", env_params={"length": 9})
    """
    import pytest

    cases = subjects or [f"{kind}/{name}" for kind, name, _ in everything(load_plugins(plugins))]

    @pytest.mark.parametrize("subject", cases, ids=lambda case: getattr(case, "__name__", case))
    def test_conformance(subject: Subject) -> None:
        report = check(subject, plugins=plugins, **options)
        if not report.passed:
            pytest.fail("\n".join(map(str, report.failures)), pytrace=False)

    return test_conformance
