"""Exactly once, while instances and the broker come and go."""

import os
import re
import select
import signal
import threading
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

from application import NO_CACHE, RARE_COMMITS
from events import (
    COPY,
    EVENTS,
    PARTITIONS,
    Event,
    closers,
    expected_totals,
    random_events,
    to_total,
    totals,
)

from local_kafka import DEADLINE_SECONDS

# FINALS closes windows all along. RUNNING repartitions, and gives a row for every event.
SCRIPT = EVENTS + totals("finals") + totals("running", by="zone", emit="CHANGES", grace="1 DAY")
SINKS = ("FINALS", "RUNNING")
SETTINGS = NO_CACHE | {"commit.interval.ms": 300, "transaction.timeout.ms": 6000}
EAGERLY_COMPACTED = {
    "cleanup.policy": "compact",
    "segment.ms": "2000",
    "min.cleanable.dirty.ratio": "0.01",
}
SHARES = {1: [4], 2: [2, 2], 3: [1, 1, 2]}


class Feeder:
    """Sends about a thousand events a second, in order of time, while its `with` block lasts."""

    def __init__(self, app):
        self.app = app
        self.events = []
        self.producer = app.broker.producer()
        self.stopping = threading.Event()
        self.sending = threading.Lock()
        self.thread = threading.Thread(target=self._feed)

    def __enter__(self):
        self.thread.start()
        return self

    def __exit__(self, failure, *details):
        self.stopping.set()
        self.thread.join()
        if not failure:
            assert self.producer.flush(DEADLINE_SECONDS) == 0

    def _feed(self):
        while not self.stopping.wait(0.01):
            batch = random_events(10, start=1000 + 10 * len(self.events), step=10)
            with self.sending:
                self.app.produce(self.producer, batch)
                self.producer.poll(0)
            self.events += batch

    @contextmanager
    def nothing_in_flight(self):
        """A restarted broker forgets a producer whose records' times are over a day old, unless it
        is in a transaction. So it would take a repeated request for a new one."""
        with self.sending:
            assert self.producer.flush(DEADLINE_SECONDS) == 0
            yield


class Fleet:
    """Instances of SCRIPT, each with its own disk, under a steady load."""

    def __init__(self, app, feeder):
        self.app, self.feeder = app, feeder
        self.instances = {}
        self.groups = [app.group(sink) for sink in SINKS]

    def start(self, name):
        self.instances[name] = self.app.start(SCRIPT, "--data-dir", name, settings=SETTINGS)

    def send_signal(self, name, number):
        self.instances[name].popen.send_signal(number)

    def settle(self, size):
        """Until that many share the partitions, and each has committed work since."""
        for group in self.groups:
            self.app.wait_for_shares(group, SHARES[size])
        sent = len(self.feeder.events)
        self.app.wait_until(lambda: len(self.feeder.events) > sent + 100, "more events")
        for group in self.groups:
            self.app.wait_for_commit(group)

    def _has_work_in_every_partition(self):
        topic = self.app.topic("events")
        ends = self.app.broker.end_offsets(topic)  # First, so that no lag is overstated.
        return all(
            each.offset < ends[each.partition]
            for group in self.groups
            for each in self.app.committed(group)
            if each.topic == topic
        )

    def strike(self, fault, then):
        """Strikes while every instance has work that it has not committed, and more is coming."""
        self.app.wait_until(self._has_work_in_every_partition, "uncommitted work")
        sent = len(self.feeder.events)
        fault()
        self.settle(then)
        assert len(self.feeder.events) > sent


def restart(broker, feeder):
    with feeder.nothing_in_flight():
        broker.stop(signal.SIGKILL)
    broker.start()


def assert_each_event_is_counted_once(updates, events):
    counts, latest = defaultdict(list), {}
    for update in updates:
        counts[update.key, update.start].append(update.n)
        latest[update.key, update.start] = update
    for window, seen in counts.items():
        assert seen == list(range(1, len(seen) + 1)), window
    assert sorted(latest.values()) == expected_totals(events, by="zone")


def test_nothing_is_lost_or_doubled_through_every_fault(lone_app):
    app = lone_app
    app.create("events")
    for sink in SINKS:
        app.broker.create_topic(f"{app.group(sink)}-changelog", PARTITIONS, EAGERLY_COMPACTED)
    with Feeder(app) as feeder:
        fleet = Fleet(app, feeder)
        for name in "abc":
            fleet.start(name)
        fleet.settle(3)

        fleet.strike(fleet.instances["a"].kill, then=2)
        fleet.strike(lambda: fleet.start("a"), then=3)  # On the disk that the crash left.
        fleet.strike(lambda: fleet.send_signal("b", signal.SIGSTOP), then=2)
        fleet.strike(lambda: fleet.send_signal("b", signal.SIGCONT), then=3)  # The zombie wakes.
        fleet.strike(fleet.instances["c"].stop, then=2)
        fleet.strike(lambda: fleet.start("d"), then=3)  # On an empty disk.
        fleet.strike(lambda: restart(app.broker, feeder), then=3)

    everything = feeder.events + closers(feeder.events)
    app.send(closers(feeder.events))
    for group in fleet.groups:
        app.wait_for_commit(group)
    app.wait_until(lambda: len(app.read("RUNNING")) >= len(everything), "the repartition to drain")
    for name in "abd":
        fleet.instances[name].stop()

    assert len(app.read("events")) == len(everything)
    assert app.totals("FINALS") == expected_totals(feeder.events)
    assert_each_event_is_counted_once(map(to_total, app.read("RUNNING")), everything)


def test_a_zombie_cannot_commit_what_another_has_taken_over(app):
    """Its transaction is still open when it wakes, so only the group can fence it."""
    sql, group = EVENTS + COPY, app.group("COPY")

    def rows_in_any_transaction():
        return len(app.broker.read_now(app.topic("COPY"), "read_uncommitted"))

    app.create("events", "COPY")
    zombie = app.start(sql, settings=RARE_COMMITS)
    app.wait_for_first_commits(group)
    app.send([Event("a", time, id=time) for time in (1, 2, 3)])
    app.wait_until(lambda: rows_in_any_transaction() == 3, "the zombie's rows")
    zombie.popen.send_signal(signal.SIGSTOP)

    heir = app.start(sql)
    app.wait_until(lambda: rows_in_any_transaction() == 6, "the heir's rows")
    zombie.popen.send_signal(signal.SIGTERM)  # It will try to commit as soon as it wakes.
    zombie.popen.send_signal(signal.SIGCONT)
    zombie.finish()
    app.wait_for_commit(group)
    heir.stop()
    assert app.ids() == [1, 2, 3]


def peak_megabytes(process):
    status = Path(f"/proc/{process.popen.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+) kB", status)[1]) / 1024


def write_until_blocked(process, line, most):
    """How many lines its standard input takes before it takes none for two seconds."""
    assert len(line) <= select.PIPE_BUF  # So that a pipe with room takes it whole.
    pipe = process.popen.stdin.fileno()
    for count in range(most):
        if not select.select([], [pipe], [], 2)[1]:
            return count
        os.write(pipe, line)
    return most


def test_an_outage_is_waited_out_with_a_warning_and_bounded_memory(lone_app):
    app, line = lone_app, b'{"k":"a","zone":"%s"}\n' % (b"z" * 4000)
    gigabyte_of_lines = 2**30 // len(line)
    counts = "CREATE TABLE counts AS SELECT k, COUNT(*) AS n FROM events GROUP BY k;"
    app.create("events")
    query = app.start(EVENTS + counts)
    loader = app.start(EVENTS, "-i", "events=-")
    os.write(loader.popen.stdin.fileno(), line)
    app.wait_until(lambda: app.read("events"), "the first line")
    app.wait_for_commit(app.group("COUNTS"))
    assert "warning" not in query.stderr

    app.broker.stop()
    taken = write_until_blocked(loader, line, gigabyte_of_lines)
    assert taken < gigabyte_of_lines
    assert peak_megabytes(loader) < 256
    app.wait_until(lambda: "warning" in query.stderr, "a warning")

    app.broker.start()
    loader.finish()
    app.wait_until(lambda: app.values("COUNTS")[-1]["N"] > taken, "the query to catch up")
    query.stop()
    assert app.values("COUNTS")[-1] == {"N": 1 + taken}
