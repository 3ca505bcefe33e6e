"""Oriel beside real Kafka Streams, whose side of each query is in tests/streams.

The input avoids the faults of Kafka Streams that docs/compatibility.md lists: it is less out of
order than the grace period, except for tumbling and hopping windows, which have none and so drop
late records.
"""

import json
import struct

import pytest
from application import Application
from confluent_kafka import ConsumerGroupTopicPartitions, TopicPartition
from events import (
    EVENTS,
    KEYS_IN,
    WINDOW_MS,
    Event,
    closers,
    expected_totals,
    random_events,
    split_window,
    stream,
    totals,
)

WINDOWS = {
    "tumbling": "TUMBLING (SIZE 10 SECONDS, GRACE PERIOD 0 SECONDS)",
    "hopping": "HOPPING (SIZE 10 SECONDS, ADVANCE BY 3 SECONDS, GRACE PERIOD 0 SECONDS)",
    "sliding": "SLIDING (SIZE 10 SECONDS, GRACE PERIOD 1 SECOND)",
    "session": "SESSION (2 SECONDS, GRACE PERIOD 1 SECOND)",
}
JOINS = {"inner_join": "INNER", "left_join": "LEFT"}
JOBS = [*WINDOWS, *JOINS, "large"]
LARGE = """CREATE STREAM large WITH (kafka_topic='${app}-%s') AS
  SELECT * FROM events WHERE amount >= 50;"""

LEFT = random_events(3000, start=20_000, disorder=400, seed=1)
RIGHT = random_events(3000, start=20_000, disorder=400, seed=2)


def script():
    sql = EVENTS + stream("others") + LARGE % "oriel-large"
    for job, window in WINDOWS.items():
        sql += f"""
            CREATE TABLE {job}_totals WITH (kafka_topic='${{app}}-oriel-{job}') AS
            SELECT k, COUNT(*) AS n, SUM(amount) AS total FROM events
            WINDOW {window} GROUP BY k EMIT FINAL;"""
    for job, kind in JOINS.items():
        sql += f"""
            CREATE STREAM {job} WITH (kafka_topic='${{app}}-oriel-{job}') AS
            SELECT e.k AS k, e.id AS left_id, o.id AS right_id FROM events e {kind} JOIN others o
            WITHIN (1 SECOND, 2 SECONDS) GRACE PERIOD 1 SECOND ON e.k = o.k;"""
    return sql


def send_piece(app, number, pieces):
    """The last piece ends with records that close everything, and that join nothing."""
    size = len(LEFT) // pieces
    ending = closers(LEFT) if number == pieces - 1 else []
    far_apart = [event._replace(time=event.time + WINDOW_MS) for event in ending]
    app.send(LEFT[number * size : (number + 1) * size] + ending, to="events")
    app.send(RIGHT[number * size : (number + 1) * size] + far_apart, to="others")


@pytest.fixture(scope="module")
def streams(program, broker, tmp_path_factory):
    """Kafka Streams has run every job."""
    with Application(program, broker, tmp_path_factory.mktemp("streams")) as app:
        send_piece(app, 0, pieces=1)
        peer = app.start_streams(*JOBS)
        for source in ("events", "others"):
            app.wait_for_commit(app.topic("streams"), source)
        peer.finish()
        yield app


@pytest.fixture(scope="module")
def unbroken(streams):
    """And so has Oriel, on the very same topics."""
    assert streams.run(script()).summary["records_late"] > 0
    return streams


@pytest.fixture(scope="module")
def restarted(program, broker, tmp_path_factory):
    """Oriel has run them in three pieces, and taken its state from the changelog each time."""
    with Application(program, broker, tmp_path_factory.mktemp("restarted")) as app:
        for number in range(3):
            send_piece(app, number, pieces=3)
            app.run(script())
        yield app


@pytest.mark.parametrize("job", JOBS)
@pytest.mark.parametrize("history", ["unbroken", "restarted"])
def test_both_write_the_same_bytes_to_the_same_partitions(request, streams, history, job):
    expected = streams.read(f"streams-{job}")
    assert len(expected) > 400
    assert sorted(request.getfixturevalue(history).read(f"oriel-{job}")) == sorted(expected)


def decoded(app, name, job):
    """The rows of a windowed topic, by the layout of its keys: key, start, end and cells."""
    rows = []
    for record in app.read(name):
        if job == "session":
            end, start = struct.unpack(">qq", record.key[-16:])
            key = record.key[:-16].decode()
        else:
            key, start = split_window(record.key)
            end = start + WINDOW_MS
        rows.append((key, start, end, *json.loads(record.value).values()))
    return sorted(rows)


def test_kafka_streams_reads_the_windowed_output_of_oriel(unbroken):
    topics = {job: unbroken.topic(f"oriel-{job}") for job in WINDOWS}
    reader = unbroken.start_peer("read", *(f"{job}={topic}" for job, topic in topics.items()))
    printed = reader.finish().rows
    for job, topic in topics.items():
        rows = [
            (row["key"], row["start"], row["end"], *json.loads(row["value"]).values())
            for row in printed
            if row["topic"] == topic
        ]
        assert sorted(rows) == decoded(unbroken, f"streams-{job}", job)


@pytest.mark.parametrize("job", WINDOWS)
def test_oriel_reads_the_windowed_output_of_kafka_streams(streams, job):
    size = "" if job == "session" else ", window_size='10 SECONDS'"
    run = streams.run(
        f"""CREATE TABLE theirs (k STRING PRIMARY KEY, n BIGINT, total BIGINT) WITH (
              kafka_topic='${{app}}-streams-{job}', value_format='JSON', window_type='{job}'{size});
            SELECT k, WINDOWSTART, WINDOWEND, n, total FROM theirs EMIT CHANGES;"""
    )
    rows = sorted(tuple(row.values()) for row in run.rows)
    assert rows == decoded(streams, f"streams-{job}", job)


def test_taking_over_a_windowed_job_at_a_boundary(app):
    """The old job answers for the windows before the boundary, and Oriel for the rest."""
    boundary, events = 60_000, random_events(1500, disorder=400)
    # Each partition's first record of Oriel's is followed by one of the old job's.
    straddlers = [Event(keys[0], time) for keys in KEYS_IN for time in (boundary, boundary - 1)]
    events[585:585] = straddlers
    app.create("others")
    app.send(events[:700])
    old = app.start_streams("tumbling_grace")
    app.wait_for_commit(app.topic("streams"))

    sql = EVENTS + totals(grace="1 SECOND", where=f"WHERE ROWTIME >= {boundary}")
    new = app.start(sql, "--start", boundary)
    app.send(events[700:1000])
    for group in (app.topic("streams"), app.group("TOTALS")):
        app.wait_for_commit(group)
    old.finish()
    app.send(events[1000:] + closers(events))
    app.wait_for_commit(app.group("TOTALS"))
    new.stop()

    old_rows = app.totals("streams-tumbling_grace")
    combined = [row for row in old_rows if row.start < boundary] + app.totals()
    assert sorted(combined) == expected_totals(events)
    assert max(row.start for row in old_rows) > boundary  # The two did run side by side.
    assert new.summary["records_read"] < len(events)


def test_taking_over_a_stateless_job_from_its_offsets(app):
    """The old job stops, its offsets are given to Oriel's group, and Oriel writes its topic."""
    events = [event._replace(headers=(("trace", b"%d" % event.id),)) for event in LEFT[:600]]
    app.create("others")
    app.send(events[:300])
    old = app.start_streams("large")
    app.wait_for_commit(app.topic("streams"))
    app.send(events[300:450])
    old.finish()
    app.send(events[450:])

    group = app.group("LARGE")
    offsets = [
        TopicPartition(each.topic, each.partition, each.offset)
        for each in app.committed(app.topic("streams"))
    ]
    request = [ConsumerGroupTopicPartitions(group, offsets)]
    app.broker.admin.alter_consumer_group_offsets(request)[group].result()
    app.run(EVENTS + LARGE % "streams-large")

    large = [record for record in app.read("events") if json.loads(record.value)["AMOUNT"] >= 50]
    assert app.read("streams-large") == large
