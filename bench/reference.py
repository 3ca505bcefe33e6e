"""DuckDB's side: the same queries as batch SQL, as a yardstick and as a check on the answers.

No record of the workload is late, so a batch query must give the same rows as a streaming one.
As a program, this runs one query on one thread and prints how long it took.
"""

import argparse
import json
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import duckdb

from workload import WORK, Inputs

# Declared, so that DuckDB spends nothing on guessing. It converts only those that a query uses.
ORDER_COLUMNS = {
    "orderId": "BIGINT",
    "ts": "BIGINT",
    "order_zipcode": "VARCHAR",
    "item": "VARCHAR",
    "quantity": "INTEGER",
    "amount": "DOUBLE",
}
DOUBLE_TOLERANCE = 1e-9  # Relative. The two engines add in different orders.


@dataclass(frozen=True)
class Comparison:
    expected_rows: int
    actual_rows: int
    matched_rows: int  # Expected rows that are among the actual ones.

    @property
    def agrees(self) -> bool:
        return 0 < self.expected_rows == self.actual_rows == self.matched_rows


def quoted(path: Path) -> str:
    return "'" + str(path).replace("'", "''") + "'"


def read_json_lines(path: Path, columns: Mapping[str, str]) -> str:
    return f"read_json({quoted(path)}, format='newline_delimited', columns={dict(columns)})"


def connect(inputs: Inputs) -> duckdb.DuckDBPyConnection:
    """An empty database with a view of each input."""
    database = duckdb.connect(
        config={
            "threads": 1,
            "preserve_insertion_order": False,
            "temp_directory": str(WORK / "tmp"),
        }
    )
    database.execute("SET enable_progress_bar = false")
    for topic, path in inputs.items():
        database.execute(f"CREATE VIEW {topic} AS FROM {read_json_lines(path, ORDER_COLUMNS)}")
    return database


def count(database: duckdb.DuckDBPyConnection, rows: str) -> int:
    return int(database.execute(f"SELECT count(*) FROM {rows}").fetchall()[0][0])


def cells_match(column: str, sql_type: str) -> str:
    if sql_type == "DOUBLE":
        return f"abs(e.{column} - a.{column}) <= {DOUBLE_TOLERANCE} * abs(e.{column})"
    return f"e.{column} = a.{column}"


def compare(script: Path, inputs: Inputs, actual: Path) -> Comparison:
    """Holds Oriel's output against the rows of a query, which are all distinct, in any order."""
    with connect(inputs) as database:
        database.execute(f"CREATE TABLE expected AS {script.read_text(encoding='utf-8')}")
        described = database.execute("DESCRIBE expected").fetchall()
        columns = {name.upper(): sql_type for name, sql_type, *_ in described}
        database.execute(f"CREATE TABLE actual AS FROM {read_json_lines(actual, columns)}")
        rows_match = " AND ".join(cells_match(*column) for column in columns.items())
        return Comparison(
            expected_rows=count(database, "expected"),
            actual_rows=count(database, "actual"),
            matched_rows=count(database, f"expected e SEMI JOIN actual a ON {rows_match}"),
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("script", type=Path)
    parser.add_argument("output", type=Path, help="gets the rows, as JSON Lines")
    parser.add_argument("inputs", metavar="TOPIC=FILE", nargs="+")
    args = parser.parse_args()
    inputs = {topic: Path(path) for topic, path in (text.split("=", 1) for text in args.inputs)}
    query = args.script.read_text(encoding="utf-8")

    with connect(inputs) as database:
        cpu_before, wall_before = time.process_time(), time.perf_counter()
        database.execute(f"COPY ({query}) TO {quoted(args.output)} (FORMAT json)")
        cpu, wall = time.process_time() - cpu_before, time.perf_counter() - wall_before
    print(json.dumps({"cpu_seconds": cpu, "wall_seconds": wall}))


if __name__ == "__main__":
    main()
