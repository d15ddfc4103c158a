import pytest

import rlkatas
from visiting import solution

pytestmark = pytest.mark.browser

# Keeps the last frame that the worker sent, which has each value to its last bit.
EAVESDROP = """
const Real = Worker;
window.Worker = function (...given) {
  const worker = new Real(...given);
  worker.addEventListener("message", ({ data }) => {
    if (data.result?.learned) window.lastFrame = data.result;
  });
  return worker;
};
"""


@pytest.mark.parametrize("seed", [0, 7])
def test_taxi_is_trained_exactly_as_it_is_natively(ada, seed):
    native = rlkatas.train("taxi", "q-learning", seed=seed)
    ada.page.add_init_script(EAVESDROP)
    ada.open_lab(f"env=taxi&agent=q-learning&seed={seed}")
    ada.press("One step")
    ada.sees(".working", "td_error = -")
    ada.press("Play")
    ada.press("Pause")
    ada.play_to_the_end()
    ada.sees(".result", "The policy earns 7.93 of a possible 7.93: optimal.")
    ada.sees(".counts", f"{native.episodes:,} episodes, {native.steps:,} steps")
    learned = ada.page.evaluate("lastFrame.learned")
    assert learned["values"] == native.agent.values().tolist()
    assert learned["actions"] == native.policy.tolist()


def test_a_run_that_falls_short_has_marks_and_a_cause(ada):
    ada.open_lab("env=cliff-walking&agent=sarsa&episodes=500")
    ada.page.get_by_label("epsilon", exact=True).fill("0.1")
    ada.page.keyboard.press("Enter")
    ada.page.locator("main[aria-busy=false]").wait_for()
    ada.play_to_the_end()
    ada.sees(".result", "Likely cause: on-policy")
    assert ada.page.locator(".learned .figure .mark.wrong").count() == 2
    assert "a.epsilon=0.1" in ada.page.url


def test_a_katas_link_runs_its_own_code_right_or_wrong(ada):
    ada.open_kata("q-learning")
    ada.write(solution("q-learning", "0.0 if terminated else ", ""))
    ada.page.get_by_role("link", name="Run in the lab").click()
    ada.press("Pause")
    ada.press("One step")
    ada.sees(".working", "future = q[next_state].max()")
    ada.open_lab("env=taxi&agent=kata:q-learning&episodes=50")
    ada.sees(".counts", "0 episodes, 0 steps")
    ada.play_to_the_end()
    ada.sees(".result", "Nothing follows a terminal step")
    assert "Likely cause" not in ada.page.inner_text(".result")


def test_a_lake_is_edited_and_driven_by_keyboard_and_its_link_holds_it(ada, newcomer):
    ada.open_lab("env=frozen-lake&e.map=SFF/FFG&e.slippery=false&gamma=0.5")
    ada.sees(".exact", "optimum 0.25")
    ada.tab_to("Edit map")
    ada.page.keyboard.press("Enter")
    ada.tab_to("row 0, column 0")
    for key in ("ArrowRight", "Enter", "ArrowDown", "Enter"):
        ada.page.keyboard.press(key)
    ada.sees(".problem", "no goal can be reached")
    ada.press("Add a row")
    ada.sees(".exact", "optimum 0.0625")

    bob = newcomer()
    bob.page.goto(ada.page.url)
    bob.sees(".exact", "optimum 0.0625")
    bob.press("Drive")
    bob.sees(".driving", "After 0 steps")
    bob.page.keyboard.press("ArrowRight")
    bob.sees(".remark", "down was better")


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("env=<img src=x>", "Unknown environment: '<img src=x>'"),
        ("code=print(1)", "unknown setting “code”"),
    ],
)
def test_a_bad_link_gets_a_message_and_a_way_on(ada, query, words):
    ada.open_lab(query)
    ada.sees(".problem", words)
    ada.page.get_by_role("link", name="Go to the usual settings").click()
    ada.sees(".exact", "optimum 7.93")


def test_painting_a_named_map_changes_nothing_else(ada):
    ada.open_lab("env=gridworld&e.map=dyna-maze")
    ada.press("Edit map")
    ada.page.get_by_label("row 5, column 8").click()
    ada.page.locator(".exact .figure .ground.hole").wait_for()
    ada.sees(".exact", "optimum 0.5133")


def test_a_table_that_needs_scipy_natively_is_solved_alike(ada):
    ada.open_lab("env=hanoi&e.disks=7&e.noise=0.1&agent=value-iteration")
    best = rlkatas.solve("hanoi", {"disks": 7, "noise": 0.1}).optimal_value
    ada.sees(".exact", f"optimum {best:.4g}".replace("-", "\N{MINUS SIGN}"))
    ada.sees(".learned", "optimal")
