"""The inputs: generated orders, and two public data sets."""

import gzip
import shutil
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

BENCH = Path(__file__).resolve().parent
BUILD = BENCH.parent / "build"
GENERATOR = BUILD / "release/bench/orders"
WORK = BUILD / "bench"  # Inputs stay here from run to run.
REAL_DATA = BENCH.parent.parent / "shared/data"

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE

Columns = dict[str, str]  # Types that every engine knows, by name.


@dataclass(frozen=True)
class Data:
    form: str  # json, shuffled or csv.
    columns: Columns  # All of them in CSV, where they go by position.
    key: str
    time: str
    amount: str
    grace_ms: int  # So long that no record is late.
    results: tuple[str, str, str] = ("EVENTS", "TOTAL", "LAST_TS")  # COUNT, SUM and MAX.
    parent: str | None = None  # The object that holds the columns, if they are nested.
    keys: int = 0  # Of generated orders.
    real_file: str | None = None


def orders(form: str = "json", keys: int = 1000, grace_ms: int = MINUTE) -> Data:
    columns = {"orderId": "BIGINT", "ts": "BIGINT", "order_zipcode": "STRING", "item": "STRING"}
    columns |= {"quantity": "INT", "amount": "DOUBLE", "customer": "STRING"}
    results = ("ORDER_COUNT", "REVENUE", "LAST_TS")
    return Data(form, columns, "order_zipcode", "ts", "amount", grace_ms, results, keys=keys)


FLIGHTS = Data(
    "csv",
    {"sched_ms": "BIGINT"}
    | dict.fromkeys(("dep_ms", "carrier", "flight", "tailnum", "origin", "dest"), "STRING")
    | dict.fromkeys(("dep_delay", "arr_delay", "air_time"), "STRING")
    | {"distance": "DOUBLE"},
    key="dest",
    time="sched_ms",
    amount="distance",
    grace_ms=24 * HOUR,
    real_file="nyc-flights-2013.csv.gz",
)
QUAKES = Data(
    "json",
    {"time": "BIGINT", "net": "STRING", "sig": "DOUBLE"},
    key="net",
    time="time",
    amount="sig",
    grace_ms=8 * 24 * HOUR,
    parent="properties",
    real_file="usgs-quakes-2018.jsonl.gz",
)


def generator_command(data: Data, count: int, seed: int) -> list[str]:
    return [str(GENERATOR), str(count), str(data.keys), str(seed), data.form]


def generated_file(data: Data, count: int, seed: int) -> Path:
    """It is made only if it is missing."""
    suffix = "csv" if data.form == "csv" else "jsonl"
    path = WORK / f"orders-{count}-{data.keys}-{seed}-{data.form}.{suffix}"
    if not path.exists():
        partial = path.with_suffix(".partial")  # An interrupted run must not leave a short file.
        with partial.open("wb") as file:
            subprocess.run(generator_command(data, count, seed), stdout=file, check=True)
        partial.rename(path)
    return path


def unpacked_file(data: Data) -> Path:
    """A real file as plain text, and without the header that Flink cannot skip."""
    assert data.real_file
    path = WORK / data.real_file.removesuffix(".gz")
    with gzip.open(REAL_DATA / data.real_file) as packed, path.open("wb") as plain:
        if data.form == "csv":
            packed.readline()
        shutil.copyfileobj(packed, plain)
    return path


def bring_into_cache(paths: Iterable[Path]) -> None:
    """Or the engine that runs first would pay for the disk."""
    for path in paths:
        count_lines(path)


def count_lines(path: Path) -> int:
    with path.open("rb") as file:
        return sum(piece.count(b"\n") for piece in iter(lambda: file.read(1 << 20), b""))
