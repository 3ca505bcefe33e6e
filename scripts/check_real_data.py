"""Runs every kind of window over two public data sets that are heavily out of order.

The data's README says how many records each file has, and how many of them a one-hour tumbling
window drops at several grace periods. Those figures are the expected values, and its table of
disorder is what `oriel lateness` must find.
"""

import argparse
import csv
import gzip
import itertools
import json
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo


@dataclass(frozen=True)
class DataSet:
    name: str  # As the README's table of dropped records has it.
    file: str
    statements: str  # They read the topic `raw` and define the stream EVENTS, with a column K.


@dataclass(frozen=True)
class Result:
    read: int
    unreadable: int
    late: int
    rows: int
    counted: int  # The sum of COUNT(*) over all windows.


DATA_SETS = (
    DataSet(
        "Flights",
        "nyc-flights-2013.csv.gz",
        """CREATE STREAM flights (sched_ms BIGINT, origin STRING)
             WITH (kafka_topic='raw', value_format='DELIMITED', timestamp='sched_ms');
           CREATE STREAM events AS SELECT origin AS k FROM flights;""",
    ),
    DataSet(
        "Quakes",
        "usgs-quakes-2018.jsonl.gz",
        """CREATE STREAM quakes (`properties` STRUCT<time BIGINT, net STRING>)
             WITH (kafka_topic='raw', value_format='JSON');
           CREATE STREAM events WITH (timestamp='ts')
             AS SELECT `properties`->time AS ts, `properties`->net AS k FROM quakes;""",
    ),
)

# Each window, and in how many windows it counts a record: None if that varies. The grace period
# is longer than any delay in the data.
AMPLE_GRACE = "GRACE PERIOD 8 DAYS"
WINDOWS = {
    f"TUMBLING (SIZE 1 HOUR, {AMPLE_GRACE})": 1,
    f"HOPPING (SIZE 1 HOUR, ADVANCE BY 15 MINUTES, {AMPLE_GRACE})": 4,
    f"SLIDING (SIZE 1 HOUR, {AMPLE_GRACE})": None,
    f"SESSION (30 MINUTES, {AMPLE_GRACE})": 1,
}
SQL_UNITS = {"": "SECONDS", "min": "MINUTES", "h": "HOURS"}

Check = tuple[str, bool, object]  # What should hold, whether it does, and what was seen.


def table_row(readme: str, label: str, after: str = "") -> list[str]:
    """The other cells of the first Markdown table row past `after` whose first cell is `label`."""
    for line in readme[readme.index(after) :].splitlines():
        cells = [cell.strip() for cell in line.strip().strip("|").split("|")]
        if cells[0] == label:
            return cells[1:]
    sys.exit(f"the data's README has no table row named {label}")


def to_count(cell: str) -> int:
    return int(cell.replace(",", ""))


def to_sql_span(cell: str) -> str:
    number, _, unit = cell.partition(" ")
    return f"{number} {SQL_UNITS[unit]}"


def run(oriel: Path, folder: Path, data: DataSet, window: str) -> Result:
    query = f"SELECT k, COUNT(*) AS n FROM events WINDOW {window} GROUP BY k EMIT FINAL;"
    with tempfile.TemporaryDirectory() as scratch:
        summary_path = Path(scratch, "summary.json")
        command = [str(oriel), "run", "-e", data.statements + query]
        command += ["-i", f"raw={folder / data.file}", "--summary", str(summary_path)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        if done.returncode != 0:
            sys.exit(f"{data.name}, {window}: exit code {done.returncode}\n{done.stderr}")
        summary = json.loads(summary_path.read_text(encoding="utf-8"))
    counts = [json.loads(line)["N"] for line in done.stdout.splitlines()]
    return Result(
        read=summary["records_read"],
        unreadable=summary["records_unreadable"],
        late=summary["records_late"],
        rows=len(counts),
        counted=sum(counts),
    )


def check_drops(oriel: Path, folder: Path, data: DataSet, readme: str) -> Iterator[Check]:
    graces = table_row(readme, "Grace")
    drops = table_row(readme, data.name, after="| Grace |")
    for grace, late in zip(graces, map(to_count, drops), strict=True):
        window = f"TUMBLING (SIZE 1 HOUR, GRACE PERIOD {to_sql_span(grace)})"
        result = run(oriel, folder, data, window)
        holds = result.late == late and result.counted == result.read - late
        yield f"{window} drops {late} records", holds, result


def check_kinds(oriel: Path, folder: Path, data: DataSet, records: int) -> Iterator[Check]:
    for window, copies in WINDOWS.items():
        result = run(oriel, folder, data, window)
        all_read = (result.read, result.unreadable, result.late) == (records, 0, 0)
        all_counted = result.counted == records * copies if copies else result.counted >= records
        yield f"{window} counts all {records} records", all_read and all_counted, result


def measure_lateness(oriel: Path, folder: Path, data: DataSet) -> Any:
    query = "SELECT k, COUNT(*) FROM events WINDOW TUMBLING (SIZE 1 HOUR) GROUP BY k EMIT FINAL;"
    command = [str(oriel), "lateness", "-e", data.statements + query, "--format", "json"]
    command += ["-i", f"raw={folder / data.file}"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def in_unit_of(cell: str, ms: int) -> float:
    """A span in the unit of a cell such as "8.7 h", and rounded as that is."""
    number, _, unit = cell.partition(" ")
    in_unit = ms / {"": 1, "min": 60_000, "h": 3_600_000}[unit]
    return round(in_unit, 1) if "." in number else in_unit


def is_span(cell: str, ms: int) -> bool:
    return in_unit_of(cell, ms) == float(cell.split()[0].replace(",", ""))


def check_lateness(oriel: Path, folder: Path, data: DataSet, readme: str) -> Iterator[Check]:
    report = measure_lateness(oriel, folder, data)
    behind, *spans = table_row(readme, data.name, after="| Behind |")
    count = report["records_behind"]
    found = f"{count:,} ({count / report['records_measured']:.2%})"
    yield f"lateness finds {behind} behind", found == behind, found
    for name, span in zip(("p50", "p90", "p99", "p99_9", "max"), spans, strict=True):
        ms = report["behind_ms"][name]
        yield f"lateness finds a {name} of {span}", is_span(span, ms), f"{ms} ms"

    drops = table_row(readme, data.name, after="| Grace |")
    for grace, late in zip(table_row(readme, "Grace"), map(to_count, drops), strict=True):
        lost = [row["records_lost"] for row in report["graces"] if is_span(grace, row["grace_ms"])]
        yield f"lateness finds that a grace of {grace} loses {late}", lost == [late], lost


LOCAL_ZONE = "America/New_York"
Counts = dict[tuple[str, int, int], int]  # By key, start and end.


def count_windows(oriel: Path, folder: Path, queries: str) -> Counts:
    """What the last of the queries, over the flights, leaves in its column N."""
    flights = DATA_SETS[0]
    command = [str(oriel), "run", "-e", flights.statements + queries]
    command += ["-i", f"raw={folder / flights.file}"]
    lines = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    rows = map(json.loads, lines)
    return {(row["K"], row["WINDOWSTART"], row["WINDOWEND"]): row["N"] for row in rows}


def count_by_calendar(folder: Path, unit: str) -> Counts:
    """The same for each local DAY or MONTH, by Python's own time zones."""
    counts: Counter[tuple[str, int, int]] = Counter()
    with gzip.open(folder / DATA_SETS[0].file, "rt", encoding="utf-8") as file:
        for flight in csv.DictReader(file):
            moment = datetime.fromtimestamp(int(flight["sched_ms"]) / 1000, ZoneInfo(LOCAL_ZONE))
            start = moment.replace(hour=0, minute=0, second=0, fold=0)
            end = start + timedelta(days=1)
            if unit == "MONTH":
                start = start.replace(day=1)
                end = (start + timedelta(days=31)).replace(day=1)
            start_ms, end_ms = (int(bound.timestamp()) * 1000 for bound in (start, end))
            counts[flight["origin"], start_ms, end_ms] += 1
    return counts


def local_table(name: str, count: str, source: str, window: str, emit: str) -> str:
    return (
        f"CREATE TABLE {name} AS SELECT k, {count} AS n FROM {source} WINDOW TUMBLING "
        f"({window}, TIME ZONE '{LOCAL_ZONE}') GROUP BY k EMIT {emit};"
    )


def check_calendar(oriel: Path, folder: Path) -> Iterator[Check]:
    direct = {}
    for unit in ("DAY", "MONTH"):
        query = local_table("t", "COUNT(*)", "events", f"SIZE 1 {unit}, {AMPLE_GRACE}", "FINAL")
        direct[unit] = count_windows(oriel, folder, query)
        holds = direct[unit] == count_by_calendar(folder, unit)
        yield f"each local {unit} has Python's count", holds, f"{len(direct[unit])} windows"
    hours = {(end - start) // 3_600_000 for _, start, end in direct["DAY"]}
    yield "there are days of 23, 24 and 25 hours", hours == {23, 24, 25}, hours

    for inner, outer in itertools.product(("CHANGES", "FINAL"), repeat=2):
        queries = local_table("h", "COUNT(*)", "events", f"SIZE 1 HOUR, {AMPLE_GRACE}", inner)
        days = count_windows(
            oriel, folder, queries + local_table("t", "SUM(n)", "h", "SIZE 1 DAY", outer)
        )
        claim = f"hours with EMIT {inner} roll up to the days with EMIT {outer}"
        yield claim, days == direct["DAY"], f"{len(days)} windows"


# For each data set: its time, its key as SQL names it, and the same key as a path in a record.
UNDECLARED = {
    "Flights": ("sched_ms", "origin", "origin"),
    "Quakes": ("properties.time", "properties->net", "properties.net"),
}


def read_field(record: Any, path: str) -> Any:
    for name in path.split("."):
        record = record[name]
    return record


def count_by_day(path: Path, time: str, key: str) -> Counter[tuple[str, int]]:
    with gzip.open(path, "rt", encoding="utf-8") as file:
        records = csv.DictReader(file) if ".csv" in path.suffixes else map(json.loads, file)
        return Counter(
            (read_field(record, key), int(read_field(record, time)) // 86_400_000)
            for record in records
        )


def check_inference(oriel: Path, folder: Path, data: DataSet) -> Iterator[Check]:
    time, key, key_path = UNDECLARED[data.name]
    name, path = data.name.lower(), folder / data.file
    expected = count_by_day(path, time, key_path)
    query = (
        f"SELECT {key} AS k, WINDOWSTART / 86400000 AS d, COUNT(*) AS n FROM {name} "
        f"WINDOW TUMBLING (SIZE 1 DAY, {AMPLE_GRACE}) GROUP BY {key} EMIT FINAL"
    )
    infer = [str(oriel), "infer", f"{name}={path}", "--time", time]
    declared = subprocess.check_output(infer, encoding="utf-8")
    ways = {"with no CREATE": ["--time", time], "with what infer prints": ["-e", declared]}
    for way, arguments in ways.items():
        command = [str(oriel), "run", "--strict", "-i", f"{name}={path}", *arguments, "-e", query]
        lines = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
        found = {(row["K"], row["D"]): row["N"] for row in map(json.loads, lines)}
        yield f"each day has Python's count {way}", found == expected, f"{len(found)} windows"


def all_checks(oriel: Path, folder: Path, readme: str) -> Iterator[tuple[str, Check]]:
    for data, records in zip(DATA_SETS, map(to_count, table_row(readme, "Rows")), strict=True):
        for check in (
            *check_drops(oriel, folder, data, readme),
            *check_kinds(oriel, folder, data, records),
            *check_lateness(oriel, folder, data, readme),
            *check_inference(oriel, folder, data),
        ):
            yield data.name, check
    for check in check_calendar(oriel, folder):
        yield DATA_SETS[0].name, check


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("oriel", type=Path, help="the program under test")
    parser.add_argument("folder", type=Path, help="holds the data files and their README.md")
    args = parser.parse_args()
    readme = (args.folder / "README.md").read_text(encoding="utf-8")

    passed = failed = 0
    for name, (claim, holds, result) in all_checks(args.oriel, args.folder, readme):
        if holds:
            passed += 1
        else:
            failed += 1
            print(f"FAIL {name}: {claim}, but got {result}")
    print(f"{passed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
