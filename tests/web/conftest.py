import sys

import pytest

import rlkatas
from rlkatas_web.site import Site


@pytest.fixture(scope="session")
def site():
    return Site(rlkatas.load_plugins())


@pytest.fixture
def timed():
    if not hasattr(sys, "monitoring"):
        pytest.skip("the worker's clock needs Python 3.12")


@pytest.fixture
def lab(site, timed):
    """Opens settings in a lab, and gives the lab and what it opened."""
    from rlkatas_web.lab.session import Lab

    def opening(env="taxi", agent="q-learning", files=None, **settings):
        lab = Lab(site)
        usual = {"env": env, "agent": agent, "env_params": {}, "agent_params": {}}
        return lab, lab.open(usual | settings, files or {})

    return opening
