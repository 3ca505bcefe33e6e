"""What `oriel trace` says, held against the results of `oriel run` on random input."""

import re
from typing import NamedTuple

import pytest
from seeing import disorderly, grouped, joined, run_query, stream_times, write_events

SEEDS = range(4)
GRACE = "GRACE PERIOD 4 MILLISECONDS"
# Each window, and how long after its end it closes.
WINDOWS = {
    f"TUMBLING (SIZE 10 MILLISECONDS, {GRACE})": 4,
    f"HOPPING (SIZE 10 MILLISECONDS, ADVANCE BY 4 MILLISECONDS, {GRACE})": 4,
    f"HOPPING (SIZE 12 MILLISECONDS, ADVANCE BY 2 MILLISECONDS, {GRACE})": 4,
    f"SLIDING (SIZE 8 MILLISECONDS, {GRACE})": 5,
    f"SESSION (6 MILLISECONDS, {GRACE})": 11,
}
ROW = re.compile(r"(\w\.jsonl:\d+|window|session) +(\w) +([-\d]+(?: to \d+)?) +(.*)")

every_window = pytest.mark.parametrize("window", WINDOWS)
every_emit = pytest.mark.parametrize("emit", ["CHANGES", "FINAL"])
every_seed = pytest.mark.parametrize("seed", SEEDS)


class Trace(NamedTuple):
    records: dict  # From a name to its note.
    windows: list  # Of key, bounds and note.


def trace(oriel, sql, *arguments):
    text = oriel("trace", "-e", sql, "--limit", 10_000, *arguments).stdout
    found = [row.groups() for line in text.splitlines() if (row := ROW.search(line))]
    return Trace(
        {name: note for name, _, _, note in found if ":" in name and not note.startswith("moves")},
        [(key, bounds, note) for name, key, bounds, note in found if ":" not in name],
    )


def bounds_in(text):
    return [(int(start), int(end)) for start, end in re.findall(r"(\d+)-(\d+)", text)]


def final_windows(changes):
    latest = {(row["K"], row["WS"], row["WE"]): row for row in changes}
    return {window: row["HELD"] for window, row in latest.items() if not row.get("_deleted")}


def assert_lists(clause, bounds):
    if len(bounds) <= 3:
        assert bounds_in(clause) == bounds
    else:
        assert f"{len(bounds)} windows" in clause
        assert bounds_in(clause) == [bounds[0], bounds[-1]]


@every_window
@every_emit
@every_seed
def test_each_record_is_in_the_windows_that_hold_it(oriel, window, emit, seed):
    sql, inputs = grouped(window, emit), write_events("s", disorderly(seed))
    changes, late = run_query(oriel, sql, *inputs)
    windows = final_windows(changes)
    notes = list(trace(oriel, sql, *inputs).records.values())
    assert len(notes) == 150
    assert sum(note.startswith("dropped") for note in notes) == late > 0

    for line, note in enumerate(notes, 1):
        holders = sorted((start, end) for (_, start, end), held in windows.items() if line in held)
        clause = note.split(";")[0]
        if not holders:
            assert clause.startswith(("dropped", "accepted, but in no window"))
        elif "SESSION" in window and emit == "CHANGES":
            then = next(row for row in changes if line in (row.get("HELD") or ()))
            assert bounds_in(clause)[-1] == (then["WS"], then["WE"])
        else:
            assert clause.startswith("in ")
            assert_lists(clause, holders)


@every_window
@every_emit
@every_seed
def test_each_window_is_closed_by_the_record_that_reaches_its_time(oriel, window, emit, seed):
    events = disorderly(seed)
    sql, inputs = grouped(window, emit), write_events("s", events)
    expected = []
    for key, start, end in final_windows(run_query(oriel, sql, *inputs)[0]):
        closing = end + WINDOWS[window]
        line = next((n for n, event in enumerate(events, 1) if event.time >= closing), None)
        closer = f"at {closing} by s.jsonl:{line}" if line else "by the end of the input"
        expected.append((key, f"{start}-{end}", f"closed {closer}"))
    assert sorted(trace(oriel, sql, *inputs).windows) == sorted(expected)


@every_emit
@every_seed
def test_a_hopping_record_names_the_windows_that_it_missed(oriel, emit, seed):
    events = disorderly(seed)
    window = f"HOPPING (SIZE 12 MILLISECONDS, ADVANCE BY 2 MILLISECONDS, {GRACE})"
    sql, inputs = grouped(window, emit), write_events("s", events)
    windows = final_windows(run_query(oriel, sql, *inputs)[0])
    notes = trace(oriel, sql, *inputs).records.values()
    for line, (event, note) in enumerate(zip(events, notes, strict=True), 1):
        around = [(s, s + 12) for s in range(0, event.time + 1, 2) if event.time < s + 12]
        missed = [bounds for bounds in around if line not in windows.get((event.key, *bounds), ())]
        assert_lists("".join(clause for clause in note.split(";") if "closed" in clause), missed)


@every_window
@every_emit
def test_narrowing_changes_no_fact(oriel, window, emit):
    events = disorderly(seed=7)
    sql, inputs = grouped(window, emit), write_events("s", events)
    whole = trace(oriel, sql, *inputs)
    part = trace(oriel, sql, *inputs, "--key", "b", "--from", 60, "--to", 300, "--limit", 20)
    lines = [n for n, e in enumerate(events, 1) if e.key == "b" and 60 <= e.time < 300][:20]
    assert list(part.records) == [f"s.jsonl:{line}" for line in lines]
    for name, note in part.records.items():
        fact, _, setter = note.partition(", set by s.jsonl:")
        assert fact == whole.records[name]
        if setter:
            now = stream_times(events)[int(name.split(":")[1]) - 1]
            assert int(setter) == 1 + stream_times(events).index(now)

    windows = final_windows(run_query(oriel, sql, *inputs)[0])
    theirs = {(k, f"{s}-{e}") for (k, s, e), held in windows.items() if set(held) & set(lines)}
    assert part.windows == [row for row in whole.windows if row[:2] in theirs]


@pytest.mark.parametrize("kind", ["INNER", "LEFT", "RIGHT", "FULL"])
@every_seed
def test_a_join_matches_the_pairs_that_it_gives(oriel, kind, seed):
    sql = joined(f"(2 MILLISECONDS, 3 MILLISECONDS) {GRACE}", kind)
    inputs = *write_events("l", disorderly(seed)), *write_events("r", disorderly(seed + 100))
    given, late = run_query(oriel, sql, *inputs)
    pairs = {(f"l.jsonl:{r['LL']}", f"r.jsonl:{r['RL']}") for r in given if r["LL"] and r["RL"]}
    records = trace(oriel, sql, *inputs).records
    assert sum(note.startswith("late") for note in records.values()) == late

    named, unnamed = set(), 0
    for name, note in records.items():
        matches, _, forgotten = note.partition("the join had forgotten")
        named |= {tuple(sorted((name, other))) for other in re.findall(r"\w\.jsonl:\d+", matches)}
        unnamed += sum(map(int, re.findall(r"(\d+) more record", matches)))
        for other in re.findall(r"\w\.jsonl:\d+", forgotten):
            assert tuple(sorted((name, other))) not in pairs
    assert named <= pairs
    assert len(named) + unnamed == len(pairs) > 0
