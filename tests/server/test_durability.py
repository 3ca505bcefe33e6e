"""A server that is killed must end with the results of one that was not."""

import http.client
import json
import random
import shutil
import threading

import pytest
from stored_server import FIXTURES, results, set_up, tap, unbroken_results

from local_server import eventually

KILL_COUNT = 8


def feed(server, draw, progress, acknowledged):
    """Sends taps and statements until the server dies, and counts each answer in `progress`."""
    try:
        while True:
            first = acknowledged["taps"]
            end = first + draw.choice([1, 1, 10, 200])
            server.produce("taps", map(tap, range(first, end)))
            acknowledged["taps"] = end
            progress.release()
            if draw.random() < 0.3:
                name = f"T{draw.getrandbits(48)}"
                server.ksql(f"CREATE TYPE {name} AS INT;")
                acknowledged["types"].add(name)
    except (OSError, http.client.HTTPException):
        pass


def kill_under_load(server, draw, acknowledged):
    progress = threading.Semaphore(0)
    arguments = (server, random.Random(draw.random()), progress, acknowledged)
    feeder = threading.Thread(target=feed, args=arguments)
    feeder.start()
    for _ in range(draw.randrange(1, 5)):
        assert progress.acquire(timeout=60)
    feeder.join(draw.random() * 0.02)
    server.kill()
    feeder.join()


def count_taps(server):
    numbers = [record["value"]["n"] for record in server.consume("taps")]
    assert numbers == list(range(len(numbers)))
    return len(numbers)


def finish(server, first, end):
    server.ksql("RESUME ALL;")
    server.produce("taps", map(tap, range(first, end)))
    return results(server)


def test_kills_lose_nothing_and_double_nothing(start_server):
    server, draw = start_server(), random.Random(1)
    napping = set_up(server)
    acknowledged = {"taps": 0, "types": set()}
    for kill in range(KILL_COUNT):
        is_paused = kill % 4 in (1, 2)
        if kill % 2 == 1:
            server.ksql(f"{'PAUSE' if is_paused else 'RESUME'} {napping};")
        napped = server.consume("NAPPING") if is_paused else None
        kill_under_load(server, draw, acknowledged)
        server.start()
        stored_count = count_taps(server)
        assert stored_count >= acknowledged["taps"]
        acknowledged["taps"] = stored_count
        assert set(server.ksql("SHOW TYPES;")[0]["types"]) >= acknowledged["types"]
        if is_paused:
            assert server.consume("NAPPING") == napped
    end = acknowledged["taps"] + 20
    expected = unbroken_results(start_server(), end)
    assert all(expected.values())
    assert finish(server, acknowledged["taps"], end) == expected


def test_kills_on_a_backlog_double_nothing(server):
    server.ksql(
        """
        CREATE STREAM ticks (k INT KEY, n INT) WITH (kafka_topic='ticks', value_format='JSON');
        CREATE STREAM many AS SELECT k, EXPLODE(GENERATE_SERIES(1, n)) AS n FROM ticks;
        CREATE TABLE sums AS SELECT k, SUM(n) AS total FROM many GROUP BY k;
        CREATE STREAM changes (k INT KEY, total INT) WITH (kafka_topic='SUMS', value_format='JSON');
        CREATE TABLE checks AS
          SELECT k, COUNT(*) AS changes, MAX(total) AS total FROM changes GROUP BY k;
        PAUSE ALL;
        """
    )
    ticks = [{"key": k, "value": {"n": 40}} for k in range(2)]
    server.produce("ticks", ticks * 2999)
    server.ksql("RESUME ALL;")
    for _ in range(4):
        server.kill()
        server.start()
    server.produce("ticks", ticks)
    expected = [[k, 3000 * 40, 3000 * sum(range(41))] for k in range(2)]
    eventually(lambda: min(server.rows("SELECT changes FROM checks;"), default=[0])[0] >= 3000 * 40)
    assert sorted(server.rows("SELECT * FROM checks;")) == expected


def test_the_cluster_id_and_the_counters_go_on(server):
    def facts():
        info = json.loads(server.fetch("GET", "/info"))["KsqlServerInfo"]
        takings = server.ksql("DESCRIBE takings EXTENDED;")[0]["sourceDescription"]
        return info["kafkaClusterId"], takings["statistics"], takings["errorStats"]

    set_up(server)
    server.produce("taps", map(tap, range(200)))
    before = facts()
    assert f" {len(server.consume('PAID'))} records in" in before[1]
    assert f" {len(server.consume('missed'))} late" in before[2]
    server.kill()
    server.start()
    assert facts() == before


@pytest.mark.parametrize("fixture", sorted(FIXTURES.glob("server-*")), ids=lambda path: path.name)
def test_a_released_directory_goes_on(start_server, fixture):
    server = start_server()
    server.stop()
    shutil.rmtree(server.data_dir)
    shutil.copytree(fixture, server.data_dir)
    server.start()
    assert count_taps(server) == 60
    assert len(server.consume("NAPPING")) == 30
    assert finish(server, 60, 120) == unbroken_results(start_server(), 120)
