"""A workload for a server's stored state. Run with a folder, it makes a fixture there."""

import random
import shutil
import sys
import tempfile
from pathlib import Path

from local_server import Server

FIXTURES = Path(__file__).resolve().parents[1] / "fixtures"
GATES = [f"g{number}" for number in range(5)]

SCRIPT = """
CREATE STREAM taps (gate STRING KEY, n INT, fare INT, note BYTES HEADER('note'))
  WITH (kafka_topic='taps', value_format='JSON', partitions=3);
CREATE SOURCE TABLE gates (name STRING PRIMARY KEY, zone INT)
  WITH (kafka_topic='gates', value_format='JSON');

CREATE STREAM paid AS SELECT gate, n, fare, note FROM taps WHERE fare > 0;
CREATE TABLE totals AS SELECT gate, COUNT(*) AS taps, SUM(fare) AS total FROM paid GROUP BY gate;
CREATE TABLE takings WITH (late_topic='missed') AS SELECT gate, SUM(fare) AS total FROM paid
  WINDOW TUMBLING (SIZE 2 SECONDS, GRACE PERIOD 0 SECONDS) GROUP BY gate EMIT FINAL;
CREATE TABLE peaks AS SELECT gate, MAX(fare) AS most FROM taps
  WINDOW HOPPING (SIZE 2 SECONDS, ADVANCE BY 1 SECOND, GRACE PERIOD 1 SECOND) GROUP BY gate;
CREATE TABLE sessions AS SELECT gate, COUNT(*) AS taps FROM taps
  WINDOW SESSION (700 MILLISECONDS, GRACE PERIOD 1 SECOND) GROUP BY gate;
CREATE STREAM zoned AS SELECT gate, n, zone FROM paid JOIN gates ON gate = name;
CREATE STREAM pairs AS SELECT a.gate, a.n AS one, b.n AS other FROM taps a
  JOIN paid b WITHIN 200 MILLISECONDS GRACE PERIOD 1 DAY ON a.gate = b.gate;
CREATE STREAM napping AS SELECT gate, n FROM taps;
"""
IN_ORDER = ("PAID", "TOTALS", "TAKINGS", "missed", "PEAKS", "SESSIONS", "ZONED", "NAPPING")


def tap(number):
    """Taps are a little out of order, so some are late."""
    draw = random.Random(number)
    return {
        "key": draw.choice(GATES),
        "value": {"n": number, "fare": draw.randrange(5)},
        "timestamp": 1000 + number * 100 - draw.randrange(600),
        "headers": [{"KEY": "note", "VALUE": draw.choice(["aGk=", "", None])}],
    }


def set_up(server):
    """Returns the id of the query that is there to be paused."""
    reply = server.ksql(SCRIPT)
    server.produce("gates", ({"key": gate, "value": {"zone": i}} for i, gate in enumerate(GATES)))
    return reply[-1]["commandStatus"]["queryId"]


def results(server):
    """Timing decides which side of a join of streams comes second, and finds a pair."""
    found = {topic: server.consume(topic) for topic in IN_ORDER}
    found["PAIRS"] = sorted(tuple(pair["value"].values()) for pair in server.consume("PAIRS"))
    for table in ("gates", "totals", "takings"):
        found[table] = sorted(server.rows(f"SELECT * FROM {table};"))
    return found


def unbroken_results(server, tap_count):
    set_up(server)
    server.produce("taps", map(tap, range(tap_count)))
    return results(server)


def make_fixture(folder):
    """Half is in RocksDB's tables, and half in its log, with a query paused in between."""
    with tempfile.TemporaryDirectory() as scratch:
        server = Server(Path(scratch))
        napping = set_up(server)
        server.produce("taps", map(tap, range(30)))
        server.ksql(f"PAUSE {napping};")
        server.stop()
        server.start()
        server.produce("taps", map(tap, range(30, 60)))
        server.kill()
        shutil.copytree(server.data_dir, folder, ignore=shutil.ignore_patterns("LOG*"))


if __name__ == "__main__":
    make_fixture(sys.argv[1])
