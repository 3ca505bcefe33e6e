"""Time that has to cross partitions: quiet ones, top rows, empty windows and roll-ups."""

import json
import time
from collections import defaultdict

import pytest
from application import NO_CACHE
from events import (
    EVENTS,
    KEYS_IN,
    WINDOW_MS,
    ZONES,
    Event,
    closers,
    expected_totals,
    random_events,
    split_window,
    stream,
    totals,
)

IDLE_EVENTS = EVENTS.replace("value_format", "idle_timeout='300 MILLISECONDS', value_format")
SHORTLY_BEFORE_END = WINDOW_MS - 500
YEAR_2100_MS = 4_102_444_800_000


def finals(app, name, *columns):
    """The key, the start and those columns of each record, in order."""
    return sorted(
        (*split_window(record.key), *(json.loads(record.value)[column] for column in columns))
        for record in app.read(name)
    )


@pytest.mark.parametrize("by", ["k", pytest.param("zone", marks=pytest.mark.quick)])
def test_a_quiet_topic_closes_its_windows_once(app, by):
    app.create("TOTALS")
    events = random_events(40, start=SHORTLY_BEFORE_END, step=1, keys=KEYS_IN[0] + KEYS_IN[1])
    app.send(events)
    sql = IDLE_EVENTS + totals(by=by)
    first = app.start(sql)
    expected = expected_totals(events, by)
    app.wait_until(lambda: app.totals() == expected, "the windows")
    first.kill()

    later = [event._replace(time=event.time + 9 * WINDOW_MS) for event in events]
    app.send(events + later)
    app.start(sql)
    expected = expected_totals(events + later, by)
    app.wait_until(lambda: len(app.totals()) >= len(expected), "the later windows")
    assert app.totals() == expected


def test_successes_close_the_window_of_a_burst_of_errors(app):
    app.create("TOTALS")
    errors = [Event(KEYS_IN[0][0], 1000, amount=500, zone="mill")] * 3
    app.send([*errors, Event(KEYS_IN[1][0], 2 * WINDOW_MS, amount=200)])
    slow = IDLE_EVENTS.replace("300 MILLISECONDS", "1 HOUR")
    app.start(slow + totals(by="zone", where="WHERE amount >= 500"))
    expected = expected_totals(errors, "zone")
    app.wait_until(lambda: app.totals() == expected, "the alert")


def test_a_quiet_join_pads_through_a_repartition(app):
    app.create("COPY")
    app.send([Event(KEYS_IN[0][0], 1000, id=7)])
    app.create("others")
    app.start(
        IDLE_EVENTS
        + stream("others")
        + """CREATE STREAM copy AS SELECT e.zone, e.id AS id FROM events e LEFT JOIN others o
          WITHIN 500 MILLISECONDS GRACE PERIOD 0 SECONDS ON e.zone = o.zone;"""
    )
    app.wait_until(lambda: app.ids() == [7], "the padded row")


def test_quiet_reaches_through_a_chain_of_queries_after_a_restart(app):
    events = random_events(40, start=SHORTLY_BEFORE_END, step=1, keys=KEYS_IN[2] + KEYS_IN[3])
    app.send(events)
    sql = f"""{IDLE_EVENTS}CREATE STREAM kept AS SELECT * FROM events WHERE amount >= 0;
      CREATE TABLE fine AS SELECT zone, COUNT(*) AS n, SUM(amount) AS total FROM kept
        WINDOW TUMBLING (SIZE 1 SECOND) GROUP BY zone EMIT FINAL;
      CREATE TABLE totals AS SELECT zone, SUM(n) AS n, SUM(total) AS total FROM fine
        WINDOW TUMBLING (SIZE 10 SECONDS) GROUP BY zone EMIT FINAL;"""
    app.run(sql)
    assert app.totals() == []
    app.start(sql)
    app.wait_until(lambda: app.totals() == expected_totals(events, "zone"), "the roll-up")


def test_a_bare_select_is_quiet_too(app):
    app.send([Event(KEYS_IN[0][0], SHORTLY_BEFORE_END)] * 2)
    select = "SELECT COUNT(*) AS n FROM events WINDOW TUMBLING (SIZE 10 SECONDS) EMIT FINAL;"
    running = app.start(IDLE_EVENTS + select)
    app.wait_until(lambda: running.rows == [{"N": 2}], "the row")


@pytest.mark.parametrize("by", ["k", "zone"])
def test_late_records_are_written_once_with_their_keys(app, by):
    events = random_events(200)
    app.send(events + closers(events))
    sql = EVENTS + totals(by=by).replace(" AS SELECT", " WITH (late_topic='${app}-LATE') AS SELECT")
    app.run(sql)
    app.send(events[:50])
    assert app.run(sql).summary["records_late"] == 50
    shown = app.run(sql, "-o", f"{app.topic('LATE')}=-")
    assert sorted((row["K"], row["ID"], row["ZONE"]) for row in shown.rows) == sorted(
        (event.k, event.id, event.zone) for event in events[:50]
    )
    now = closers(events)[0].time
    assert {(row["STREAM_TIME"], row["ID"] + row["LATE_BY_MS"]) for row in shown.rows} == {
        (now, now)
    }


def test_a_wrong_clock_is_named_or_set_aside(app):
    key = KEYS_IN[1][0]
    sql = EVENTS.replace("JSON'", "JSON', timestamp='id'")
    times = [1000, YEAR_2100_MS, *range(2000, 12_000, 1000)]
    app.send([Event(key, 1000, id=each) for each in times])
    jump = app.run(sql + totals("unguarded")).summary["queries"][0]["time_jump"]
    assert jump["record"] == f"topic {app.topic('events')}, partition 1, offset 1"
    assert jump["records_late"] == 10

    guarded = app.run(
        sql.replace("timestamp=", "timestamp_max_ahead='1 DAY', timestamp=") + totals()
    )
    assert (guarded.summary["records_too_far_ahead"], guarded.summary["records_late"]) == (1, 0)
    assert app.totals() == [(key, 0, 9, 9)]


def top_three(events, by):
    ranked = defaultdict(list)
    for total in expected_totals(events, by):
        ranked[total.start].append((-total.n, total.key))
    return [(key, start, -n) for start in sorted(ranked) for n, key in sorted(ranked[start])[:3]]


def top_sql(by, grace="0 SECONDS"):
    order = "ORDER BY n DESC EMIT FINAL LIMIT 3 PER WINDOW"
    return EVENTS + totals(by=by, grace=grace).replace("EMIT FINAL", order)


@pytest.mark.parametrize("by", [pytest.param("k", marks=pytest.mark.quick), "zone"])
def test_the_top_rows_are_those_of_all_partitions(app, by):
    events = random_events(1000)
    app.send(events[:450])
    app.run(top_sql(by))
    app.send([*events[450:], closers(events)[0]])  # One partition's time is enough.
    app.run(top_sql(by), threads=2)
    assert finals(app, "TOTALS", "N") == sorted(top_three(events, by))


def test_two_instances_rank_a_backlog_through_a_crash(app):
    """A partition that has caught up holds nothing back, so grace must cover what is sent live."""
    app.create("TOTALS")
    events, sql = random_events(20_000, step=20), top_sql("k", grace="90 SECONDS")
    app.send(events[:16_000])
    doomed, _ = app.start(sql), app.start(sql)
    app.wait_for_shares(app.group("TOTALS"), [2, 2])
    app.wait_until(lambda: app.read("TOTALS"), "the first rows")
    app.send(events[16_000:])
    doomed.kill()
    app.send(closers(events)[:1])
    expected = sorted(top_three(events, "k"))
    app.wait_until(lambda: len(app.read("TOTALS")) >= len(expected), "all the rows")
    assert finals(app, "TOTALS", "N") == expected


def test_a_key_alone_in_its_partition_gets_its_empty_windows(app):
    events = [Event(KEYS_IN[0][0], 1000, zone=zone) for zone in ZONES]
    app.send([*events, Event(KEYS_IN[0][0], 10 * WINDOW_MS, zone="elsewhere")])
    app.run(EVENTS + totals(by="zone", emit="FINAL FILL EMPTY FOR 20 SECONDS"))
    expected = [(zone, step * WINDOW_MS, int(step == 0)) for zone in ZONES for step in range(3)]
    assert finals(app, "TOTALS", "N") == sorted(expected)


def roll_up_sql(inner, by):
    """The inner table's rows reach one partition of its topic from several of its own."""
    return f"""{EVENTS}
      CREATE TABLE fine WITH (partitions=3, key_format='JSON') AS
        SELECT k, zone, COUNT(*) AS n, SUM(amount) AS total FROM events
        WINDOW TUMBLING (SIZE 1 SECOND, GRACE PERIOD 3 SECONDS) GROUP BY k, zone EMIT {inner};
      CREATE TABLE totals WITH (key_format='KAFKA') AS
        SELECT {by}, SUM(n) AS n, SUM(total) AS total FROM fine
        WINDOW TUMBLING (SIZE 10 SECONDS) GROUP BY {by} EMIT FINAL;"""


def closers_twice(events):
    return closers(events) + closers(closers(events))


def before(rows, events):
    return [row for row in rows if row[1] <= max(event.time for event in events)]


@pytest.mark.parametrize("inner", ["FINAL", pytest.param("CHANGES", marks=pytest.mark.quick)])
def test_a_roll_up_of_a_backlog_loses_no_row(app, inner):
    events = random_events(20_000, step=20, disorder=2000)
    app.send(events[:9000])
    app.run(roll_up_sql(inner, "zone"))
    app.send(events[9000:] + closers_twice(events))
    running = app.start(roll_up_sql(inner, "zone"), threads=2, settings=NO_CACHE)
    expected = expected_totals(events, "zone")
    app.wait_until(lambda: len(app.totals()) >= len(expected), "the outer windows")
    assert before(app.totals(), events) == expected
    assert running.stop().summary["records_late"] == 0


def test_a_roll_up_waits_for_a_partition_that_has_fallen_behind(app):
    app.create("FINE", "TOTALS")
    slow, fast = KEYS_IN[0][0], KEYS_IN[1][0]
    sql = f"""{EVENTS}{totals("fine")}
      CREATE TABLE totals AS SELECT SUM(n) AS n FROM fine
        WINDOW TUMBLING (SIZE 1 MINUTE) EMIT FINAL;
      SELECT SUM(n) AS n FROM fine WINDOW TUMBLING (SIZE 1 MINUTE) EMIT FINAL;"""
    app.send([Event(slow, 1000), *(Event(fast, minute * 60_000 + 1) for minute in range(4))])
    running = app.start(sql)
    app.wait_until(lambda: len(app.read("FINE")) == 3, "the fast rows")
    time.sleep(1)
    assert (app.read("TOTALS"), running.rows) == ([], [])
    app.send([Event(slow, 70_000)])
    app.wait_until(lambda: app.read("TOTALS") and running.rows, "the first minute")
    assert app.values("TOTALS") == running.rows == [{"N": 2}]


def test_duplicates_meet_whatever_their_keys(app):
    events = random_events(600, step=10)
    again = [event._replace(k=KEYS_IN[event.amount % 4][0]) for event in events]
    sql = EVENTS + "CREATE STREAM copy AS SELECT * FROM events DEDUPLICATE BY id WITHIN 1 MINUTE;"
    app.send(events[:300] + again[:200])
    app.run(sql)
    app.send(events[300:] + again[200:])
    app.run(sql)
    assert app.ids() == [event.id for event in events]


def test_records_with_no_key_are_deduplicated_and_then_grouped(app):
    events = [event._replace(k=None) for event in random_events(300)]
    app.create("events")
    for partition in range(3):
        for event in events:
            app.producer.produce(
                app.topic("events"), event.value, partition=partition, timestamp=event.time
            )
    app.send(closers(events))
    sql = totals(by="zone").replace(
        "FROM events", "FROM events DEDUPLICATE BY id, zone WITHIN 1 HOUR"
    )
    app.run(EVENTS + sql)
    assert app.totals() == expected_totals(events, "zone")


def test_changes_wait_for_their_interval_also_across_a_crash(app):
    events = random_events(400, step=10)
    app.send(events)
    hourly = app.start(EVENTS + totals(emit="CHANGES EVERY 1 HOUR"), settings=NO_CACHE)
    app.wait_for_commit(app.group("TOTALS"))
    hourly.kill()
    assert app.totals() == []
    app.start(EVENTS + totals(emit="CHANGES EVERY 300 MILLISECONDS"), settings=NO_CACHE)
    app.wait_until(lambda: app.totals() == expected_totals(events), "one row for each window")


def test_a_run_with_an_end_gives_the_changes_that_it_holds(app):
    events = random_events(400)
    app.send(events)
    app.run(EVENTS + totals(by="zone", emit="CHANGES EVERY 1 HOUR"), settings=NO_CACHE)
    assert app.totals() == expected_totals(events, "zone")
