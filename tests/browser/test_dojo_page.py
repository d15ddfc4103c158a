import csv
import shutil

import pytest

from visiting import solution

pytestmark = pytest.mark.browser

BOOTSTRAPS = solution("q-learning", "0.0 if terminated else ", "")


def with_line(line):
    return solution("q-learning", "    target =", f"    {line}\n    target =")


def test_a_first_visit_reaches_a_passed_kata_by_keyboard_alone(ada):
    held = []
    ada.page.context.route("**/runtime-*.bin", lambda route: held.append(route))
    ada.page.goto(ada.site)
    ada.sees(".lesson h1", "Give every situation a number")
    ada.tab_to("Skip to the editor")
    ada.page.keyboard.press("Enter")
    ada.page.keyboard.press("ControlOrMeta+a")
    ada.page.keyboard.insert_text(solution("encode-state"))
    ada.page.keyboard.press("Escape")
    ada.tab_to("Check")
    ada.page.keyboard.press("Enter")
    ada.sees(".feedback", "Waiting for Python")
    ada.sees(".python", "Loading Python, ")
    held[0].continue_()
    ada.sees(".verdict h2", "Passed")
    ada.sees(".pay-off", "earns 7.93 of a possible 7.93")
    ada.sees(".track", "1 of 25 passed")
    ada.tab_to("Next: taxi-rules")
    ada.page.keyboard.press("Enter")
    ada.sees(".eyebrow", "taxi-rules")


def test_a_wrong_answer_gets_its_diagnosis_its_hints_or_its_line(ada):
    ada.open_kata("q-learning")
    assert ada.check(BOOTSTRAPS) == "wrong"
    ada.sees(".diagnosis", "Nothing follows a terminal step")
    ada.press("Hint")
    ada.sees(".hint", "Task 2. Only the future changes")
    assert ada.check(solution("q-learning", "reward + gamma", "reward - gamma")) == "wrong"
    ada.sees(".marked-line", "reward - gamma")
    assert ada.check(with_line("print('<img src=x><b>hi</b>'); 1 / 0")) == "crashed"
    ada.sees(".printed", "<img src=x><b>hi</b>")


@pytest.mark.parametrize(
    ("line", "status", "words"),
    [
        ("while True: pass", "timeout", "kata.py, line 17"),
        ("import itertools; sum(itertools.count())", "timeout", "still running"),
        ("import os; os._exit(1)", "crashed", "ended Python itself"),
    ],
    ids=["loop", "loop-inside-c", "exit"],
)
def test_an_endless_loop_gets_its_verdict_and_the_page_lives_on(ada, line, status, words):
    ada.open_kata("q-learning")
    assert ada.check(with_line(line)) == status
    ada.sees(".verdict", words)
    assert ada.check(solution("q-learning")) == "passed"


def test_work_survives_a_reload_and_is_shared_with_a_second_tab(ada):
    ada.open_kata("q-learning")
    assert ada.check(BOOTSTRAPS) == "wrong"
    ada.page.reload()
    ada.sees(".diagnosis", "bootstraps-when-terminated")
    ada.page.locator(".cm-content").press_sequentially("# one\n")
    ada.page.reload()
    ada.sees(".cm-content", "# one")
    other = ada.another_tab()
    other.open_kata("q-learning")
    other.page.locator(".cm-content").press_sequentially("# two\n")
    ada.sees(".cm-content", "# two# one")
    ada.press("Versions")
    ada.press("Begin again")
    other.sees(".cm-content", "raise NotImplementedError")
    other.press("Versions")
    other.press("Restore version 1")
    ada.sees(".cm-content", "# two# one")


def test_work_goes_to_the_terminal_and_back(ada, newcomer, cli, here, monkeypatch):
    ada.open_kata("q-learning")
    ada.write(BOOTSTRAPS)
    ada.export(here / "katas.zip")
    shutil.unpack_archive(here / "katas.zip", here / "class" / "ada")
    cli("dojo grade class --yes --track q-learning --out marks.csv")
    [mark] = csv.DictReader((here / "marks.csv").read_text("utf-8-sig").splitlines())
    assert (mark["learner"], mark["pitfall"]) == ("ada", "bootstraps-when-terminated")
    monkeypatch.chdir(workspace := here / "class" / "ada" / "katas")
    (workspace / "q-learning" / "kata.py").write_text(solution("q-learning"))
    assert cli("dojo check q-learning --json").json["status"] == "passed"

    ada.bring(workspace)
    ada.sees(".notice", "Imported q-learning.")
    ada.sees(".verdict[data-status=passed]", "Passed")
    ada.press("Versions")
    ada.sees(".version", "future = q[next_state].max()")
    elsewhere = newcomer()
    elsewhere.open_kata("q-learning")
    elsewhere.bring(here / "katas.zip")
    elsewhere.sees(".diagnosis", "bootstraps-when-terminated")


def test_a_bad_import_or_address_loses_nothing(ada, here):
    ada.open_kata("returns")
    ada.write("# mine")
    (here / "<b>.zip").write_text("not a zip")
    ada.bring(here / "<b>.zip")
    ada.sees(".notice", "<b>.zip cannot be read as a zip file")
    ada.page.goto(f"{ada.site}#/dojo/no-such")
    ada.sees(".notice", "no kata “no-such”")
    ada.sees(".cm-content", "# mine")


def test_a_browser_that_cannot_save_says_so_and_still_exports(ada, here):
    ada.page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full') }")
    ada.open_kata("returns")
    ada.write("# mine")
    ada.sees(".notice", "not saving your work")
    ada.export(here / "katas.zip")
    shutil.unpack_archive(here / "katas.zip", here)
    assert (here / "katas" / "returns" / "kata.py").read_text() == "# mine"


def test_full_storage_never_gives_up_the_only_copy(ada):
    ada.open_kata("returns")
    ada.write("# mine" * 500)
    ada.page.evaluate("""for (let size = 1e6, n = 0; size >= 1; n++) {
        try { localStorage.setItem(n, "x".repeat(size)) } catch { size /= 10 }
    }""")
    ada.press("Versions")
    ada.press("Begin again")
    ada.sees(".notice", "not saving your work")
    other = ada.another_tab()
    other.open_kata("returns")
    other.sees(".cm-content", "# mine")


def test_an_imported_module_can_be_mended(ada, here):
    (folder := here / "q-learning").mkdir()
    (folder / "kata.py").write_text("from helper import update")
    (folder / "helper.py").write_text("def update(")
    ada.open_kata("q-learning")
    ada.bring(folder)
    ada.sees(".verdict", "helper.py")
    ada.page.get_by_label("File", exact=True).select_option("q-learning/helper.py")
    ada.sees(".cm-content", "def update(")
    assert ada.check(solution("q-learning")) == "passed"


def test_a_kata_that_needs_processes_is_for_the_terminal(ada):
    ada.open_kata("tuning")
    ada.sees(".feedback", "This kata is for the terminal")
    assert ada.page.get_by_role("button", name="Check").count() == 0
