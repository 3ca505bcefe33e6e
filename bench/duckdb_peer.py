"""DuckDB's side: the same queries as batch SQL.

No record of a workload is late, so a batch query must give the same rows as a streaming one.
As a program, this runs one workload on one thread and prints how long its query took.
"""

import argparse
import json
import time
from pathlib import Path
from string import Template

import duckdb

from data import WORK, Columns
from workload import WORKLOADS, Query, Workload

TOTALS = "count(*), sum(amount), max(ts)"

# Each reads events(k, ts, amount), and gives the key, the bounds and the totals.
WINDOWS = {
    "tumbling": f"""
        SELECT k, ts // $size * $size AS start, start + $size, {TOTALS}
        FROM events GROUP BY k, start""",
    "tumbling changes": """
        SELECT k, start, start + $size,
               count(*) OVER so_far, sum(amount) OVER so_far, max(ts) OVER so_far
        FROM (SELECT *, ts // $size * $size AS start, row_number() OVER () AS line FROM events)
        WINDOW so_far AS (PARTITION BY k, start ORDER BY line ROWS UNBOUNDED PRECEDING)""",
    # A record is added once, to its pane. A window is a run of panes, some of which are empty.
    "hopping": f"""
        WITH panes(k, pane, n, total, latest) AS MATERIALIZED (
            SELECT k, ts // $advance AS pane, {TOTALS} FROM events GROUP BY k, pane
        ), starts AS (
            SELECT k, unnest(range(min(pane) - $panes + 1, max(pane) + 1)) AS pane
            FROM panes GROUP BY k
        )
        SELECT k, pane * $advance, pane * $advance + $size,
               (sum(n) OVER ahead)::BIGINT AS held, sum(total) OVER ahead, max(latest) OVER ahead
        FROM starts LEFT JOIN panes USING (k, pane)
        WINDOW ahead AS (
            PARTITION BY k ORDER BY pane ROWS BETWEEN CURRENT ROW AND $panes - 1 FOLLOWING
        )
        QUALIFY held > 0""",
    # A record's session is numbered by the gaps that come before it.
    "session": f"""
        WITH gaps AS (
            SELECT *, ts - lag(ts) OVER (PARTITION BY k ORDER BY ts) AS gap FROM events
        ), numbered AS (
            SELECT *, count(*) FILTER (gap > $size) OVER (PARTITION BY k ORDER BY ts) AS session
            FROM gaps
        )
        SELECT k, min(ts), max(ts), {TOTALS} FROM numbered GROUP BY k, session""",
    # Each possible start becomes a marker among the records, and looks one size ahead.
    "sliding": """
        WITH records AS MATERIALIZED (FROM events), timeline AS (
            SELECT k, ts AS position, ts, amount FROM records
            UNION ALL
            SELECT DISTINCT k, unnest([ts - $size, ts + 1]), NULL, NULL FROM records
        )
        SELECT k, position, position + $size,
               count(ts) OVER ahead AS held, sum(amount) OVER ahead, max(ts) OVER ahead
        FROM timeline
        WINDOW ahead AS (
            PARTITION BY k ORDER BY position RANGE BETWEEN CURRENT ROW AND $size FOLLOWING
        )
        QUALIFY ts IS NULL AND held > 0""",
}
OTHERS = {
    "join": """
        SELECT o.orderId, o.amount, p.amount
        FROM orders o JOIN payments p ON o.orderId = p.orderId AND abs(o.ts - p.ts) <= $size""",
    "filter": """
        SELECT orderId, item, amount * quantity FROM orders
        WHERE upper(item) <> 'SOFA' AND amount * quantity > 1100""",
}


def quoted(path: Path) -> str:
    return "'" + str(path).replace("'", "''") + "'"


def read_json_lines(path: Path, columns: Columns) -> str:
    return f"read_json({quoted(path)}, format='newline_delimited', columns={columns})"


def read_input(workload: Workload, path: Path) -> str:
    """The columns are declared, so that DuckDB spends nothing on guessing."""
    data, columns = workload.data, workload.columns
    if data.form == "csv":
        options = "header=false, auto_detect=false, quote='\"', escape='\"'"
        return f"read_csv({quoted(path)}, {options}, columns={columns})"
    if data.parent:
        fields = ", ".join(f'"{name}" {kind}' for name, kind in columns.items())
        nested = read_json_lines(path, {data.parent: f"STRUCT({fields})"})
        return f"(SELECT unnest({data.parent}) FROM {nested})"
    return read_json_lines(path, columns)


def select(query: Query) -> str:
    is_changes = query.is_aggregate and query.emit == "CHANGES"
    text = (WINDOWS | OTHERS)[f"{query.kind} changes" if is_changes else query.kind]
    panes = query.size_ms // query.advance_ms if query.advance_ms else 0
    return Template(text).substitute(size=query.size_ms, advance=query.advance_ms, panes=panes)


def connect(**settings: int) -> duckdb.DuckDBPyConnection:
    database = duckdb.connect(
        config={"preserve_insertion_order": False, "temp_directory": str(WORK / "tmp"), **settings}
    )
    database.execute("SET enable_progress_bar = false")
    return database


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workload", choices=WORKLOADS)
    parser.add_argument("output", type=Path, help="gets the rows, as JSON Lines")
    parser.add_argument("inputs", type=Path, nargs="+", help="a file for each stream")
    args = parser.parse_args()
    workload = WORKLOADS[args.workload]
    data = workload.data

    with connect(threads=1) as database:
        for stream, path in zip(workload.streams, args.inputs, strict=True):
            database.execute(f"CREATE VIEW {stream} AS FROM {read_input(workload, path)}")
        if workload.query.is_aggregate:
            columns = f'{data.key}, "{data.time}", {data.amount}'
            database.execute(f"CREATE VIEW events(k, ts, amount) AS SELECT {columns} FROM orders")
        rows = f"FROM ({select(workload.query)}) answer({', '.join(workload.result_columns)})"
        database.execute(f"COPY (SELECT 1) TO {quoted(args.output)} (FORMAT json)")  # Warms up.
        cpu_before, wall_before = time.process_time(), time.perf_counter()
        database.execute(f"COPY ({rows}) TO {quoted(args.output)} (FORMAT json)")
        cpu, wall = time.process_time() - cpu_before, time.perf_counter() - wall_before
    print(json.dumps({"cpu_seconds": cpu, "wall_seconds": wall}))


if __name__ == "__main__":
    main()
