import tomllib

import pytest


@pytest.mark.parametrize("kind", ["env", "agent", "kata"])
def test_a_new_plugin_conforms_as_it_is(cli, here, kind):
    assert cli(f"new {kind} My_Thing").status == 0
    folder = here / "rlkatas-my-thing"
    project = tomllib.loads((folder / "pyproject.toml").read_text())["project"]
    assert project["entry-points"]["rlkatas"] == {"my-thing": "rlkatas_my_thing"}
    report = cli("check --json --plugin", folder / "src" / "rlkatas_my_thing" / "__init__.py").json
    assert report["passed"] and report["checked"][0].endswith(" my-thing")


def test_it_never_overwrites(cli, here):
    (here / "rlkatas-maze").mkdir()
    assert "exists already" in cli("new env maze").err
    assert list(here.rglob("*")) == [here / "rlkatas-maze"]


@pytest.mark.parametrize("name", ["../up", "3d", 'a"b', "taxi", "agents", "registry"])
def test_a_name_that_would_not_work_is_refused(cli, here, name):
    assert cli("new env", name).status == 2
    assert not any(here.iterdir())
