"""GET /metrics, as Prometheus's own parser reads it."""

import os

from prometheus_client.parser import text_string_to_metric_families

from local_server import eventually

CLICKS = """CREATE STREAM clicks (page STRING, ms INT, ts BIGINT) WITH (kafka_topic='clicks',
    partitions=1, value_format='JSON', timestamp='ts', timestamp_max_ahead='1 DAY');"""
PER_PAGE = """CREATE TABLE per_page AS SELECT page, SUM(1000 / ms) AS speed FROM clicks
    WINDOW TUMBLING (SIZE 10 SECONDS, GRACE PERIOD 5 SECONDS) GROUP BY page;"""


def families(server):
    return list(text_string_to_metric_families(server.fetch("GET", "/metrics").decode()))


def samples(server):
    return [sample for family in families(server) for sample in family.samples]


def figures(server, sink):
    """One query's, by their names less the prefix, with its state in place of the three samples."""
    found = {}
    for name, labels, value, *_ in samples(server):
        if labels.get("sink") == sink and (value or "state" not in labels):
            found[name.removeprefix("oriel_query_")] = labels.get("state", value)
    return found


def single(server, name):
    (value,) = (sample.value for sample in samples(server) if sample.name == name)
    return value


def click(page, ts, ms=10):
    return {"value": {"page": page, "ms": ms, "ts": ts}}


def test_each_outcome_of_a_record_is_counted(server):
    server.ksql(CLICKS + PER_PAGE)
    assert "stream_time_seconds" not in figures(server, "PER_PAGE")
    taken = [click("a", 1000), click("a", 11000), click("b", 12000), click("a", 21005)]
    late = [click("a", 2000)] * 2
    keyless = [click(None, 21000)] * 3
    unreadable = [click("a", 21000, ms="slow")] * 4
    dividing_by_zero = [click("a", 21000, ms=0)] * 5
    far_ahead = [click("a", 9_000_000_000_000)] * 6
    server.produce("clicks", taken + late + keyless + unreadable + dividing_by_zero + far_ahead)

    found = figures(server, "PER_PAGE")
    assert found.pop("state_bytes") > 0
    assert found == {
        "records_in_total": 24,
        "records_out_total": 9,
        "late_records_total": 2,
        "keyless_records_total": 3,
        "unreadable_records_total": 4,
        "row_errors_total": 5,
        "too_far_ahead_records_total": 6,
        "restarts_total": 0,
        "open_windows": 3,
        "lag_records": 0,
        "stream_time_seconds": 21.005,
        "state": "RUNNING",
    }


def test_a_paused_query_lags_and_a_terminated_one_is_gone(server):
    query_id = server.ksql(CLICKS + PER_PAGE)[1]["commandStatus"]["queryId"]
    server.produce("clicks", [click("a", 1000)])
    server.ksql(f"PAUSE {query_id};")
    server.produce("clicks", [click("b", 1000)] * 7)
    paused = figures(server, "PER_PAGE")
    assert (paused["state"], paused["lag_records"], paused["records_in_total"]) == ("PAUSED", 7, 1)
    server.stop()
    server.start()
    assert figures(server, "PER_PAGE")["lag_records"] == 7
    assert "stream_time_seconds" not in figures(server, "PER_PAGE")

    server.ksql(f"RESUME {query_id};")
    eventually(lambda: figures(server, "PER_PAGE")["lag_records"] == 0)
    resumed = figures(server, "PER_PAGE")
    assert (resumed["state"], resumed["records_in_total"]) == ("RUNNING", 8)
    assert resumed["open_windows"] == 2

    server.ksql(f"TERMINATE {query_id};")
    assert figures(server, "PER_PAGE") == {}


def test_a_failing_query_is_in_error_and_lags(server):
    server.ksql(CLICKS + PER_PAGE, {"ksql.fail.on.deserialization.error": True})
    server.produce("clicks", [click("a", 1000, ms="slow"), click("a", 1000)])
    eventually(lambda: figures(server, "PER_PAGE")["restarts_total"] > 0)
    found = figures(server, "PER_PAGE")
    assert (found["state"], found["lag_records"]) == ("ERROR", 2)


def test_queries_with_one_sink_have_series_of_their_own(server):
    server.ksql(f"""{CLICKS} CREATE STREAM `all-Clicks` AS SELECT * FROM clicks;
        INSERT INTO `all-Clicks` WITH (query_id='again') SELECT * FROM clicks WHERE ms > 10;""")
    server.produce("clicks", [click("a", 1000), click("a", 1000, ms=20)])
    first, second = (s for s in samples(server) if s.name == "oriel_query_records_out_total")
    assert (first.labels["sink"], first.value) == ("all-Clicks", 2)
    assert (second.labels, second.value) == ({"query": "AGAIN", "sink": "all-Clicks"}, 1)


def test_push_queries_are_counted_and_have_no_series(server):
    server.ksql(CLICKS)
    queries = [server.push("SELECT * FROM clicks EMIT CHANGES;") for _ in range(3)]
    assert single(server, "oriel_push_queries") == 3
    assert not [sample for sample in samples(server) if sample.labels]
    for query in queries:
        query.close()
    eventually(lambda: single(server, "oriel_push_queries") == 0)


def test_the_process_is_measured_as_the_kernel_has_it(server):
    def from_kernel():
        with open(f"/proc/{server.process.pid}/stat") as stat:
            fields = stat.read().rsplit(")", 1)[1].split()
        ticks, pages = int(fields[11]) + int(fields[12]), int(fields[21])
        return ticks / os.sysconf("SC_CLK_TCK"), pages * os.sysconf("SC_PAGE_SIZE")

    seconds_before, resident_bytes = from_kernel()
    seconds = single(server, "process_cpu_seconds_total")
    assert seconds_before <= seconds <= from_kernel()[0] + 0.02
    assert 0.5 < single(server, "process_resident_memory_bytes") / resident_bytes < 2


def test_every_metric_has_a_type_and_is_in_the_manual(server, pytestconfig):
    manual = (pytestconfig.rootpath / "docs/console.md").read_text()
    server.ksql(CLICKS + PER_PAGE)
    server.produce("clicks", [click("a", 1000)])
    for family in families(server):
        name = family.samples[0].name
        assert family.type == ("counter" if name.endswith("_total") else "gauge")
        assert family.documentation
        assert f"`{name}`" in manual

    connection = server.send("GET", "/metrics", headers={"Accept": "text/plain;version=0.0.4"})
    assert connection.getresponse().headers["Content-Type"].startswith("text/plain; version=0.0.4")
    connection.close()
