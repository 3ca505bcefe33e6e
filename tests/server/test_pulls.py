"""Pull queries. The expected rows are worked out here, from the rules of each window."""

import random
from collections import Counter

import pytest

from local_server import RefusedError

TAPS = (
    "CREATE STREAM taps (gate STRING KEY, fare INT) WITH (kafka_topic='taps', value_format='JSON');"
)


def tap(server, *moments, gate="a"):
    server.produce("taps", ({"key": gate, "value": {"fare": 1}, "timestamp": t} for t in moments))


def count_by(server, window, emit="CHANGES", name="counts"):
    server.ksql(
        f"""CREATE TABLE {name} AS SELECT gate, COUNT(*) AS n FROM taps WINDOW {window}
            GROUP BY gate EMIT {emit};"""
    )


def windows(server, where="gate = 'a'", name="counts"):
    rows = server.rows(f"SELECT WINDOWSTART, WINDOWEND, n FROM {name} WHERE {where};")
    return [tuple(row) for row in rows]


LIMITS = "RETENTION 100 MILLISECONDS, GRACE PERIOD 0 MILLISECONDS"

# With records at 1, 4 and 12: the window, its rows then, and those of them that have closed.
KINDS = {
    "tumbling": ("TUMBLING (SIZE 10 MILLISECONDS", [(0, 10, 2), (10, 20, 1)], 1),
    "hopping": (
        "HOPPING (SIZE 10 MILLISECONDS, ADVANCE BY 5 MILLISECONDS",
        [(0, 10, 2), (5, 15, 1), (10, 20, 1)],
        1,
    ),
    "sliding": ("SLIDING (SIZE 5 MILLISECONDS", [(0, 5, 2), (2, 7, 1), (7, 12, 1)], 2),
    "session": ("SESSION (5 MILLISECONDS", [(1, 4, 2), (12, 12, 1)], 1),
}


@pytest.mark.parametrize("emit", ["CHANGES", "FINAL"])
@pytest.mark.parametrize("kind", KINDS)
def test_every_window_is_kept_as_long_as_retention_says(server, kind, emit):
    window, rows, closed_count = KINDS[kind]
    server.ksql(TAPS)
    count_by(server, f"{window}, {LIMITS})", emit)
    tap(server, 1, 4, 12)
    assert windows(server) == (rows if emit == "CHANGES" else rows[:closed_count])

    tap(server, 60, 80, gate="b")
    assert windows(server) == rows
    assert windows(server, f"gate = 'a' AND WINDOWSTART > {rows[0][0]}") == rows[1:]
    assert windows(server, f"gate < 'b' AND WINDOWEND <= {rows[0][1]}") == rows[:1]
    server.kill()
    server.start()
    assert windows(server) == rows

    tap(server, 106, 140, gate="b") if emit == "FINAL" else tap(server, 106, gate="b")
    kept = [row for row in rows if row[1 if kind == "session" else 0] + 100 > 106]
    assert 0 < len(kept) < len(rows)
    assert windows(server) == kept
    tap(server, 500, 600, gate="b")
    assert windows(server) == []


def test_sessions_that_merge_leave_one_row(server):
    server.ksql(TAPS)
    count_by(server, "SESSION (5 MILLISECONDS, RETENTION 1 DAY, GRACE PERIOD 1 HOUR)")
    tap(server, 0, 10)
    assert windows(server) == [(0, 0, 1), (10, 10, 1)]
    tap(server, 5)
    assert windows(server) == [(0, 10, 3)]


def test_identical_queries_made_a_minute_apart_share_bounds_and_not_counts(server):
    start = 1_900_000_200_000 + 17_345  # Some way into a window.
    window = "TUMBLING (SIZE 5 MINUTES, RETENTION 1 DAY, GRACE PERIOD 1 MINUTE)"
    create = f"CREATE TABLE %s AS SELECT gate, COUNT(*) n FROM taps WINDOW {window} GROUP BY gate;"
    server.ksql(TAPS + create % "first", {})
    tap(server, *range(start, start + 60_000, 10_000))
    server.ksql(create % "second", {})
    tap(server, start + 60_000, start + 70_000, start + 300_000)
    this, following = (1_900_000_200_000, 1_900_000_500_000), (1_900_000_500_000, 1_900_000_800_000)
    assert windows(server, name="first") == [(*this, 8), (*following, 1)]
    assert windows(server, name="second") == [(*this, 2), (*following, 1)]


def test_a_new_table_shows_nothing_of_an_earlier_one_on_its_topic(server):
    create = "CREATE TABLE counts AS SELECT gate, COUNT(*) AS n FROM taps GROUP BY gate;"
    server.ksql(TAPS + create)
    tap(server, 1, gate="old")
    server.ksql("DROP TABLE counts;" + create, {})
    tap(server, 2, gate="new")
    assert server.rows("SELECT * FROM counts;") == [["new", 1]]


def condition(choose, depth):
    """A WHERE, and the same in Python."""
    if depth and choose.random() < 0.8:
        joiner = choose.choice(["AND", "OR"])
        (a, py_a), (b, py_b) = condition(choose, depth - 1), condition(choose, depth - 1)
        negation = choose.choice(["", "", "NOT"])
        return (
            f"{negation} ({a} {joiner} {b})",
            f"({negation.lower()} ({py_a} {joiner.lower()} {py_b}))",
        )
    column, n, m = choose.choice("xxyyv"), choose.randrange(5), choose.randrange(5)
    return choose.choice(
        [
            (f"{column} = {n}", f"{column} == {n}"),
            (f"{n} = {column}", f"{column} == {n}"),
            (f"{column} <> {n}", f"{column} != {n}"),
            (f"{column} IN ({n}, {m})", f"{column} in ({n}, {m})"),
            (f"{column} BETWEEN {n} AND {m}", f"{n} <= {column} <= {m}"),
        ]
    )


def test_look_ups_and_scans_give_just_the_rows_that_match(server):
    server.ksql(
        """CREATE SOURCE TABLE grid (x INT PRIMARY KEY, y INT PRIMARY KEY, v INT)
           WITH (kafka_topic='grid', format='JSON');"""
    )
    cells = [{"x": x, "y": y, "v": (x * y) % 5} for x in range(4) for y in range(4)]
    server.produce("grid", ({"key": c, "value": c} for c in cells))
    choose = random.Random(7)
    for _ in range(300):
        sql, python = condition(choose, 3)
        expected = [list(cell.values()) for cell in cells if eval(python, {}, cell)]
        assert sorted(server.rows(f"SELECT * FROM grid WHERE {sql};")) == expected, sql


def test_a_scan_gives_each_lasting_key_once_while_the_table_changes(server):
    server.ksql(
        """CREATE SOURCE TABLE t (k INT PRIMARY KEY, v STRING)
           WITH (kafka_topic='t', value_format='JSON');"""
    )
    lasting = range(20_000)
    server.produce("t", ({"key": k, "value": {"v": "x"}} for k in lasting))
    scan = server.push("SELECT k, LPAD(v, 800, '-') FROM t;")  # More than a socket holds.
    seen = Counter(row[0] for row in scan.take(2000))
    server.produce("t", ({"key": -k, "value": {"v": "x"}} for k in range(1, 50_000)))
    seen.update(row[0] for row in scan.take(6000))
    server.produce("t", ({"key": -k, "value": None} for k in range(1, 50_000)))
    seen.update(row[0] for row in scan)
    assert set(seen.values()) == {1}
    assert set(lasting) < set(seen)


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("SELECT * FROM plain", "not queryable"),
        ("SELECT gate, COUNT(*) FROM taps GROUP BY gate", "add EMIT CHANGES"),
        ("SELECT COUNT(*) FROM taps", "cannot have an aggregate"),
        ("SELECT *, n AS m FROM counts", "must stand alone"),
        ("SELECT ROWOFFSET FROM taps", "cannot use ROWOFFSET"),
        ("SELECT * FROM counts WHERE n IS NULL", "only comparisons"),
        ("SELECT * FROM counts WHERE gate = CAST(NULL AS STRING)", "never NULL"),
        ("SELECT * FROM counts WHERE gate = 'a' AND WINDOWSTART <> 0", "<>"),
        ("SELECT * FROM counts WHERE gate = 'a' AND WINDOWEND > 1 AND WINDOWEND >= 2", "one lower"),
        ("SELECT * FROM counts; SELECT * FROM counts", "one statement"),
        ("SHOW STREAMS", "go to /ksql"),
    ],
)
def test_refusals(server, sql, cause):
    server.ksql(
        TAPS
        + "CREATE TABLE plain (k INT PRIMARY KEY, v INT) WITH (kafka_topic='p', format='JSON');"
    )
    count_by(server, "TUMBLING (SIZE 1 HOUR)")
    with pytest.raises(RefusedError) as caught:
        server.rows(f"{sql};")
    assert caught.value.error["error_code"] == 40001
    assert cause in caught.value.error["message"]


@pytest.mark.parametrize("where", ["gate IN ('a', 'b', 'a')", "n > 0"])
def test_a_key_with_many_windows_is_read_at_the_pace_of_the_client(server, where):
    server.ksql(TAPS)
    count_by(server, "TUMBLING (SIZE 1 MILLISECOND, RETENTION 1 DAY, GRACE PERIOD 1 HOUR)")
    tap(server, *range(5000))
    tap(server, *range(512), gate="b")
    assert sorted(row[0] for row in windows(server, where)) == sorted([*range(5000), *range(512)])
    assert [row[0] for row in windows(server, "gate = 'a' AND WINDOWSTART BETWEEN 9 AND 700")] == [
        *range(9, 701)
    ]
    slow = server.push(f"SELECT gate, n, LPAD('', 4000, '-') FROM counts WHERE {where};")
    tap(server, 4999)
    assert [n for gate, n, _ in slow if gate == "a"] == [1] * 4999 + [2]


def test_a_condition_too_large_to_multiply_out(server):
    server.ksql(TAPS)
    count_by(server, "TUMBLING (SIZE 1 SECOND)")
    tap(server, 0, gate="7")
    tap(server, 0, gate="other")
    some, many = (f"gate IN {tuple(map(str, range(count)))}" for count in (100, 10_001))
    assert windows(server, many) == [(0, 1000, 1)]
    assert windows(server, " OR ".join([f"({some} AND {some})"] * 12)) == [(0, 1000, 1)]
