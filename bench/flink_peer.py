"""Flink's side: a workload in its SQL, from files to files, in one process with one slot."""

import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from data import HOUR, MINUTE, SECOND, Columns
from measure import Cost, java_command, measure_peer
from workload import Inputs, Workload

# Not tuning, but what makes the job the same as the others'. State is on the heap by default.
ALWAYS = {"parallelism.default": "1", "table.local-time-zone": "UTC"}
LOOPBACK = {
    f"{service}.bind-{word}": "127.0.0.1"
    for service, word in (("rest", "address"), ("jobmanager", "host"), ("taskmanager", "host"))
}
TUNED = {
    "pipeline.object-reuse": "true",
    "table.optimizer.agg-phase-strategy": "ONE_PHASE",  # There is nothing to spread out.
    "taskmanager.memory.managed.size": "512m",
}
# Batch mode gives no row before the input ends, as DuckDB gives none.
BATCH = TUNED | {"execution.runtime-mode": "BATCH", "table.optimizer.agg-phase-strategy": "AUTO"}


def listed(columns: Columns) -> str:
    return ", ".join(f"`{name}` {kind}" for name, kind in columns.items())


def interval(milliseconds: int) -> str:
    """In the largest unit that fits, since a number has at most two digits."""
    units = {"HOUR": HOUR, "MINUTE": MINUTE, "SECOND": SECOND}
    unit = next(name for name, length in units.items() if milliseconds % length == 0)
    return f"INTERVAL '{milliseconds // units[unit]}' {unit}"


def in_file(path: Path, form: str) -> str:
    return f"WITH ('connector'='filesystem', 'path'='{path.as_uri()}', 'format'='{form}')"


def declaration(workload: Workload, stream: str, path: Path) -> str:
    """The watermark trails by the grace period, so that no record is late here either."""
    data = workload.data
    return f"""CREATE TABLE {stream} ({listed(workload.columns)},
        arrival AS PROCTIME(), event_time AS TO_TIMESTAMP_LTZ({data.time}, 3),
        WATERMARK FOR event_time AS event_time - {interval(data.grace_ms)}
    ) {in_file(path, "csv" if data.form == "csv" else "json")}"""


def select(workload: Workload) -> str:
    query, data = workload.query, workload.data
    size = interval(query.size_ms)
    if query.kind == "join":
        return f"""SELECT o.orderId, o.amount, p.amount FROM orders o JOIN payments p
            ON o.orderId = p.orderId
            AND p.event_time BETWEEN o.event_time - {size} AND o.event_time + {size}"""
    totals = ("COUNT(*)", f"SUM({data.amount})", f"MAX({data.time})")
    if query.emit == "CHANGES":  # A file takes no updates, and running totals are the same rows.
        return f"""SELECT {data.key}, opens, opens + {query.size_ms},
              {", ".join(f"{total} OVER so_far" for total in totals)}
            FROM (SELECT *, {data.time} - MOD({data.time}, {query.size_ms}) AS opens FROM orders)
            WINDOW so_far AS (PARTITION BY {data.key}, opens ORDER BY arrival
              ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW)"""
    time = "DESCRIPTOR(event_time)"
    windows = {
        "tumbling": f"TUMBLE(TABLE orders, {time}, {size})",
        "hopping": f"HOP(TABLE orders, {time}, {interval(query.advance_ms)}, {size})",
        "session": f"SESSION(TABLE orders PARTITION BY {data.key}, {time}, {size})",
    }[query.kind]
    gap_ms = query.size_ms if query.kind == "session" else 0  # Flink's session includes its gap.
    return f"""SELECT {data.key}, MILLIS(window_start), MILLIS(window_end) - {gap_ms},
          {", ".join(totals)}
        FROM TABLE({windows}) GROUP BY {data.key}, window_start, window_end"""


def write_script(workload: Workload, inputs: Inputs, sink: Path) -> Path:
    statements = [declaration(workload, stream, path) for stream, path in inputs.items()]
    statements += [
        f"CREATE TABLE answer ({listed(workload.result_columns)}) {in_file(sink, 'json')}",
        f"INSERT INTO answer {select(workload)}",
    ]
    script = sink.with_suffix(".sql")
    script.write_text(";\n".join(statements), encoding="utf-8")
    return script


def first_line(path: Path, folder: Path) -> Path:
    with path.open("rb") as file:
        (folder / path.name).write_bytes(file.readline())
    return folder / path.name


def run(
    workload: Workload,
    inputs: Inputs,
    output: Path,
    settings: Mapping[str, str],
    java_options: Sequence[str],
) -> Cost:
    with tempfile.TemporaryDirectory(dir=output.parent) as scratch:
        folder = Path(scratch)
        idle = {stream: first_line(path, folder) for stream, path in inputs.items()}
        passes = {"warm-up": inputs, "idle": idle, "timed": inputs}
        scripts = [write_script(workload, files, folder / name) for name, files in passes.items()]
        words = [f"{name}={value}" for name, value in {**ALWAYS, **LOOPBACK, **settings}.items()]
        java = java_command("Flink", [*java_options, f"-Djava.io.tmpdir={folder}"])
        cost = measure_peer([*java, *scripts, *words])
        with output.open("wb") as whole:
            for part in (folder / "timed").glob("part-*"):
                with part.open("rb") as file:
                    shutil.copyfileobj(file, whole)
    return cost
