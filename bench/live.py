"""Measures latency at a steady rate, and then the time to recover from kill -9.

The query is the tumbling one with EMIT CHANGES. An order's time is when it was produced, so a row's
LAST_TS says how old it is when a read_committed consumer gets it.
"""

import contextlib
import json
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from confluent_kafka import OFFSET_BEGINNING, Consumer, TopicPartition

from kafka import PARTITIONS, STREAMS_SET_UPS, Cluster, Settings
from local_kafka import DEADLINE_SECONDS, TIED_TO_PARENT
from measure import RunFailed
from results import Live
from workload import WORKLOADS

RATE = 2000  # Orders a second.
KEYS = 1000
WORKLOAD = WORKLOADS["kafka-changes"]

# For both engines: every update is written, and a dead member is soon given up.
PROMPT: Settings = {
    "commit.interval.ms": 100,
    "statestore.cache.max.bytes": 0,
    "session.timeout.ms": 2000,
    "heartbeat.interval.ms": 500,
}
# A static member need not wait for that. With RocksDB it also keeps its transactional id.
PROMPT_STREAMS: Settings = {**PROMPT, "group.instance.id": "only", "linger.ms": 5, "poll.ms": 10}
ENGINES = ("oriel", "streams-rocksdb", "streams-memory", "streams-defaults")


def now_ms() -> float:
    return time.time() * 1000


class Traffic:
    """Produces orders at the steady rate while it waits, and reads the rows that they cause."""

    def __init__(self, cluster: Cluster, source: str, sink: str) -> None:
        self.source = source
        self.producer = cluster.broker.producer({"linger.ms": 1})
        settings = {"group.id": "never-joined", "enable.auto.commit": False}
        settings |= {"isolation.level": "read_committed", "fetch.wait.max.ms": 10}
        self.consumer = Consumer(cluster.broker.client_settings | settings)
        self.consumer.assign([TopicPartition(sink, n, OFFSET_BEGINNING) for n in range(PARTITIONS)])
        self.started_ms = now_ms()
        self.is_producing = True
        self.produced = 0
        self.newest_ms = [0.0] * PARTITIONS  # The latest LAST_TS in each.
        self.latencies_ms: list[float] = []
        self.counts: dict[bytes | None, int] = {}  # By key and window.

    def close(self) -> None:
        self.consumer.close()

    def step(self) -> None:
        while self.is_producing and self.produced < (now_ms() - self.started_ms) * RATE / 1000:
            order = json.dumps({"ts": round(now_ms()), "amount": 1.5})
            self.producer.produce(self.source, key=str(self.produced % KEYS), value=order)
            self.produced += 1
        self.producer.poll(0)
        for message in self.consumer.consume(RATE, timeout=0.001):
            value, partition = message.value(), message.partition()
            if message.error() or value is None or partition is None:
                raise RunFailed(f"a row could not be read: {message.error()}")
            row = json.loads(value)
            self.latencies_ms.append(now_ms() - row["LAST_TS"])
            self.newest_ms[partition] = row["LAST_TS"]
            self.counts[message.key()] = row["ORDER_COUNT"]

    def until(self, condition: Callable[[], bool], what: str) -> None:
        deadline = time.monotonic() + DEADLINE_SECONDS
        while not condition():
            if time.monotonic() > deadline:
                raise RunFailed(f"gave up waiting for {what}")
            self.step()

    def until_past(self, moment_ms: float) -> None:
        """Until every partition has given the row of an order from after that moment."""
        self.until(lambda: min(self.newest_ms) > moment_ms, "rows")

    def check_counts(self) -> None:
        self.is_producing = False
        self.until(lambda: sum(self.counts.values()) >= self.produced, "every order to be counted")
        if sum(self.counts.values()) != self.produced:
            raise RunFailed("an order was counted twice")


@contextlib.contextmanager
def killed_afterwards(command: Sequence[str]) -> Iterator[None]:
    quiet = subprocess.DEVNULL
    with subprocess.Popen(
        [*TIED_TO_PARENT, *command], stdin=subprocess.PIPE, stdout=quiet, stderr=quiet
    ) as process:
        try:
            yield
        finally:
            process.kill()


def command_for(cluster: Cluster, engine: str, source: str, sink: str) -> list[str]:
    topics = {"orders": source}
    if engine == "oriel":
        command = cluster.oriel_command(WORKLOAD, topics, sink, PROMPT)
        return [*command, "--start", "earliest", "--data-dir", str(cluster.directory / sink)]
    set_up = STREAMS_SET_UPS[engine.removeprefix("streams-")]
    if set_up.settings:
        # An open transaction holds readers up until it times out. A heap is slow to touch.
        settings = {**set_up.settings, **PROMPT_STREAMS, "transaction.timeout.ms": 3000}
        set_up = replace(set_up, settings=settings, java_options=["-XX:+UseSerialGC"])
    return cluster.streams_command(WORKLOAD, topics, sink, set_up)


def measure_live(cluster: Cluster, engine: str, seconds: int) -> Live:
    """The engine warms up for as long as its latency is then measured."""
    source, sink = cluster.new_topic("live"), cluster.new_topic(engine)
    command = command_for(cluster, engine, source, sink)
    with contextlib.closing(Traffic(cluster, source, sink)) as traffic:
        with killed_afterwards(command):
            traffic.until_past(0)
            traffic.until_past(now_ms() + seconds * 1000)
            traffic.latencies_ms.clear()
            traffic.until_past(now_ms() + seconds * 1000)
            percentiles = statistics.quantiles(traffic.latencies_ms, n=100)
            killed_ms = now_ms()
        dead_ms = now_ms()
        with killed_afterwards(command):
            traffic.until_past(dead_ms)
            recovery_seconds = (now_ms() - killed_ms) / 1000
            traffic.check_counts()
    return Live(engine, percentiles[49], percentiles[98], recovery_seconds)
