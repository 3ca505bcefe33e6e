"""What the tests of the registry share: a few schemas, and calls of its REST API."""

import base64
import json
import struct

import pytest

from local_server import RefusedError

ORDERS = "CREATE STREAM orders WITH (kafka_topic='orders', value_format='AVRO');"
NESTED = {
    "schema": '{"type":"record","name":"Sale","fields":[{"name":"sold","type":"Order"}]}',
    "references": [{"name": "Order", "subject": "a/b c", "version": 1}],
}


def record(*fields):
    """Each field is an int, and one whose name ends in ? has a default."""
    members = [
        {"name": name.rstrip("?"), "type": "int"} | ({"default": 0} if "?" in name else {})
        for name in fields
    ]
    return {"schema": json.dumps({"type": "record", "name": "Order", "fields": members})}


def framed(schema_id, *numbers):
    """A record of small ints, as a line of /topics or of a .records file."""
    payload = struct.pack(">bi", 0, schema_id) + bytes(2 * number for number in numbers)
    return {"value": {"base64": base64.b64encode(payload).decode()}}


def call(server, method, path, body=None):
    return json.loads(server.fetch(method, f"/registry{path}", body))


def register(server, subject, schema):
    return call(server, "POST", f"/subjects/{subject}/versions", schema)["id"]


def error_code(server, method, path, body=None):
    status, reply = server.request(method, f"/registry{path}", body)
    code = json.loads(reply)["error_code"]
    assert str(code).startswith(str(status))
    return code


def refusal(server, sql):
    with pytest.raises(RefusedError) as refused:
        server.ksql(sql)
    return refused.value.error


def columns(server, source):
    fields = server.ksql(f"DESCRIBE {source};")[0]["sourceDescription"]["fields"]
    return [field["name"] for field in fields]
