"""The embedded registry: its REST API, its journal, and what statements do with it."""

import base64
import json

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorProto
from schemas import NESTED, ORDERS, call, columns, error_code, framed, record, refusal, register

PROTO = {"schemaType": "PROTOBUF", "schema": 'syntax = "proto3"; message Order { int32 qty = 1; }'}


def test_subjects_versions_and_ids(server):
    first, second = record("qty"), record("qty", "tax?")
    spaced = {"schema": json.dumps(json.loads(first["schema"]), indent=2)}
    added = [("b", first), ("b", second), ("b", first), ("a", spaced), ("c", PROTO)]
    assert [register(server, *each) for each in added] == [1, 2, 1, 1, 3]
    assert call(server, "GET", "/subjects") == ["a", "b", "c"]
    assert call(server, "GET", "/subjects/b/versions") == [1, 2]
    latest = call(server, "GET", "/subjects/b/versions/latest")
    assert (latest["subject"], latest["version"], latest["id"]) == ("b", 2, 2)
    assert call(server, "POST", "/subjects/b", second) == latest
    assert call(server, "GET", "/subjects/b/versions/1/schema") == json.loads(first["schema"])
    assert call(server, "GET", "/schemas/ids/3") == PROTO
    assert call(server, "GET", "/schemas/ids/1/subjects") == ["a", "b"]
    assert call(server, "GET", "/schemas/ids/2/versions") == [{"subject": "b", "version": 2}]
    assert [each["id"] for each in call(server, "GET", "/schemas?latestOnly=true")] == [1, 2, 3]
    assert sorted(call(server, "GET", "/schemas/types")) == ["AVRO", "JSON", "PROTOBUF"]

    serialized = call(server, "GET", "/schemas/ids/3?format=serialized")
    descriptor = FileDescriptorProto.FromString(base64.b64decode(serialized["schema"]))
    assert descriptor.message_type[0].field[0].name == "qty"
    assert call(server, "POST", "/subjects/c", serialized)["id"] == 3

    refused = [
        (40401, "GET", "/subjects/none/versions", None),
        (40402, "GET", "/subjects/b/versions/3", None),
        (40403, "GET", "/schemas/ids/4", None),
        (40403, "POST", "/subjects/a", second),
        (40408, "GET", "/config/b", None),
        (409, "POST", "/subjects/b/versions", record("qty", "other")),
        (409, "POST", "/subjects/b/versions", PROTO),
        (42201, "POST", "/subjects/d/versions", {"schema": "{"}),
        (42201, "POST", "/subjects/d/versions", {"schema": '"int"', "schemaType": "XML"}),
        (42201, "POST", "/subjects/d/versions", NESTED),
        (42202, "GET", "/subjects/b/versions/0", None),
        (42203, "PUT", "/config", {"compatibility": "SOME"}),
        (42205, "POST", "/subjects/d/versions", first | {"id": 9}),
        (42205, "POST", "/subjects/d/versions", first | {"ruleSet": {"domainRules": [{}]}}),
        (42208, "POST", "/subjects/%0A/versions", first),
        (400, "POST", "/subjects/d/versions", b"not JSON"),
        (404, "GET", "/nothing", None),
        (405, "PUT", "/subjects", None),
    ]
    assert [error_code(server, *each[1:]) for each in refused] == [each[0] for each in refused]
    assert call(server, "GET", "/subjects") == ["a", "b", "c"]


def test_each_level_of_compatibility(server):
    register(server, "s", record("a"))
    register(server, "s", record("a", "b?"))
    rivals = [record("a", "b"), record("a", "c"), record("b?"), record("a", "c?")]
    expected = {
        "NONE": [True, True, True, True],
        "BACKWARD": [True, False, True, True],
        "BACKWARD_TRANSITIVE": [False, False, True, True],
        "FORWARD": [True, True, False, True],
        "FULL": [True, False, False, True],
        "FULL_TRANSITIVE": [False, False, False, True],
    }
    for level, verdicts in expected.items():
        call(server, "PUT", "/config/s", {"compatibility": level})
        checks = [call(server, "POST", "/compatibility/subjects/s/versions", r) for r in rivals]
        assert [check["is_compatible"] for check in checks] == verdicts, level
    why = call(server, "POST", "/compatibility/subjects/s/versions/1?verbose=true", rivals[0])
    assert "version 1 of subject s" in why["messages"][0]
    call(server, "PUT", "/config", {"compatibility": "FORWARD"})
    call(server, "DELETE", "/config/s")
    assert call(server, "GET", "/config/s?defaultToGlobal=true")["compatibilityLevel"] == "FORWARD"


def test_references_and_deletes_survive_a_kill(server):
    part = "/subjects/a%2Fb%20c"
    register(server, "a%2Fb%20c", record("qty"))
    register(server, "sales", NESTED)
    register(server, "gone", record("x"))
    register(server, "gone", record("x", "y?"))
    call(server, "PUT", "/config/sales", {"compatibility": "FULL"})
    assert call(server, "GET", f"{part}/versions/1/referencedby") == [2]
    assert error_code(server, "DELETE", part) == 42206
    assert error_code(server, "DELETE", "/subjects/gone?permanent=true") == 40405
    assert error_code(server, "DELETE", "/subjects/gone/versions/2?permanent=true") == 40407
    assert call(server, "DELETE", "/subjects/gone/versions/latest") == 2
    assert error_code(server, "DELETE", "/subjects/gone/versions/2") == 40406
    assert call(server, "DELETE", "/subjects/gone") == [1]
    assert error_code(server, "DELETE", "/subjects/gone") == 40404
    assert call(server, "DELETE", "/subjects/gone/versions/2?permanent=true") == 2

    server.kill()
    server.start()
    assert call(server, "GET", "/subjects") == ["a/b c", "sales"]
    assert call(server, "GET", "/subjects?deleted=true") == ["a/b c", "gone", "sales"]
    assert call(server, "GET", "/schemas/ids/2") == NESTED
    assert call(server, "GET", "/config/sales") == {"compatibilityLevel": "FULL"}
    assert "schema" in call(server, "GET", "/schemas/ids/3")
    assert error_code(server, "GET", "/schemas/ids/4") == 40403
    assert register(server, "new", record("z")) == 5


def test_a_statement_keeps_the_schemas_that_it_was_run_with(server):
    register(server, "orders-value", record("qty"))
    register(server, "a%2Fb%20c", record("qty"))
    register(server, "sales-value", NESTED)
    server.ksql(
        f"""{ORDERS}
        CREATE STREAM sales WITH (kafka_topic='sales', value_format='AVRO');
        CREATE STREAM copy AS SELECT * FROM orders;
        CREATE STREAM old (n INT) WITH (kafka_topic='old', value_format='AVRO');
        DROP STREAM old DELETE TOPIC;"""
    )
    assert call(server, "GET", "/subjects?deletedOnly=true") == ["old-value"]
    newer = register(server, "orders-value", record("tax?", "qty"))
    register(server, "old-value", record("again"))
    call(server, "DELETE", "/subjects/COPY-value")
    before = call(server, "GET", "/schemas")

    server.kill()
    server.start()
    assert call(server, "GET", "/schemas") == before
    assert (columns(server, "orders"), columns(server, "sales")) == (["QTY"], ["SOLD"])
    server.produce("orders", [framed(1, 3), framed(newer, 9, 4), framed(99, 5)])
    assert server.rows("SELECT * FROM copy;") == [[3], [4]]


def test_a_script_that_is_refused_registers_nothing(server):
    declared = "CREATE STREAM a (n INT) WITH (kafka_topic='a', value_format='AVRO');"
    inferred = "CREATE STREAM b WITH (kafka_topic='a', value_format='AVRO');"
    script = declared + inferred + "INSERT INTO b VALUES (1); CREATE STREAM c AS SELECT n FROM b;"
    assert "NOPE" in refusal(server, script + "INSERT INTO b (nope) VALUES (1);")["message"]
    assert call(server, "GET", "/subjects?deleted=true") == []

    register(server, "C-value", {"schema": '"string"'})
    assert "not BACKWARD compatible" in refusal(server, script)["message"]
    assert call(server, "GET", "/subjects") == ["C-value"]

    call(server, "DELETE", "/subjects/C-value")
    server.ksql(script)
    assert server.rows("SELECT * FROM c;") == [[1]]
    again = "DROP STREAM c DELETE TOPIC; CREATE STREAM c AS SELECT 'text' AS n FROM b;"
    server.ksql(again)
    assert call(server, "GET", "/subjects/C-value/versions") == [3]


def test_assert_schema(server):
    waiting = server.send("POST", "/ksql", {"ksql": "ASSERT SCHEMA ID 1 TIMEOUT 1 MINUTE;"})
    server.ksql("ASSERT NOT EXISTS SCHEMA SUBJECT 'orders-value';")
    register(server, "orders-value", record("qty"))
    (entity,) = json.loads(waiting.getresponse().read())
    waiting.close()
    expected = {"@type": "assert_schema", "subject": None, "id": 1, "exists": True}
    assert expected.items() <= entity.items()
    server.ksql("ASSERT SCHEMA SUBJECT 'orders-value' ID 1; ASSERT NOT EXISTS SCHEMA ID 2;")
    error = refusal(server, "ASSERT SCHEMA SUBJECT 'other' ID 1 TIMEOUT 1 MILLISECOND;")
    assert error["error_code"] == 41700
    assert error["message"] == "there is no schema under subject other with id 1"
    assert "SUBJECT" in refusal(server, "ASSERT SCHEMA;")["message"]


def test_a_registry_that_is_damaged_or_lost_is_not_trusted(server):
    register(server, "orders-value", record("qty"))
    server.ksql(ORDERS)
    server.stop()
    journal = server.data_dir / "registry/journal"
    journal.write_bytes(journal.read_bytes().replace(b"qty", b"qtx"))
    with pytest.raises(RuntimeError, match="journal is damaged at byte 32"):
        server.start()

    journal.unlink()
    server.start()
    assert columns(server, "orders") == ["QTY"]
    assert "needs one registry" in server.log()
    assert error_code(server, "POST", "/subjects/x/versions", record("other")) == 503
    assert refusal(server, "CREATE STREAM copy AS SELECT * FROM orders;")["error_code"] == 50300
