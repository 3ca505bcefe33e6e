"""Rows as Protobuf messages, decoded with the classes that protoc makes of the header."""

import base64
import json

import pytest

from local_server import EARLIEST
from protoc_classes import Compiled

PROTOBUF = {"Accept": "application/vnd.ksql.v1+protobuf"}
SCRIPT = """
CREATE SOURCE TABLE rooms (room STRING PRIMARY KEY, c DECIMAL(4, 1), seen TIMESTAMP,
    doors MAP<STRING, STRUCT<open BOOLEAN>>, floors ARRAY<INT>)
  WITH (kafka_topic='rooms', value_format='JSON');
"""
ATTIC = {"c": -31.5, "seen": 1500, "doors": {"east": {"open": True}}, "floors": [3, -1]}
ATTIC_FIELDS = {
    "ROOM": "attic",
    "C": {"value": (-315).to_bytes(2, "big", signed=True), "precision": 3, "scale": 1},
    "SEEN": {"seconds": 1, "nanos": 500_000_000},
    "DOORS": [{"key": "east", "value": {"OPEN": True}}],
    "FLOORS": [3, -1],
}


@pytest.fixture
def ask(server):
    server.ksql(SCRIPT)
    changes = [("attic", ATTIC), ("hall", {}), ("hall", None)]
    server.produce("rooms", ({"key": key, "value": value} for key, value in changes))

    def ask(path, sql):
        body = {"ksql": sql, "sql": sql, "streamsProperties": EARLIEST, "properties": EARLIEST}
        status, reply = server.request("POST", path, body, PROTOBUF)
        return status, json.loads(reply)

    return ask


def test_pulled_and_pushed_rows_are_messages_of_the_headers_schema(ask, tmp_path):
    _, (header, pulled) = ask("/query", "SELECT * FROM rooms WHERE room = 'attic';")
    row = Compiled(tmp_path, header["header"]["protoSchema"]).message("ConnectDefault1")

    def encoded(**fields):
        return {"protobufBytes": base64.b64encode(row(**fields).SerializeToString()).decode()}

    assert row.FromString(base64.b64decode(pulled["row"]["protobufBytes"])) == row(**ATTIC_FIELDS)
    _, (pushed_header, *pushed) = ask("/query-stream", "SELECT * FROM rooms EMIT CHANGES LIMIT 3;")
    assert pushed_header["header"]["protoSchema"] == header["header"]["protoSchema"]
    assert pushed == [
        {"row": encoded(**ATTIC_FIELDS)},
        {"row": encoded(ROOM="hall")},
        {"row": encoded(ROOM="hall") | {"tombstone": True}},
        {"finalMessage": "Limit Reached"},
    ]


def test_columns_that_protobuf_cannot_hold_are_refused_before_any_row(ask):
    for sql in (
        "SELECT ARRAY[floors] AS grid FROM rooms WHERE room = 'cellar';",
        "SELECT ARRAY[floors] AS grid FROM rooms EMIT CHANGES;",
    ):
        status, error = ask("/query", sql)
        assert status == 400
        assert "column GRID: Protobuf has no ARRAY of ARRAY" in error["message"]
