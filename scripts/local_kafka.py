"""A real broker on loopback, and the Kafka Streams peer, for the tests and the benchmark."""

import contextlib
import random
import signal
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from confluent_kafka import (
    OFFSET_BEGINNING,
    Consumer,
    IsolationLevel,
    KafkaError,
    KafkaException,
    Message,
    Producer,
    TopicPartition,
)
from confluent_kafka.admin import AdminClient, OffsetSpec  # type: ignore[attr-defined]
from confluent_kafka.cimpl import NewTopic

ROOT = Path(__file__).resolve().parents[1]
JAVA_BUILD = ROOT / "build/java"
DEADLINE_SECONDS = 90
PORTS = range(20000, 32000)  # Below those that Linux hands to outgoing connections.

# A command that starts with these words ends with this process, however that ends.
TIED_TO_PARENT = ("setpriv", "--pdeathsig", "KILL")


class Record(NamedTuple):
    partition: int
    key: bytes | None
    value: bytes | None
    timestamp: int
    headers: tuple[tuple[str, Any], ...]


def wait_until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + DEADLINE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.05)


def free_ports(count: int) -> int:
    """The first of `count` consecutive ports on which nothing listens."""
    while True:
        first = random.SystemRandom().choice(PORTS)
        with contextlib.suppress(OSError), contextlib.ExitStack() as sockets:
            for port in range(first, first + count):
                sockets.enter_context(socket.socket()).bind(("127.0.0.1", port))
            return first


def peer_command(*arguments: str, java_options: Sequence[str] = ()) -> list[str]:
    """Runs tests/streams, which `need_streams_peer` in scripts/java.sh builds."""
    options = ["-XX:+UseSerialGC", "-Dorg.slf4j.simpleLogger.defaultLogLevel=error", *java_options]
    class_path = f"{JAVA_BUILD}/classes:{JAVA_BUILD}/lib/*"
    return [*TIED_TO_PARENT, "java", *options, "-cp", class_path, "oriel.peer.Peer", *arguments]


def to_record(message: Message) -> Record:
    headers = message.headers() or []
    partition = message.partition()
    assert isinstance(headers, list) and partition is not None
    return Record(partition, message.key(), message.value(), message.timestamp()[1], tuple(headers))


class Broker:
    """scripts/broker, running inside a `with` block."""

    def __init__(self, directory: Path, port: int = 0, settings: Sequence[str] = ()) -> None:
        self.port = port or free_ports(2)
        self.address = f"127.0.0.1:{self.port}"
        self.command = [str(ROOT / "scripts/broker"), str(self.port), str(directory), *settings]
        self.log = directory / "broker.log"
        self.client_settings: dict[str, Any] = {
            "bootstrap.servers": self.address,
            "log_level": 0,
            "reconnect.backoff.max.ms": 200,
            "socket.nagle.disable": True,
        }
        directory.mkdir(parents=True, exist_ok=True)

    def __enter__(self) -> "Broker":
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop(signal.SIGKILL)

    def start(self) -> None:
        with self.log.open("wb") as log:
            command = [*TIED_TO_PARENT, *self.command]
            self.process = subprocess.Popen(command, stdout=log, stderr=log)
        try:
            wait_until(self._has_started, "the broker to start")
        except BaseException:
            self.stop(signal.SIGKILL)
            raise
        self.admin = AdminClient(self.client_settings)

    def _has_started(self) -> bool:
        log = self.log.read_text(encoding="utf-8", errors="replace")
        if self.process.poll() is not None:
            raise RuntimeError(f"the broker has ended:\n{log}")
        return "Kafka Server started" in log

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        self.process.send_signal(how)
        self.process.wait(DEADLINE_SECONDS)

    def topics(self) -> dict[str, int]:
        """The number of partitions of each."""
        topics = self.admin.list_topics(timeout=DEADLINE_SECONDS).topics
        return {name: len(topic.partitions) for name, topic in topics.items()}

    def create_topic(
        self, name: str, partitions: int, settings: Mapping[str, str] | None = None
    ) -> None:
        topic = NewTopic(name, partitions, config=dict(settings or {}))
        self.admin.create_topics([topic])[name].result()
        wait_until(lambda: self._is_served(name), f"the topic {name}")

    def _is_served(self, topic: str) -> bool:
        try:
            return topic in self.topics() and bool(self.end_offsets(topic))
        except KafkaException:
            return False

    def producer(self, settings: Mapping[str, Any] | None = None) -> Producer:
        """One that partitions as Java's does, and neither loses nor doubles a record."""
        defaults = {"partitioner": "murmur2_random", "enable.idempotence": True}
        return Producer({**self.client_settings, **defaults, **(settings or {})})

    def end_offsets(self, topic: str, committed: bool = False) -> list[int]:
        """For each partition. With `committed`, an open transaction holds the end back."""
        level = IsolationLevel.READ_COMMITTED if committed else IsolationLevel.READ_UNCOMMITTED
        partitions = [TopicPartition(topic, number) for number in range(self.topics()[topic])]
        latest: OffsetSpec = OffsetSpec.latest()  # type: ignore[no-untyped-call]
        request = dict.fromkeys(partitions, latest)
        answers = self.admin.list_offsets(request, isolation_level=level)
        return [answers[partition].result().offset for partition in partitions]

    def read(self, topic: str) -> list[Record]:
        """What a read_committed consumer finds, once the transactions now open have ended."""
        ends = self.end_offsets(topic)

        def has_settled() -> bool:
            stable = self.end_offsets(topic, committed=True)
            return all(offset >= end for offset, end in zip(stable, ends, strict=True))

        wait_until(has_settled, f"the transactions in {topic} to end")
        return self.read_now(topic)

    def read_now(self, topic: str, isolation: str = "read_committed") -> list[Record]:
        """Partition after partition, each in its own order."""
        settings = {
            "group.id": "never-joined",
            "enable.auto.commit": False,
            "enable.partition.eof": True,
            "fetch.wait.max.ms": 5,
            "isolation.level": isolation,
        }
        with contextlib.closing(Consumer(self.client_settings | settings)) as consumer:
            messages = messages_to_end(consumer, topic)
            return sorted(map(to_record, messages), key=lambda record: record.partition)


def messages_to_end(consumer: Consumer, topic: str) -> Iterator[Message]:
    # A consumer that has not asked for the metadata takes half a second to begin.
    unfinished = set(consumer.list_topics(topic, DEADLINE_SECONDS).topics[topic].partitions)
    consumer.assign([TopicPartition(topic, number, OFFSET_BEGINNING) for number in unfinished])
    while unfinished:
        message = consumer.poll(DEADLINE_SECONDS)
        if message is None:
            raise TimeoutError(f"gave up waiting for the end of {topic}")
        error = message.error()
        if error is None:
            yield message
        elif error.code() == KafkaError._PARTITION_EOF:
            unfinished.discard(message.partition())
        else:
            raise KafkaException(error)
