"""Runs a program once, and says what that cost."""

import json
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from data import BUILD

ORIEL = BUILD / "release/oriel"
PEERS = BUILD / "peers"
LONGEST_SECONDS = 300

Command = Sequence[str | Path]


class RunFailed(Exception):
    pass


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float  # User and system.
    wall_seconds: float
    peak_megabytes: float  # Resident, in millions of bytes.


def median_cost(costs: Sequence[Cost]) -> Cost:
    return Cost(
        statistics.median(cost.cpu_seconds for cost in costs),
        statistics.median(cost.wall_seconds for cost in costs),
        statistics.median(cost.peak_megabytes for cost in costs),
    )


def children_cpu_seconds() -> float:
    """Of the children that have been waited for, so not of a broker or a generator."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: Command, output: Path | None = None, descriptors: Sequence[int] = ()) -> Cost:
    """The cost of a whole process, with its standard output in a file.

    A process starts with the peak memory of the one that forked it, and Python's is larger than
    Oriel's. So GNU time, which is tiny, does the forking and reports the peak.
    """
    with tempfile.NamedTemporaryFile("r") as peak_file, open(output or "/dev/null", "wb") as file:
        wrapper = ["time", "--format=%M", f"--output={peak_file.name}"]
        wrapper += ["timeout", "--foreground", "--signal=KILL", str(LONGEST_SECONDS)]
        cpu_before, wall_before = children_cpu_seconds(), time.perf_counter()
        done = subprocess.run(
            [*wrapper, *command],
            stdin=subprocess.DEVNULL,
            stdout=file,
            stderr=subprocess.PIPE,
            pass_fds=descriptors,
            encoding="utf-8",
            check=False,
        )
        cpu, wall = children_cpu_seconds() - cpu_before, time.perf_counter() - wall_before
        if done.returncode != 0:
            words = " ".join(map(str, command))
            raise RunFailed(f"{words}: exit code {done.returncode}\n{done.stderr}")
        return Cost(cpu, wall, peak_megabytes=int(peak_file.read()) * 1024 / 1e6)


def measure_peer(command: Command) -> Cost:
    """The times that a peer prints, which leave out its start-up, and its process's memory."""
    with tempfile.NamedTemporaryFile("r") as times_file:
        cost = replace(measure(command, Path(times_file.name)), **json.load(times_file))
    if cost.cpu_seconds <= 0:
        raise RunFailed("the input is too short to tell its cost from that of starting up")
    return cost


def java_command(main_class: str, options: Sequence[str]) -> list[str]:
    """Runs a class of bench/jvm."""
    command = ["java", *options, "-XX:-UseDynamicNumberOfCompilerThreads"]
    command += ["-Dorg.slf4j.simpleLogger.defaultLogLevel=error"]
    return [*command, "-cp", f"{PEERS}/jvm/classes:{PEERS}/jvm/lib/*", f"oriel.bench.{main_class}"]


# The serial collector spends the least CPU time, and the less the larger its young generation is.
LARGE_HEAP = ("-XX:+UseSerialGC", "-Xms3g", "-Xmx3g", "-Xmn1500m", "-XX:+AlwaysPreTouch")
SMALL_HEAP = ("-XX:+UseSerialGC", "-Xms32m", "-Xmx256m")
