"""Counts the instructions that each main path takes for a record, and holds them to a budget.

Unlike time, the count is the same on a busy machine, so this can be a test. It depends on the
compiler, though: the budgets are for GCC 12 on x86-64 with AVX2.
"""

import platform
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from data import WORK
from engines import oriel_command
from kafka import Cluster
from local_kafka import Broker
from measure import ORIEL, Command, measure
from report import print_table
from workload import WORKLOADS, Workload

RECORDS = 40_000
SLACK = 0.05  # Either way, so that a gain has to be written down and is then guarded too.
# On Kafka, what the libraries do depends on how long librdkafka waits.
COUNTED = {"files": (ORIEL.name, "libc.", "libmimalloc."), "kafka": (ORIEL.name,)}
BUDGETS = {
    "tumbling": 960,
    "shuffled": 1400,
    "csv": 890,
    "million-keys": 2780,
    "changes": 2280,
    "hopping": 2470,
    "session": 1340,
    "sliding": 5200,
    "join": 2620,
    "filter": 1470,
    "kafka-tumbling": 1240,
    "kafka-join": 3500,
}


def instructions_by_object(profile: Path) -> Counter[str]:
    """A line of costs after `calls=` is what that call took, which is also listed elsewhere."""
    counts: Counter[str] = Counter()
    name, is_call = "", False
    for line in profile.read_text(encoding="utf-8").splitlines():
        if line.startswith("ob="):
            name = Path(line.removeprefix("ob=")).name
        elif line[:1].isdigit() and not is_call:
            counts[name] += sum(map(int, line.split()[1:2]))
        is_call = line.startswith("calls=")
    return counts


def count(command: Command, scratch: Path) -> Counter[str]:
    profile = scratch / "callgrind.out"
    tool = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={profile}", "--fair-sched=yes"]
    measure([*tool, "--compress-strings=no", "--compress-pos=no", *command])
    return instructions_by_object(profile)


def kafka_command(workload: Workload, cluster: Cluster) -> Command:
    """It commits only at the end, since commits would depend on how long it takes."""
    topics, sink = cluster.load(workload, workload.inputs(RECORDS)), cluster.new_topic("oriel")
    settings = {"commit.interval.ms": 300_000, "session.timeout.ms": 60_000}
    return [*cluster.oriel_command(workload, topics, sink, settings), "--until-end"]


def counts(scratch: Path) -> Iterator[tuple[str, float]]:
    """What a run of one record takes is left out: it depends on the environment."""
    tumbling = WORKLOADS["tumbling"]
    start_up = count(oriel_command(tumbling, tumbling.inputs(1)), scratch)
    with Broker(scratch / "broker") as broker:
        cluster = Cluster(broker, scratch)
        for name in BUDGETS:
            workload = WORKLOADS[name]
            command = (
                oriel_command(workload, workload.inputs(RECORDS))
                if workload.part == "files"
                else kafka_command(workload, cluster)
            )
            found = count(command, scratch) - start_up
            total = sum(n for where, n in found.items() if where.startswith(COUNTED[workload.part]))
            yield name, total / RECORDS


def budgets_apply() -> bool:
    notes = subprocess.check_output(["readelf", "--string-dump=.comment", ORIEL], encoding="utf-8")
    has_avx2 = "avx2" in Path("/proc/cpuinfo").read_text(encoding="utf-8")
    is_gcc_12 = bool(re.search(r"GCC: \(.*\) 12\.", notes)) and "clang" not in notes
    return is_gcc_12 and platform.machine() == "x86_64" and has_avx2


def verdict(name: str, figure: float) -> str:
    if figure > BUDGETS[name] * (1 + SLACK):
        return "OVER"
    return "LOWER THE BUDGET" if figure < BUDGETS[name] * (1 - SLACK) else "within"


def main() -> int:
    WORK.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=WORK) as scratch:
        figures = dict(counts(Path(scratch)))
    rows = [
        [name, f"{n:,.0f}", f"{BUDGETS[name]:,}", verdict(name, n)] for name, n in figures.items()
    ]
    print_table(["Workload", "Instructions a record", "Budget", "Verdict"], rows)
    if not budgets_apply():
        print("\nThe budgets are for another compiler or processor, so they are not enforced.")
        return 0
    return 0 if all(row[-1] == "within" for row in rows) else 1


if __name__ == "__main__":
    sys.exit(main())
