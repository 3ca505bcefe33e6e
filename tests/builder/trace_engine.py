#!/usr/bin/env -S python3 -S
"""An engine for the conformance runner, which makes each Kafka Streams trace with the builder.

    trace_engine.py test -s script.sql -i input.json

The SQL only says which topology to make; any that is not understood is an error. A record's value
is its place in the input, so a window's aggregate lists its records, and the columns follow from
that list.

Each trace is made in every way that applies: with `merge`, without it, and as a count; suppressed
with no cap, and with one that is never reached; pushed record by record, and in batches. All must
give the same rows for each key. The runner then checks those against the trace.
"""

import json
import re
import sys
from itertools import product

from topology import NEVER_FULL, NOTHING, ORIEL, UNBOUNDED, Record, run_trials, trial_text

DAY = 86_400_000
UNITS = {"MILLISECOND": 1, "SECOND": 1000, "MINUTE": 60_000, "HOUR": 3_600_000, "DAY": DAY}
SPAN = r"\d+ [A-Z]+"
SOURCE = (
    r"CREATE STREAM (?P<name>\w+) \(K STRING KEY, V INT\) "
    r"WITH \(kafka_topic='(?P<topic>\w+)', value_format='JSON'\)"
)
AGGREGATION = (
    r"CREATE TABLE (?P<sink>\w+) AS SELECT K, (?P<columns>.+) FROM (?P<source>\w+) "
    r"WINDOW (?P<kind>TUMBLING|HOPPING|SLIDING|SESSION) "
    rf"\((?:SIZE )?(?P<size>{SPAN})(?:, ADVANCE BY (?P<advance>{SPAN}))?"
    rf"(?:, RETENTION {SPAN})?(?:, GRACE PERIOD (?P<grace>{SPAN}))?\) "
    r"GROUP BY K EMIT (?P<emit>CHANGES|FINAL)"
)
JOIN = (
    r"CREATE STREAM (?P<sink>\w+) AS SELECT (?:L\.K|ROWKEY) AS K, (?P<columns>.+) "
    r"FROM (?P<left>\w+) L (?P<kind>INNER|LEFT|FULL OUTER) JOIN (?P<right>\w+) R "
    rf"WITHIN (?:(?P<both>{SPAN})|\((?P<before>{SPAN}), (?P<after>{SPAN})\)) "
    rf"GRACE PERIOD (?P<grace>{SPAN}) ON L\.K = R\.K EMIT CHANGES"
)
JOIN_KINDS = {"INNER": "inner", "LEFT": "left", "FULL OUTER": "outer"}

# Each is given a row, and the V of each record that the row lists.
WINDOW_COLUMNS = {
    "COUNT(*)": lambda row, values: len(values),
    "SUM(V)": lambda row, values: sum(values),
    "MIN(V)": lambda row, values: min(values),
    "MAX(V)": lambda row, values: max(values),
    "COLLECT_LIST(V)": lambda row, values: values,
    "EARLIEST_BY_OFFSET(V)": lambda row, values: values[0],
    "LATEST_BY_OFFSET(V)": lambda row, values: values[-1],
    "WINDOWSTART": lambda row, values: row.start,
    "WINDOWEND": lambda row, values: row.end,
}
JOIN_COLUMNS = {"L.V": lambda row, values: values[0], "R.V": lambda row, values: values[1]}


def understand(pattern, text):
    return re.fullmatch(pattern, text) or sys.exit(f"not understood: {text}")


def look_up(table, name):
    return table[name] if name in table else sys.exit(f"not understood: {name}")


def milliseconds(span):
    number, unit = span.split()
    return int(number) * look_up(UNITS, unit.removesuffix("S"))


def columns_in(text, known):
    items = [understand(r"(\S+) AS (\w+)", item) for item in text.split(", ")]
    return {item[2]: look_up(known, item[1]) for item in items}


def window_step(query):
    size = milliseconds(query["size"])
    advance = [milliseconds(query["advance"])] if query["advance"] else []
    default_grace = 0 if query["emit"] == "FINAL" else max(0, DAY - size)
    grace = milliseconds(query["grace"]) if query["grace"] else default_grace
    return " ".join(map(str, [query["kind"].lower(), size, *advance, grace]))


class Aggregation:
    def __init__(self, statement, topics):
        query = understand(AGGREGATION, statement)
        self.sink = query["sink"]
        self.columns = columns_in(query["columns"], WINDOW_COLUMNS)
        self.window_type = "session" if query["kind"] == "SESSION" else "time"
        windows = [f"stream {look_up(topics, query['source'])}", window_step(query)]
        suppressions = [[f"until-closes {cap}"] for cap in (UNBOUNDED, NEVER_FULL)]
        self.topologies = [
            [*windows, aggregate, *ending]
            for aggregate in ("collect", "collect-merging", "count")
            for ending in (suppressions if query["emit"] == "FINAL" else [[]])
        ]


class Join:
    def __init__(self, statement, topics):
        query = understand(JOIN, statement)
        self.sink = query["sink"]
        self.columns = columns_in(query["columns"], JOIN_COLUMNS)
        self.window_type = None
        left, right = (look_up(topics, query[side]) for side in ("left", "right"))
        before, after = (milliseconds(query["both"] or query[end]) for end in ("before", "after"))
        spans = f"{before} {after} {milliseconds(query['grace'])}"
        self.topologies = [[f"stream {left}", f"join {right} {JOIN_KINDS[query['kind']]} {spans}"]]


def read_query(script):
    *sources, query = (" ".join(part.split()) for part in script.split(";") if part.strip())
    topics = dict(understand(SOURCE, source).groups() for source in sources)
    return (Aggregation if query.startswith("CREATE TABLE") else Join)(query, topics)


def record_of(place, given):
    key = NOTHING if given.get("key") is None else "x" + given["key"].encode().hex()
    value = NOTHING if given["value"] is None else place
    return Record(given["topic"], key, value, given.get("timestamp", 0))


def by_key(rows):
    """Neither the order across keys nor the push that gave a row is part of a trace."""
    return sorted((row[1:] for row in rows), key=lambda row: row[0])


def as_count(row):
    return row if row.value == NOTHING else row._replace(value=str(row.value.count(",") + 1))


def agreed_rows(topologies, records):
    ways = list(product(topologies, (False, True)))
    outcomes = run_trials(ORIEL, [trial_text(steps, records, batched) for steps, batched in ways])
    rows = outcomes[0].rows
    lists, counts = by_key(rows), by_key(map(as_count, rows))
    for (steps, batched), outcome in zip(ways, outcomes, strict=True):
        expected = counts if "count" in steps else lists
        if outcome.full_at is not None or by_key(outcome.rows) != expected:
            sys.exit(f"{steps}, {batched=}, differs from {topologies[0]}\n{outcome}\n{rows}")
    return rows


def value_of(query, row, inputs):
    if row.value == NOTHING:
        return None
    places = map(int, row.value.split(","))
    values = [inputs[place - 1]["value"]["V"] if place else None for place in places]
    return {name: column(row, values) for name, column in query.columns.items()}


def output_of(query, row, inputs):
    window = {"start": row.start, "end": row.end, "type": query.window_type}
    return {
        "topic": query.sink,
        "key": None if row.key == NOTHING else bytes.fromhex(row.key[1:]).decode(),
        "value": value_of(query, row, inputs),
        "timestamp": row.time,
        "window": window if query.window_type else None,
    }


def run(script_path, input_path):
    with open(script_path, encoding="utf-8") as script, open(input_path, "rb") as data:
        query, inputs = read_query(script.read()), json.load(data)["inputs"]
    records = [record_of(place, given) for place, given in enumerate(inputs, 1)]
    for row in agreed_rows(query.topologies, records):
        print(json.dumps(output_of(query, row, inputs)))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["test", "-s", script_path, "-i", input_path]:
            run(script_path, input_path)
        case _:
            sys.exit(__doc__)
