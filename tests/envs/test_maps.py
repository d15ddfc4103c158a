import json

import numpy as np
import pytest

import rlkatas

ROWS = ["SFH", "FFG"]
TEXTS = [
    '["SFH",\n "FFG",\n]\n',
    'lake = [  # my "best"\n  "SFH",  # the top\n  "FFG"\n]',
    "[['S', 'F', 'H'], ['F', 'F', 'G']]",
    "[[b'S' b'F' b'H']\n [b'F' b'F' b'G']]",
    "np.array(['SFH', 'FFG'], dtype='c')",
    "['S F H', 'F F G']",
    '["SFH FFG"]',
    "[SFH,FFG]",
    "('SFH', 'FFG')",
    "S,F,H,\n,,,\nF,F,G,\n",
    '"S";"F";"H"\n"F";"F";"G"',
    "s\tf\th\nf\tf\tg",
    "SFH FFG",
    "SFH,FFG",
    "SFH/FFG",
    r"SFH\nFFG",
    "S,F,H;F,F,G",
    "S F H, F F G",
]


@pytest.mark.parametrize("text", TEXTS)
def test_a_map_reads_the_same_in_each_form_in_a_file_or_inline(here, text):
    (here / "lake.txt").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert rlkatas.make("frozen-lake", map="lake.txt").rows == ROWS
    assert rlkatas.make("frozen-lake", map=text).rows == ROWS


@pytest.mark.parametrize(
    "given",
    [ROWS, tuple(ROWS), list(map(list, ROWS)), np.array(ROWS), np.asarray(ROWS, "c")],
)
def test_a_map_may_be_a_list_or_an_array(given):
    assert rlkatas.make("frozen-lake", map=given).rows == ROWS


@pytest.mark.parametrize("text", ["S . G\n# # H", "S.G ##H", '["S.G", "##H"]  # rooms'])
def test_a_wall_is_not_a_comment(text):
    assert rlkatas.make("gridworld", map=text).rows == ["S.G", "##H"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("SFFFFFFFG", "could be 1x9 or 3x3. Mark the rows, as in SFF/FFF/FFG"),
        ("S,F,F,F,F,F,F,F,G", "could be 1x9 or 3x3"),
        ("SF FF\nFF FG", "line 1: 'SF FF' is not one row"),
        ("S,,F\nF,,G", "line 1: a cell is empty"),
        ("Pond\nSF\nFG", "line 1: unknown letter 'P'.*title"),
        ("Pond\n['SF', 'FG']", "line 1: 'Pond' is outside"),
        ("['SF',\n 'FX']", "line 2: unknown letter 'X'"),
        ("[open('ran', 'w')]", "is outside"),
    ],
)
def test_a_doubtful_map_is_refused_with_its_cause(here, text, message):
    (here / "lake.txt").write_text(text)
    with pytest.raises(rlkatas.RlkatasError, match=message):
        rlkatas.make("frozen-lake", map="lake.txt")
    assert not (here / "ran").exists()


def test_a_small_map_with_a_title_is_not_taken_for_a_file():
    with pytest.raises(rlkatas.RlkatasError, match=r"line 1: .* title or header"):
        rlkatas.make("frozen-lake", map="my pond\nSF\nFG")


def test_a_missing_file_is_not_taken_for_a_map():
    with pytest.raises(rlkatas.RlkatasError, match=r"there is no file fogs\.txt"):
        rlkatas.make("frozen-lake", map="fogs.txt")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("frozen-lake", "[SFFG]"),
        ("frozen-lake", "SFFG"),
        ("frozen-lake", "S\nF\nF\nG"),
        ("gridworld", "S#G\n..."),
    ],
)
def test_a_saved_agent_carries_its_map(here, name, text):
    (here / "map.txt").write_text(text)
    trained = rlkatas.train(name, "value-iteration", {"map": "map.txt"})
    trained.save("agent.npz")
    (here / "map.txt").unlink()
    loaded = rlkatas.evaluate(name, load="agent.npz", episodes=1)
    assert loaded.table.fingerprint == trained.table.fingerprint


def test_a_saved_agent_that_names_its_map_by_path_still_loads(here):
    (here / "map.txt").write_text("SF\nFG")
    rlkatas.train("frozen-lake", "value-iteration", {"map": "map.txt"}).save("new.npz")
    arrays = dict(np.load("new.npz"))
    about = json.loads(arrays["about"].item()) | {"env_params": {"map": "map.txt"}}
    np.savez("old.npz", **arrays | {"about": np.array(json.dumps(about).encode())})
    assert rlkatas.evaluate("frozen-lake", load="old.npz", episodes=1).table.n_states == 4
