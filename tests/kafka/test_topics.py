"""What Oriel reads from topics and leaves in them, and where files meet topics."""

import json
import struct

import pytest
from events import (
    COPY,
    EVENTS,
    KEYS,
    Event,
    closers,
    expected_totals,
    partition_of,
    random_events,
    totals,
)

from local_kafka import Record

BY_ZONE = "CREATE STREAM by_zone AS SELECT zone, id FROM events PARTITION BY zone;"
HEADERS = (("trace", b"\x00\xff"), ("empty", b""), ("none", None), ("trace", b"again"))


def internal_topics(app):
    prefix = app.group("")
    topics = app.broker.topics().items()
    return {name.removeprefix(prefix): count for name, count in topics if name.startswith(prefix)}


@pytest.mark.quick
def test_a_copy_has_the_same_bytes_partitions_times_and_headers(app):
    app.send([event._replace(headers=HEADERS) for event in random_events(200)])
    run = app.run(EVENTS + COPY)
    assert app.read("COPY") == app.read("events")
    assert run.summary["records_read"] == 200
    assert run.stdout == ""


@pytest.mark.quick
def test_a_new_key_is_partitioned_as_in_java_and_keeps_time_and_headers(app):
    events = [event._replace(headers=HEADERS) for event in random_events(200)]
    app.send(events)
    app.run(EVENTS + BY_ZONE.replace("AS SELECT", "WITH (partitions=7) AS SELECT"))
    assert sorted(app.read("BY_ZONE")) == sorted(
        Record(partition_of(e.zone, 7), e.zone.encode(), b'{"ID":%d}' % e.id, e.time, HEADERS)
        for e in events
    )


def test_a_query_sees_partition_offset_time_and_headers(app):
    key = next(key for key in KEYS if partition_of(key) == 3)
    app.send([Event(key, 5), Event(key, 7, headers=(("trace", b"abc"),))])
    run = app.run(
        """CREATE STREAM events (k STRING KEY, id BIGINT, trace BYTES HEADER('trace'))
             WITH (kafka_topic='${app}-events', value_format='JSON');
           SELECT ROWPARTITION AS p, ROWOFFSET AS o, ROWTIME AS t, FROM_BYTES(trace, 'utf8') AS h
           FROM events EMIT CHANGES;"""
    )
    assert run.rows == [{"P": 3, "O": 0, "T": 5, "H": None}, {"P": 3, "O": 1, "T": 7, "H": "abc"}]


@pytest.mark.quick
def test_windowed_keys_and_tombstones_have_the_bytes_of_kafka_streams(app):
    app.send([Event("a", 10), Event("a", 15)])
    app.run(
        EVENTS
        + """CREATE TABLE visits WITH (partitions=12) AS SELECT k, COUNT(*) AS n FROM events
               WINDOW SESSION (1 SECOND) GROUP BY k EMIT CHANGES;""",
        settings={"cache.max.bytes.buffering": 0},
    )
    assert app.read("VISITS") == [
        Record(4, b"a" + struct.pack(">qq", 10, 10), b'{"N":1}', 10, ()),
        Record(4, b"a" + struct.pack(">qq", 10, 10), None, 10, ()),
        Record(4, b"a" + struct.pack(">qq", 15, 10), b'{"N":2}', 15, ()),
    ]


def test_topics_are_created_with_the_right_partitions_and_policy(app):
    app.create("events", partitions=3)
    counts = "CREATE TABLE counts AS SELECT k, COUNT(*) AS n FROM events GROUP BY k;"
    app.run(EVENTS + COPY + counts + totals(by="zone"))

    assert internal_topics(app) == {
        "COUNTS-changelog": 3,
        "TOTALS-changelog": 3,
        "TOTALS-repartition-1": 3,
    }
    assert app.cleanup_policy(app.group("TOTALS-changelog")) == "compact"
    assert app.cleanup_policy(app.group("TOTALS-repartition-1")) == "delete"
    for sink, policy in (("COPY", "delete"), ("COUNTS", "compact"), ("TOTALS", "compact,delete")):
        assert app.broker.topics()[app.topic(sink)] == 3
        assert app.cleanup_policy(app.topic(sink)) == policy


def test_a_sink_that_exists_keeps_its_partitions(app):
    events = random_events(100)
    app.send(events)
    app.create("COPY", partitions=2)
    app.run(EVENTS + COPY)
    placed = [(record.key.decode(), record.partition) for record in app.read("COPY")]
    assert sorted(placed) == sorted((event.k, partition_of(event.k, 2)) for event in events)


@pytest.mark.quick
def test_a_file_and_insert_values_load_a_new_topic(app):
    lines = (json.dumps({"k": key, "id": number}) + "\n" for number, key in enumerate(KEYS))
    (app.directory / "in.jsonl").write_text("".join(lines))
    sql = EVENTS.replace("'JSON'", "'JSON', partitions=5")
    sql += "INSERT INTO events (rowtime, k, id) VALUES (42, 'a', 99);"
    app.start(sql, "-i", "events=in.jsonl").finish()

    records = app.read("events")
    assert app.ids("events") == [*range(len(KEYS)), 99]
    assert [record.timestamp for record in records if record.key == b"a"] == [42]
    assert all(record.partition == partition_of(record.key.decode(), 5) for record in records)


@pytest.mark.quick
def test_one_run_loads_a_file_queries_it_and_dumps_the_result(app):
    events = random_events(500)
    with open(app.directory / "in.jsonl", "w") as file:
        for event in events + closers(events):
            print(json.dumps({"k": event.k, "id": event.time, "amount": event.amount}), file=file)
    sql = EVENTS.replace("'JSON'", "'JSON', partitions=4, timestamp='id'") + totals()
    dumped = app.run(sql, "-i", "events=in.jsonl", "-o", "totals=-").rows

    assert app.totals() == expected_totals(events)
    assert sorted((row["K"], row["WINDOWSTART"], row["N"], row["TOTAL"]) for row in dumped) == (
        expected_totals(events)
    )


def test_a_topic_survives_being_dumped_and_loaded_as_records(app):
    app.send([event._replace(headers=HEADERS) for event in random_events(100)])
    app.run(EVENTS, "-o", "events=dump.records")
    app.create("again")
    app.start(EVENTS.replace("-events", "-again"), "-i", "events=dump.records").finish()
    assert app.read("again") == app.read("events")


def test_until_end_drains_queries_that_feed_each_other(app):
    app.send(random_events(300))
    counts = "CREATE TABLE counts AS SELECT zone, COUNT(*) AS n FROM by_zone GROUP BY zone;"
    app.run(EVENTS + BY_ZONE + counts)
    latest = {record.key: json.loads(record.value)["N"] for record in app.read("COUNTS")}
    assert sum(latest.values()) == 300


def test_until_end_closes_no_window(app):
    app.send([Event("a", 1000), Event("a", 11_000)])
    run = app.run(EVENTS + totals())
    assert app.totals() == [("a", 0, 1, 1)]
    assert run.summary["windows_left_open"]


def test_aborted_input_is_not_read_and_gaps_in_offsets_are_passed(app):
    app.create("events")
    producer = app.broker.producer({"transactional.id": app.name})
    producer.init_transactions()
    for number in range(4):
        producer.begin_transaction()
        app.produce(producer, [Event("a", 1000, id=number)])
        producer.flush()
        (producer.abort_transaction if number % 2 else producer.commit_transaction)()
    assert app.ids("events") == [0, 2]

    app.run(EVENTS + COPY)
    assert app.ids() == [0, 2]


def test_an_unreadable_record_is_skipped_and_counted(app):
    app.send([Event("a", 1, id=1)])
    producer = app.broker.producer()
    producer.produce(app.topic("events"), b"{not json", "a")
    producer.flush()
    app.send([Event("a", 2, id=2)])
    assert app.run(EVENTS + COPY).summary["records_unreadable"] == 1
    assert app.ids() == [1, 2]


@pytest.mark.quick
def test_a_push_query_leaves_nothing_behind(app):
    events = random_events(300)
    app.send(events + closers(events))
    before = app.broker.topics().keys() | app.groups()
    run = app.start(
        EVENTS
        + """SELECT zone, WINDOWSTART, COUNT(*) AS n, SUM(amount) AS total FROM events
             WINDOW TUMBLING (SIZE 10 SECONDS) GROUP BY zone EMIT FINAL;"""
    )
    expected = expected_totals(events, by="zone")
    app.wait_until(lambda: len(run.rows) >= len(expected), "the rows")
    run.stop()

    assert sorted(tuple(row.values()) for row in run.rows) == expected
    added = (app.broker.topics().keys() | app.groups()) - before
    assert added <= {"__consumer_offsets", "__transaction_state"}


def test_a_push_query_ends_at_its_limit(app):
    app.send(random_events(100))
    assert len(app.start(EVENTS + "SELECT id FROM events EMIT CHANGES LIMIT 7;").finish().rows) == 7
