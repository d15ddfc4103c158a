"""A build replaces an earlier build, and nothing else."""

import pytest

from support import ROOT
from tools.commands import BuildError
from tools.publishing import ASSETS, check_target, publish


def built(folder, script):
    (folder / ASSETS).mkdir(parents=True)
    (folder / ASSETS / script).write_text("")
    (folder / "index.html").write_text(f"{ASSETS}/{script}")
    return folder


def test_a_new_build_keeps_the_facilitators_own_files(tmp_path):
    out = built(tmp_path / "out", "old.js")
    (out / "CNAME").write_text("dojo.example")
    check_target(out)
    publish(built(tmp_path / "site", "new.js"), out)
    assert {path.name for path in out.rglob("*")} == {"CNAME", "index.html", ASSETS, "new.js"}
    assert "new.js" in (out / "index.html").read_text()


def test_another_site_is_not_replaced(tmp_path):
    (tmp_path / "index.html").write_text("My blog")
    with pytest.raises(BuildError, match="another site"):
        check_target(tmp_path)


def test_the_lock_file_names_no_registry():
    assert '"resolved"' not in (ROOT / "web" / "package-lock.json").read_text()
