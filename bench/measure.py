"""Runs Oriel or DuckDB once, and says what that cost."""

import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from workload import BENCH, BUILD, Inputs, Query

ORIEL = BUILD / "release/oriel"
PUSHED = BUILD / "release/bench/pushed"
PUSH_FORMS = ("records", "rows")  # To the builder, and to SQL.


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
    """Of the children that have been waited for, so not of a generator that feeds a pipe."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: Sequence[str | Path], output: Path, descriptors: Sequence[int] = ()) -> Cost:
    """Runs a command with its standard output in a file.

    A process starts with the peak memory of the one that forked it, and Python's is larger than
    Oriel's. So GNU time, which is tiny, does the forking and reports the peak.
    """
    with tempfile.NamedTemporaryFile("r") as peak_file, output.open("wb") as output_file:
        cpu_before, wall_before = children_cpu_seconds(), time.perf_counter()
        done = subprocess.run(
            ["time", "--format=%M", f"--output={peak_file.name}", *command],
            stdin=subprocess.DEVNULL,
            stdout=output_file,
            stderr=subprocess.PIPE,
            pass_fds=descriptors,
            encoding="utf-8",
            check=False,
        )
        cpu, wall = children_cpu_seconds() - cpu_before, time.perf_counter() - wall_before
        if done.returncode != 0:
            sys.exit(f"{' '.join(map(str, command))}: exit code {done.returncode}\n{done.stderr}")
        return Cost(cpu, wall, peak_megabytes=int(peak_file.read()) * 1024 / 1e6)


def oriel_command(query: Query, inputs: Inputs, threads: int) -> list[str | Path]:
    command: list[str | Path] = [ORIEL, "run", query.oriel_script, "--format", "json"]
    command += ["--threads", str(threads), "--strict"]
    for topic, path in inputs.items():
        command += ["-i", f"{topic}={path}"]
    return command


def run_oriel(
    query: Query, inputs: Inputs, output: Path, threads: int = 1, descriptors: Sequence[int] = ()
) -> Cost:
    """The cost of the whole process, start-up included."""
    return measure(oriel_command(query, inputs, threads), output, descriptors)


def run_durably(query: Query, inputs: Inputs, output: Path) -> Cost:
    """The same with a new data directory. Only a file that -o names is synced, so it gets one."""
    with tempfile.TemporaryDirectory(dir=output.parent) as scratch:
        options: list[str | Path] = ["--data-dir", Path(scratch, "data")]
        options += ["-o", Path(scratch, output.name)]
        return measure([*oriel_command(query, inputs, threads=1), *options], Path(os.devnull))


def run_pushed(form: str, inputs: Inputs, output: Path) -> float:
    """The CPU seconds that the library takes to count the orders, once they are decoded."""
    with tempfile.NamedTemporaryFile("r") as time_file:
        measure([PUSHED, form, inputs["orders"], time_file.name], output)
        return float(time_file.read())


def run_duckdb(query: Query, inputs: Inputs, output: Path) -> Cost:
    """The time of the query alone, and the memory of its whole process, Python included."""
    command: list[str | Path] = [
        sys.executable,
        BENCH / "reference.py",
        query.duckdb_script,
        output,
    ]
    command += [f"{topic}={path}" for topic, path in inputs.items()]
    with tempfile.NamedTemporaryFile("r") as times_file:
        whole_process = measure(command, Path(times_file.name))
        return replace(whole_process, **json.load(times_file))
