"""The table of engines. Each runs a workload on some files, and writes its rows as JSON Lines."""

import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import flink_peer
import oriel_sql
from data import BENCH, BUILD, WORK
from kafka import STREAMS_SET_UPS, Cluster
from measure import LARGE_HEAP, ORIEL, PEERS, SMALL_HEAP, Cost, measure, measure_peer
from workload import Inputs, Workload

PUSHED = BUILD / "release/bench/pushed"
SIMDJSON = PEERS / "simdjson_tumbling"
COUNTS = ("ORDER_ZIPCODE", "WINDOWSTART", "ORDER_COUNT")


@dataclass(frozen=True)
class Engine:
    family: str  # A target is held against the best of a family's set-ups.
    run: Callable[[Workload, Inputs, Path], Cost]
    is_repeated: bool = True  # The others are too slow to start for that.
    only_columns: tuple[str, ...] = ()  # If it does not compute them all.


def oriel_command(workload: Workload, inputs: Inputs, threads: int = 1) -> list[str | Path]:
    """The script stays in build/bench, for a profiler."""
    script = WORK / f"{workload.name}.sql"
    script.write_text(oriel_sql.on_files(workload), encoding="utf-8")
    command: list[str | Path] = [ORIEL, "run", script, "--format", "json"]
    command += ["--threads", str(threads), "--strict"]
    for stream, path in inputs.items():
        command += ["-i", f"{stream}={path}"]
    return command


def run_oriel(workload: Workload, inputs: Inputs, output: Path, threads: int = 1) -> Cost:
    return measure(oriel_command(workload, inputs, threads), output)


def run_durably(workload: Workload, inputs: Inputs, output: Path) -> Cost:
    """With a new data directory. Only a file that -o names is synced, so it gets one."""
    with tempfile.TemporaryDirectory(dir=output.parent) as scratch:
        options: list[str | Path] = ["--data-dir", Path(scratch, "data"), "-o", output]
        return measure([*oriel_command(workload, inputs), *options])


def run_pushed(_: Workload, inputs: Inputs, output: Path, form: str) -> Cost:
    """The CPU time is what the library takes to count the orders, once they are decoded."""
    with tempfile.NamedTemporaryFile("r") as time_file:
        cost = measure([PUSHED, form, inputs["orders"], time_file.name], output)
        return replace(cost, cpu_seconds=float(time_file.read()))


def run_duckdb(workload: Workload, inputs: Inputs, output: Path) -> Cost:
    program = [sys.executable, str(BENCH / "duckdb_peer.py")]
    return measure_peer([*program, workload.name, output, *inputs.values()])


def run_simdjson(_: Workload, inputs: Inputs, output: Path) -> Cost:
    return measure([SIMDJSON, inputs["orders"]], output)


def flink(settings: dict[str, str], java_options: tuple[str, ...]) -> Engine:
    run = partial(flink_peer.run, settings=settings, java_options=java_options)
    return Engine("Flink", run, is_repeated=False)


ON_FILES = {
    "oriel": Engine("Oriel", run_oriel),
    "oriel-2-threads": Engine("Two threads", partial(run_oriel, threads=2)),
    "oriel-durable": Engine("Durable", run_durably),
    "pushed-records": Engine("Pushed", partial(run_pushed, form="records"), only_columns=COUNTS),
    "pushed-rows": Engine("Pushed", partial(run_pushed, form="rows"), only_columns=COUNTS),
    "duckdb": Engine("DuckDB", run_duckdb),
    "simdjson": Engine("simdjson", run_simdjson),
    "flink": flink(flink_peer.TUNED, LARGE_HEAP),
    "flink-batch": flink(flink_peer.BATCH, LARGE_HEAP),
    "flink-defaults": flink({}, ()),
    "flink-small": flink({"pipeline.object-reuse": "true"}, SMALL_HEAP),
}


def on_kafka(cluster: Cluster) -> dict[str, Engine]:
    engines = {"oriel": Engine("Oriel", cluster.run_oriel, is_repeated=False)}
    for name, set_up in STREAMS_SET_UPS.items():
        run = partial(cluster.run_streams, set_up=set_up)
        engines[f"streams-{name}"] = Engine("Kafka Streams", run, is_repeated=False)
    return engines
