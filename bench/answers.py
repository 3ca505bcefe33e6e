"""Holds one engine's rows against another's."""

from pathlib import Path

from data import SECOND, Columns
from duckdb_peer import connect, read_json_lines
from workload import Workload

DOUBLE_TOLERANCE = 1e-9  # Relative. The engines add in different orders.


def cells_match(column: str, kind: str) -> str:
    if kind == "DOUBLE":
        return f"abs(e.{column} - a.{column}) <= {DOUBLE_TOLERANCE} * abs(e.{column})"
    return f"e.{column} = a.{column}"


def compared_rows(workload: Workload, expected: str) -> str:
    """The clause that leaves the rows on which all engines must agree. On files that is all."""
    query = workload.query
    if workload.part != "kafka" or not query.is_aggregate:
        return ""
    if query.emit == "CHANGES":  # Which updates are merged depends on when the commits fall.
        window = f"PARTITION BY {workload.key}, WINDOWSTART"
        return f"QUALIFY ORDER_COUNT = max(ORDER_COUNT) OVER ({window})"
    # The end of a topic closes no window, and each partition stops at a time of its own.
    wait_ms = workload.data.grace_ms + SECOND + (query.size_ms if query.kind == "session" else 0)
    return f"WHERE WINDOWEND < (SELECT max(LAST_TS) FROM {expected}) - {wait_ms}"


def difference(workload: Workload, expected: Path, actual: Path, columns: Columns) -> str | None:
    """How they differ, in any order. The expected rows are all distinct."""
    with connect() as database:
        database.execute(f"CREATE TABLE whole AS FROM {read_json_lines(expected, columns)}")
        clause = compared_rows(workload, "whole")
        database.execute(f"CREATE VIEW e AS FROM whole {clause}")
        database.execute(f"CREATE TABLE a AS FROM {read_json_lines(actual, columns)} {clause}")
        rows_match = " AND ".join(cells_match(*column) for column in columns.items())
        wanted, found, matched = (
            database.execute(f"SELECT count(*) FROM {rows}").fetchall()[0][0]
            for rows in ("e", "a", f"e SEMI JOIN a ON {rows_match}")
        )
    if 0 < wanted == found == matched:
        return None
    return f"{wanted:,} rows expected, {found:,} found, {matched:,} the same"
