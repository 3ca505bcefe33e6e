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
BUDGETS = {
    "tumbling": 1000,
    "shuffled": 1440,
    "csv": 920,
    "million-keys": 2810,
    "changes": 2320,
    "hopping": 2510,
    "session": 1380,
    "sliding": 5240,
    "join": 2660,
    "filter": 1510,
    "kafka-tumbling": 1250,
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


def count(command: Command, objects: tuple[str, ...], scratch: Path) -> float:
    profile = scratch / "callgrind.out"
    tool = ["valgrind", "--tool=callgrind", f"--callgrind-out-file={profile}", "--fair-sched=yes"]
    measure([*tool, "--compress-strings=no", "--compress-pos=no", *command])
    counts = instructions_by_object(profile)
    return sum(number for name, number in counts.items() if name.startswith(objects)) / RECORDS


def on_files(workload: Workload, scratch: Path) -> float:
    """With what the C library and the allocator do for it."""
    command = oriel_command(workload, workload.inputs(RECORDS))
    return count(command, (ORIEL.name, "libc.", "libmimalloc."), scratch)


def on_kafka(workload: Workload, cluster: Cluster) -> float:
    """Only the program's own: librdkafka's depend on how long it waits. So would commits."""
    topics, sink = cluster.load(workload, workload.inputs(RECORDS)), cluster.new_topic("oriel")
    settings = {"commit.interval.ms": 300_000, "session.timeout.ms": 60_000}
    command = cluster.oriel_command(workload, topics, sink, settings)
    return count([*command, "--until-end"], (ORIEL.name,), cluster.directory)


def counts(scratch: Path) -> Iterator[tuple[str, float]]:
    with Broker(scratch / "broker") as broker:
        cluster = Cluster(broker, scratch)
        for workload in map(WORKLOADS.__getitem__, BUDGETS):
            is_file = workload.part == "files"
            yield (
                workload.name,
                on_files(workload, scratch) if is_file else on_kafka(workload, cluster),
            )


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
