"""Writes the trials that run_topology.c describes, and reads what they print.

The RUN_TOPOLOGY environment variable names that program; the default is the release build's.
"""

import os
import subprocess
from collections import namedtuple
from itertools import groupby

RELEASE_BUILD = os.path.dirname(__file__) + "/../../build/release/tests/builder/run_topology"
ORIEL = [os.environ.get("RUN_TOPOLOGY", RELEASE_BUILD)]
NOTHING = "-"  # No key, or no value.
UNBOUNDED = 0
NEVER_FULL = 1_000_000  # Any cap makes suppress a buffer of its own, not a part of the aggregate.

Record = namedtuple("Record", "topic key value time")
Row = namedtuple("Row", "push key value time start end")  # `push` is the one that gave it, from 0.
Outcome = namedtuple("Outcome", "rows full_at")


def trial_text(steps, records, batched=False):
    """Each record is a push of its own, unless they are `batched` by runs of one topic."""
    if batched:
        pushes = [list(run) for _, run in groupby(records, lambda record: record.topic)]
    else:
        pushes = [[record] for record in records]
    return "\n".join([*steps, "build", *map(push_text, pushes), "end\n"])


def push_text(records):
    return f"push {records[0].topic} " + " ".join(f"{r.key} {r.value} {r.time}" for r in records)


def run_trials(command, texts):
    """An outcome for each trial, from one process."""
    printed = subprocess.run(
        command, input="".join(texts), stdout=subprocess.PIPE, text=True, check=True
    ).stdout
    outcomes = [read_outcome(part) for part in printed.split("end\n")[:-1]]
    if len(outcomes) != len(texts):
        raise RuntimeError(f"{len(texts)} trials had {len(outcomes)} outcomes")
    return outcomes


def read_outcome(printed):
    rows, push = [], 0
    for line in printed.splitlines():
        if line == "full":
            return Outcome(rows, full_at=push)
        if line == "pushed":
            push += 1
        else:
            _, key, value, time, start, end = line.split(" ")
            rows.append(Row(push, key, value, int(time), int(start), int(end)))
    return Outcome(rows, full_at=None)
