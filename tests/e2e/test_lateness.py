"""`oriel lateness`: small cases, and its figures held against `oriel run` on random input."""

import json
import random

import pytest
from seeing import (
    at,
    columns_of,
    disorderly,
    grouped,
    joined,
    run_query,
    shown_on_terminal,
    stream_times,
    write_events,
)

TENS = grouped("TUMBLING (SIZE 10 SECONDS, GRACE PERIOD 5 SECONDS)")
CLICKS = at(1000, 12000, 8000, 17000, 9000)
GRACES = (0, 1, 3, 7, 12, 25)
GRACE_OPTIONS = [f"--grace={grace}ms" for grace in GRACES]
EXACT_WINDOWS = [
    "TUMBLING (SIZE 10 MILLISECONDS, {})",
    "TUMBLING (SIZE 10 MILLISECONDS, OFFSET 3 MILLISECONDS, {})",
    "HOPPING (SIZE 10 MILLISECONDS, ADVANCE BY 4 MILLISECONDS, {})",
    "SLIDING (SIZE 8 MILLISECONDS, {})",
]


def measure(oriel, sql, *arguments):
    return json.loads(oriel("lateness", "-e", sql, "--format", "json", *arguments).stdout)


def losses(report):
    return {row["grace_ms"]: row["records_lost"] for row in report["graces"]}


def period(grace_ms):
    return f"GRACE PERIOD {grace_ms} MILLISECONDS"


def test_the_whole_report(oriel):
    assert oriel("lateness", "-e", TENS, *write_events("s", CLICKS)).stdout.splitlines() == [
        "Tumbling windows of 10 seconds, grace 5 seconds, EMIT FINAL",
        "Query select-from-S, at -e:3.",
        "",
        "2 of 5 records (40.00%) arrived behind stream time.",
        "",
        "BEHIND BY    RECORDS    SHARE",
        "2 s to 5 s         1   20.00%  ████████████████████████████████████",
        "5 s to 10 s        1   20.00%  ████████████████████████████████████",
        "",
        "Of those behind: p50 4 s; p90 8 s; p99 8 s; p99.9 8 s; largest 8 s.",
        "",
        "GRACE   LOSES    SHARE",
        "0           2   40.00%  ████████████████████████████████████",
        "1 s         2   40.00%  ████████████████████████████████████",
        "5 s         1   20.00%  ██████████████████ ← this query",
        "10 s        0    0.00%",
        "1 min       0    0.00%",
        "5 min       0    0.00%",
        "15 min      0    0.00%",
        "1 h         0    0.00%",
        "6 h         0    0.00%",
        "24 h        0    0.00%",
        "",
        "TO KEEP  SMALLEST GRACE",
        "99%      7 s 1 ms        GRACE PERIOD 7001 MILLISECONDS",
        "99.9%    7 s 1 ms        GRACE PERIOD 7001 MILLISECONDS",
        "100%     7 s 1 ms        GRACE PERIOD 7001 MILLISECONDS",
    ]


def test_the_whole_json(oriel):
    lost = {0: 2, 1000: 2, 5000: 1} | dict.fromkeys(
        (10_000, 60_000, 300_000, 900_000, 3_600_000, 21_600_000, 86_400_000), 0
    )
    assert measure(oriel, TENS, *write_events("s", [*CLICKS, *at(5, key=None), *at(-1)])) == {
        "state": "finished",
        "name": "select-from-S",
        "window": "tumbling",
        "grace_ms": 5000,
        "records_read": 7,
        "records_unreadable": 1,
        "records_too_far_ahead": 0,
        "records_keyless": 1,
        "records_measured": 5,
        "records_behind": 2,
        "records_late": 1,
        "behind_ms": {"p50": 4000, "p90": 8000, "p99": 8000, "p99_9": 8000, "max": 8000},
        "histogram": [
            {"above_ms": 2000, "up_to_ms": 5000, "records": 1},
            {"above_ms": 5000, "up_to_ms": 10_000, "records": 1},
        ],
        "losses_are_exact": True,
        "graces": [{"grace_ms": grace, "records_lost": count} for grace, count in lost.items()],
        "smallest_graces": [
            {"keeps_percent": percent, "grace_ms": 7001, "records_lost": 0}
            for percent in (99, 99.9, 100)
        ],
    }


@pytest.mark.parametrize("window", EXACT_WINDOWS)
@pytest.mark.parametrize("emit", ["CHANGES", "FINAL"])
def test_losses_are_what_a_run_with_that_grace_counts(oriel, window, emit):
    inputs = write_events("s", disorderly(seed=1, count=1500))
    report = measure(oriel, grouped(window.format(period(5)), emit), *inputs, *GRACE_OPTIONS)
    assert report["losses_are_exact"]
    assert report["records_late"] == losses(report)[5] > 0
    for grace in GRACES:
        _, late = run_query(oriel, grouped(window.format(period(grace)), emit), *inputs)
        assert losses(report)[grace] == late


@pytest.mark.parametrize("window", EXACT_WINDOWS)
def test_the_smallest_grace_keeps_its_share_and_a_millisecond_less_does_not(oriel, window):
    chance = random.Random(2)
    times = [10_000 + now - int(chance.expovariate(1 / 200)) for now in range(3000)]
    inputs = write_events("s", at(*times))
    advice = measure(oriel, grouped(window.format(period(0))), *inputs)["smallest_graces"]
    for row, may_lose in zip(advice, (30, 3, 0), strict=True):
        late, late_with_less = (
            run_query(oriel, grouped(window.format(period(grace))), *inputs)[1]
            for grace in (row["grace_ms"], row["grace_ms"] - 1)
        )
        assert row["records_lost"] == late <= may_lose < late_with_less


@pytest.mark.parametrize(
    "sql",
    [grouped("SESSION (6 MILLISECONDS, {})"), joined("(2 MILLISECONDS, 7 MILLISECONDS) {}")],
    ids=["session", "join"],
)
def test_sessions_and_joins_get_upper_bounds_that_say_so(oriel, sql):
    names = "lr" if "JOIN" in sql else "s"
    inputs = [word for name in names for word in write_events(name, disorderly(name, count=1000))]
    report = measure(oriel, sql.format(period(3)), *inputs, *GRACE_OPTIONS)
    late = {grace: run_query(oriel, sql.format(period(grace)), *inputs)[1] for grace in GRACES}
    assert not report["losses_are_exact"]
    assert all(losses(report)[grace] >= late[grace] for grace in GRACES)
    assert losses(report)[3] > report["records_late"] == late[3] > 0

    text = oriel("lateness", "-e", sql.format(period(3)), *inputs).stdout
    assert "LOSES AT MOST" in text
    assert "These are upper bounds" in text
    assert f"this query lost {late[3]} records" in text


@pytest.mark.parametrize("count", [10, 1001, 200_000])
def test_percentiles_and_the_histogram_are_exact(oriel, count):
    chance = random.Random(count)
    events = at(*(2**41 + now - int(2 ** chance.uniform(0, 40)) for now in range(count)))
    report = measure(oriel, grouped("TUMBLING (SIZE 1 SECOND)"), *write_events("s", events))
    distances = (now - e.time for e, now in zip(events, stream_times(events), strict=True))
    behind = sorted(filter(None, distances))
    assert report["records_behind"] == len(behind)
    ranks = [-(-len(behind) * per_mille // 1000) for per_mille in (500, 900, 990, 999, 1000)]
    assert list(report["behind_ms"].values()) == [behind[rank - 1] for rank in ranks]

    assert len(report["histogram"]) <= 12
    assert sum(row["records"] for row in report["histogram"]) == len(behind)
    for row in report["histogram"]:
        low, high = row["above_ms"], row["up_to_ms"] or behind[-1]
        assert row["records"] == sum(low < distance <= high for distance in behind)


def test_input_in_order_needs_no_grace(oriel):
    report = measure(oriel, TENS, *write_events("s", at(1, 1, 50_000)))
    assert (report["records_behind"], report["behind_ms"], report["histogram"]) == (0, None, [])
    assert [row["grace_ms"] for row in report["smallest_graces"]] == [0, 0, 0]


def test_an_empty_input(oriel):
    inputs = write_events("s", [])
    assert "No record reached the windows." in oriel("lateness", "-e", TENS, *inputs).stdout
    assert measure(oriel, TENS, *inputs)["records_measured"] == 0


@pytest.mark.parametrize(
    ("text", "grace_ms"),
    [
        ("0", 0),
        ("250ms", 250),
        ("90s", 90_000),
        ("20m", 1_200_000),
        ("1 h 30 min 1 ms", 5_400_001),
        ("2 HOURS", 7_200_000),
        ("3d", 259_200_000),
    ],
)
def test_a_grace_is_added_in_its_place_and_only_once(oriel, text, grace_ms):
    report = measure(oriel, TENS, *write_events("s", CLICKS), "--grace", text, "--grace", text)
    graces = [row["grace_ms"] for row in report["graces"]]
    assert graces.count(grace_ms) == 1
    assert graces == sorted(graces)


def test_a_share_is_never_rounded_to_nothing(oriel):
    events = at(*[20_000] * 30_000, 0)
    assert (
        "1 of 30,001 records (<0.01%)"
        in oriel("lateness", "-e", TENS, *write_events("s", events)).stdout
    )


@pytest.mark.parametrize("columns", [32, 50, 80])
def test_the_report_fits_the_terminal(program, monkeypatch, columns):
    monkeypatch.setenv("NO_COLOR", "1")
    text = shown_on_terminal([program, "lateness", "-e", TENS, *write_events("s", CLICKS)], columns)
    assert max(map(columns_of, text.splitlines())) <= columns
    assert "←" in text
