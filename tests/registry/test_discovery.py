import ast

import pytest

import rlkatas
from support import CORRIDOR, ROOT, run

PUBLIC = {"rlkatas.authoring", "rlkatas.planning"}
OFFER = """
from rlkatas import hookimpl
from rlkatas_envs.hanoi import Hanoi
{mark}
def {hook}():
    return {offer}
"""


def plugin(folder, file="extra.py", mark="@hookimpl", hook="rlkatas_environments", offer="{}"):
    (folder / file).write_text(OFFER.format(mark=mark, hook=hook, offer=offer))
    return folder / file


def test_a_file_is_a_whole_plugin(cli):
    result = cli("train corridor greedy -e length=8 --json --plugin", CORRIDOR).json
    assert (result["greedy_return"], result["optimal"]) == (-7, True)


def test_list_gives_parameters_and_origin(cli):
    listed = {e["name"]: e for e in cli("list --json --plugin", CORRIDOR).json["environments"]}
    assert listed["corridor"]["origin"] == str(CORRIDOR)
    assert [(p["name"], p["default"]) for p in listed["corridor"]["parameters"]] == [("length", 5)]
    assert "rlkatas_envs" in listed["taxi"]["origin"]
    assert "disks=3" in cli("list").out


@pytest.mark.parametrize("source", ["import nowhere", "def broken(:", "raise SystemExit(3)"])
def test_a_plugin_that_fails_to_import_is_named_and_the_rest_work(cli, here, source):
    (here / "bad.py").write_text(source)
    result = cli("solve hanoi --json --plugin bad.py")
    assert (result.status, result.json["optimal_return"]) == (0, 94)
    assert "bad.py failed to load" in result.err


def test_a_duplicate_name_is_refused_and_names_both(cli, here):
    plugin(here, offer='{"Taxi": Hanoi}')
    result = cli("solve taxi --plugin extra.py")
    assert result.status == 2
    assert "extra.py" in result.err and "rlkatas_envs" in result.err
    assert cli("solve hanoi --plugin extra.py").status == 0


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"hook": "rlkatas_enviroments"}, "Did you mean rlkatas_environments"),
        ({"hook": "rlkatas_agent", "mark": ""}, "Did you mean rlkatas_agents"),
        ({"mark": ""}, "needs @hookimpl"),
        ({"offer": "[Hanoi]"}, "must return a dict"),
        ({"offer": "{'towers': Hanoi()}"}, "not a subclass of Environment"),
        ({"offer": "1 / 0"}, "ZeroDivisionError"),
    ],
)
def test_a_faulty_hook_is_reported(cli, here, fault, message):
    assert message in cli("list --plugin", plugin(here, **fault)).err
    assert cli("check --json --plugin extra.py").json["failures"][0]["rule"] == "loads"


@pytest.mark.parametrize("helper", ["helper.py", "helper/__init__.py"])
def test_each_plugin_file_gets_its_own_neighbours(here, helper):
    for name, disks in (("one", 1), ("two", 2)):
        (here / name / helper).parent.mkdir(parents=True)
        (here / name / helper).write_text(f"DISKS = {disks}")
        offer = f"{{'{name}': type('H', (Hanoi,), {{'size': DISKS}})}}"
        plugin(here / name, mark="from helper import DISKS\n@hookimpl", offer=offer)
    files = ["one/extra.py", "two/extra.py"]
    assert [rlkatas.make(name, plugins=files).size for name in ("one", "two", "one")] == [1, 2, 1]


def test_names_ignore_case_and_have_aliases():
    assert type(rlkatas.make("Taxi-v3")) is type(rlkatas.make("TAXI"))


def test_a_plugin_can_add_a_command(cli, here):
    plugin(here, hook="rlkatas_commands", offer='{"hello": lambda: print("hi")}')
    assert cli("hello --plugin extra.py").out == "hi\n"


def test_a_learners_agents_and_envs_shadow_nothing(here):
    (here / "agents.py").write_text("raise SystemExit(9)")
    (here / "envs").mkdir()
    (here / "envs" / "__init__.py").write_text("raise SystemExit(9)")
    assert "earns 7.93 of a possible 7.93" in run("train", "taxi", "q-learning").stdout


@pytest.mark.parametrize(
    ("folder", "allowed"),
    [
        ("registry", {"rlkatas_registry"}),
        ("rlkatas", {"rlkatas", "rlkatas_registry"}),
        ("envs", {"rlkatas", "rlkatas_envs"}),
        ("agents", {"rlkatas", "rlkatas_agents"}),
        ("katas", {"rlkatas", "rlkatas_dojo", "rlkatas_envs", "rlkatas_agents"}),
    ],
)
def test_each_package_imports_only_the_layers_below_it(folder, allowed):
    trees = [ast.parse(file.read_text("utf-8")) for file in (ROOT / folder).rglob("*.py")]
    modules = {n.module for t in trees for n in ast.walk(t) if isinstance(n, ast.ImportFrom)}
    ours = {module for module in modules if module.startswith("rlkatas")}
    assert ours and {module.partition(".")[0] for module in ours} <= allowed
    assert folder == "rlkatas" or {m for m in ours if m.startswith("rlkatas.")} <= PUBLIC
