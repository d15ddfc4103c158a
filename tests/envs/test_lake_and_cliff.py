import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rlkatas

ROWS = ["SFFF", "FHFH", "FFFH", "HFFG"]


def test_repeated_next_states_all_count():
    stays = [o.probability for o in rlkatas.build_table("frozen-lake").row(0, 0) if o[1] == 0]
    assert sum(stays) == pytest.approx(2 / 3)
    row = rlkatas.build_table("cliff-walking", {"slippery": True}).row(36, 0)
    assert sorted(o.reward for o in row if o.next_state == 36) == [-100, -1]


def test_the_flag_ends_an_episode_though_the_goal_is_not_absorbing():
    table = rlkatas.build_table("cliff-walking")
    assert table.row(47, 0) == [(1, 35, -1, False)]
    assert rlkatas.solve(table).value == -13


@given(
    st.sampled_from(["\n", "\r\n", "\r", "\n\n", " \n\t\n"]),
    st.sampled_from(["", " ", "\t", "\u00a0"]),
    st.sampled_from([str.upper, str.lower]),
    st.sampled_from(["utf-8", "utf-8-sig"]),
)
def test_a_map_reads_the_same_however_it_was_saved(tmp_path_factory, end, gap, case, encoding):
    file = tmp_path_factory.mktemp("maps") / "lake.txt"
    file.write_bytes(case(end + end.join(gap.join(row) for row in ROWS) + end).encode(encoding))
    table, usual = (
        rlkatas.build_table("frozen-lake", {"map": file}),
        rlkatas.build_table("frozen-lake"),
    )
    assert (table.fingerprint, table.max_steps) == (usual.fingerprint, 100)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"SF\n\nFX\nFG", "line 3: unknown letter 'X'"),
        (b"SFF\nFF\nFFG", "line 2: this row has 2 cells, but others have 3"),
        (b"FF\nFG", "lines 1 to 2: there is no start"),
        (b"SF\nFF", "there is no goal"),
        (b"\nFFG\nHHF\nSHF", "line 4: no goal can be reached"),
        (b" \n", "is empty"),
        ("SG".encode("utf-16"), "as UTF-8"),
        (b"S" + b"F" * 1_000_000 + b"G", "at most 1,000,000 cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_map_gets_its_line_and_cause(cli, here, text, message):
    (here / "lake.txt").write_bytes(text)
    for command in ("solve frozen-lake", "check frozen-lake"):
        result = cli(f"{command} -e map=lake.txt")
        assert result.status == 2 and message in result.err


def test_a_large_lake_needs_no_dense_matrix(here):
    (here / "big.txt").write_text("\n".join(["S" + "F" * 59, *["F" * 60] * 58, "F" * 59 + "G"]))
    rlkatas.solve("frozen-lake", {"map": "big.txt"}, gamma=1)  # so that imports are not counted
    tracemalloc.start()
    table = rlkatas.build_table("frozen-lake", {"map": "big.txt"})
    value = rlkatas.solve(table, gamma=1).value
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert value == pytest.approx(1)
    assert peak < 300 * table.n_transitions < table.n_states**2 * 8
