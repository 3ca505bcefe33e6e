"""The embedded log through the server: cleaning, deleted topics, time, and its directory."""

import subprocess

import pytest

from local_server import ORIEL, PATIENCE_S, eventually

TAPS = (
    "CREATE STREAM taps (gate STRING KEY, fare INT) WITH (kafka_topic='taps', value_format='JSON'"
)


@pytest.fixture
def start_with(start_server, tmp_path):
    def start(settings):
        path = tmp_path / "server.properties"
        path.write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
        return start_server("--config", str(path))

    return start


def tap(server, *taps):
    """Each is a gate and a fare, and perhaps a time."""
    records = (
        {"key": gate, "value": {"fare": fare}, "timestamp": time[0] if time else 0}
        for gate, fare, *time in taps
    )
    server.produce("taps", records)


def pairs(server, topic, column):
    return [(r["key"], r["value"] and r["value"][column]) for r in server.consume(topic)]


def query_id(reply):
    return reply[-1]["commandStatus"]["queryId"]


def test_records_expire_by_arrival_and_a_query_that_missed_them_says_so(start_with):
    server = start_with({"ksql.server.log.cleanup.interval.ms": 10})
    server.ksql(
        "CREATE STREAM old (fare INT) WITH (kafka_topic='old', value_format='JSON');"
        f"{TAPS}, retention_ms=1);"
    )
    copy = query_id(
        server.ksql("CREATE STREAM copy WITH (retention_ms=3600000) AS SELECT * FROM taps;")
    )
    server.ksql(f"PAUSE {copy};")
    server.produce("old", [{"value": {"fare": 1}, "timestamp": 0}])
    tap(server, ("a", 1), ("b", 2))
    eventually(lambda: server.consume("taps") == [])
    server.ksql(f"RESUME {copy};")
    eventually(lambda: f"{copy}: offsets 0 to 1 of topic taps passed its retention" in server.log())
    assert len(server.consume("old")) == 1


def test_the_default_retention_can_be_set_and_overridden(start_with):
    server = start_with(
        {"ksql.server.log.cleanup.interval.ms": 10, "ksql.server.log.retention.ms": 1}
    )
    server.ksql(
        f"{TAPS}, retention_ms=-1);"
        "CREATE STREAM other (fare INT) WITH (kafka_topic='other', value_format='JSON');"
    )
    tap(server, ("a", 1))
    server.produce("other", [{"value": {"fare": 1}}])
    eventually(lambda: server.consume("other") == [])
    assert pairs(server, "taps", "fare") == [("a", 1)]


def test_a_table_is_compacted_and_a_stream_is_not(start_with):
    server = start_with(
        {"ksql.server.log.cleanup.interval.ms": 10, "ksql.server.log.compaction.lag.ms": 0}
    )
    server.ksql(
        f"{TAPS}); CREATE TABLE totals AS"
        " SELECT gate, SUM(fare) AS total FROM taps GROUP BY gate HAVING SUM(fare) < 100;"
    )
    tap(server, ("a", 1), ("b", 2), ("c", 3), ("a", 4), ("b", 100))
    eventually(lambda: pairs(server, "TOTALS", "TOTAL") == [("c", 3), ("a", 5), ("b", None)])
    assert len(server.consume("taps")) == 5
    server.kill()
    server.start()
    server.ksql("CREATE TABLE doubled AS SELECT gate, 2 * total AS total FROM totals;")
    tap(server, ("c", 1))
    assert sorted(server.rows("SELECT * FROM doubled;")) == [["a", 10], ["c", 8]]


def test_a_topic_that_is_made_again_starts_empty(server):
    server.ksql(f"{TAPS});")
    tap(server, ("a", 1), ("b", 2))
    server.ksql(
        f"DROP STREAM taps DELETE TOPIC; {TAPS}); CREATE STREAM copy AS SELECT * FROM taps;"
    )
    tap(server, ("c", 3))
    server.kill()
    server.start()
    tap(server, ("d", 4))
    assert pairs(server, "COPY", "FARE") == [("c", 3), ("d", 4)]
    assert server.rows("SELECT ROWOFFSET AS n FROM taps EMIT CHANGES LIMIT 2;") == [[0], [1]]


def test_a_query_that_fails_commits_nothing_more_and_harms_no_other(server):
    strict = {"auto.offset.reset": "earliest", "ksql.fail.on.deserialization.error": True}
    server.ksql(f"{TAPS}); CREATE STREAM lenient AS SELECT * FROM taps;")
    brittle = query_id(server.ksql("CREATE STREAM brittle AS SELECT * FROM taps;", strict))
    tap(server, ("a", 1))
    tap(server, ("b", 2), ("c", "much"), ("d", 4))
    eventually(lambda: f"{brittle} has failed" in server.log())
    before = pairs(server, "BRITTLE", "FARE")
    server.stop()
    server.start()
    tap(server, ("e", 5))
    assert before == pairs(server, "BRITTLE", "FARE") == [("a", 1)]
    assert pairs(server, "LENIENT", "FARE") == [("a", 1), ("b", 2), ("d", 4), ("e", 5)]


def test_a_table_that_is_dropped_leaves_no_state(server):
    create = "CREATE TABLE totals AS SELECT gate, SUM(fare) AS total FROM taps GROUP BY gate;"
    server.ksql(f"{TAPS}); {create}")
    tap(server, ("a", 1), ("b", 2))
    server.ksql(f"DROP TABLE totals DELETE TOPIC; {create}", {"auto.offset.reset": "latest"})
    server.kill()
    server.start()
    tap(server, ("a", 10))
    assert server.rows("SELECT * FROM totals;") == [["a", 10]]
    assert pairs(server, "TOTALS", "TOTAL") == [("a", 10)]


def test_a_replaced_query_keeps_its_state_across_a_kill(server):
    create = "CREATE OR REPLACE TABLE totals AS SELECT gate, SUM(fare) AS total FROM taps"
    server.ksql(f"{TAPS}); {create} GROUP BY gate;")
    tap(server, ("a", 1), ("a", 2))
    server.kill()
    server.start()
    server.ksql(f"{create} WHERE fare >= 10 GROUP BY gate;")
    server.kill()
    server.start()
    tap(server, ("a", 4), ("a", 10))
    assert pairs(server, "TOTALS", "TOTAL") == [("a", 1), ("a", 3), ("a", 13)]
    assert server.rows("SELECT total FROM totals WHERE gate = 'a';") == [[13]]


def test_an_insert_is_answered_once_a_later_writer_has_passed_it_on(server):
    server.ksql(
        f"{TAPS}); {TAPS.replace('taps', 'pool')});"
        "CREATE TABLE totals AS SELECT gate, SUM(fare) AS total FROM pool GROUP BY gate;"
        "INSERT INTO pool SELECT * FROM taps;"
    )
    for count in (3000, 6000):
        tap(server, *[("a", 1)] * 3000)
        assert server.rows("SELECT total FROM totals WHERE gate = 'a';") == [[count]]


def test_a_join_waits_for_a_side_whose_writer_is_behind(server):
    server.ksql(
        f"{TAPS}); {TAPS.replace('taps', 'asks')});"
        "CREATE TABLE big AS SELECT gate, MAX(fare) AS most FROM taps WHERE fare > 1 GROUP BY gate;"
        "CREATE STREAM told AS"
        " SELECT asks.gate, most FROM asks LEFT JOIN big ON asks.gate = big.gate;"
        "PAUSE ALL;"
    )
    tap(server, *[("a", 1, 1)] * 5000, ("a", 7, 2))
    server.produce("asks", [{"key": "a", "value": {}, "timestamp": 3}])
    server.ksql("RESUME ALL;")
    assert eventually(lambda: pairs(server, "TOLD", "MOST")) == [("a", 7)]


def test_silence_closes_windows_downstream_and_late_records_are_kept(start_with):
    server = start_with({"commit.interval.ms": 20})
    window = "WINDOW TUMBLING (SIZE 100 MILLISECONDS, GRACE PERIOD 0 SECONDS) GROUP BY gate"
    server.ksql(
        f"{TAPS}, idle_timeout='50 MILLISECONDS');"
        "CREATE STREAM paid AS SELECT * FROM taps WHERE fare > 0;"
        "CREATE TABLE totals WITH (late_topic='missed') AS"
        f" SELECT gate, SUM(fare) AS total FROM paid {window} EMIT FINAL;"
    )
    tap(server, ("a", 1, 10), ("a", 2, 20))
    assert eventually(lambda: pairs(server, "TOTALS", "TOTAL")) == [("a", 3)]
    server.kill()
    server.start()
    tap(server, ("a", 4, 30))
    assert pairs(server, "missed", "FARE") == [("a", 4)]
    assert server.rows("SELECT fare, closed_at FROM totals_late;") == [[4, 100]]
    assert pairs(server, "TOTALS", "TOTAL") == [("a", 3)]


def refusal(*arguments):
    result = subprocess.run(
        [ORIEL, *arguments], check=False, capture_output=True, text=True, timeout=PATIENCE_S
    )
    assert result.returncode == 2
    return result.stderr


def test_a_directory_serves_one_process_and_one_purpose(server, tmp_path):
    serve = ("server", "--listen", "127.0.0.1:0", "--data-dir")
    script = tmp_path / "script.sql"
    script.write_text(f"{TAPS}); INSERT INTO taps VALUES ('a', 1); SELECT * FROM taps;")
    assert "is in use by another process" in refusal(*serve, server.data_dir)
    server.stop()
    assert "made by `oriel server`" in refusal("run", script, "--data-dir", server.data_dir)
    run = [ORIEL, "run", script, "--data-dir", tmp_path / "run"]
    subprocess.run(run, check=True, capture_output=True)
    assert "made by `oriel run`" in refusal(*serve, tmp_path / "run")


def test_an_unfit_setting_is_named(tmp_path):
    config = tmp_path / "server.properties"
    config.write_text("ksql.server.log.retention.ms=a week\n")
    options = ("--listen", "127.0.0.1:0", "--data-dir", tmp_path / "data", "--config", config)
    assert "ksql.server.log.retention.ms must be a whole number" in refusal("server", *options)
