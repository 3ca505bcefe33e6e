"""Each way that Kafka can refuse gets a message that names the cause."""

import random
import re
import socket

import pytest
from events import COPY, EVENTS, Event, stream

JOIN = """CREATE STREAM pairs AS SELECT e.k AS k, o.id AS id
  FROM events e JOIN others o WITHIN 1 SECOND GRACE PERIOD 1 SECOND ON e.k = o.k;"""


def test_an_unreachable_broker(app):
    with socket.socket() as deaf:  # It holds the port, and refuses every connection.
        deaf.bind(("127.0.0.1", 0))
        app.address = f"127.0.0.1:{deaf.getsockname()[1]}"
        error = app.error_of(EVENTS + COPY)
    assert app.address in error
    assert re.search("reach|connect", error, re.IGNORECASE)


@pytest.mark.quick
def test_a_missing_topic(app):
    error = app.error_of(EVENTS + COPY)
    assert app.topic("events") in error
    assert re.search("not exist|no topic|missing", error)
    assert not [topic for topic in app.broker.topics() if f"{app.name}-" in topic]


@pytest.mark.quick
def test_joined_topics_with_different_partition_counts(app):
    app.create("events", partitions=5)
    app.create("others", partitions=7)
    error = app.error_of(EVENTS + stream("others") + JOIN)
    for word in ("events", "others", "partitions", "5", "7"):
        assert re.search(rf"\b{word}\b", error, re.IGNORECASE)


def test_a_topic_with_other_partitions_than_declared(app):
    app.create("events", partitions=5)
    error = app.error_of(EVENTS.replace("'JSON'", "'JSON', partitions=7") + COPY)
    for word in (app.topic("events"), "partitions", "5", "7"):
        assert re.search(rf"\b{word}\b", error, re.IGNORECASE)


@pytest.mark.parametrize("guarantee", ["exactly_once_v2", "at_least_once"])
def test_a_record_too_large_for_its_topic_is_not_skipped(app, guarantee):
    settings = {"processing.guarantee": guarantee}
    noise = random.Random(1).randbytes(5000).hex()  # Too large even when compressed.
    app.send([Event("a", 1, id=1, zone=noise)])
    app.create("COPY", settings={"max.message.bytes": "1000"})
    error = app.error_of(EVENTS + COPY, settings=settings)
    assert "too large" in error
    assert app.topic("COPY") in error

    app.run(EVENTS + COPY.replace("AS", "WITH (kafka_topic='${app}-roomy') AS"), settings=settings)
    assert app.ids("roomy") == [1]


@pytest.mark.quick
def test_a_record_too_large_for_the_producer(app):
    app.send([Event("a", 1, zone=random.Random(1).randbytes(400_000).hex())])
    sql = "CREATE STREAM tripled AS SELECT k, zone + zone + zone AS zones FROM events;"
    error = app.error_of(EVENTS + sql)
    assert "too large" in error
    assert app.topic("TRIPLED") in error
