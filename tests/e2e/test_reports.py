"""SHOW, DESCRIBE and EXPLAIN, and the pages of the manual that must agree with the program."""

import subprocess
import sys
from pathlib import Path

import pytest
from harness import DOORS, TAPS, column, on_terminal, read, rows, takings, taps

ROOT = Path(__file__).resolve().parents[2]

GATES = """CREATE TABLE gates (name STRING PRIMARY KEY, zone INT)
  WITH (kafka_topic='gates', value_format='JSON', partitions=3);
CREATE TABLE zones (id INT PRIMARY KEY, price INT)
  WITH (kafka_topic='zones', value_format='JSON');
"""


@pytest.fixture
def ask(oriel):
    return lambda sql: oriel("run", "-e", sql).stdout


@pytest.fixture
def explain(ask):
    """The plan of a query, on one line."""
    return lambda query: " ".join(ask(f"{TAPS}{DOORS}{GATES}EXPLAIN {query}").split())


def test_streams_and_tables_are_listed_apart(ask):
    assert column(ask(takings() + DOORS + "SHOW STREAMS"), "NAME") == ["TAPS", "DOORS"]
    assert rows(ask(takings() + "LIST TABLES")) == [
        {
            "NAME": "TAKINGS",
            "TOPIC": "TAKINGS",
            "KEY_FORMAT": "KAFKA",
            "VALUE_FORMAT": "JSON",
            "WINDOW": "TUMBLING",
        }
    ]


def test_only_running_queries_are_listed(ask):
    sql = takings() + "SELECT fare FROM taps;"
    assert rows(ask(sql + "SHOW QUERIES")) == [
        {"ID": "CTAS_TAKINGS_1", "READS": "TAPS", "WRITES": "TAKINGS"},
        {"ID": "transient_TAPS_2", "READS": "TAPS", "WRITES": None},
    ]
    sql += "TERMINATE ctas_takings_1;"
    assert column(ask(sql + "SHOW QUERIES"), "ID") == ["transient_TAPS_2"]
    assert "TAKINGS" not in ask(sql + "SHOW QUERIES EXTENDED")


def test_topics(ask):
    assert rows(ask(GATES + "SHOW TOPICS")) == [
        {"NAME": "gates", "PARTITIONS": 3},
        {"NAME": "zones", "PARTITIONS": None},
    ]
    extended = ask(GATES + "DROP TABLE zones; SHOW ALL TOPICS EXTENDED")
    assert column(extended, "USED_BY") == ["GATES", None]


def test_types_and_variables(ask):
    assert rows(ask("CREATE TYPE ids AS ARRAY<INT>; SHOW TYPES")) == [
        {"NAME": "IDS", "TYPE": "ARRAY<INTEGER>"}
    ]
    assert rows(ask("DEFINE a = '1'; DEFINE b = '2'; UNDEFINE a; SHOW VARIABLES")) == [
        {"NAME": "B", "VALUE": "2"}
    ]


def test_properties_say_which_are_set_and_which_do_nothing(ask):
    sql = "SET 'ksql.suppress.enabled' = 'false'; SET 'poll.ms' = '5'; SHOW PROPERTIES"
    shown = {row["NAME"]: (row["VALUE"], row["STATUS"]) for row in rows(ask(sql))}
    assert shown["ksql.suppress.enabled"] == ("false", "set")
    assert shown["ksql.nested.error.set.null"] == ("true", "default")
    assert shown["poll.ms"] == ("5", "no effect")


@pytest.mark.parametrize(
    "definition",
    [
        "SET 'producer.ssl.truststore.password' = 'opal'",
        "SET 'consumer.sasl.mechanism' = 'opal'",
        "SET 'ksql.connect.JAAS.config' = 'opal'",
        "SET 'ksql.schema.registry.client.secret' = 'opal'",
        "SET 'ksql.schema.registry.bearer.auth.token' = 'opal'",
        "SET 'ksql.schema.registry.basic.auth.user.info' = 'opal'",
        "SET 'producer.ssl.keystore.key' = 'opal'",
        "SET 'ksql.schema.registry.url' = 'https://me:opal@registry.invalid'",
        "SET 'confluent.license' = 'opal'",
        "SET 'confluent.telemetry.api.key' = 'opal'",
        "DEFINE db_password = 'opal'",
    ],
)
def test_secrets_are_hidden(ask, definition):
    shown = ask(definition + "; SHOW PROPERTIES; SHOW VARIABLES")
    assert "opal" not in shown
    assert column(shown, "VALUE").count("[hidden]") == 1


def test_empty_lists(oriel, ask):
    assert ask("SHOW STREAMS") == ""
    assert oriel("run", "-e", "SHOW TYPES", "--format", "csv").stdout == "NAME,TYPE\n"
    assert ask("SHOW TABLES EXTENDED").strip() == "There are no tables."
    assert ask("SHOW QUERIES EXTENDED").strip() == "There are no queries."


def test_a_list_is_a_table_on_a_terminal(program, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    with on_terminal([program, "run", "-e", TAPS + "DESCRIBE taps"]) as (running, screen):
        assert "│ FARE │ INTEGER │ value │" in screen.rest()
        assert running.wait() == 0


def test_describe_gives_columns_in_the_order_of_the_output(ask):
    assert [tuple(row.values()) for row in rows(ask(takings() + "DESCRIBE takings"))] == [
        ("GATE", "STRING", "primary key"),
        ("WINDOWSTART", "BIGINT", "window bound"),
        ("WINDOWEND", "BIGINT", "window bound"),
        ("TOTAL", "INTEGER", "value"),
    ]


def test_describe_extended(ask):
    stream = ask(takings() + "DESCRIBE taps EXTENDED")
    assert "Topic:        tap_events\n" in stream
    assert "Time:         column TS\n" in stream
    assert "Read by:      CTAS_TAKINGS_1\n" in stream
    assert stream == ask(takings() + "SHOW STREAMS EXTENDED")
    table = ask(takings() + "DESCRIBE TABLES")
    assert "Window:       TUMBLING, of 10 seconds\nWritten by:   CTAS_TAKINGS_1\n" in table
    assert "  CREATE TABLE takings AS" in table


def test_describe_function(ask):
    shown = ask("DESCRIBE FUNCTION count")
    assert shown.startswith("COUNT: aggregate function\n")
    assert "  COUNT() -> BIGINT\n" in shown
    assert "  COUNT(value ANY) -> BIGINT\n" in shown


def test_explain_in_full(ask):
    query = """SELECT gate, COUNT(*) AS n FROM taps
        WINDOW TUMBLING (SIZE 1 MINUTE, GRACE PERIOD 5 SECONDS)
        WHERE gate <> 'staff' GROUP BY gate EMIT FINAL"""
    expected = """\
Result: table BUSY
  GATE         STRING  primary key
  WINDOWSTART  BIGINT  window bound
  WINDOWEND    BIGINT  window bound
  N            BIGINT

Stage 1 (no state)
  Read stream TAPS from topic tap_events
      Decodes: GATE, TS
      Skips: FARE
      Time: column TS
  Keep the rows WHERE GATE <> 'staff'
  Repartition by GATE

Stage 2
  Take the rows of stage 1
  Aggregate COUNT(*) for each GATE
      Windows: tumbling, of 1 minute
      Grace: 5 seconds
      Emits: a window's row once, when it closes
      State: the aggregates of each key in each open window
      Kept: until the window closes, at its end plus the grace
  Select GATE, COUNT(*) AS N
  Write to topic BUSY

"""
    assert ask(f"{TAPS}EXPLAIN CREATE TABLE busy AS {query}") == expected
    by_id = ask(f"{TAPS}CREATE TABLE busy AS {query}; EXPLAIN ctas_busy_1")
    assert by_id.startswith("Query CTAS_BUSY_1\n")
    assert by_id.endswith(expected)


@pytest.mark.parametrize(
    ("window", "emit", "phrase"),
    [
        ("HOPPING (SIZE 1 HOUR, ADVANCE BY 1 MINUTE)", "FINAL", "aggregates of each pane"),
        ("HOPPING (SIZE 1 HOUR, ADVANCE BY 1 MINUTE)", "CHANGES", "each key in each open window"),
        ("SLIDING (SIZE 2 DAYS, GRACE PERIOD 1 HOUR)", "FINAL", "over 2 days 1 hour past"),
        ("SESSION (5 MINUTES)", "CHANGES", "is not given, so it is 23 hours 55 minutes"),
    ],
)
def test_explain_windows(explain, window, emit, phrase):
    assert phrase in explain(f"SELECT COUNT(*) FROM taps WINDOW {window} GROUP BY gate EMIT {emit}")


@pytest.mark.parametrize(
    ("query", "stage_count", "phrase"),
    [
        ("SELECT fare FROM taps LIMIT 2", 1, "Select FARE Stop at LIMIT 2"),
        ("SELECT fare / ts FROM taps", 1, "Notes FARE / TS divides integers"),
        ("SELECT SUM(fare) FROM taps GROUP BY gate", 2, "for as long as the query runs"),
        ("SELECT COUNT(DISTINCT fare) FROM taps", 2, "COUNT(DISTINCT FARE)"),
        ("SELECT SUM(zone) FROM gates", 2, "Gather all rows in one group"),
        ("SELECT EXPLODE(ARRAY[fare]) FROM taps PARTITION BY NULL", 2, "each item of EXPLODE"),
        ("SELECT * FROM gates WHERE zone = 1", 1, "State: the latest row of each key"),
        ("SELECT name, COUNT(*) FROM gates GROUP BY name", 1, "COUNT(*) for each NAME"),
        ("SELECT * FROM taps JOIN gates ON gate = name", 2, "on GATE = GATES.NAME"),
        ("SELECT * FROM gates JOIN zones ON zone = id", 2, "an index of the foreign key"),
        (
            "SELECT * FROM taps LEFT JOIN doors WITHIN (1 SECOND, 2 SECONDS) "
            "GRACE PERIOD 4 SECONDS ON gate = door JOIN gates ON gate = name",
            3,
            "until a row is 7 seconds behind the latest of its side",
        ),
        ("INSERT INTO doors SELECT gate AS door, ts FROM taps", 1, "topic doors Time: column TS"),
    ],
)
def test_explain_stages(explain, query, stage_count, phrase):
    plan = explain(query)
    assert plan.count("Stage ") == stage_count
    assert phrase in plan


def test_explain_leaves_no_trace(oriel):
    script = TAPS + "CREATE STREAM fares AS SELECT fare FROM taps;"
    explained = """EXPLAIN CREATE OR REPLACE STREAM fares AS SELECT fare, gate FROM taps;
        EXPLAIN CREATE STREAM other AS SELECT fare FROM taps;
        EXPLAIN CREATE STREAM IF NOT EXISTS fares AS SELECT ts FROM taps;
        EXPLAIN INSERT INTO fares SELECT fare FROM taps;
        EXPLAIN SELECT fare FROM taps; EXPLAIN """
    rest = "SELECT * FROM fares; SHOW STREAMS; SHOW TOPICS; SHOW QUERIES; DESCRIBE fares"

    def rows_of(sql):
        lines = oriel("run", "-e", sql, "-i", "-", input=taps(3)).stdout.splitlines()
        return [line for line in lines if line.startswith("{")]

    plain = rows_of(script + rest)
    assert plain[-1] == '{"FARE":3}'
    assert rows_of(script + explained + DOORS + rest) == plain


@pytest.mark.parametrize(
    ("sql", "message"),
    [
        ("DESCRIBE tapz", "did you mean TAPS?"),
        ("DESCRIBE FUNCTION substrng", "did you mean SUBSTRING?"),
        ("EXPLAIN csas_x_1", "there is no running query CSAS_X_1"),
        ("EXPLAIN DROP STREAM taps", "EXPLAIN takes SELECT"),
        ("EXPLAIN SELECT nothing FROM taps", "no column NOTHING"),
        ("EXPLAIN INSERT INTO taps SELECT * FROM taps", "would read its own rows"),
        ("ASSERT SCHEMA ID 1", "only for a request to a server"),
        ("ASSERT TOPIC taps", "only for `oriel test` or a request to a server"),
        ("ASSERT VALUES taps (fare) VALUES (1)", "ASSERT is only for `oriel test`"),
    ],
)
def test_refusals(oriel, sql, message):
    result = oriel("run", "-e", TAPS + sql, code=2)
    assert message in result.stderr
    assert result.stdout == ""


def test_the_count_of_functions(ask):
    functions = ask("SHOW FUNCTIONS")
    assert len(set(column(functions, "NAME"))) == 152
    kinds = column(functions, "KIND")
    assert [kinds.count(kind) for kind in ("scalar", "aggregate", "table")] == [129, 21, 2]


def test_the_function_page_is_current(program):
    command = [sys.executable, ROOT / "scripts/write_function_page.py", program]
    page = subprocess.check_output(command, encoding="utf-8")
    assert page == read(ROOT / "docs/functions.md"), "run scripts/write_function_page.py"
