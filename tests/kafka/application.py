"""One test's share of a broker: its topics, its groups, and the processes that it runs."""

import functools
import itertools
import json
import os
import signal
import subprocess

from confluent_kafka import ConsumerGroupState, ConsumerGroupTopicPartitions, KafkaException
from confluent_kafka.admin import ConfigResource
from events import PARTITIONS, to_total

from local_kafka import DEADLINE_SECONDS, TIED_TO_PARENT, peer_command, wait_until

SESSION_TIMEOUT_MS = 3000
BRISK_SETTINGS = {
    "auto.offset.reset": "earliest",
    "commit.interval.ms": 100,
    "heartbeat.interval.ms": 200,
    "session.timeout.ms": SESSION_TIMEOUT_MS,
}
NO_CACHE = {"cache.max.bytes.buffering": 0}
RARE_COMMITS = {"commit.interval.ms": 600_000, "transaction.timeout.ms": 800_000}
QUICK_JAVA = ["-XX:TieredStopAtLevel=1", "-Xmx512m"]


@functools.cache
def shared_producer(broker):
    """A new one takes half a second to get its id."""
    return broker.producer()


class Process:
    """A running program, whose output goes to files."""

    def __init__(self, command, stem, **options):
        self.stem = stem
        with open(f"{stem}.out", "wb") as out, open(f"{stem}.err", "wb") as err:
            self.popen = subprocess.Popen(
                command, cwd=stem.parent, stdin=subprocess.PIPE, stdout=out, stderr=err, **options
            )

    def _text(self, suffix):
        return self.stem.with_suffix(suffix).read_text(encoding="utf-8", errors="replace")

    @property
    def stdout(self):
        return self._text(".out")

    @property
    def stderr(self):
        return self._text(".err")

    @property
    def rows(self):
        *whole_lines, _ = self.stdout.split("\n")
        return [json.loads(line) for line in whole_lines]

    @property
    def summary(self):
        return json.loads(self._text(".json"))

    @property
    def replayed(self):
        return sum(query["changelog_records_replayed"] for query in self.summary["queries"])

    def finish(self, codes=(0,)):
        """Ends its input, and waits for it to exit with one of `codes`."""
        self.popen.stdin.close()
        assert self.popen.wait(DEADLINE_SECONDS) in codes, self.stderr
        return self

    def stop(self, how=signal.SIGTERM):
        assert self.popen.poll() is None, self.stderr
        self.popen.send_signal(how)
        self.popen.wait(DEADLINE_SECONDS)
        return self.finish()

    def kill(self):
        self.popen.kill()
        self.popen.wait()
        self.popen.stdin.close()


class Application:
    """Names are short here. On the broker they start with `name`, which SQL has as ${app}."""

    numbers = itertools.count(1)

    def __init__(self, program, broker, directory):
        self.program, self.broker, self.directory = program, broker, directory
        self.name = f"app{next(self.numbers)}"
        self.address = broker.address  # Where Oriel is sent.
        self.processes = []
        self.producer = shared_producer(broker)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for process in self.processes:
            process.kill()
        for process in self.processes:  # pytest shows this if the test has failed.
            print(f"--- {process.stem}.err\n{process.stderr[-3000:]}")

    # Processes

    def _launch(self, command_for, **options):
        stem = self.directory / f"{self.name}-run{len(self.processes) + 1}"
        self.processes.append(Process(command_for(stem), stem, **options))
        return self.processes[-1]

    def start(self, sql, *arguments, settings=None, variables=None, threads=1):
        """Starts `oriel run`. A setting of None is left at Oriel's default."""
        words = ["-e", f"DEFINE app = '{self.name}';\n{sql}", "--threads", threads, *arguments]
        if self.address:
            words += ["--broker", self.address]
        names = {"ksql.service.id": self.name, "ksql.output.topic.name.prefix": f"{self.name}-"}
        for name, value in (BRISK_SETTINGS | names | (settings or {})).items():
            if value is not None:
                words += ["-X", f"{name}={value}"]
        command = [*TIED_TO_PARENT, self.program, "run", *map(str, words)]
        inherited = {name: text for name, text in os.environ.items() if name[:6] != "ORIEL_"}
        return self._launch(
            lambda stem: [*command, "--summary", f"{stem}.json"], env=inherited | (variables or {})
        )

    def run(self, sql, *arguments, **options):
        """Runs to the end of the topics, and must succeed."""
        return self.start(sql, "--until-end", *arguments, **options).finish()

    def error_of(self, sql, *arguments, **options):
        """Must fail. Gives the lines that say so, without the SQL that they may quote."""
        failed = self.start(sql, "--until-end", *arguments, **options).finish(codes=(1, 2))
        return "\n".join(line for line in failed.stderr.splitlines() if "error" in line.lower())

    def start_library(self, mode, settings=None):
        """Starts library_program.c, which is built beside the program."""
        own = {"bootstrap.servers": self.address, "ksql.service.id": self.name}
        pairs = [
            f"{name}={text}" for name, text in (BRISK_SETTINGS | own | (settings or {})).items()
        ]
        path = os.path.join(os.path.dirname(self.program), "tests/library_program")
        return self._launch(lambda stem: [*TIED_TO_PARENT, path, mode, self.name, *pairs])

    def start_peer(self, command, *arguments):
        words = peer_command(command, self.broker.address, *arguments, java_options=QUICK_JAVA)
        return self._launch(lambda stem: words)

    def start_streams(self, *jobs):
        """Kafka Streams, as the group `streams`, from `events` and `others` to `streams-JOB`."""
        self.create(*(f"streams-{job}" for job in jobs))
        return self.start_peer("jobs", *map(self.topic, ("streams", "events", "others")), *jobs)

    def wait_until(self, condition, what):
        """Gives up at once if a process fails meanwhile."""
        running = [process for process in self.processes if process.popen.returncode is None]

        def check():
            for process in running:
                assert not process.popen.poll(), process.stderr
            return condition()

        wait_until(check, what)

    # Topics

    def topic(self, name):
        return f"{self.name}-{name}"

    def create(self, *names, partitions=PARTITIONS, settings=None):
        for name in names:
            self.broker.create_topic(self.topic(name), partitions, settings)

    def send(self, events, to="events"):
        """Creates the topic if it is missing."""
        if self.topic(to) not in self.broker.topics():
            self.create(to)
        self.produce(self.producer, events, to)
        assert self.producer.flush(DEADLINE_SECONDS) == 0

    def produce(self, producer, events, to="events"):
        for event in events:
            options = {"timestamp": event.time, "headers": list(event.headers)}
            producer.produce(self.topic(to), event.value, event.k, **options)

    def read(self, name):
        return self.broker.read(self.topic(name))

    def values(self, name):
        return [json.loads(record.value) for record in self.read(name)]

    def ids(self, name="COPY"):
        return sorted(value["ID"] for value in self.values(name))

    def totals(self, name="TOTALS"):
        return sorted(map(to_total, self.read(name)))

    def cleanup_policy(self, topic):
        resource = ConfigResource("topic", topic)
        return (
            self.broker.admin.describe_configs([resource])[resource]
            .result()["cleanup.policy"]
            .value
        )

    # Groups

    def group(self, sink):
        return f"_oriel-{self.name}-{sink}"

    def groups(self):
        return {group.group_id for group in self.broker.admin.list_consumer_groups().result().valid}

    def committed(self, group):
        request = [ConsumerGroupTopicPartitions(group)]
        answer = self.broker.admin.list_consumer_group_offsets(request)[group].result()
        return answer.topic_partitions

    def offsets(self, group, topic):
        """By partition, for those that the group has committed."""
        try:
            committed = self.committed(group)
        except KafkaException:  # Its coordinator is not ready.
            committed = []
        known = (each for each in committed if each.topic == topic and each.offset >= 0)
        return {each.partition: each.offset for each in known}

    def lag(self, group, topic, ends):
        """How far the group's committed offsets fall short of `ends`."""
        offsets = self.offsets(group, topic)
        return sum(max(end - offsets.get(number, 0), 0) for number, end in enumerate(ends))

    def wait_for_first_commits(self, group):
        """Each partition commits once as it starts, with whatever has been read by then."""
        topic = self.topic("events")
        self.wait_until(lambda: len(self.offsets(group, topic)) == PARTITIONS, f"{group} to start")

    def wait_for_commit(self, group, source="events"):
        """Until the group has committed everything that is now in the source."""
        topic = self.topic(source)
        ends = self.broker.end_offsets(topic)
        self.wait_until(lambda: self.lag(group, topic, ends) == 0, f"{group} to catch up")

    def shares(self, group, source="events"):
        """How many partitions of the source each member has, or None during a rebalance."""
        try:
            found = self.broker.admin.describe_consumer_groups([group])[group].result()
        except KafkaException:  # The group or its coordinator is not there yet.
            return None
        if found.state not in (ConsumerGroupState.STABLE, ConsumerGroupState.EMPTY):
            return None
        return sorted(
            sum(each.topic == self.topic(source) for each in member.assignment.topic_partitions)
            for member in found.members
        )

    def wait_for_shares(self, group, shares):
        self.wait_until(lambda: self.shares(group) == shares, f"{group} to be shared as {shares}")
