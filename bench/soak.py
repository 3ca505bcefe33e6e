"""Runs `oriel server` on a real broker under a steady load, while queries and clients come and go.

After each round of them it samples the server's memory, threads and descriptors. The first quarter
of the run warms up. The exit code is 1 if the last quarter needs more than the second, if a
request fails, or if the server's count of the records is not what was sent.
"""

import argparse
import contextlib
import itertools
import json
import os
import re
import socket
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import report
from data import WORK
from local_kafka import Broker
from local_server import Server, eventually
from run import describe_machine, positive

KEYS = 1000
ARCHIVED_RECORDS = 20_000
RECORDS_PER_REQUEST = 200
REQUESTS_PER_SECOND = 4
REST_SECONDS = 2  # Before a sample, for the clients of what has ended to close.
MOST_MEMORY_GROWTH = 1.05
LEAST_SAMPLES = 12
LATEST = {"auto.offset.reset": "latest"}

# What reads from a topic's start fetches more ahead as that grows, up to a bound that this load
# would take long to reach. So such queries read `archive` and `users`, which stay as they are.
STANDING = """
CREATE STREAM archive (k INT KEY, ms INT)
  WITH (kafka_topic='archive', value_format='JSON', partitions=2);
CREATE TABLE users (k INT PRIMARY KEY, ms INT) WITH (kafka_topic='archive', value_format='JSON');
CREATE STREAM clicks (k INT KEY, page STRING, ms INT)
  WITH (kafka_topic='clicks', value_format='JSON', partitions=2);
CREATE STREAM slow AS SELECT * FROM clicks WHERE ms > 10;
CREATE TABLE totals AS SELECT k, COUNT(*) AS n FROM clicks GROUP BY k;
CREATE TABLE pages AS SELECT page, COUNT(*) AS n, MAX(ms) AS slowest FROM clicks
  WINDOW TUMBLING (SIZE 5 SECONDS, RETENTION 30 SECONDS, GRACE PERIOD 5 SECONDS) GROUP BY page;
"""

# Each round makes one of these under a new name, and drops it.
PASSING = [
    "TABLE {} AS SELECT k, SUM(ms) AS total FROM clicks"
    " WINDOW HOPPING (SIZE 4 SECONDS, ADVANCE BY 1 SECOND, GRACE PERIOD 1 SECOND) GROUP BY k",
    "TABLE {} AS SELECT page, COUNT_DISTINCT(k) AS n FROM clicks"
    " WINDOW SESSION (2 SECONDS, GRACE PERIOD 1 SECOND) GROUP BY page",
    "TABLE {} AS SELECT k, AVG(ms) AS mean FROM clicks"
    " WINDOW SLIDING (SIZE 1 SECOND, GRACE PERIOD 0 SECONDS) GROUP BY k EMIT FINAL",
    "STREAM {} AS SELECT a.k, a.page, b.ms FROM clicks a"
    " JOIN slow b WITHIN 1 SECOND GRACE PERIOD 1 SECOND ON a.k = b.k",
    "STREAM {} AS SELECT c.k, u.ms FROM clicks c JOIN users u ON c.k = u.k",
    "STREAM {} WITH (value_format='DELIMITED') AS SELECT * FROM clicks PARTITION BY page",
]


class SoakFailed(Exception):
    pass


class Sample(NamedTuple):
    megabytes: float  # Resident.
    threads: int
    descriptors: int  # Besides RocksDB's tables, which come and go with its compactions.


def take_sample(server: Server) -> Sample:
    folder = Path(f"/proc/{server.process.pid}")
    kilobytes = int(re.findall(r"VmRSS:\s*(\d+)", (folder / "status").read_text())[0])
    targets = (os.path.realpath(link) for link in (folder / "fd").iterdir())
    descriptors = sum(not target.endswith(".sst") for target in targets)
    return Sample(kilobytes / 1024, len(os.listdir(folder / "task")), descriptors)


def expect(holds: object, what: str) -> None:
    if not holds:
        raise SoakFailed(f"expected {what}")


def send_load(server: Server, stop: threading.Event) -> int:
    """How many records were acknowledged. Pages keep changing, so their state has to expire."""
    sent = 0
    while not stop.wait(1 / REQUESTS_PER_SECOND):
        now_ms = time.time_ns() // 1_000_000
        records = (
            {"key": n % KEYS, "value": {"page": f"/{n // 20}", "ms": n % 97}, "timestamp": now_ms}
            for n in range(sent, sent + RECORDS_PER_REQUEST)
        )
        server.produce("clicks", records)
        sent += RECORDS_PER_REQUEST
    return sent


@contextlib.contextmanager
def passing_query(server: Server, number: int) -> Iterator[None]:
    name, definition = f"passing_{number}", PASSING[number % len(PASSING)]
    reply = server.ksql(f"CREATE {definition.format(name)};", LATEST)
    query = reply[0]["commandStatus"]["queryId"]
    yield
    server.ksql(f"PAUSE {query}; RESUME {query};")
    with contextlib.closing(server.push(f"SELECT * FROM {name} EMIT CHANGES;")) as rows:
        rows.take(1)
    server.ksql(f"DROP {definition.split()[0]} {name} DELETE TOPIC;")


def push_queries(server: Server) -> None:
    """They end in each way: by their LIMIT, by request, and by the client's going away."""
    limited = server.push("SELECT * FROM clicks EMIT CHANGES LIMIT 5;", LATEST)
    closed = server.push("SELECT * FROM totals WHERE k = 7 EMIT CHANGES;", LATEST)
    counting = "SELECT k, COUNT(*) FROM clicks WINDOW TUMBLING (SIZE 1 SECOND) GROUP BY k"
    left = server.push(f"{counting} EMIT CHANGES;", LATEST)
    unread = server.push("SELECT * FROM archive EMIT CHANGES;")
    expect(len(list(limited)) == 5, "five rows of a push query")
    expect(closed.take(1)[0][0] == 7, "the row of one key")
    server.fetch("POST", "/close-query", {"queryId": closed.header["queryId"]})
    left.take(1)
    for query in (limited, closed, left, unread):
        query.close()


def pull_queries(server: Server) -> None:
    for key in range(0, KEYS, 50):
        expect(server.rows(f"SELECT k FROM totals WHERE k = {key};") == [[key]], f"key {key}")
    expect(server.rows("SELECT * FROM pages;"), "the recent windows")
    expect(len(server.rows("SELECT * FROM archive LIMIT 10;")) == 10, "ten records")


def other_requests(server: Server) -> None:
    for path in ("/info", "/healthcheck", "/metrics", "/clusterStatus", "/console"):
        server.fetch("GET", path)
    server.ksql("SHOW QUERIES; SHOW TOPICS; DESCRIBE totals EXTENDED;")
    server.fetch("POST", "/query", {"ksql": "PRINT archive FROM BEGINNING LIMIT 3;"})
    for sql in ("SELEKT;", "CREATE STREAM wrong AS SELECT missing FROM clicks;"):
        expect(server.request("POST", "/ksql", {"ksql": sql})[0] == 400, f"a refusal of {sql}")


def other_clients(server: Server) -> None:
    """One on HTTP/2, and some that leave part way: idle, in a head, a body and a WebSocket."""
    sql = json.dumps({"sql": "SELECT * FROM totals WHERE k = 1;"})
    curl = ["curl", "--silent", "--fail", "--noproxy", "*", "--http2-prior-knowledge"]
    subprocess.run(
        [*curl, "-d", sql, f"{server.url}/query-stream"], capture_output=True, check=True
    )
    push = quote(json.dumps({"ksql": "SELECT * FROM clicks EMIT CHANGES;"}))
    upgrade = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
    upgrade += f"Sec-WebSocket-Key: {'A' * 22}==\r\n"
    for start, reply in [
        ("", b""),
        ("GET /info HT", b""),
        ("POST /ksql HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{", b""),
        (f"GET /ws/query?request={push} HTTP/1.1\r\nHost: localhost\r\n{upgrade}\r\n", b" 101 "),
    ]:
        with socket.create_connection(("127.0.0.1", server.port), timeout=60) as client:
            client.sendall(start.encode())
            expect(not reply or reply in client.recv(4096), "a WebSocket")


def run_rounds(server: Server, minutes: int) -> list[Sample]:
    eventually(lambda: len(server.rows("SELECT k FROM totals;")) == KEYS)
    samples, began = [], time.monotonic()
    for number in itertools.count():
        with passing_query(server, number):
            for visit in (push_queries, pull_queries, other_requests, other_clients):
                visit(server)
        time.sleep(REST_SECONDS)
        samples.append(take_sample(server))
        seconds = time.monotonic() - began
        print("{:5.0f} s {:7.1f} MB {:4} threads {:4} descriptors".format(seconds, *samples[-1]))
        if seconds >= minutes * 60 and len(samples) >= LEAST_SAMPLES:
            break
    return samples


def soak(server: Server, minutes: int) -> list[Sample]:
    server.ksql(STANDING)
    archive = ({"key": n % KEYS, "value": {"ms": n}} for n in range(ARCHIVED_RECORDS))
    server.produce("archive", archive)
    stop = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        load = pool.submit(send_load, server, stop)
        try:
            samples = run_rounds(server, minutes)
        finally:
            stop.set()
    sent = load.result()
    eventually(lambda: sum(count for (count,) in server.rows("SELECT n FROM totals;")) == sent)
    print(f"\n{len(samples)} rounds; all {sent:,} records were counted once")
    return samples


def is_flat(samples: Sequence[Sample]) -> bool:
    """A sample may catch a client that is still closing, so counts are judged by their least."""
    size = len(samples) // 4
    quarters = [samples[size * number :][:size] for number in (1, 2)] + [samples[-size:]]
    memory = [statistics.median(sample.megabytes for sample in part) for part in quarters]
    threads = [min(sample.threads for sample in part) for part in quarters]
    descriptors = [min(sample.descriptors for sample in part) for part in quarters]
    lines: list[tuple[str, Sequence[float], bool]] = [
        ("Resident MB, median", memory, memory[-1] <= memory[0] * MOST_MEMORY_GROWTH),
        ("Threads, least", threads, threads[-1] <= threads[0]),
        ("Descriptors, least", descriptors, descriptors[-1] <= descriptors[0]),
    ]
    report.print_table(
        ["Quarter", "Second", "Third", "Last", "Verdict"],
        [
            [title, *(f"{round(figure, 1):g}" for figure in figures), "flat" if holds else "GROWS"]
            for title, figures, holds in lines
        ],
    )
    return all(holds for _, _, holds in lines)


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench --soak", description=__doc__)
    parser.add_argument("--minutes", type=positive, default=20)
    parser.add_argument("--no-broker", action="store_true", help="use the embedded log")
    args = parser.parse_args()
    print(describe_machine())
    # Each thread's heap would otherwise keep the most that it ever held, and hide what is in use.
    os.environ.setdefault("MIMALLOC_PAGE_RESET", "1")
    WORK.mkdir(parents=True, exist_ok=True)
    with contextlib.ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=WORK)))
        options = ["-Xcommit.interval.ms=500"]
        if not args.no_broker:
            options += ["--broker", stack.enter_context(Broker(scratch / "broker")).address]
        server = Server(scratch, *options)
        stack.callback(server.stop)
        stack.callback(lambda: print(f"\nThe server said:\n{server.log()}"))
        return 0 if is_flat(soak(server, args.minutes)) else 1


if __name__ == "__main__":
    sys.exit(main())
