"""Q-tables and policies, as people save them."""

import json
import pickle
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rlkatas
from rlkatas import RlkatasError
from rlkatas.foreign.policies import read_policy

LAKE = {"slippery": False}
TABLE = rlkatas.build_table("frozen-lake", LAKE)
BEST = np.array([1, 2, 1, 0, 1, 0, 1, 0, 2, 1, 1, 0, 0, 2, 2, 0])
Q = np.eye(4)[BEST] * 0.5 - 0.25
HOLES = [5, 7, 11, 12, 15]


def rows(q=Q, between=",", index=False, point="."):
    cells = ([*[s] * index, *(str(x).replace(".", point) for x in row)] for s, row in enumerate(q))
    return "".join(between.join(map(str, row)) + "\n" for row in cells)


TEXTS = {
    "bare": rows(),
    "savetxt": rows(between=" "),
    "tabs": rows(between="\t"),
    "pandas": ",L,D,R,U\n" + rows(index=True),
    "pandas with numbered columns": ",0,1,2,3\n" + rows(index=True),
    "numbered columns and no index": "0,1,2,3\n" + rows(),
    "columns in another order": "state,Up,Right,Down,Left\n" + rows(Q[:, ::-1], index=True),
    "decimal commas": "state;left;down;right;up\n" + rows(between=";", index=True, point=","),
    "title, marks and blank rows": "\ufeffMy table\r\n\r\n STATE , LEFT , DOWN , RIGHT , UP\r\n"
    + rows(between=" , ", index=True).replace("\n", "\r\n\r\n"),
    "rows in another order": "state,l,d,r,u\n" + "".join(rows(index=True).splitlines(True)[::-1]),
    "other columns": "l,d,r,u,state,note\n"
    + "".join(f"{row},{s},seen\n" for s, row in enumerate(rows().split())),
    "columns with a prefix": "Q_up,Q_right,Q_down,Q_left\n" + rows(Q[:, ::-1]),
    "a policy with its values": "state,action,value\n"
    + "".join(f"{s},{a},-3.5\n" for s, a in enumerate(BEST)),
    "a grid from pandas": ",0,1,2,3\n" + rows(BEST.reshape(4, 4), index=True),
    "as numpy prints it": str(Q),
    "a row for each action": "state,action,q\n"
    + "".join(f"{s},{a},{Q[s, a]}\n" for s, a in np.ndindex(Q.shape)),
    "json rows": json.dumps(Q.tolist()),
    "json dict": json.dumps(dict(enumerate(Q.tolist()))),
    "json by name": json.dumps(
        {s: dict(zip(TABLE.actions, r, strict=True)) for s, r in enumerate(Q)}
    ),
    "python dict": repr({(s, a): float(Q[s, a]) for s, a in np.ndindex(Q.shape)}),
    "policy as a grid": rows(BEST.reshape(4, 4)),
    "policy as arrows": rows(np.array(list("←↓→↑"))[BEST].reshape(4, 4), " "),
}


@pytest.mark.parametrize("kind", TEXTS)
def test_text_files_give_the_same_policy(here, kind):
    (here / "q.txt").write_bytes(TEXTS[kind].encode())
    found = rlkatas.evaluate("frozen-lake", None, LAKE, load="q.txt", episodes=1)
    assert found.policy.tolist() == BEST.tolist()
    assert found.greedy_return == 1


@pytest.mark.parametrize(
    "given",
    [
        Q.reshape(4, 4, 4),
        BEST.reshape(4, 4),
        np.where(np.isin(range(16), HOLES), -1, BEST),
        np.where(np.isin(range(16), HOLES), np.nan, BEST),
        dict(enumerate(Q)),
        {divmod(state, 4): action for state, action in enumerate(BEST)},
        defaultdict(float, dict.fromkeys(enumerate(BEST), 0.5)),
        {"q": Q, "returns": np.arange(100.0)},
    ],
)
def test_objects_give_the_same_policy(given):
    assert rlkatas.evaluate(TABLE, given, episodes=1).policy.tolist() == BEST.tolist()


@given(st.permutations(range(16)), st.permutations(range(4)))
def test_labels_count_and_their_order_does_not(states, actions):
    given = {state: {TABLE.actions[a]: Q[state, a] for a in actions} for state in states}
    assert read_policy(TABLE, given).tolist() == BEST.tolist()


def test_a_data_frame_and_its_files(here):
    frame = pytest.importorskip("pandas").DataFrame(Q, columns=TABLE.actions).iloc[::-1, ::-1]
    assert read_policy(TABLE, frame).tolist() == BEST.tolist()
    for text in (frame.to_csv(), *(frame.to_json(orient=o) for o in ("columns", "index", "split"))):
        (here / "q").write_text(text)
        assert rlkatas.evaluate(TABLE, load="q", episodes=1).policy.tolist() == BEST.tolist()


def test_the_table_is_found_among_other_arrays(here):
    np.savez("run.npz", curve=np.arange(50.0), table=Q)
    assert rlkatas.evaluate(TABLE, load="run.npz", episodes=1).greedy_return == 1
    np.savez("two.npz", first=Q, second=-Q)
    with pytest.raises(RlkatasError, match="differ: first, second"):
        rlkatas.evaluate(TABLE, load="two.npz")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 640\n", "Git LFS"),
        (rows(np.zeros((64, 4))), "-e map=8x8"),
        (rows(Q.T), "Transpose it"),
        (rows(Q[:, :1] + 0.01 * BEST[:, None]), "state values"),
        (rows() + "1,2\n", "line 17"),
        (rows().replace("0.25\n", "oops\n", 3).replace("oops", "0.25", 2), "oops"),
        (",l,d,r,u\n" + rows(index=True).replace("-0.25", "#DIV/0!", 1), "line 2"),
        (",l,d,r,u\n", "no rows"),
        ("best up,best right,best down,best left\n" + rows(), "order is unclear"),
        (
            json.dumps({c: dict(enumerate(BEST[c::4].tolist())) for c in range(4)}),
            "which way round",
        ),
        ('{"99": [0, 1, 0, 0]}', "state '99'"),
        ("[__import__('os').getpid()]", "neither JSON nor"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(cli, here, text, cause):
    (here / "q.csv").write_text(text)
    done = cli("evaluate frozen-lake --load q.csv")
    assert done.status == 2
    assert cause in done.err


@pytest.mark.parametrize(
    "q", [Q, dict(enumerate(Q)), {(s, int(a)): 1.0 for s, a in enumerate(BEST)}]
)
@pytest.mark.parametrize("name", ["q.pkl", "q.npy"])
def test_the_line_that_converts_a_pickle_works(here, q, name):
    if name == "q.pkl":
        (here / name).write_bytes(pickle.dumps(q))
    else:
        np.save(name, np.array(q, object))
    with pytest.raises(RlkatasError, match="could run code") as refusal:
        rlkatas.evaluate(TABLE, load=name)
    exec(str(refusal.value).splitlines()[-1].strip(), {})
    assert rlkatas.evaluate(TABLE, load="q.json", episodes=1).greedy_return == 1
