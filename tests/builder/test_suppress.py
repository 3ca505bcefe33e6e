"""Suppress beside real Kafka Streams, on seeded random input.

Both must give the same rows, in the same order, for the same record, and fill up at the same
record. SUPPRESS_SEEDS sets the number of trials of each kind.

These rules keep the faults of Kafka Streams' own windows out of the comparison:
- Its stores keep a session for just as long as it is open, and any other window for a day.
- For sliding windows, a record is either within the grace period of stream time, or too late for
  any window. No two records of a key are the time difference plus 1 ms apart.

One difference is allowed: see `without_early_releases`. It would change when a buffer fills, so
trials that fill one with sliding or session windows never stop at a window's last millisecond.
"""

import os
import random
from bisect import bisect_right
from collections import namedtuple
from itertools import accumulate, groupby, product

import pytest
from topology import NEVER_FULL, NOTHING, ORIEL, UNBOUNDED, Record, run_trials, trial_text

from local_kafka import peer_command

SEEDS = range(int(os.environ.get("SUPPRESS_SEEDS", "20")))
RECORD_COUNT = 50
KEYS = ["a", "b", "B", "ab", "é", "customer-10", "customer-9"]
WINDOWS = ["tumbling", "hopping", "sliding", "session"]
LEAVE_EARLY = ["sliding", "session"]

Kind = namedtuple("Kind", "table until buffer")
KINDS = [
    *map(Kind._make, product(WINDOWS, ["closes"], ["unbounded", "roomy", "fail"])),
    *map(Kind._make, product(["plain", *WINDOWS], ["limit"], ["unbounded", "early", "fail"])),
]


class Trial:
    def __init__(self, kind, seed):
        self.kind, self.random = kind, random.Random(f"{'-'.join(kind)}-{seed}")
        # With times and sizes in threes, and a grace 1 ms over, no record has a last millisecond.
        avoids_last_ms = kind.table in LEAVE_EARLY and kind[1:] == ("closes", "fail")
        self.tick = 3 if avoids_last_ms else 1
        self.size = self.tick * self.random.randint(1, 8)
        self.grace = self.tick * self.random.choice([0, 1, 3, 8]) + avoids_last_ms
        self.steps = [*self.table_steps(), self.suppress_step()]
        self.records = self.random_records()
        self.text = trial_text(self.steps, self.records)

    def table_steps(self):
        if self.kind.table == "plain":
            return ["table in"]
        advance = f" {self.random.randint(1, self.size)}" if self.kind.table == "hopping" else ""
        windows = f"{self.kind.table} {self.size}{advance} {self.grace}"
        return ["stream in", windows, self.random.choice(["collect", "collect-merging"])]

    def suppress_step(self):
        small = self.random.randint(1, 4 if self.kind.table == "plain" else 10)
        cap = {"unbounded": UNBOUNDED, "roomy": NEVER_FULL}.get(self.kind.buffer, small)
        if self.kind.until == "closes":
            return f"until-closes {cap}"
        when_full = "early" if self.kind.buffer == "early" else "fail"
        return f"until-limit {self.random.choice([0, 1, 4, 10, 25])} {cap} {when_full}"

    def random_records(self):
        """The last is so far ahead that it releases all the others."""
        keys = self.random.sample(KEYS, self.random.randint(2, len(KEYS)))
        records, now = [], self.tick * self.random.choice([0, 1000])
        while len(records) < RECORD_COUNT:
            record = self.random_record(keys, len(records) + 1, now)
            if self.kind.table != "sliding" or self.suits_sliding(record, records):
                records.append(record)
                now = max(now, record.time)
        return [*records, Record("in", "last", RECORD_COUNT + 1, now + self.tick * 1000)]

    def random_record(self, keys, place, now):
        draw = self.random.random
        near, far = self.random.choice([0, 0, 1, 1, 2, 3]), self.random.randint(-20, 12)
        time = max(0, now + self.tick * (near if draw() < 0.5 else -near if draw() < 0.5 else far))
        key = NOTHING if draw() < 0.04 else self.random.choice(keys)
        value = NOTHING if draw() < (0.25 if self.kind.table == "plain" else 0.04) else place
        return Record("in", key, value, time)

    def suits_sliding(self, record, earlier):
        delay = self.stream_times(earlier)[-1] - record.time
        distances = {abs(other.time - record.time) for other in earlier if other.key == record.key}
        is_partly_late = self.grace < delay <= self.grace + self.size
        return not is_partly_late and self.size + 1 not in distances

    @staticmethod
    def stream_times(records):
        """Before the first record, and then after each."""
        times = (-1 if NOTHING in (record.key, record.value) else record.time for record in records)
        return list(accumulate(times, max, initial=-1))

    def last_open_ms(self, row):
        return row.end + self.grace + (self.size if self.kind.table == "session" else 0)


def is_given_again(trial, rows, place):
    """A session that has been merged has other bounds, so it is known by its records."""
    row, later = rows[place], rows[place + 1 :]
    if trial.kind.table == "session":
        return any(set(row.value.split(",")) < set(other.value.split(",")) for other in later)
    return any((other.key, other.start) == (row.key, row.start) for other in later)


def without_early_releases(trial, rows):
    """Kafka Streams releases a sliding or session window in its last open millisecond.

    Oriel gives such a row with the next record that moves time, unless the window has changed by
    then, for which Kafka Streams has a second row. All other rows stay as they are.
    """
    times = trial.stream_times(trial.records)[1:]
    kept = []
    for place, row in enumerate(rows):
        if times[row.push] != trial.last_open_ms(row):
            kept.append(row)
        elif times[-1] > times[row.push] and not is_given_again(trial, rows, place):
            kept.append(row._replace(push=bisect_right(times, times[row.push])))
    return kept


def ties_sorted(rows):
    """Windows of different keys that close together have no order."""
    return [row for _, tie in groupby(rows, lambda r: (r.push, r.end)) for row in sorted(tie)]


def may_leave_early(kind):
    return kind.table in LEAVE_EARLY and kind.until == "closes" and kind.buffer != "fail"


@pytest.fixture(scope="module")
def streams(tmp_path_factory):
    """For each kind, its trials with what Kafka Streams made of them."""
    trials = [Trial(kind, seed) for kind in KINDS for seed in SEEDS]
    folder = str(tmp_path_factory.mktemp("streams"))
    options = ["-XX:TieredStopAtLevel=1", "-Dorg.slf4j.simpleLogger.defaultLogLevel=off"]
    command = peer_command("trials", folder, java_options=options)
    pairs = list(zip(trials, run_trials(command, [trial.text for trial in trials]), strict=True))
    return {kind: [pair for pair in pairs if pair[0].kind == kind] for kind in KINDS}


@pytest.mark.parametrize("kind", KINDS, ids="-".join)
def test_suppress_agrees_with_kafka_streams(streams, kind):
    outcomes = run_trials(ORIEL, [trial.text for trial, _ in streams[kind]])
    for (trial, theirs), ours in zip(streams[kind], outcomes, strict=True):
        rows = without_early_releases(trial, theirs.rows) if may_leave_early(kind) else theirs.rows
        in_order = ties_sorted if kind.until == "closes" else list
        assert in_order(ours.rows) == in_order(rows), trial.text
        assert ours.full_at == theirs.full_at, trial.text


@pytest.mark.parametrize("kind", KINDS, ids="-".join)
def test_one_batch_gives_the_same_as_single_records(kind):
    for_each_seed = [Trial(kind, seed) for seed in SEEDS]
    texts = [trial_text(trial.steps, trial.records, batched=True) for trial in for_each_seed]
    singles = run_trials(ORIEL, [trial.text for trial in for_each_seed])
    for text, batch, single in zip(texts, run_trials(ORIEL, texts), singles, strict=True):
        assert batch.rows == [row._replace(push=0) for row in single.rows], text
        assert (batch.full_at is None) == (single.full_at is None), text


@pytest.mark.parametrize("kind", KINDS, ids="-".join)
def test_the_trials_reach_what_they_are_for(streams, kind):
    pairs = streams[kind]
    rows = [row for _, outcome in pairs for row in outcome.rows]
    assert rows
    assert any(outcome.full_at is not None for _, outcome in pairs) == (kind.buffer == "fail")
    has_tombstones = kind.until == "limit" and kind.table in ("plain", "session")
    assert any(row.value == NOTHING for row in rows) == has_tombstones
    if may_leave_early(kind):
        assert any(is_given_again(t, o.rows, i) for t, o in pairs for i in range(len(o.rows)))
