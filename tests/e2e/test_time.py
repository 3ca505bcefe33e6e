"""Quiet streams, late records, wrong clocks and the rate of changes, on real files and pipes."""

import json
import signal
import time

from harness import Running, append, column, read, rows, tap, wait_until, write


def stream(name="taps", extra=""):
    return (
        f"CREATE STREAM {name} (gate STRING, fare INT, ts BIGINT)\n"
        f"  WITH (kafka_topic='{name}', value_format='JSON', timestamp='ts'{extra});\n"
    )


def takings(size="1 SECOND", emit="FINAL", properties=""):
    return (
        f"CREATE TABLE takings {properties} AS SELECT gate, SUM(fare) AS total FROM taps\n"
        f"  WINDOW TUMBLING (SIZE {size}, GRACE PERIOD 0 SECONDS) GROUP BY gate EMIT {emit};\n"
    )


IDLE = ", idle_timeout='200 MILLISECONDS'"
BRISK = ["-X", "commit.interval.ms=20"]
YEAR_2100_MS = 4_102_444_800_000


def lines_of(path):
    try:
        return read(path).count("\n")
    except FileNotFoundError:
        return 0


def test_a_quiet_pipe_closes_its_window(program):
    with Running([program, "run", "-e", stream(extra=IDLE) + takings(), "-i", "-"]) as running:
        running.send(tap(1, ts=700) + tap(2, ts=600))
        assert running.out.row()["TOTAL"] == 3
        running.send(tap(4, ts=650))
        running.end_input()
        assert running.out.rest() == ""
        assert "1 late" in running.err.rest()


def test_a_backlog_is_never_quiet(oriel):
    write("taps.jsonl", "".join(tap(1, ts=0) for _ in range(300_000)))
    sql = stream(extra=", idle_timeout='1 MILLISECOND'") + takings("1 MILLISECOND")
    assert column(oriel("run", "-e", sql, "-i", "taps.jsonl").stdout, "TOTAL") == [300_000]


def test_a_quiet_pipe_holds_a_join_up_only_until_its_timeout(program):
    write("others.jsonl", tap(7, ts=100))
    sql = stream(extra=IDLE) + stream("others")
    sql += """SELECT o.fare AS fare, t.fare AS other FROM others o
      LEFT JOIN taps t WITHIN 300 MILLISECONDS GRACE PERIOD 0 SECONDS ON o.gate = t.gate"""
    with Running([program, "run", "-e", sql, "-i", "taps=-", "-i", "others.jsonl"]) as running:
        assert running.out.row() == {"FARE": 7, "OTHER": None}


def following(program, sql):
    options = ["--follow", "--data-dir", "data", "-o", "out.jsonl", *BRISK]
    return Running([program, "run", "-e", sql, "-i", "taps.jsonl", *options])


def test_what_the_clock_closed_stays_closed_after_a_crash(program):
    sql = stream(extra=IDLE) + takings()
    write("taps.jsonl", tap(1, ts=900))
    with following(program, sql):
        wait_until(lambda: lines_of("out.jsonl") == 1)
        time.sleep(0.5)  # Many commit intervals.
    append("taps.jsonl", tap(2, ts=950) + tap(4, ts=60_900))
    with following(program, sql):
        wait_until(lambda: lines_of("out.jsonl") == 2)
    assert column(read("out.jsonl"), "TOTAL") == [1, 4]


def test_quiet_after_a_restart_closes_stored_windows_through_a_chain(oriel, program):
    chain = """CREATE STREAM paid AS SELECT * FROM taps WHERE fare > 0;
      CREATE TABLE seconds_ AS SELECT gate, SUM(fare) AS total FROM paid
        WINDOW TUMBLING (SIZE 1 SECOND) GROUP BY gate EMIT FINAL;"""
    write("taps.jsonl", tap(1, ts=900))
    stored = ["-i", "taps.jsonl", "--data-dir", "data", "-o", "out.jsonl", "--keep-open"]
    oriel("run", "-e", stream(extra=IDLE) + chain, *stored)
    assert read("out.jsonl") == ""
    with following(program, stream(extra=IDLE) + chain):
        wait_until(lambda: lines_of("out.jsonl") == 1)


def test_a_timeout_may_be_added_to_a_query_with_state(oriel, program):
    write("taps.jsonl", tap(1, ts=900))
    stored = ["-i", "taps.jsonl", "--data-dir", "data", "-o", "out.jsonl", "--keep-open"]
    oriel("run", "-e", stream() + takings(), *stored)
    with following(program, stream(extra=IDLE) + takings()):
        wait_until(lambda: lines_of("out.jsonl") == 1)


def test_late_records_are_written_once_across_runs(oriel):
    sql = stream() + takings(properties="WITH (late_topic='missed')")
    command = ["run", "-e", sql, "-i", "taps.jsonl", "--data-dir", "data", "--keep-open"]
    command += ["-o", "missed=missed.jsonl", "-o", "takings=out.jsonl"]
    write("taps.jsonl", tap(1, ts=5000) + tap(2, ts=100))
    assert "came too late for any window, and went to topic missed" in oriel(*command).stderr
    append("taps.jsonl", tap(3, ts=4999, gate="south"))
    oriel(*command)
    late = {"STREAM_TIME": 5000}
    assert rows(read("missed.jsonl")) == [
        late | {"GATE": "north", "FARE": 2, "TS": 100, "LATE_BY_MS": 4900, "CLOSED_AT": 1000},
        late | {"GATE": "south", "FARE": 3, "TS": 4999, "LATE_BY_MS": 1, "CLOSED_AT": 5000},
    ]


def with_wrong_clock():
    after = "".join(tap(1, ts=second * 1000) for second in range(2, 7))
    return tap(1, ts=0) + tap(1, ts=1000) + tap(99, ts=YEAR_2100_MS) + after


def test_the_summary_names_the_record_that_made_the_others_late(oriel):
    write("taps.jsonl", with_wrong_clock())
    command = ["run", "-e", stream() + takings(), "-i", "taps.jsonl", "--summary", "summary.json"]
    command += ["--data-dir", "data", "--keep-open"]
    assert (
        "The record at taps.jsonl:3 moved stream time from 1970-01-01T00:00:01.000Z to "
        "2100-01-01T00:00:00.000Z, which made 5 records late." in oriel(*command).stderr
    )
    append("taps.jsonl", tap(1, ts=8000))
    oriel(*command)
    assert json.loads(read("summary.json"))["queries"][0]["time_jump"] == {
        "record": "taps.jsonl:3",
        "from_ms": 1000,
        "to_ms": YEAR_2100_MS,
        "records_late": 6,
    }


def test_plain_disorder_is_blamed_on_nobody(oriel):
    text = "".join(tap(1, ts=step * 5000) + tap(1, ts=step * 5000 - 2000) for step in range(1, 9))
    stderr = oriel("run", "-e", stream() + takings(), "-i", "-", input=text).stderr
    assert "8 late" in stderr
    assert "moved stream time" not in stderr


def test_a_record_too_far_ahead_is_named_counted_and_stops_nothing(oriel):
    write("taps.jsonl", with_wrong_clock())
    sql = stream(extra=", timestamp_max_ahead='1 HOUR'") + takings()
    command = ["run", "-e", sql, "-i", "taps.jsonl", "--strict", "--data-dir", "data"]
    result = oriel(*command)
    assert column(result.stdout, "TOTAL") == [1] * 7
    assert "taps.jsonl:3: the time 2100-01-01T00:00:00.000Z is ahead of the clock" in result.stderr
    assert "0 late, 0 unreadable, 1 too far ahead" in result.stderr
    assert "8 records read" in result.stderr
    assert "1 too far ahead" in oriel(*command).stderr


def test_changes_are_merged_until_the_interval_ends(program):
    sql = stream() + takings(emit="CHANGES EVERY 300 MILLISECONDS")
    with Running([program, "run", "-e", sql, "-i", "-"]) as running:
        running.send(tap(1) + tap(2) + tap(4))
        assert running.out.row()["TOTAL"] == 7
        running.send(tap(8) + tap(16))
        assert running.out.row()["TOTAL"] == 31


def test_held_changes_survive_a_crash_and_leave_when_a_run_stops(program):
    sql = stream() + takings(emit="CHANGES EVERY 1 HOUR")
    write("taps.jsonl", tap(1) + tap(2))
    with following(program, sql):
        time.sleep(0.5)
    assert lines_of("out.jsonl") == 0
    with following(program, sql) as running:
        time.sleep(0.5)
        running.signal(signal.SIGTERM)
        assert running.wait() == 0
    assert column(read("out.jsonl"), "TOTAL") == [3]


def test_only_a_test_can_advance_the_clock(oriel):
    assert "only for `oriel test`" in oriel("run", "-e", "ADVANCE CLOCK BY 1 HOUR", code=2).stderr
