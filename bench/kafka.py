"""Runs a workload through a real broker, exactly once and on one thread."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import oriel_sql
from local_kafka import Broker
from measure import LARGE_HEAP, ORIEL, SMALL_HEAP, Cost, java_command, measure, measure_peer
from workload import Inputs, Workload

PARTITIONS = 4

Settings = Mapping[str, object]
Topics = dict[str, str]  # The topic of each stream.

IN_MEMORY = "org.apache.kafka.streams.state.BuiltInDslStoreSuppliers$InMemoryDslStoreSuppliers"
TUNED: Settings = {
    "commit.interval.ms": 2000,  # As in ksqlDB and Oriel.
    "statestore.cache.max.bytes": 256 << 20,
    "buffered.records.per.partition": 20_000,
    "max.poll.records": 10_000,
    "receive.buffer.bytes": 1 << 20,
    "batch.size": 256 << 10,
    "transaction.timeout.ms": 120_000,  # A slow query is long over one poll's records.
}
TUNED_IN_MEMORY: Settings = {**TUNED, "dsl.store.suppliers.class": IN_MEMORY}


@dataclass(frozen=True)
class StreamsSetUp:
    settings: Settings
    java_options: Sequence[str] = LARGE_HEAP
    final_results: str = "suppress"


STREAMS_SET_UPS = {
    "memory": StreamsSetUp(TUNED_IN_MEMORY),
    # A backlog passes many windows in a second, the default, and they would expire unseen.
    "on-close": StreamsSetUp(
        {**TUNED_IN_MEMORY, "__emit.interval.ms.kstreams.windowed.aggregation__": 0},
        final_results="on-close",
    ),
    "rocksdb": StreamsSetUp(TUNED),  # To find a key, the stores in memory walk a range of times.
    "defaults": StreamsSetUp({}, java_options=()),
    "small": StreamsSetUp({"dsl.store.suppliers.class": IN_MEMORY}, SMALL_HEAP),
}


class Cluster:
    """A broker, with the inputs that have been loaded into it."""

    def __init__(self, broker: Broker, directory: Path) -> None:
        self.broker = broker
        self.directory = directory
        self.numbers = itertools.count(1)

    def new_topic(self, prefix: str) -> str:
        topic = f"{prefix}-{next(self.numbers)}"
        self.broker.create_topic(topic, PARTITIONS)
        return topic

    def oriel(self, sql: str) -> list[str]:
        return [str(ORIEL), "run", "-e", sql, "--broker", self.broker.address, "--strict"]

    def load(self, workload: Workload, inputs: Inputs) -> Topics:
        """Keyed by the column that the query groups or joins by."""
        topics = {stream: f"{path.stem}-by-{workload.key}" for stream, path in inputs.items()}
        for stream, topic in topics.items():
            if topic not in self.broker.topics():
                self.broker.create_topic(topic, PARTITIONS)
                command = self.oriel(oriel_sql.to_load(workload, topic))
                measure([*command, "-i", f"{topic}={inputs[stream]}"])
        return topics

    def dump(self, workload: Workload, sink: str, output: Path) -> None:
        command = self.oriel(oriel_sql.to_dump(workload, sink))
        measure([*command, "-o", f"{sink}={output}", "--until-end"])

    def oriel_command(
        self, workload: Workload, topics: Topics, sink: str, settings: Settings
    ) -> list[str]:
        command = [*self.oriel(oriel_sql.on_kafka(workload, topics, sink)), "--threads", "1"]
        fixed = {"ksql.service.id": sink, "processing.guarantee": "exactly_once_v2"}
        for name, value in {**fixed, **settings}.items():
            command += ["-X", f"{name}={value}"]
        return command

    def streams_command(
        self, workload: Workload, topics: Topics, sink: str, set_up: StreamsSetUp
    ) -> list[str]:
        query = workload.query
        settings = {
            "bootstrap.servers": self.broker.address,
            "application.id": sink,
            "processing.guarantee": "exactly_once_v2",
            "state.dir": self.directory / "streams-state",
            "job.kind": query.kind,
            "job.emit": set_up.final_results if query.emit == "FINAL" else "changes",
            "job.size.ms": query.size_ms,
            "job.advance.ms": query.advance_ms,
            "job.grace.ms": workload.data.grace_ms,
            **{f"job.{stream}": topic for stream, topic in topics.items()},
            **set_up.settings,
        }
        java = java_command("Streams", [*set_up.java_options, f"-Djava.io.tmpdir={self.directory}"])
        return [*java, *(f"{name}={value}" for name, value in settings.items())]

    def run_oriel(self, workload: Workload, inputs: Inputs, output: Path) -> Cost:
        topics, sink = self.load(workload, inputs), self.new_topic("oriel")
        cost = measure([*self.oriel_command(workload, topics, sink, {}), "--until-end"])
        self.dump(workload, sink, output)
        return cost

    def run_streams(
        self, workload: Workload, inputs: Inputs, output: Path, set_up: StreamsSetUp
    ) -> Cost:
        topics, sink = self.load(workload, inputs), self.new_topic("streams")
        self.broker.create_topic(f"{sink}-warm-up", PARTITIONS)
        records = sum(sum(self.broker.end_offsets(topic)) for topic in topics.values())
        command = self.streams_command(workload, topics, sink, set_up)
        cost = measure_peer([*command, f"job.records={records}"])
        self.dump(workload, sink, output)
        return cost
