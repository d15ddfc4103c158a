"""Real installs into clean environments. `tox -e package` runs these."""

import json
import subprocess
import sys
import venv

import pytest

from support import ROOT

pytestmark = pytest.mark.packaging


def call(*command, cwd=None):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module", params=["wheel", "git"])
def programs(request, tmp_path_factory):
    """The folder of programs of a new environment that holds the kit, without its extras."""
    folder, source = tmp_path_factory.mktemp(request.param), f"git+{ROOT.as_uri()}"
    if request.param == "wheel":
        call(sys.executable, "-m", "build", "--outdir", folder, ROOT)  # through the sdist
        [source] = folder.glob("*.whl")
    venv.create(folder / "env", with_pip=True)
    programs = folder / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    call(programs / "pip", "install", source, "pytest")
    return programs


def test_the_main_job_runs_outside_the_checkout(programs, here):
    (here / "agents.py").write_text("raise SystemExit(9)")
    (here / "envs").mkdir()
    for command in ([programs / "rlkatas"], [programs / "python", "-m", "rlkatas"]):
        assert "earns 7.93 of a possible 7.93" in call(*command, "train", "taxi", "q-learning")
    assert "0 of 26 passed" in call(programs / "rlkatas", "dojo", "start", ".") + call(
        programs / "rlkatas", "dojo", "list"
    )


def test_new_plugins_install_pass_and_meet_the_built_ins(programs, here):
    for kind, name in (("env", "maze"), ("agent", "my-q"), ("kata", "discount")):
        call(programs / "rlkatas", "new", kind, name)
        call(programs / "pip", "install", here / f"rlkatas-{name}")
        call(programs / "pytest", cwd=here / f"rlkatas-{name}")
    for pair in (("maze", "sarsa"), ("taxi", "my-q"), ("maze", "my-q")):
        assert json.loads(call(programs / "rlkatas", "train", *pair, "--json"))["optimal"]
    assert "discount" in call(programs / "rlkatas", "dojo", "start", "room")


def test_a_new_plugins_own_tox_passes(programs, here):
    call(programs / "rlkatas", "new", "env", "pond")
    assert "3 passed" in call(sys.executable, "-m", "tox", cwd=here / "rlkatas-pond")
