"""Measures `oriel server` with no broker: look-ups, the time from an insert to its row, and rest.

The load comes from one other process on this machine. The exit code is 1 if a request fails or a
row is missing. A missed target is only reported.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import report
from local_server import ORIEL, Server
from run import describe_machine, positive
from workload import WORK

LOAD = Path(ORIEL).parent / "bench" / "server_load"
KEYS = 100_000
INSERT_RATE = 10_000
PUSH_QUERIES = 100
REST_SECONDS = 10

LEAST_LOOKUPS = 20_000
MOST_P99_MS = 10
MOST_IDLE_MEGABYTES = 40

SCRIPT = """
CREATE STREAM ticks (k INT KEY, due BIGINT) WITH (kafka_topic='ticks', value_format='JSON');
CREATE TABLE latest AS SELECT k, COUNT(*) AS n, MAX(due) AS due FROM ticks
  WINDOW TUMBLING (SIZE 1 MINUTE, RETENTION 1 HOUR, GRACE PERIOD 10 SECONDS) GROUP BY k;
"""

# Each with how many of the queries get the row of an insert.
PUSHES = {
    "A key each, of the stream": ("SELECT due FROM ticks WHERE k = # EMIT CHANGES;", 1),
    "A key each, of a windowed table": ("SELECT due FROM latest WHERE k = # EMIT CHANGES;", 1),
    "Every row of the stream": ("SELECT due FROM ticks EMIT CHANGES;", PUSH_QUERIES),
}


@dataclass(frozen=True)
class Seen:
    count: int
    errors: int
    median_ms: float
    p99_ms: float


def load(server: Server, seconds: int, *arguments: object) -> Seen:
    command = [str(part) for part in (LOAD, server.port, seconds, *arguments)]
    return Seen(**json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout))


def verdict(holds: bool) -> str:
    return "met" if holds else "MISSED"


def cpu_seconds(server: Server) -> float:
    threads = Path(f"/proc/{server.process.pid}/task").iterdir()
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in threads) / 1e9


def measure_rest(server: Server) -> None:
    time.sleep(1)
    before = cpu_seconds(server)
    time.sleep(REST_SECONDS)
    share = (cpu_seconds(server) - before) / REST_SECONDS
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    megabytes = int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) / 1024
    row = ["With a windowed table", f"{megabytes:.1f}", f"{share:.4%}"]
    row.append(verdict(megabytes < MOST_IDLE_MEGABYTES))
    report.print_table(["At rest", "Resident MB", "Of a core", "Target"], [row])


def measure_lookups(server: Server, seconds: int, repetitions: int) -> bool:
    server.produce("ticks", ({"key": key, "value": {"due": 0}} for key in range(KEYS)))
    body = json.dumps({"sql": "SELECT k, WINDOWSTART, n FROM latest WHERE k = #;"})
    lookups, infos = [], []
    for _ in range(repetitions):
        lookups.append(load(server, seconds, "requests", "/query-stream", body, KEYS))
        infos.append(load(server, seconds, "requests", "/info", "", 1))
    rate, floor = (statistics.median(s.count for s in all) / seconds for all in (lookups, infos))
    p99_ms = statistics.median(seen.p99_ms for seen in lookups)
    errors = sum(seen.errors for seen in lookups + infos)
    row = [f"{KEYS:,} keys", f"{rate:,.0f}", f"{rate / floor:.2f}", f"{p99_ms:.2f}", str(errors)]
    titles = ["Look-ups", "A second", "Against GET /info", "99% ms", "Errors", "Target"]
    report.print_table(titles, [[*row, verdict(rate >= LEAST_LOOKUPS)]])
    return errors == 0


def measure_pushes(server: Server, seconds: int, repetitions: int) -> bool:
    rows, all_came = [], True
    for title, (sql, fan_out) in PUSHES.items():
        body = json.dumps({"sql": sql, "properties": {"auto.offset.reset": "latest"}})
        runs = [load(server, seconds, "pushes", body, INSERT_RATE) for _ in range(repetitions)]
        faults = sum(s.errors + abs(s.count - seconds * INSERT_RATE * fan_out) for s in runs)
        all_came &= faults == 0
        median_ms = statistics.median(seen.median_ms for seen in runs)
        p99_ms = statistics.median(seen.p99_ms for seen in runs)
        figures = [f"{INSERT_RATE * fan_out:,}", f"{median_ms:.2f}", f"{p99_ms:.2f}", str(faults)]
        rows.append([title, *figures, verdict(p99_ms < MOST_P99_MS)])
    title = f"{PUSH_QUERIES} push queries, {INSERT_RATE:,} inserts a second"
    report.print_table([title, "Rows a second", "Median ms", "99% ms", "Errors", "Target"], rows)
    return all_came


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench --server", description=__doc__)
    parser.add_argument("--seconds", type=positive, default=5, help="of each run")
    parser.add_argument("--repetitions", type=positive, default=3, help="to take the median of")
    args = parser.parse_args()
    print(describe_machine(), flush=True)
    WORK.mkdir(parents=True, exist_ok=True)
    os.sync()
    with tempfile.TemporaryDirectory(dir=WORK) as scratch:
        server = Server(Path(scratch))
        try:
            server.ksql(SCRIPT)
            measure_rest(server)
            is_right = measure_lookups(server, args.seconds, args.repetitions)
            is_right &= measure_pushes(server, args.seconds, args.repetitions)
        finally:
            server.stop()
    return 0 if is_right else 1


if __name__ == "__main__":
    sys.exit(main())
