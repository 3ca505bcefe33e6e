"""Every shape of plan ends with the same rows on four partitions as on files.

The input comes in two halves, to two runs that share only the broker. So each plan is also
restored from its changelog and its repartition topics.
"""

import json
import random
import subprocess

import pytest
from events import KEYS, ZONES

SOURCES = """
CREATE STREAM events (k STRING KEY, ts BIGINT, id BIGINT, zone STRING, amount BIGINT)
  WITH (kafka_topic='${app}-events', value_format='JSON', timestamp='ts', partitions=4);
CREATE STREAM others (k STRING KEY, ts BIGINT, id BIGINT, zone STRING, amount BIGINT)
  WITH (kafka_topic='${app}-others', format='JSON', timestamp='ts', partitions=4);
CREATE TABLE people (k STRING PRIMARY KEY, ts BIGINT, zone STRING, amount BIGINT)
  WITH (kafka_topic='${app}-people', value_format='JSON', timestamp='ts', partitions=4);
CREATE TABLE zones (zone STRING PRIMARY KEY, ts BIGINT, amount BIGINT)
  WITH (kafka_topic='${app}-zones', value_format='JSON', timestamp='ts', partitions=4);
"""
GRACE = "GRACE PERIOD 1 SECOND"
TOTALS = "SELECT zone, COUNT(*) AS n, SUM(amount) AS total"
PAIRS = "e.id AS a, o.id AS b FROM events e JOIN others o WITHIN 1 SECOND " + GRACE

# The columns that tell a table's rows apart, or None for a stream; and the query.
PLANS = {
    "no window": (["ZONE"], f"{TOTALS} FROM events GROUP BY zone"),
    "hopping": (
        ["ZONE", "WINDOWSTART"],
        f"{TOTALS} FROM events WINDOW HOPPING (SIZE 9 SECONDS, ADVANCE BY 3 SECONDS, {GRACE}) "
        "GROUP BY zone",
    ),
    "sliding": (
        ["ZONE", "WINDOWSTART"],
        f"{TOTALS} FROM events WINDOW SLIDING (SIZE 2 SECONDS, {GRACE}) GROUP BY zone",
    ),
    "session": (
        ["ZONE", "WINDOWSTART", "WINDOWEND"],
        f"{TOTALS} FROM events WINDOW SESSION (1 SECOND, {GRACE}) GROUP BY zone",
    ),
    "undo": (["ZONE"], f"{TOTALS} FROM people GROUP BY zone HAVING COUNT(*) > 1"),
    "join of two key formats": (None, f"SELECT e.k, {PAIRS} ON e.k = o.k"),
    "join on a new key": (None, f"SELECT e.zone, {PAIRS} ON e.zone = o.zone"),
    "join, then group": (
        ["O_K"],
        f"SELECT o.k, COUNT(*) AS n FROM events e JOIN others o WITHIN 1 SECOND {GRACE} "
        "ON e.zone = o.zone GROUP BY o.k",
    ),
    "lookup": (
        None,
        "SELECT e.zone, id, z.amount FROM events e LEFT JOIN zones z ON e.zone = z.zone",
    ),
    "three sources": (
        None,
        f"SELECT e.zone, z.amount, {PAIRS} ON e.k = o.k JOIN zones z ON e.zone = z.zone",
    ),
    "foreign key": (
        ["K"],
        "SELECT k, p.amount, z.amount FROM people p JOIN zones z ON p.zone = z.zone",
    ),
}


def make_half(start):
    """The lines of each source, in order of time and with no two at the same time."""
    draw = random.Random(start)

    def lines(offset):
        return [
            {
                "k": draw.choice(KEYS),
                "ts": due + offset,
                "id": due,
                "zone": draw.choice(ZONES),
                "amount": draw.randrange(100),
            }
            for due in range(start, start + 60_000, 100)
        ]

    # These come first, since a stream that is repartitioned may meet a table's later rows.
    zones = [
        {"zone": zone, "ts": start - len(ZONES) + number, "amount": draw.randrange(100)}
        for number, zone in enumerate(ZONES)
    ]
    return {"events": lines(0), "others": lines(1), "people": lines(2), "zones": zones}


def write_inputs(directory, start, query):
    arguments = []
    for name, lines in make_half(start).items():
        if f" {name} " in query:
            path = directory / f"{name}-{start}.jsonl"
            path.write_text("".join(json.dumps(line) + "\n" for line in lines))
            arguments += ["-i", f"{name}={path}"]
    return arguments


def outcome(path, key_columns):
    """A stream's rows, or the rows that a table is left with."""
    rows = [json.loads(line) for line in path.read_text().splitlines()]
    if key_columns:
        latest = {tuple(row[name] for name in key_columns): row for row in rows}
        rows = [row for row in latest.values() if not row.get("_deleted")]
    return sorted(map(json.dumps, rows))


@pytest.mark.parametrize(
    "plan",
    [
        pytest.param(name, marks=[pytest.mark.quick] if name == "three sources" else [])
        for name in PLANS
    ],
)
def test_a_plan_gives_what_it_gives_on_files(app, tmp_path, plan):
    key_columns, query = PLANS[plan]
    sql = f"{SOURCES}CREATE {'TABLE' if key_columns else 'STREAM'} result AS {query};"
    first, second = (write_inputs(tmp_path, start, query) for start in (10_000, 70_000))
    on_files, on_kafka = tmp_path / "files.jsonl", tmp_path / "kafka.jsonl"

    command = [app.program, "run", "-e", f"DEFINE app = 'files';{sql}", "--keep-open"]
    subprocess.run([*command, *first, *second, "-o", f"result={on_files}"], check=True)
    app.run(sql, *first)
    app.run(sql, *second, "-o", f"result={on_kafka}", "--memory-limit", "64M", threads=2)

    expected = outcome(on_files, key_columns)
    assert len(expected) >= 3
    assert outcome(on_kafka, key_columns) == expected
