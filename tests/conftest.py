import json
import os
import signal
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from rlkatas.cli import main

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=50, database=None,
    suppress_health_check=list(HealthCheck),
)  # fmt: skip
settings.load_profile("seeded")


def pytest_configure(config):
    # A shell starts background jobs with Ctrl-C ignored, and some tests press it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.environ.setdefault("NUMBA_CACHE_DIR", str(config.rootpath / ".pytest_cache" / "compiled"))


@pytest.fixture
def here(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def cli(here, capsys):
    """Runs a command line in this process."""

    def run(line, *more):
        with pytest.raises(SystemExit) as stop:
            main([*line.split(), *map(str, more)])
        out, err = capsys.readouterr()
        data = json.loads(out) if "--json" in line else None
        return SimpleNamespace(status=stop.value.code, out=out, err=err, json=data)

    return run
