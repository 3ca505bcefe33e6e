"""POST /inserts-stream."""

import json

import httpx
import pytest
from raw_clients import Http2

SCRIPT = """
CREATE STREAM s (k INT KEY, d DECIMAL(4, 1), t TIMESTAMP, b BYTES, `lower` STRING,
                 m MAP<STRING, ARRAY<BIGINT>>, p STRUCT<x DOUBLE, y BOOLEAN>)
  WITH (kafka_topic='s', value_format='JSON');
CREATE TABLE w AS SELECT k, COUNT(*) FROM s WINDOW TUMBLING (SIZE 1 DAY) GROUP BY k;
"""


@pytest.fixture
def insert(server):
    server.ksql(SCRIPT)
    with httpx.Client(http1=False, http2=True, trust_env=False, timeout=60) as client:

        def send(*lines, **headers):
            body = "\n".join(json.dumps(line) for line in lines)
            return client.post(f"{server.url}/inserts-stream", content=body, headers=headers)

        yield send


def lines_of(reply):
    return [json.loads(line) for line in reply.text.splitlines()]


def test_values_are_converted(server, insert):
    row = {"k": 1, "D": "1.25", "t": "2031-04-05T06:07:08+01:00", "b": "YQ==", "`lower`": "é"}
    row |= {"m": {"a": [1, None]}, "p": {"x": 2, "Y": True}, "unknown": 0}
    assert insert({"target": "s"}, row, {"k": 2}, accept="application/json").json() == [
        {"status": "ok", "seq": 0},
        {"status": "ok", "seq": 1},
    ]
    assert server.rows("SELECT * FROM s;") == [
        [1, 1.3, "2031-04-05T05:07:08.000", "YQ==", "é", {"a": [1, None]}, {"X": 2, "Y": True}],
        [2, *[None] * 6],
    ]


def test_the_first_bad_row_ends_the_reply(server, insert):
    bad_rows = {
        "key column K needs a value": {"d": 1},
        "column K: 1.5 is no INTEGER": {"k": 1.5},
        "column K": {"k": 2**31},
        "column D": {"k": 1, "d": 1000},
        "column P: 1 is no BOOLEAN": {"k": 1, "p": {"y": 1}},
        "must be a JSON object": [1],
    }
    for cause, row in bad_rows.items():
        ok, error = lines_of(insert({"target": "s"}, {"k": 0}, row, {"k": 9}))
        assert ok == {"status": "ok", "seq": 0}
        assert (error["status"], error["seq"], error["error_code"]) == ("error", 1, 40000)
        assert cause in error["message"]
    assert server.rows("SELECT k FROM s;") == [[0]] * len(bad_rows)


def test_refusals(server, insert):
    for arguments, code in [({"target": "nope"}, 40001), ({"target": "w"}, 40001), ({}, 40000)]:
        reply = insert(arguments, {"k": 1})
        assert (reply.status_code, reply.json()["error_code"]) == (400, code)
    assert insert().status_code == 400
    assert json.loads(server.request("POST", "/inserts-stream", b"")[1])["error_code"] == 40004


def test_many_rows_keep_their_order(server, insert):
    count = 5000
    acknowledged = lines_of(insert({"target": "s"}, *({"k": k} for k in range(count))))
    assert acknowledged == [{"status": "ok", "seq": k} for k in range(count)]
    assert server.rows("SELECT k FROM s;") == [[k] for k in range(count)]


def test_rows_follow_a_target_that_is_made_anew(server):
    server.ksql("CREATE STREAM s (a INT) WITH (kafka_topic='old', value_format='JSON');")
    with Http2(server) as client:
        stream = client.open("POST", "/inserts-stream")
        client.send(stream, b'{"target":"s"}\n{"a":1}\n')
        client.read_pieces(stream, 1)
        server.ksql(
            "DROP STREAM s; CREATE STREAM s (b INT) WITH (kafka_topic='new', value_format='JSON');"
        )
        client.send(stream, b'{"b":2}\n')
        client.read_pieces(stream, 2)
    assert (len(server.consume("old")), server.rows("SELECT * FROM s;")) == (1, [[2]])
