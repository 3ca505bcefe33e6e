"""A server that meets a fault at any point keeps all that it has acknowledged."""

import contextlib
import http.client
import itertools
import json
import re

import pytest
from injection import sweep

from local_server import PATIENCE_S, RefusedError, eventually

SCRIPT = """
CREATE STREAM taps (gate INT KEY, n INT) WITH (kafka_topic='taps', value_format='JSON');
CREATE STREAM copy AS SELECT * FROM taps;
CREATE TABLE totals AS SELECT gate, COLLECT_LIST(n) AS ns FROM copy GROUP BY gate;
"""
GATES = 3
GREETING = r"is listening|\(out of memory\)"  # The second stands for what could not be printed.
CUT_OFF = (ConnectionError, http.client.HTTPException, RefusedError, json.JSONDecodeError)


def visit(server, numbers, acknowledged):
    """A request that a fault cuts off or refuses may or may not have had its effect."""
    for action in ("insert", "type", "produce", "pull"):
        n = next(numbers)
        with contextlib.suppress(*CUT_OFF):
            if action == "insert":
                server.ksql(f"INSERT INTO taps VALUES ({n % GATES}, {n});")
            elif action == "produce":
                server.produce("taps", [{"key": n % GATES, "value": {"n": n}}])
            elif action == "type":
                server.ksql(f"CREATE TYPE T{n} AS INT;")
            else:
                server.rows("SELECT * FROM totals WHERE gate = 0;")
            acknowledged[action].add(n)


def run_with(fault, server, numbers, acknowledged):
    server.launch(fault.variables)
    eventually(lambda: server.process.poll() is not None or re.search(GREETING, server.log()))
    visit(server, numbers, acknowledged)
    server.process.terminate()
    fault.check_ending(server.process.wait(PATIENCE_S), server.log())


def stored(server, topic):
    return [(record["key"], *record["value"].values()) for record in server.consume(topic)]


# With no memory at all, a server lets new connections wait until there is some.
@pytest.mark.parametrize(
    ("kind", "stride"),
    [("write", 7), ("disk", 9), ("pipe", 2), ("allocation", 101)],
)
def test_nothing_that_was_acknowledged_is_lost(server, tmp_path, kind, stride):
    server.ksql(SCRIPT, {"ksql.functions.collect_list.limit": -1})
    server.stop()
    numbers = itertools.count()
    acknowledged = {action: set() for action in ("insert", "type", "produce", "pull")}
    for fault in sweep(kind, tmp_path, stride):
        run_with(fault, server, numbers, acknowledged)

    server.start()
    taps = stored(server, "taps")
    assert taps == sorted(set(taps), key=lambda tap: tap[1])
    assert {n for _, n in taps} >= acknowledged["insert"] | acknowledged["produce"] > set()
    assert set(server.ksql("SHOW TYPES;")[0]["types"]) >= {f"T{n}" for n in acknowledged["type"]}
    eventually(lambda: stored(server, "COPY") == taps)
    totals = [[gate, [n for k, n in taps if k == gate]] for gate in sorted({k for k, _ in taps})]
    eventually(lambda: sorted(server.rows("SELECT * FROM totals;")) == totals)
