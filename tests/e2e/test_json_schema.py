"""JSON_SR with schemas that others wrote. The `jsonschema` library judges what is written."""

import base64
import json
import struct

import jsonschema
import pytest
from harness import write

FRAME = struct.pack(">bi", 0, 7)
BRANCH = "io.confluent.connect.json.OneOf.field."
POINT = {"type": "object", "properties": {"x": {"type": "number"}}, "required": ["x"]}
ORDER = {
    "$defs": {"point": POINT, "named": {"properties": {"name": {"type": "string"}}}},
    "allOf": [{"$ref": "#/$defs/named"}],
    "type": "object",
    "properties": {
        "id": {"type": "integer"},
        "state": {"enum": ["new", "paid"], "default": "new"},
        "path": {"type": ["array", "null"], "items": {"$ref": "#/$defs/point"}},
        "rates": {"type": "object", "connect.type": "map", "additionalProperties": POINT},
        "payment": {"oneOf": [{"type": "null"}, {"type": "string"}, {"$ref": "#/$defs/point"}]},
    },
    "required": ["id"],
}
TOPIC = {"name": "orders", "valueFormat": "JSON_SR", "valueSchemaId": 7, "valueSchema": ORDER}
SCRIPT = """
CREATE STREAM orders WITH (kafka_topic='orders', value_format='JSON_SR', value_schema_id=7);
CREATE STREAM shown WITH (value_format='JSON') AS SELECT * FROM orders;
CREATE STREAM out WITH (value_schema_id=7) AS SELECT * FROM orders;
CREATE STREAM raw (bytes BYTES) WITH (kafka_topic='OUT', value_format='KAFKA');
CREATE STREAM bytes WITH (value_format='JSON') AS SELECT * FROM raw;
"""
DOCUMENTS = [
    {"id": 1},
    {"id": 2, "name": 'é"', "state": "paid", "path": [{"x": 1.5}], "payment": "card"},
    {"id": 3, "path": None, "rates": {"eur": {"x": 2.0}}, "payment": {"x": 0.5}},
]


@pytest.fixture
def run(oriel):
    """Feeds the topic `orders` with these documents, and gives the values that each topic gets."""

    def run(script, documents, topic):
        payloads = [FRAME + json.dumps(document).encode() for document in documents]
        values = [{"base64": base64.b64encode(payload).decode()} for payload in payloads]
        inputs = [{"topic": "orders", "value": value} for value in values]
        write("test.sql", script)
        write("input.json", json.dumps({"inputs": inputs, "topics": [topic]}))
        written = {}
        for line in oriel("test", "-s", "test.sql", "-i", "input.json").stdout.splitlines():
            one = json.loads(line)
            written.setdefault(one["topic"], []).append(one["value"])
        return written

    return run


def test_references_defaults_and_unions_are_read(run):
    empty = dict.fromkeys(["name", "path", "rates", "payment"]) | {"state": "new"}
    assert run(SCRIPT, DOCUMENTS, TOPIC)["SHOWN"] == [
        empty | DOCUMENTS[0],
        empty | DOCUMENTS[1] | {"payment": {BRANCH + "0": "card", BRANCH + "1": None}},
        empty | DOCUMENTS[2] | {"payment": {BRANCH + "0": None, BRANCH + "1": {"x": 0.5}}},
    ]


def test_what_is_written_is_valid(run):
    payloads = [base64.b64decode(row["BYTES"]) for row in run(SCRIPT, DOCUMENTS, TOPIC)["BYTES"]]
    written = [json.loads(payload.removeprefix(FRAME)) for payload in payloads]
    for document in written:
        jsonschema.validate(document, ORDER)
    filled = {"state": "new", "path": None, "payment": None}
    assert written == [filled | document for document in DOCUMENTS]


def test_a_reference_may_be_to_another_subject(run):
    schema = {"properties": {"at": {"$ref": "shapes.json#/definitions/a~1point"}}}
    shapes = {"definitions": {"a/point": {"$ref": "#/definitions/point"}, "point": POINT}}
    topic = TOPIC | {
        "valueSchema": schema,
        "valueSchemaReferences": [{"name": "shapes.json", "format": "JSON_SR", "schema": shapes}],
    }
    assert run(SCRIPT, [{"at": {"x": 1.5, "y": 2}}], topic)["SHOWN"] == [{"at": {"x": 1.5}}]
