"""State across restarts, machines and threads, and time across a repartition."""

import pytest
from events import (
    EVENTS,
    KEYS_IN,
    Event,
    closers,
    expected_totals,
    random_events,
    totals,
)

TOTALS = EVENTS + totals()
MANY_KEYS = [f"many-{number}" for number in range(20_000)]


def changelog(app):
    return app.broker.read(app.group("TOTALS-changelog"))


@pytest.mark.quick
def test_a_restart_on_the_same_disk_replays_only_the_tail(app):
    events = random_events(30_000, step=1, keys=MANY_KEYS)
    app.send(events[:-2])
    app.run(TOTALS, "--data-dir", "first")
    app.send(events[-2:-1])
    assert app.run(TOTALS, "--data-dir", "first").replayed == 0
    head = len(changelog(app))

    app.send(events[-1:])
    from_nothing = app.run(TOTALS, "--data-dir", "second").replayed
    tail = len(changelog(app)) - head

    app.send(closers(events))
    assert 0 < app.run(TOTALS, "--data-dir", "first").replayed <= tail < from_nothing
    assert app.totals() == expected_totals(events)


def test_a_restart_after_a_crash_does_not_replay_everything(app):
    events = random_events(2000)
    app.create("events")
    run = app.start(TOTALS, "--data-dir", "data")
    for start in range(0, len(events), 500):
        app.send(events[start : start + 500])
        app.wait_for_commit(app.group("TOTALS"))
    run.kill()
    whole = len(changelog(app))

    app.send(closers(events))
    assert app.run(TOTALS, "--data-dir", "data").replayed < whole
    assert app.totals() == expected_totals(events)


@pytest.mark.parametrize("by", ["k", "zone"], ids=["keyed", "repartitioned"])
@pytest.mark.parametrize("disk", [("--data-dir", "data"), ()], ids=["same disk", "changelog"])
def test_stream_time_survives_so_a_closed_window_stays_closed(app, disk, by):
    sql = EVENTS + totals(by=by)
    app.create("events", partitions=1)
    app.send([Event("a", 1000, zone="a"), Event("a", 25_000, zone="a")])
    app.run(sql, *disk)
    assert app.totals() == [("a", 0, 1, 1)]

    later = [("a", 2000), ("b", 19_999), ("a", 21_000), ("a", 30_000)]
    app.send([Event(key, time, zone=key) for key, time in later])
    assert app.run(sql, *disk).summary["records_late"] == 2
    assert app.totals() == [("a", 0, 1, 1), ("a", 20_000, 2, 2)]


def test_each_partition_has_its_own_stream_time(app):
    slow, fast = KEYS_IN[0][0], KEYS_IN[1][0]
    app.send([Event(fast, 90_000)])
    app.run(TOTALS)
    app.send([Event(slow, 1000), Event(slow, 10_000)])
    app.run(TOTALS)
    assert app.totals() == [(slow, 0, 1, 1)]


def test_closed_windows_leave_nothing_in_the_changelog(app):
    def live_bytes():
        compacted = {(record.partition, record.key): record.value for record in changelog(app)}
        return sum(len(value) for value in compacted.values() if value)

    events = random_events(9000, step=1, keys=MANY_KEYS)
    app.send(events)
    app.run(TOTALS)
    while_open = live_bytes()
    app.send(closers(events))
    app.run(TOTALS)
    assert live_bytes() < while_open / 10


def test_state_larger_than_a_kafka_record_is_restored(app):
    sql = EVENTS + (
        "CREATE TABLE sizes AS SELECT k, ARRAY_LENGTH(COLLECT_LIST(zone)) AS n\n"
        "  FROM events WINDOW TUMBLING (SIZE 10 SECONDS) GROUP BY k EMIT FINAL;"
    )
    app.send([Event("a", time, zone=f"{time:05}" * 2000) for time in range(1, 301)])
    app.run(sql)
    app.send([Event("a", 10_000)])
    app.run(sql)
    assert app.values("SIZES") == [{"N": 300}]


@pytest.mark.quick
def test_threads_and_instances_share_the_partitions_and_hand_over_state(app):
    group, events = app.group("TOTALS"), random_events(900)

    def carry_on(shares, batch):
        app.wait_for_shares(group, shares)
        app.send(batch)
        app.wait_for_commit(group)

    app.create("events")
    first = app.start(TOTALS, threads=2)
    carry_on([2, 2], events[:300])
    second = app.start(TOTALS, threads=2)
    carry_on([1, 1, 1, 1], events[300:600])
    first.stop()
    carry_on([2, 2], events[600:] + closers(events))
    second.stop()

    assert app.totals() == expected_totals(events)
    assert first.summary["records_read"] > 300
    assert second.replayed > 0


@pytest.mark.parametrize("threads", [pytest.param(1, marks=pytest.mark.quick), 4])
def test_a_backlog_through_a_repartition_makes_no_record_late(app, threads):
    """Each partition is in order and spans the same time, but the sparse ones race ahead."""
    events = []
    for keys, step in zip(KEYS_IN, (10, 50, 1000, 20_000), strict=True):
        events += random_events(600_000 // step, step=step, keys=keys, seed=step)
    app.send(events + closers(events))

    run = app.run(EVENTS + totals(by="zone"), threads=threads)
    assert run.summary["records_late"] == 0
    assert app.totals() == expected_totals(events, by="zone")


def test_an_idle_partition_does_not_hold_up_a_repartition(app):
    events = random_events(500, keys=KEYS_IN[0])
    app.send(events + [event for event in closers(events) if event.k in KEYS_IN[0]])
    expected = expected_totals(events, by="zone")

    app.start(EVENTS + totals(by="zone"), threads=2)
    app.wait_for_commit(app.group("TOTALS"))
    app.wait_until(lambda: len(app.totals()) >= len(expected), "the windows to close")
    assert app.totals() == expected
