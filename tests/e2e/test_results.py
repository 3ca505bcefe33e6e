"""Calendars, roll-ups, top rows, empty windows and duplicates, against models in Python.

Each runs on seeded input that is out of order, once straight through and once in several runs on a
data directory with little memory.
"""

import json
import random
from collections import Counter, defaultdict
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from harness import append, read, rows, write

SOURCE = """CREATE STREAM events (k STRING, v INT, ts BIGINT)
  WITH (kafka_topic='events', value_format='JSON', timestamp='ts');
"""
HOUR_MS = 3_600_000


def make_events(count, step_ms, disorder_ms, key_count, start_ms=100_000):
    draw = random.Random(f"{count} {step_ms}")
    return [
        {
            "k": f"k{int(key_count ** draw.random())}",
            "v": draw.randrange(-50, 50),
            "ts": start_ms + number * step_ms - draw.randrange(disorder_ms),
        }
        for number in range(count)
    ]


@pytest.fixture(params=["one run", "restarts"])
def run(request, oriel):
    """run(sql, events) gives the rows of the last query."""

    def run_sql(sql, events):
        command = ["run", "-e", SOURCE + sql, "-i", "events.jsonl", "-o", "out.jsonl"]
        lines = [json.dumps(event) + "\n" for event in events]
        write("events.jsonl", "")
        if request.param == "restarts":
            command += ["--data-dir", "data", "--memory-limit", "1M"]
            for _ in range(2):
                append("events.jsonl", "".join(lines[: len(events) // 3]))
                del lines[: len(events) // 3]
                oriel(*command, "--keep-open")
        append("events.jsonl", "".join(lines))
        oriel(*command)
        return rows(read("out.jsonl"))

    return run_sql


def table(result, *columns):
    """What the changes leave, by key and start."""
    latest = {(row.get("K"), row["WINDOWSTART"]): row for row in result}
    kept = {name: row for name, row in latest.items() if not row.get("_deleted")}
    return {name: tuple(row[column] for column in columns) for name, row in kept.items()}


def local_start(moment, unit, back):
    """Of the day, week or month that is `back` before the one with that moment."""
    day = moment.replace(hour=0, minute=0, second=0, microsecond=0, fold=0)
    if unit == "DAY":
        return day - timedelta(days=back)
    if unit == "WEEK":
        return day - timedelta(days=day.weekday() + 7 * back)
    year, month = divmod(day.year * 12 + day.month - 1 - back, 12)
    return day.replace(year=year, month=month + 1, day=1)


# Havana's clocks change at midnight, and Lord Howe's by half an hour.
@pytest.mark.parametrize(
    ("zone", "unit", "emit"),
    [
        ("America/Havana", "DAY", "FINAL"),
        ("Australia/Lord_Howe", "DAY", "CHANGES"),
        ("Europe/London", "WEEK", "FINAL"),
        ("Asia/Kathmandu", "MONTH", "FINAL"),
    ],
)
def test_hopping_local_windows(run, zone, unit, emit):
    events = make_events(20_000, HOUR_MS // 2, 5 * HOUR_MS, 3, start_ms=1_700_000_000_000)
    expected = Counter()
    for event in events:
        moment = datetime.fromtimestamp(event["ts"] / 1000, ZoneInfo(zone))
        for back in range(3):
            start, end = (local_start(moment, unit, steps) for steps in (back, back - 3))
            expected[event["k"], int(start.timestamp()) * 1000, int(end.timestamp()) * 1000] += 1
    result = run(
        f"""CREATE TABLE t AS SELECT k, COUNT(*) AS n FROM events WINDOW HOPPING
          (SIZE 3 {unit}S, ADVANCE BY 1 {unit}, TIME ZONE '{zone}', GRACE PERIOD 5 HOURS)
          GROUP BY k EMIT {emit}""",
        events,
    )
    counts = table(result, "WINDOWEND", "N")
    assert {(*name, end): n for name, (end, n) in counts.items()} == expected


def accepted(events, size_ms, grace_ms):
    """The values in each key's tumbling windows, without the late ones."""
    windows, stream_time = defaultdict(list), 0
    for event in events:
        stream_time = max(stream_time, event["ts"])
        start = event["ts"] - event["ts"] % size_ms
        if start + size_ms + grace_ms > stream_time:
            windows[event["k"], start].append(event["v"])
    return windows


@pytest.mark.parametrize("inner", ["CHANGES", "FINAL"])
@pytest.mark.parametrize("outer", ["CHANGES", "FINAL"])
def test_a_roll_up_has_exactly_the_inner_rows(run, inner, outer):
    events = make_events(30_000, 3, 2000, 3000)
    totals = defaultdict(list)
    for (key, start), values in accepted(events, 300, 1000).items():
        if sum(values) > -20:
            totals[key, start - start % 5000].append(sum(values))
    result = run(
        f"""CREATE TABLE fine AS SELECT k, SUM(v) AS total FROM events
          WINDOW TUMBLING (SIZE 300 MILLISECONDS, GRACE PERIOD 1 SECOND) GROUP BY k EMIT {inner};
        CREATE TABLE t AS SELECT k, COUNT(*) AS n, SUM(total) AS total, MIN(total) AS least
          FROM fine WINDOW TUMBLING (SIZE 5 SECONDS) WHERE total > -20 GROUP BY k EMIT {outer}""",
        events,
    )
    expected = {name: (len(each), sum(each), min(each)) for name, each in totals.items()}
    assert table(result, "N", "TOTAL", "LEAST") == expected
    assert outer == "CHANGES" or len(result) == len(expected)


def test_the_top_rows_are_the_first_of_all_in_order(run):
    events = make_events(30_000, 1, 2000, 5000)
    ranked = defaultdict(list)
    for (key, start), values in accepted(events, 1000, 1000).items():
        ranked[start].append((-len(values), key))
    result = run(
        """CREATE TABLE t AS SELECT k, COUNT(*) AS n FROM events
          WINDOW TUMBLING (SIZE 1 SECOND, GRACE PERIOD 1 SECOND) GROUP BY k
          ORDER BY n DESC EMIT FINAL LIMIT 20 PER WINDOW""",
        events,
    )
    expected = [(start, *row) for start in sorted(ranked) for row in sorted(ranked[start])[:20]]
    assert [(row["WINDOWSTART"], -row["N"], row["K"]) for row in result] == expected


def test_empty_windows_follow_each_key_but_not_the_end_of_the_input(run):
    events = make_events(30_000, 1, 2000, 20_000)
    counts = {name: len(values) for name, values in accepted(events, 1000, 500).items()}
    last_ms = max(event["ts"] for event in events)
    after = ((key, start + step) for key, start in counts for step in (1000, 2000, 3000))
    expected = {name: 0 for name in after if name[1] <= last_ms} | counts
    result = run(
        """CREATE TABLE t AS SELECT k, COUNT(*) AS n FROM events
          WINDOW TUMBLING (SIZE 1 SECOND, GRACE PERIOD 500 MILLISECONDS) GROUP BY k
          EMIT FINAL FILL EMPTY FOR 3 SECONDS""",
        events,
    )
    assert [(row["WINDOWSTART"], row["K"], row["N"]) for row in result] == sorted(
        (start, key, n) for (key, start), n in expected.items()
    )


def test_duplicates_go_and_the_rest_keep_their_order(run):
    events = make_events(30_000, 1, 9000, 50_000)
    remembered, expected, stream_time = defaultdict(list), [], 0
    for event in events:
        stream_time = max(stream_time, event["ts"])
        earlier = (ts for ts, until in remembered[event["k"]] if until >= stream_time)
        if all(abs(ts - event["ts"]) > 4000 for ts in earlier):
            remembered[event["k"]].append((event["ts"], stream_time + 4000))
            expected.append({name.upper(): cell for name, cell in event.items()})
    assert run("SELECT * FROM events DEDUPLICATE BY k WITHIN 4 SECONDS", events) == expected


def test_a_table_keyed_by_its_window_alone_can_be_read_back(oriel):
    write("events.jsonl", '{"v": 2, "ts": 1500}\n{"v": 3, "ts": 1600}\n')
    make = "CREATE TABLE t AS SELECT SUM(v) AS v FROM events WINDOW TUMBLING (SIZE 1 SECOND)"
    oriel("run", "-e", SOURCE + make, "-i", "events.jsonl", "-o", "t.records", "-o", "t.csv")
    declare = """CREATE TABLE t (v INT) WITH (kafka_topic='t', value_format='JSON',
      window_type='TUMBLING', window_size='1 SECOND'); SELECT WINDOWEND, v FROM t"""
    for path in ("t.records", "t.csv"):
        assert rows(oriel("run", "-e", declare, "-i", path).stdout) == [
            {"WINDOWEND": 2000, "V": 2},
            {"WINDOWEND": 2000, "V": 5},
        ]
