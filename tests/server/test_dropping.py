"""What outlasts the definitions that it was made from. The server frees those between requests, so
under AddressSanitizer these tests fail if it frees one that is still in use."""

from contextlib import closing

import pytest

PLACE = "STRUCT<`city` STRING>"
PARIS = {"city": "Paris"}


def declare(name, columns, topic=None):
    properties = f"kafka_topic='{topic or name}', value_format='JSON'"
    return f"CREATE STREAM {name} ({columns}) WITH ({properties});"


KEYED = declare("a", "k INT KEY, n INT") + declare("b", f"k INT KEY, p {PLACE}")
HEIRS = {
    "of a type": f"CREATE TYPE place AS {PLACE}; {declare('heir', 'p place')} DROP TYPE place;",
    "of a type's type": f"""CREATE TYPE inner_place AS {PLACE}; CREATE TYPE place AS inner_place;
        DROP TYPE inner_place; {declare("heir", "p place")} DROP TYPE place;""",
    "of a part of a type": f"""CREATE TYPE city AS ARRAY<STRING>;
        CREATE TYPE place AS STRUCT<`city` STRING, `near` MAP<STRING, city>>; DROP TYPE city;
        {declare("heir", "p STRUCT<`city` STRING>, q place")} DROP TYPE place;""",
    "of an altered stream": f"{declare('heir', f'p {PLACE}')} ALTER STREAM heir ADD COLUMN n INT;",
    "of a query's source": f"""{declare("b", f"p {PLACE}")} CREATE STREAM heir AS SELECT * FROM b;
        TERMINATE ALL; DROP STREAM b;""",
    "of a source's source": f"""{declare("b", f"p {PLACE}")} CREATE STREAM c AS SELECT * FROM b;
        CREATE STREAM heir AS SELECT * FROM c; TERMINATE ALL; DROP STREAM b; DROP STREAM c;""",
    "of a join's right side": f"""{KEYED} CREATE STREAM heir AS SELECT a.k, p FROM a
        JOIN b WITHIN 1 HOUR ON a.k = b.k; TERMINATE ALL; DROP STREAM a; DROP STREAM b;""",
}


@pytest.mark.parametrize("script", HEIRS.values(), ids=HEIRS)
def test_a_column_keeps_the_type(server, script):
    server.ksql(script)
    server.ksql("INSERT INTO heir (p) VALUES (STRUCT(`city` := 'Paris'));")
    assert server.rows("SELECT p FROM heir;") == [[PARIS]]


def test_a_query_keeps_the_streams_that_it_was_planned_with(server):
    server.ksql(declare("a", "n INT") + declare("b", "n INT") + "INSERT INTO b SELECT * FROM a;")
    for name in "ab":
        server.ksql(declare(name, "n INT, m INT").replace("CREATE", "CREATE OR REPLACE"))
    server.ksql("INSERT INTO a VALUES (1, 2);")
    server.ksql("PAUSE ALL; RESUME ALL;")
    server.produce("a", [{"value": {"n": 3}}])
    assert server.rows("SELECT * FROM b;") == [[1, None], [3, None]]


def test_a_replaced_table_keeps_its_state_and_its_start(server):
    create = "CREATE OR REPLACE TABLE t AS SELECT k, COUNT(*) AS n FROM a WHERE n > {} GROUP BY k;"
    server.ksql(KEYED + "INSERT INTO a VALUES (1, 9);")
    for least in range(3):
        server.ksql(create.format(least), {"auto.offset.reset": "latest"})
        server.ksql("PAUSE ALL;")
        server.ksql("RESUME ALL;")
        server.produce("a", [{"key": 1, "value": {"n": 9}}])
    assert server.rows("SELECT * FROM t;") == [[1, 3]]


def test_a_push_query_keeps_the_stream_that_it_began_with(server):
    server.ksql(declare("s", f"p {PLACE}"))
    with closing(server.push("SELECT * FROM s EMIT CHANGES;")) as push:
        server.ksql("DROP STREAM s;")
        server.produce("s", [{"value": {"p": PARIS}}])
        assert push.take(1) == [[PARIS]]


def test_a_setting_of_the_server_outlasts_a_statement_that_overrode_it(start_server):
    server = start_server("-X", "auto.offset.reset=earliest")
    server.ksql(declare("gone", "n INT"), {"auto.offset.reset": "latest"})
    server.ksql("DROP STREAM gone;", {"auto.offset.reset": "latest"})
    server.ksql(declare("a", "n INT", topic="gone") + "INSERT INTO a VALUES (1);", {})
    server.ksql("CREATE STREAM b AS SELECT * FROM a;", {})
    assert server.rows("SELECT * FROM b;") == [[1]]


def test_queries_are_numbered_alike_after_a_long_log_is_replayed(server):
    server.ksql(declare("a", "n INT"))
    server.ksql("CREATE STREAM b AS SELECT * FROM a; DROP STREAM b;" * 140)
    server.ksql("CREATE STREAM b AS SELECT * FROM a;")
    server.stop()
    server.start()
    server.ksql("CREATE STREAM c AS SELECT * FROM b; INSERT INTO a VALUES (1);")
    queries = server.ksql("SHOW QUERIES;")[0]["queries"]
    assert [query["id"] for query in queries] == ["CSAS_B_141", "CSAS_C_142"]
    assert server.rows("SELECT * FROM c;") == [[1]]
