"""POST /ksql and the small endpoints."""

import json
import subprocess
import threading

import pytest

from local_server import ORIEL, RefusedError, eventually

TEMPS = """CREATE STREAM temps (room STRING KEY, c DECIMAL(4, 1))
    WITH (kafka_topic='temps', value_format='JSON');"""
HOT = "CREATE STREAM hot AS SELECT * FROM temps WHERE c > 30;"


def refusal(server, sql, **more):
    with pytest.raises(RefusedError) as caught:
        server.ksql(sql, **more)
    return caught.value.error


def get(server, path):
    return json.loads(server.fetch("GET", path))


def states(server):
    return {q["id"]: q["state"] for q in server.ksql("SHOW QUERIES;")[0]["queries"]}


def test_commands_are_named_and_numbered(server):
    stream, hot = server.ksql(TEMPS + HOT)
    assert stream["commandId"] == "stream/`TEMPS`/create"
    assert stream["commandStatus"]["message"] == "Stream created"
    assert hot["commandStatus"] == {
        "status": "SUCCESS",
        "message": "Created query with ID CSAS_HOT_1",
        "queryId": "CSAS_HOT_1",
    }
    assert hot["commandSequenceNumber"] == stream["commandSequenceNumber"] + 1
    assert get(server, "/status/stream/%60HOT%60/create") == hot["commandStatus"]

    dropped, absent = server.ksql("DROP STREAM hot; DROP STREAM IF EXISTS hot;")
    assert dropped["commandStatus"]["message"] == "Source `HOT` (topic: HOT) was dropped."
    assert absent["commandStatus"]["message"] == "Source `HOT` does not exist."
    assert get(server, "/status")["commandStatuses"] == {
        "stream/`TEMPS`/create": "SUCCESS",
        "stream/`HOT`/create": "SUCCESS",
        "stream/HOT/drop": "SUCCESS",
    }
    (again,) = server.ksql(TEMPS.replace("temps (", "IF NOT EXISTS temps ("))
    assert again["@type"] == "warning_entity"
    assert again["message"].startswith("Cannot add stream `TEMPS`")


def test_one_invalid_statement_keeps_all_from_running(server):
    error = refusal(server, f"{TEMPS}\nINSERT INTO temps VALUES ('attic', 1);\n  DROP TABLE nope;")
    assert next(iter(error)) == "@type"
    assert (error["@type"], error["error_code"]) == ("statement_error", 40001)
    assert error["message"].startswith("line 4:14: there is no stream or table named NOPE")
    assert error["statementText"] == "DROP TABLE nope;"
    assert [s["name"] for s in server.ksql("SHOW STREAMS;")[0]["streams"]] == [
        "KSQL_PROCESSING_LOG"
    ]
    assert server.request("GET", "/topics/temps")[0] == 404
    assert refusal(server, "SELECT * FROM KSQL_PROCESSING_LOG;")["error_code"] == 40002


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"{", "the request is not JSON"),
        (b"[]", "must be a JSON object"),
        ({}, 'needs "ksql"'),
        ({"ksql": 1}, '"ksql" must be a string'),
        ({"ksql": "", "streamsProperties": {"auto.ofset.reset": 1}}, "mean auto.offset.reset"),
        ({"ksql": "", "streamsProperties": {"auto.offset.reset": 1}}, "'earliest' or 'latest'"),
    ],
)
def test_malformed_requests(server, body, cause):
    status, reply = server.request("POST", "/ksql", body)
    assert (status, json.loads(reply)["error_code"]) == (400, 40000)
    assert cause in json.loads(reply)["message"]


def test_settings_and_variables_last_for_one_request(server):
    script = """SET 'ksql.persistence.default.format.value'='DELIMITED'; DEFINE kind = 'INT';
        CREATE STREAM ${name} (n ${kind}) WITH (kafka_topic='numbers'); SHOW VARIABLES;"""
    body = {"ksql": script, "sessionVariables": {"name": "numbers"}}
    _, variables = json.loads(server.fetch("POST", "/ksql", body))
    assert [v["name"] for v in variables["variables"]] == ["NAME", "KIND"]
    assert server.ksql("SHOW VARIABLES;")[0]["variables"] == []

    server.stop()
    server.start()
    source = server.ksql("DESCRIBE numbers;")[0]["sourceDescription"]
    assert (source["valueFormat"], source["fields"][0]["schema"]["type"]) == (
        "DELIMITED",
        "INTEGER",
    )


def test_a_statement_keeps_its_meaning_when_the_server_is_configured_anew(start_server):
    server = start_server("-X", "ksql.persistence.default.format.value=JSON")
    server.ksql(
        "CREATE STREAM s (n INT) WITH (kafka_topic='s'); CREATE STREAM t AS SELECT * FROM s;"
    )
    server.stop()
    server.options = ["-X", "ksql.output.topic.name.prefix=new-"]
    server.start()
    server.ksql("CREATE STREAM u AS SELECT * FROM s;")
    streams = server.ksql("SHOW STREAMS;")[0]["streams"][1:]
    assert [(s["topic"], s["valueFormat"]) for s in streams] == [
        ("s", "JSON"),
        ("T", "JSON"),
        ("new-U", "JSON"),
    ]


def test_descriptions(server):
    server.ksql(TEMPS + HOT + "CREATE TYPE pair AS STRUCT<a INT, b ARRAY<STRING>>;")
    source = server.ksql("DESCRIBE temps EXTENDED;")[0]["sourceDescription"]
    plain = {"fields": None, "memberSchema": None}
    assert source["fields"] == [
        {"name": "ROOM", "schema": {"type": "STRING", **plain}, "type": "KEY"},
        {
            "name": "C",
            "schema": {"type": "DECIMAL", **plain, "parameters": {"precision": 4, "scale": 1}},
        },
    ]
    assert source["sourceConstraints"] == ["HOT"]
    assert [(q["id"], q["sinks"]) for q in source["readQueries"]] == [("CSAS_HOT_1", ["HOT"])]

    running = server.ksql("EXPLAIN csas_hot_1;")[0]["queryDescription"]
    assert (running["sources"], running["state"]) == (["TEMPS"], "RUNNING")
    assert running["overriddenProperties"] == {"auto.offset.reset": "earliest"}
    proposed = server.ksql("EXPLAIN SELECT c FROM temps EMIT CHANGES;")[0]["queryDescription"]
    assert (proposed["queryType"], proposed["fields"][0]["name"]) == ("PUSH", "C")

    pair = server.ksql("SHOW TYPES;")[0]["types"]["PAIR"]
    assert pair["fields"][1]["schema"]["memberSchema"]["type"] == "STRING"
    topics = server.ksql("SHOW TOPICS EXTENDED;")[0]["topics"]
    assert [(t["name"], t["consumerCount"]) for t in topics] == [
        ("HOT", 0),
        ("default_ksql_processing_log", 0),
        ("temps", 1),
    ]
    shown = server.ksql("SHOW PROPERTIES;")[0]
    assert shown["overwrittenProperties"] == ["auto.offset.reset"]
    assert {p["name"]: p["editable"] for p in shown["properties"]}["ksql.service.id"] is False


def test_every_function_is_described(server):
    functions = server.ksql("SHOW FUNCTIONS;")[0]["functions"]
    described = server.ksql("".join(f"DESCRIBE FUNCTION `{f['name']}`;" for f in functions))
    by_name = {entity["name"]: entity for entity in described}
    assert {f["name"]: f["type"] for f in functions} == {n: e["type"] for n, e in by_name.items()}
    (transform, *_) = by_name["TRANSFORM"]["functions"]
    assert transform["argumentTypes"] == ["ARRAY<T>", "(T) => U"]
    assert by_name["CONCAT_WS"]["functions"][0]["arguments"][-1]["isVariadic"]


def test_pause_resume_and_terminate(server):
    server.ksql(TEMPS + HOT + "PAUSE CSAS_HOT_1; INSERT INTO temps VALUES ('attic', 31);")
    server.stop()
    server.start()
    assert states(server) == {"CSAS_HOT_1": "PAUSED"}
    assert server.consume("HOT") == []
    server.ksql("RESUME ALL;")
    assert [r["key"] for r in eventually(lambda: server.consume("HOT"))] == ["attic"]
    assert "while query CSAS_HOT_1 reads it" in refusal(server, "DROP STREAM temps;")["message"]

    server.ksql("TERMINATE CSAS_HOT_1; INSERT INTO temps VALUES ('oven', 200);")
    assert states(server) == {}
    assert len(server.consume("HOT")) == 1
    assert "no running query" in refusal(server, "PAUSE CSAS_HOT_1;")["message"]


def test_a_query_starts_at_the_end_unless_told_otherwise(server):
    server.ksql(TEMPS + "INSERT INTO temps VALUES ('before', 40);")
    server.ksql(HOT + "PAUSE ALL; INSERT INTO temps VALUES ('after', 40); RESUME ALL;", {})
    assert [r["key"] for r in eventually(lambda: server.consume("HOT"))] == ["after"]


def test_a_replacement_must_be_able_to_take_the_state(server):
    table = "CREATE OR REPLACE TABLE t AS SELECT room, {} AS n FROM temps {} GROUP BY room;"
    server.ksql(TEMPS + table.format("COUNT(*)", "") + "INSERT INTO temps VALUES ('a', 1);")
    assert "lose its state" in refusal(server, table.format("COUNT(DISTINCT c)", ""))["message"]
    server.ksql(table.format("COUNT(*)", "WHERE c > 5"))
    server.produce("temps", [{"key": "a", "value": {"c": c}} for c in (2, 7)])
    assert server.rows("SELECT * FROM t;") == [["a", 2]]


def test_a_failing_query_is_shown_and_restarted_and_harms_no_other(server):
    server.ksql(TEMPS + HOT)
    strict = {"ksql.fail.on.deserialization.error": True}
    server.ksql("CREATE STREAM strict AS SELECT * FROM temps;", strict)
    server.produce(
        "temps", [{"key": "a", "value": {"c": "warm"}}, {"key": "b", "value": {"c": 40}}]
    )
    assert eventually(lambda: states(server) == {"CSAS_HOT_1": "RUNNING", "CSAS_STRICT_2": "ERROR"})
    assert [r["key"] for r in server.consume("HOT")] == ["b"]

    def errors():
        return server.ksql("EXPLAIN CSAS_STRICT_2;")[0]["queryDescription"]["queryErrors"]

    eventually(lambda: len(errors()) >= 2)
    assert "offset 0" in errors()[1]["errorMessage"]
    logged = server.rows(
        """SELECT logger, message->type, message->deserializationError->`topic`
           FROM ksql_processing_log LIMIT 2;"""
    )
    assert sorted(logged) == [
        ["processing.CSAS_HOT_1", 0, "temps"],
        ["processing.CSAS_STRICT_2", 4, None],
    ]


def test_assert_topic_waits_without_holding_others_up(server):
    assert refusal(server, "ASSERT TOPIC temps TIMEOUT 10 MILLISECONDS;")["error_code"] == 41700
    waiting = server.send("POST", "/ksql", {"ksql": "ASSERT TOPIC temps TIMEOUT 60 SECONDS;"})
    server.ksql(TEMPS)
    (entity,) = json.loads(waiting.getresponse().read())
    assert (entity["@type"], entity["exists"]) == ("assert_topic", True)
    wrong = "ASSERT TOPIC temps WITH (PARTITIONS=7) TIMEOUT 1 MILLISECOND;"
    assert "PARTITIONS=1" in refusal(server, wrong)["message"]


def test_a_request_can_wait_for_a_command(server):
    number = server.ksql(TEMPS)[0]["commandSequenceNumber"]
    body = {"ksql": "DESCRIBE hot;", "commandSequenceNumber": number + 1}
    waiting = server.send("POST", "/ksql", body)
    creator = threading.Thread(target=server.ksql, args=[HOT])
    creator.start()
    assert waiting.getresponse().status == 200
    creator.join()


def test_small_endpoints(server):
    info = get(server, "/info")["KsqlServerInfo"]
    assert (info["ksqlServiceId"], info["serverStatus"]) == ("default_", "RUNNING")
    clusters = get(server, "/v1/metadata/id")["scope"]["clusters"]
    assert clusters == {"kafka-cluster": info["kafkaClusterId"], "ksql-cluster": "default_"}
    assert get(server, "/v1/metadata")["version"] == info["version"]
    assert get(server, "/healthcheck")["isHealthy"] is True
    assert list(get(server, "/clusterStatus")["clusterStatus"]) == [f"127.0.0.1:{server.port}"]
    assert get(server, "/is_valid_property/auto.offset.reset") is True
    assert server.request("GET", "/is_valid_property/bootstrap.servers")[0] == 400
    assert server.request("GET", "/status/stream/NOPE/drop")[0] == 404
    assert server.request("GET", "/nope") == (404, b"Not Found")
    assert server.request("GET", "/ksql")[0] == 405
    assert server.send("GET", "/").getresponse().getheader("location") == "/info"


def test_a_file_of_queries(start_server, tmp_path):
    path = tmp_path / "queries.sql"
    counts = "CREATE TABLE counts AS SELECT room, COUNT(*) AS n FROM temps GROUP BY room;"
    path.write_text(TEMPS + counts)
    server = start_server("--queries-file", str(path))
    server.ksql("INSERT INTO temps VALUES ('attic', 31);")
    assert "file of queries" in refusal(server, HOT)["message"]

    server.stop()
    path.write_text(TEMPS + HOT + counts)
    server.start()
    server.produce("temps", [{"key": "attic", "value": {"c": 32}}])
    assert server.rows("SELECT * FROM counts;") == [["attic", 2]]
    assert (len(server.consume("COUNTS")), len(server.consume("HOT"))) == (2, 2)

    server.stop()
    path.write_text(TEMPS + counts.replace("COUNT(*)", "COUNT(DISTINCT c) * 10"))
    server.start()
    assert states(server) == {"CTAS_COUNTS_1": "ERROR"}
    assert "--reset COUNTS" in server.log()
    server.stop()
    server.options += ["--reset", "counts"]
    server.start()
    assert eventually(lambda: server.rows("SELECT * FROM counts;") == [["attic", 20]])


def test_a_fault_in_a_file_of_queries_is_shown_in_place(tmp_path):
    path = tmp_path / "queries.sql"
    path.write_text(f"{TEMPS}\nINSERT INTO temps VALUES ('attic', 31);")
    command = [ORIEL, "server", "--listen", "127.0.0.1:0", "--queries-file", path]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert "queries.sql:3:1" in done.stderr
    assert "run at every start" in done.stderr


def test_a_script_that_has_waited_goes_by_the_catalog_as_it_is_now(server):
    server.ksql(TEMPS)
    script = """DEFINE name = 'hot'; SET 'ksql.output.topic.name.prefix' = 'my-';
        CREATE TYPE begun AS INT; ASSERT TOPIC moved TIMEOUT 60 SECONDS;
        INSERT INTO temps VALUES ('attic', 31); CREATE STREAM ${name} AS SELECT * FROM temps;"""
    waiting = server.send("POST", "/ksql", {"ksql": script})
    eventually(lambda: server.ksql("SHOW TYPES;")[0]["types"])
    server.ksql("DROP STREAM temps;" + TEMPS.replace("'temps'", "'moved'"))
    assert waiting.getresponse().status == 200
    assert (server.consume("temps"), len(server.consume("moved"))) == ([], 1)
    assert server.ksql("DESCRIBE hot;")[0]["sourceDescription"]["topic"] == "my-HOT"


def test_a_script_has_limits(server):
    assert "at most 1000 statements" in refusal(server, TEMPS + "SHOW TYPES;" * 1000)["message"]
    assert "1048576 bytes of SQL" in refusal(server, TEMPS + " " * (1 << 20))["message"]
    body = {"ksql": "", "sessionVariables": {f"v{n}": n for n in range(1001)}}
    assert b"at most 1000 variables" in server.request("POST", "/ksql", body)[1]
    server.ksql(TEMPS + "INSERT INTO temps VALUES ('attic', 31);" * 1001)
    error = refusal(server, f"DEFINE wide = '{'x' * 900_000}';" + "SHOW VARIABLES;" * 100)
    assert ("the reply has passed" in error["message"], len(error["entities"])) == (True, 19)


def test_only_the_variables_that_a_statement_uses_are_stored(server):
    variables = {"topic": "'${inner}'", "inner": "temps", "topic2": "hunter2"}
    body = {"ksql": TEMPS.replace("'temps'", "${Topic}"), "sessionVariables": variables}
    server.fetch("POST", "/ksql", body)
    server.stop()
    stored = b"".join(path.read_bytes() for path in server.data_dir.rglob("*") if path.is_file())
    assert (b'"INNER":"temps"' in stored, b"hunter2" in stored) == (True, False)
    server.start()
    assert server.ksql("DESCRIBE temps;")[0]["sourceDescription"]["topic"] == "temps"
