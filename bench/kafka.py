"""Measures Oriel beside Kafka Streams, through a real broker.

Both run the tumbling query with final results, on one thread and exactly once, over the same
topic. The broker's CPU time is not counted. Oriel's is that of its whole process. Kafka Streams has
in-memory stores, is warmed up by a whole pass, and is timed from its first record to its last; the
faster of its two ways to final results is the yardstick. The exit code is 1 if the answers differ.
"""

import argparse
import json
import math
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from local_kafka import DEADLINE_SECONDS, TIED_TO_PARENT, Broker, Record, peer_command
from measure import ORIEL, children_cpu_seconds
from workload import BENCH, GENERATOR, KEY_COUNT, WORK

TARGET_RATIO = 4
LEAST_RECORDS = 500_000  # With many fewer, no window closes.
SOURCE = "orders"
ENGINES = {
    "oriel": "Oriel",
    "suppress": "Kafka Streams, cache and suppress",
    "on-close": "Kafka Streams, emit on close",
}
ZIPCODE = re.compile(rb'"order_zipcode":"(\d+)"')


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench --kafka", description=__doc__)
    for name, default, meaning in (
        ("--records", 10_000_000, "input records"),
        ("--partitions", 4, "partitions of the input"),
        ("--repetitions", 3, "runs to take the median of"),
    ):
        help_text = f"{meaning} (default: {default})"
        parser.add_argument(name, metavar="N", type=int, default=default, help=help_text)
    args = parser.parse_args()
    if args.records < LEAST_RECORDS:
        parser.error(f"--records must be at least {LEAST_RECORDS}, so that windows close")
    if min(args.partitions, args.repetitions) < 1:
        parser.error("--partitions and --repetitions must be positive")
    return args


def load_orders(broker: Broker, records: int, partitions: int) -> None:
    broker.create_topic(SOURCE, partitions)
    producer = broker.producer({"linger.ms": 50})
    command = [str(GENERATOR), str(records), str(KEY_COUNT)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as generator:
        assert generator.stdout
        for number, line in enumerate(generator.stdout, start=1):
            zipcode = ZIPCODE.search(line)
            assert zipcode
            producer.produce(SOURCE, key=zipcode[1], value=line.rstrip())
            if number % 50_000 == 0:  # Before the producer's queue is full.
                producer.flush(DEADLINE_SECONDS)
    producer.flush(DEADLINE_SECONDS)
    if sum(broker.end_offsets(SOURCE)) != records:
        sys.exit("The orders could not be loaded.")


def output_of(command: Sequence[str], directory: Path) -> str:
    done = subprocess.run(command, cwd=directory, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)}: exit code {done.returncode}\n{done.stderr}")
    return done.stdout


def run_oriel(broker: Broker, name: str, directory: Path) -> tuple[float, str]:
    """Its CPU seconds, and the topic of its answer."""
    command = [*TIED_TO_PARENT, str(ORIEL), "run", str(BENCH / "kafka_tumbling.sql")]
    command += ["--broker", broker.address, "--until-end", "--threads", "1", "--strict"]
    command += ["-X", f"ksql.service.id={name}", "-X", f"ksql.output.topic.name.prefix={name}-"]
    command += ["-X", "processing.guarantee=exactly_once_v2", "-X", "commit.interval.ms=2000"]
    before = children_cpu_seconds()
    output_of(command, directory)
    return children_cpu_seconds() - before, f"{name}-REVENUE"


def run_streams(broker: Broker, name: str, strategy: str, directory: Path) -> tuple[float, str]:
    """The same for Kafka Streams."""
    ends = broker.end_offsets(SOURCE)
    for sink in (f"{name}-warm-up", name):
        broker.create_topic(sink, len(ends))
    arguments = ("bench", broker.address, name, SOURCE, str(sum(ends)), strategy)
    command = peer_command(*arguments, java_options=["-Xms2g", "-Xmx2g"])
    return float(output_of(command, directory)), name


def rows_agree(one: Record, other: Record) -> bool:
    if (one.partition, one.key) != (other.partition, other.key):
        return False
    cells, other_cells = json.loads(one.value or "{}"), json.loads(other.value or "{}")
    return cells.keys() == other_cells.keys() and all(
        math.isclose(cells[name], other_cells[name], rel_tol=1e-13) for name in cells
    )


def answers_agree(answers: Sequence[list[Record]]) -> bool:
    first, *others = (sorted(answer) for answer in answers)
    return bool(first) and all(
        len(other) == len(first) and all(map(rows_agree, first, other)) for other in others
    )


def time_engines(
    broker: Broker, repetitions: int, directory: Path
) -> tuple[dict[str, float], list[list[Record]]]:
    """The median CPU seconds of each, and every answer. The runs take turns."""
    seconds: dict[str, list[float]] = {engine: [] for engine in ENGINES}
    answers = []
    for repetition in range(repetitions):
        for engine, times in seconds.items():
            name = f"{engine}-{repetition}"
            if engine == "oriel":
                cpu_seconds, sink = run_oriel(broker, name, directory)
            else:
                cpu_seconds, sink = run_streams(broker, name, engine, directory)
            times.append(cpu_seconds)
            answers.append(broker.read(sink))
    return {engine: statistics.median(times) for engine, times in seconds.items()}, answers


def print_timings(seconds: dict[str, float], records: int) -> None:
    print(f"\n{'':36}{'CPU seconds':>12}{'Records/CPU second':>21}")
    for engine, title in ENGINES.items():
        print(f"{title:36}{seconds[engine]:12.2f}{records / seconds[engine]:21,.0f}")
    ratio = min(seconds["suppress"], seconds["on-close"]) / seconds["oriel"]
    verdict = "met" if ratio >= TARGET_RATIO else "MISSED"
    print(f"\nOriel handles {ratio:.1f} times as many. Target: at least {TARGET_RATIO}, {verdict}.")


def main() -> int:
    args = parse_arguments()
    heading = f"{args.records:,} records in {args.partitions} partitions"
    print(f"{heading}, one thread, median of {args.repetitions}", flush=True)

    WORK.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=WORK) as scratch, Broker(Path(scratch)) as broker:
        load_orders(broker, args.records, args.partitions)
        seconds, answers = time_engines(broker, args.repetitions, Path(scratch))

    print_timings(seconds, args.records)
    if not answers_agree(answers):
        print(f"The answers DIFFER. Their numbers of rows are {list(map(len, answers))}.")
        return 1
    print(f"The answers agree, in {len(answers[0]):,} rows.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
