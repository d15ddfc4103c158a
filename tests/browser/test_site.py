"""The site as a whole: its size, a facilitator's build, and what assistive technology needs."""

import gzip

import pytest

import rlkatas
from support import CORRIDOR, ROOT
from visiting import build, solution

pytestmark = pytest.mark.browser

MARKUP = "<img src=x onerror=alert(1)>"


def test_the_site_is_small_and_names_no_folder_of_its_builder(site, hosted):
    files = [path for path in (hosted[0] / "course").rglob("*") if path.is_file()]
    assert sum(len(gzip.compress(file.read_bytes(), 1)) for file in files) <= 15_000_000
    for file in files:
        content = gzip.decompress(file.read_bytes()) if file.suffix == ".bin" else file.read_bytes()
        assert f"{ROOT}/".encode() not in content, file.name


def test_a_facilitators_newer_build_has_their_plugins_and_the_learners_work(ada, hosted, here):
    ada.open_kata("q-learning")
    assert ada.check(solution("q-learning")) == "passed"
    rlkatas.new("kata", "discount")
    [lesson] = (here / "rlkatas-discount").rglob("kata/README.md")
    lesson.write_text(f"{lesson.read_text()}\n{MARKUP}\n")
    (here / "hall.py").write_text(CORRIDOR.read_text().replace('"left"', f'"{MARKUP}"'))
    options = ["--plugin", "rlkatas-discount", "--plugin", "hall.py", "--no-solutions"]
    done = build(hosted[0] / "newer", *options, "--track", "discount,q-learning")
    assert done.returncode == 0, done.stderr

    ada.site = f"{hosted[1]}newer/"
    ada.open_kata("discount")
    ada.sees(".lesson", MARKUP)
    ada.sees(".track", "1 of 2 passed")
    assert ada.page.get_by_role("button", name="Solution").count() == 0
    assert ada.check(lesson.with_name("solution.py").read_text()) == "passed"
    ada.open_lab("env=corridor&agent=greedy")
    ada.sees(".learned table", MARKUP)
    ada.play_to_the_end()
    ada.sees(".result", "Optimal")


def test_a_kata_that_cannot_pass_in_a_browser_stops_the_build(here):
    rlkatas.new("kata", "discount")
    [answer] = (here / "rlkatas-discount").rglob("solution.py")
    answer.write_text(f"import scipy\n{answer.read_text()}")
    done = build(here / "out", "--plugin", "rlkatas-discount")
    assert done.returncode == 1 and "discount does not pass in a browser" in done.stderr


def test_a_bad_track_stops_the_build_with_one_message(here):
    done = build(here / "out", "--track", "first-evning")
    assert done.returncode == 1 and "Did you mean first-evening" in done.stderr
    assert "Traceback" not in done.stderr and not (here / "out").exists()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1366), ("dark", 768)])
def test_each_screen_meets_the_accessibility_rules_and_fits(newcomer, scheme, width):
    ada = newcomer(color_scheme=scheme, viewport={"width": width, "height": 900})
    axe = (ROOT / "web" / "node_modules" / "axe-core" / "axe.min.js").read_text("utf-8")

    def audit():
        ada.page.evaluate(axe)
        rules = "{ runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa'] }"
        found = ada.page.evaluate(f"axe.run({rules})")["violations"]
        assert [(each["id"], each["nodes"][0]["html"]) for each in found] == []
        assert ada.page.evaluate("document.documentElement.scrollWidth") <= width

    ada.open_kata("q-learning")
    ada.check(solution("q-learning", "0.0 if terminated else ", ""))
    ada.press("Hint")
    ada.sees(".hint", "Task 2")
    audit()
    ada.open_lab("env=frozen-lake&episodes=20")
    ada.play_to_the_end()
    audit()
    for mode, card in (("Drive", ".driving"), ("Edit map", ".map-editor")):
        ada.press(mode)
        ada.sees(card, "You")
        audit()
