"""Programs on the library, with a broker. library_program.c has them."""

import struct
from collections import Counter
from types import SimpleNamespace

import pytest
from events import PARTITIONS

MISUSE, IO, FAILED, QUEUE_FULL = 3, 5, 6, 8
KEYS = [f"k{number}" for number in range(12)]
LATER_MS = 10_000_000


def records(numbers):
    return [
        SimpleNamespace(k=KEYS[n % len(KEYS)], value=str(n), time=1000 + 7 * n, headers=())
        for n in numbers
    ]


def send(app, numbers):
    """Every third goes to both topics, and so makes a pair."""
    app.send(records(numbers))
    app.send(records(n for n in numbers if n % 3 == 0), to="others")


def expected_counts(numbers):
    counts = Counter()
    for record, number in zip(records(numbers), numbers, strict=True):
        counts[record.value[-1], record.time // 1000 * 1000] += 2 if number % 3 == 0 else 1
    return counts


def number_in(data):
    return struct.unpack(">q", data)[0]


def written_counts(app):
    found = app.read("counts")
    return {(r.key[:-8].decode(), number_in(r.key[-8:])): number_in(r.value) for r in found}


def consumed_counts(*processes):
    counts = Counter()
    for _, key, start, count in (row for process in processes for row in process.rows):
        counts[key, start] = max(counts[key, start], count)
    return counts


def wait_for_graph(app, numbers, *processes):
    expected = expected_counts(numbers)
    app.wait_until(lambda: consumed_counts(*processes) == expected, "the consumer's counts")
    app.wait_until(lambda: written_counts(app) == expected, "the topic's counts")
    app.wait_for_commit(app.group(app.topic("pairs")))
    app.wait_for_commit(app.group(app.topic("pairs")), "others")
    assert sorted(int(r.value) for r in app.read("pairs")) == [n for n in numbers if n % 3 == 0]


@pytest.mark.quick
def test_a_builder_program_runs_on_several_workers(app):
    numbers = range(600)
    send(app, numbers)
    running = app.start_library("graph", {"num.stream.threads": 2})
    wait_for_graph(app, numbers, running)
    assert app.read("sizes") == []

    app.send([SimpleNamespace(k=key, value="0", time=LATER_MS, headers=()) for key in KEYS])
    app.wait_for_commit(app.group(app.topic("sizes")))
    sizes = Counter()
    for record in records(numbers):
        sizes[record.k] += len(record.value)
    found = [(r.key[:-16].decode(), number_in(r.value)) for r in app.read("sizes")]
    assert sorted(found) == sorted(sizes.items())
    assert running.finish().stderr == ""


def test_two_instances_share_the_work_and_one_is_killed(app):
    send(app, range(300))
    first, second = app.start_library("graph"), app.start_library("graph")
    app.wait_for_shares(app.group(app.topic("pairs")), [PARTITIONS // 2] * 2)
    send(app, range(300, 3000))
    app.wait_until(lambda: first.rows and second.rows, "both to consume")
    send(app, range(3000, 6000))
    first.kill()
    send(app, range(6000, 6300))
    wait_for_graph(app, range(6300), first, second)
    assert second.finish().stderr == ""


def test_what_a_consumer_has_refused_comes_again(app):
    numbers = range(100)
    send(app, numbers)
    refusing = app.start_library("refuse")
    refusing.popen.wait(60)
    assert refusing.finish(codes=(1,)).stderr.startswith(f"{IO}: a consumer failed")
    wait_for_graph(app, numbers, app.start_library("graph"))


@pytest.mark.quick
def test_sql_is_pushed_to_and_looked_up(app):
    running = app.start_library("sql")

    def has_total():
        running.popen.stdin.write(b"?")
        running.popen.stdin.flush()
        return ["look-up", 42] in running.rows

    app.wait_until(has_total, "the total")
    rows = running.finish().rows
    assert rows[0] == ["refused", MISUSE, MISUSE, MISUSE]
    assert [row[1] for row in rows if row[0] == "select"] == [20, 1]
    assert {row[1] for row in rows if row[0] == "subscribe"} == {"k"}
    assert running.stderr == ""


def test_a_full_queue_takes_nothing(app):
    [[status, taken]] = app.start_library("flood").finish().rows
    assert status == QUEUE_FULL
    assert app.broker.end_offsets(app.topic("s")) == [taken]


def test_a_missing_source_is_named(app):
    failed = app.start_library("graph")
    failed.popen.wait(60)
    message = f"{FAILED}: topic {app.topic('events')} does not exist\n"
    assert failed.finish(codes=(1,)).stderr == message
