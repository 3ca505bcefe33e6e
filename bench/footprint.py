"""Measures how soon Oriel starts, and whether its memory grows with its input."""

import statistics
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

from data import generator_command
from engines import oriel_command
from measure import RunFailed, measure
from workload import WORKLOADS, Workload

STARTS = 21
GROWTH = 10  # Memory must be the same at this many times the input.
GROWING = ("tumbling", "hopping", "session", "sliding", "join")


def first_row_ms(records: int) -> float:
    """The median time from starting the process to reading an update of a window from it."""
    workload = WORKLOADS["changes"]
    command = oriel_command(workload, workload.inputs(records))
    times = []
    for _ in range(STARTS):
        before = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as oriel:
            assert oriel.stdout
            row = oriel.stdout.readline()
            times.append(time.perf_counter() - before)
            oriel.kill()
        if not row:
            raise RunFailed("Oriel gave no first row")
    return statistics.median(times) * 1000


def piped_peak_megabytes(workload: Workload, records: int) -> float:
    with ExitStack() as stack:
        descriptors = {}
        for seed, stream in enumerate(workload.streams, start=1):
            command = generator_command(workload.data, records // len(workload.streams), seed)
            generator = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
            assert generator.stdout
            descriptors[stream] = generator.stdout.fileno()
        pipes = {stream: Path(f"/dev/fd/{number}") for stream, number in descriptors.items()}
        oriel = oriel_command(workload, pipes)
        return measure(oriel, descriptors=list(descriptors.values())).peak_megabytes


def growth(workload: Workload, records: int) -> dict[int, float]:
    return {count: piped_peak_megabytes(workload, count) for count in (records, records * GROWTH)}
