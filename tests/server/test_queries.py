"""Push queries, PRINT, the framings of rows, and /topics."""

import json
from urllib.parse import quote

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from local_server import EARLIEST, RefusedError, eventually

V1 = "application/vnd.ksql.v1+json"
DELIMITED = "application/vnd.ksqlapi.delimited.v1"

SCRIPT = """
CREATE SOURCE TABLE rooms (room STRING PRIMARY KEY, c DECIMAL(4, 1))
  WITH (kafka_topic='rooms', value_format='JSON');
CREATE STREAM temps (room STRING KEY, c DECIMAL(4, 1))
  WITH (kafka_topic='temps', value_format='JSON');
"""


@pytest.fixture
def rooms(server):
    server.ksql(SCRIPT)
    changes = [("attic", {"c": 31}), ("attic", None), ("hall", {"c": 18.5}), ("shed", {"c": 9})]
    server.produce("rooms", ({"key": key, "value": value} for key, value in changes))
    return server


def ask(server, path, sql, accept=None, **more):
    body = {"ksql": sql, "sql": sql, "streamsProperties": EARLIEST, "properties": EARLIEST, **more}
    status, reply = server.request("POST", path, body, {"Accept": accept} if accept else {})
    assert status == 200, reply
    return reply.decode()


def test_a_push_query_in_each_framing(rooms):
    sql = "SELECT * FROM rooms EMIT CHANGES LIMIT 3;"
    header, *rest = ask(rooms, "/query", sql).splitlines()
    assert header.startswith('[{"header":{"queryId":"transient_ROOMS_')
    assert header.endswith('"schema":"`ROOM` STRING, `C` DECIMAL(4, 1)"}},')
    assert rest == [
        '{"row":{"columns":["attic",31.0]}},',
        '{"row":{"columns":["attic",null],"tombstone":true}},',
        '{"row":{"columns":["hall",18.5]}},',
        '{"finalMessage":"Limit Reached"}]',
    ]
    header, *rest = ask(rooms, "/query-stream", sql).splitlines()
    assert header.endswith('"columnNames":["ROOM","C"],"columnTypes":["STRING","DECIMAL(4, 1)"]}')
    assert rest == ['["attic",31.0]', '["hall",18.5]']
    array = ask(rooms, "/query-stream", sql, "application/json; charset=utf-8")
    assert array.endswith('},["attic",31.0],["hall",18.5]]')


@pytest.mark.parametrize("more", ["", " AND c > 0"], ids=["by key", "by value too"])
def test_a_push_query_sees_only_the_deletions_of_rows_that_it_gave(rooms, more):
    changes = [("barn", None), ("hall", None), ("attic", None), ("barn", {"c": 2})]
    rooms.produce("rooms", ({"key": key, "value": value} for key, value in changes))
    sql = f"SELECT * FROM rooms WHERE room IN ('attic', 'barn'){more} EMIT CHANGES LIMIT 3;"
    assert ask(rooms, "/query", sql).splitlines()[1:4] == [
        '{"row":{"columns":["attic",31.0]}},',
        '{"row":{"columns":["attic",null],"tombstone":true}},',
        '{"row":{"columns":["barn",2.0]}},',
    ]
    (explained,) = rooms.ksql("EXPLAIN " + sql)
    assert ("Keep the keys" in explained["queryDescription"]["executionPlan"]) == (not more)


@pytest.mark.parametrize(
    ("path", "accept", "beginning"),
    [
        ("/query", "*/*", '{"queryId"'),
        ("/query", "application/json", '[{"header"'),
        ("/query", f"text/html, {DELIMITED};q=0.9", '{"queryId"'),
        ("/query-stream", V1, '[{"header"'),
        ("/query-stream", "application/json", '[{"queryId"'),
    ],
)
def test_accept_picks_the_framing(rooms, path, accept, beginning):
    assert ask(rooms, path, "SELECT * FROM rooms;", accept).startswith(beginning)


def test_a_pull_on_a_table_has_no_final_message(rooms):
    header, *rest = ask(rooms, "/query", "SELECT * FROM rooms;").splitlines()
    assert header.endswith('"schema":"`ROOM` STRING KEY, `C` DECIMAL(4, 1)"}},')
    assert rest == ['{"row":{"columns":["hall",18.5]}},', '{"row":{"columns":["shed",9.0]}}]']
    assert len(json.loads(ask(rooms, "/query", "SELECT * FROM rooms WHERE room = 'x';"))) == 1
    body = {"ksql": "SELECT * FROM rooms;"}
    assert rooms.request("POST", "/query", body, {"Accept": "text/html"})[0] == 406


def test_times_are_text_except_inside_a_struct(rooms):
    moment = "CAST('2031-04-05T06:07:08.090' AS TIMESTAMP)"
    items = [
        moment,
        f"CAST({moment} AS DATE)",
        f"ARRAY[CAST({moment} AS TIME), CAST('06:07' AS TIME)]",
        f"STRUCT(d := ARRAY[CAST({moment} AS DATE)])",
        "TO_BYTES('a', 'utf8')",
    ]
    assert rooms.rows(f"SELECT {', '.join(items)} FROM rooms LIMIT 1;") == [
        ["2031-04-05T06:07:08.090", "2031-04-05", ["06:07:08", "06:07"], {"D": [22374]}, "YQ=="]
    ]


def test_the_header_can_say_which_rows_replace_each_other(rooms):
    def keys(items):
        sql = f"""SELECT {items} FROM temps WINDOW TUMBLING (SIZE 1 HOUR) GROUP BY room
                  EMIT CHANGES LIMIT 0;"""
        reply = ask(rooms, "/query", sql, requestProperties={"oriel.key.columns": True})
        return json.loads(reply)[0]["header"].get("keyColumns")

    assert keys("COUNT(*), room, WINDOWSTART AS opens") == [1, 2]
    assert keys("room, FROM_UNIXTIME(WINDOWSTART), COUNT(*)") == [0, 1]
    assert keys("room, COUNT(*)") is None


def test_a_push_query_starts_at_the_end_and_can_be_closed(rooms):
    rooms.ksql("INSERT INTO temps VALUES ('before', 1);")
    closed, terminated, left = (
        rooms.push("SELECT room FROM temps EMIT CHANGES;", {}) for _ in "abc"
    )
    rooms.ksql("INSERT INTO temps VALUES ('after', 1);")
    assert closed.take(1) == terminated.take(1) == [["after"]]
    listed = rooms.ksql("SHOW QUERIES;")[0]["queries"]
    assert [(q["queryType"], q["sinks"]) for q in listed] == [("PUSH", [])] * 3

    assert rooms.request("POST", "/close-query", {"queryId": closed.header["queryId"]}) == (
        200,
        b"",
    )
    assert rooms.ksql(f"TERMINATE {terminated.header['queryId']};")[0]["wasTerminated"]
    assert list(closed) == list(terminated) == []
    assert rooms.request("POST", "/close-query", {"queryId": closed.header["queryId"]})[0] == 400
    left.close()
    eventually(lambda: rooms.ksql("SHOW QUERIES;")[0]["queries"] == [])


def test_a_failure_after_the_header_comes_in_place_of_a_row(rooms):
    sql = "SELECT room FROM temps EMIT CHANGES;"
    plain, wrapped = rooms.push(sql), rooms.send("POST", "/query", {"ksql": sql}).getresponse()
    rooms.ksql("DROP STREAM temps DELETE TOPIC;")
    (error,) = plain
    assert (error["@type"], error["error_code"]) == ("generic_error", 50000)
    assert "temps" in error["message"]
    assert json.loads(wrapped.read())[-1] == {"errorMessage": error}


def frames(server, sql):
    request = quote(json.dumps({"ksql": sql, "streamsProperties": EARLIEST}))
    received = []
    with connect(f"ws://127.0.0.1:{server.port}/ws/query?request={request}", proxy=None) as socket:
        try:
            while True:
                received.append(json.loads(socket.recv(60)))
        except ConnectionClosed as closed:
            return received, closed.rcvd.code


def test_a_websocket(rooms):
    (fields, *rest), code = frames(rooms, "SELECT room FROM rooms EMIT CHANGES LIMIT 1;")
    assert [field["name"] for field in fields] == ["ROOM"]
    assert (rest, code) == ([{"row": {"columns": ["attic"]}}, {"error": "done"}], 1000)
    ((refusal,), code) = frames(rooms, "SELECT * FROM nope;")
    assert ("NOPE" in refusal["error"], code) == (True, 1003)
    assert frames(rooms, "PRINT rooms FROM BEGINNING LIMIT 1;")[0][0] == "Key format: KAFKA_STRING"


def test_print(rooms):
    assert ask(rooms, "/query", "PRINT 'rooms' FROM BEGINNING LIMIT 2;").splitlines() == [
        "Key format: KAFKA_STRING",
        "Value format: JSON",
        'rowtime: 1970/01/01 00:00:00.000 Z, key: attic, value: {"c": 31}, partition: 0',
        "rowtime: 1970/01/01 00:00:00.000 Z, key: attic, value: <null>, partition: 0",
    ]
    sampled = ask(rooms, "/query-stream", "PRINT rooms FROM BEGINNING INTERVAL 2 LIMIT 2;")
    assert "key: hall" in sampled.splitlines()[-1]
    rooms.ksql(
        """CREATE TABLE hourly AS SELECT LEN(room) AS k, COUNT(*) AS n FROM temps
             WINDOW TUMBLING (SIZE 1 HOUR) GROUP BY LEN(room);
           INSERT INTO temps (ROWTIME, room) VALUES (5, 'a\nb');"""
    )
    assert "key: [3@0/3600000]," in ask(rooms, "/query", "PRINT HOURLY FROM BEGINNING LIMIT 1;")
    assert "key: a\\x0Ab," in ask(rooms, "/query", "PRINT temps FROM BEGINNING LIMIT 1;")
    with pytest.raises(RefusedError, match="did you mean HOURLY"):
        rooms.rows("PRINT hourly;")


def test_topics_take_all_the_lines_or_none(server):
    record = {"key": "k", "value": [1], "timestamp": 7, "headers": [{"KEY": "h", "VALUE": "dg=="}]}
    server.produce("undeclared", [record])
    status, reply = server.request("POST", "/topics/undeclared", b'{"value":2}\n\n{"key":[]}')
    assert (status, "line 3" in json.loads(reply)["message"]) == (400, True)
    assert server.consume("undeclared") == [{"topic": "undeclared", **record}]
    guessed = ask(server, "/query", "PRINT undeclared FROM BEGINNING LIMIT 1;")
    assert "Value format: JSON or KAFKA_STRING" in guessed
    assert server.request("POST", "/topics/_oriel-default_-commands", b"{}")[0] == 400


def test_header_columns_are_named_as_ksqldb_names_them(server):
    server.ksql(
        """CREATE SOURCE TABLE t (k STRING PRIMARY KEY, v INT, h BYTES HEADER('x'))
           WITH (kafka_topic='t', value_format='JSON');"""
    )

    def schema(items, **more):
        reply = ask(server, "/query", f"SELECT {items} FROM t;", **more)
        return json.loads(reply)[0]["header"]["schema"]

    assert schema("*") == "`K` STRING KEY, `H` BYTES HEADER('x'), `V` INTEGER"
    assert schema("h, k AS j") == "`H` BYTES, `J` STRING"
    in_order = schema("*", requestProperties={"oriel.key.columns": True})
    assert in_order == "`K` STRING KEY, `V` INTEGER, `H` BYTES HEADER('x')"


def test_pulls_on_streams_have_a_limit_of_their_own(start_server):
    server = start_server("-X", "ksql.max.push.queries=1")
    server.ksql(SCRIPT)
    server.produce("temps", [{"key": "attic", "value": {}}] * 20_000)
    held = [server.push("SELECT * FROM temps EMIT CHANGES;", {})]
    held.append(server.push("SELECT LPAD(room, 2000, '-') FROM temps;"))  # It is never read.
    with pytest.raises(RefusedError) as caught:
        server.rows("SELECT * FROM temps;")
    assert caught.value.error["error_code"] == 42900


def test_a_payload_that_is_no_json_is_listed_as_base64(server):
    server.ksql("CREATE STREAM s (v STRING) WITH (kafka_topic='s', value_format='KAFKA');")
    server.produce("s", [{"value": "{oops"}, {"value": '1,"key":2'}])
    server.ksql("DROP STREAM s;")
    assert [(record["key"], record["value"]) for record in server.consume("s")] == [
        (None, {"base64": "e29vcHM="}),
        (None, {"base64": "MSwia2V5Ijoy"}),
    ]
    server.ksql("CREATE STREAM s (v STRING) WITH (kafka_topic='s', value_format='JSON');")
    assert "value: {oops," in ask(server, "/query", "PRINT s FROM BEGINNING LIMIT 1;")


def test_a_push_query_takes_few_records_more_than_its_client_has_room_for(rooms):
    rooms.produce("temps", [{"key": "attic", "value": {}}] * 1000)
    items = "EXPLODE(GENERATE_SERIES(1, 100)), LPAD(room, 2000, '-')"
    unread = rooms.push(f"SELECT {items} FROM temps EMIT CHANGES;")
    assert unread.take(1)[0][0] == 1
    (query,) = json.loads(rooms.fetch("GET", "/console/overview"))["queries"]
    assert 0 < query["figures"]["recordsIn"] < 500
