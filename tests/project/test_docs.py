"""Run the docs' examples, each page from top to bottom in a folder of its own."""

import doctest
import os
import re
from importlib.util import find_spec
from pathlib import Path

import pytest

from support import ROOT

PAGES = [*ROOT.glob("*.md"), *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: (title|needs)=\"(.+?)\")?\n(.*?)^```", re.MULTILINE | re.DOTALL)
RUNNABLE = [page for page in PAGES if re.search("```(console|pycon)", page.read_text("utf-8"))]


def write_block(kind, name, text):
    if kind == "diff":
        old, new = ("".join(re.findall(rf"(?m)^\{sign}(.*\n)", text)) for sign in "-+")
        assert old in Path(name).read_text()
        text = Path(name).read_text().replace(old, new)
    Path(name).write_text(text)


def run_console(text, cli):
    for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", text):
        if command.startswith("cd "):
            os.chdir(command[3:])
            continue
        found = cli(command.removeprefix("rlkatas ")).out
        pattern = re.escape(shown).replace(re.escape("...\n"), ".*").replace(re.escape("..."), ".*")
        assert re.fullmatch(pattern, found, re.DOTALL), f"{command} printed:\n{found}"


@pytest.mark.parametrize("page", [*RUNNABLE, ROOT / "docs" / "contracts.md"], ids=lambda p: p.name)
def test_the_examples_do_as_shown(page, cli):
    names = {}
    for kind, mark, value, text in BLOCK.findall(page.read_text("utf-8")):
        if mark == "needs" and not find_spec(value):
            continue
        if mark == "title":
            write_block(kind, value, text)
        elif kind == "console":
            run_console(text, cli)
        elif kind == "python":
            exec(text, names)
            names["test_conformance"]("hanoi")
        elif kind == "pycon":
            example = doctest.DocTestParser().get_doctest(text, names, page.name, None, 0)
            assert not doctest.DocTestRunner().run(example, clear_globs=False).failed
            names = example.globs


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r'(?:\]\(|src=")(?!https:)([^)"#]+)', page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
