"""`oriel server --broker`: alone, in a pair, and while things fail."""

import contextlib
import json
import shutil
import signal
from collections import Counter
from pathlib import Path

import pytest
from application import BRISK_SETTINGS, SESSION_TIMEOUT_MS

from local_server import RefusedError, Server, eventually

SETTINGS = BRISK_SETTINGS | {"transaction.timeout.ms": SESSION_TIMEOUT_MS}
PARTITIONS = 4
KEYS = [f"user{number}" for number in range(24)]
COUNTS = "CREATE TABLE counts AS SELECT k, COUNT(*) AS n FROM clicks GROUP BY k;"


class Service:
    """The servers of one `ksql.service.id`."""

    def __init__(self, app):
        self.app = app
        self.servers = []
        self.clicks_sql = (
            "CREATE STREAM clicks (k STRING KEY, page STRING) WITH "
            f"(KAFKA_TOPIC='{app.topic('clicks')}', VALUE_FORMAT='JSON', PARTITIONS={PARTITIONS});"
        )

    def __enter__(self):
        return self

    def __exit__(self, kind, *exception):
        for server in self.servers:
            print(f"--- {server.log_path}\n{server.log()[-3000:]}")
            server.kill() if kind else server.stop()

    def start(self):
        name = self.app.name
        names = {"ksql.service.id": name, "ksql.output.topic.name.prefix": f"{name}-"}
        options = [f"-X{key}={text}" for key, text in (SETTINGS | names).items()]
        folder = self.app.directory / f"server{len(self.servers)}"
        self.servers.append(Server(folder, "--broker", self.app.address, *options))
        return self.servers[-1]

    def own_topics(self):
        prefix = self.app.group("")
        return {name[len(prefix) :] for name in self.app.broker.topics() if name.startswith(prefix)}

    def own_groups(self):
        return [name for name in self.app.groups() if name.startswith(self.app.group(""))]


@pytest.fixture
def service(app):
    with Service(app) as made:
        yield made


def click(server, keys, page="home"):
    server.ksql("".join(f"INSERT INTO clicks VALUES ('{key}', '{page}');" for key in keys))


def await_counts(server, keys, table="counts"):
    expected = sorted([key, count] for key, count in Counter(keys).items())
    eventually(lambda: sorted(server.rows(f"SELECT * FROM {table};")) == expected)


def query_id(reply):
    return reply[-1]["commandStatus"]["queryId"]


def refusal_of(server, sql):
    with pytest.raises(RefusedError) as refused:
        server.ksql(sql)
    return refused.value.error["message"]


def is_healthy(server):
    return json.loads(server.request("GET", "/healthcheck")[1])["isHealthy"]


def states(server):
    return {query["id"]: query["state"] for query in server.ksql("SHOW QUERIES;")[0]["queries"]}


def pull_shares(server):
    """How many partitions each server has, as this one sees it."""
    hosts = json.loads(server.fetch("GET", "/clusterStatus"))["clusterStatus"].values()
    return sorted(
        sum(len(share["activePartitions"]) for share in host["activeStandbyPerQuery"].values())
        for host in hosts
    )


@pytest.mark.quick
def test_a_query_from_its_creation_to_its_end(service):
    app, server = service.app, service.start()
    counting = query_id(server.ksql(service.clicks_sql + COUNTS))
    push = server.push("SELECT k, page FROM clicks EMIT CHANGES;", {"auto.offset.reset": "latest"})
    click(server, "aba")
    assert sorted(push.take(3)) == [["a", "home"], ["a", "home"], ["b", "home"]]
    push.close()
    await_counts(server, "aba")
    assert server.rows("SELECT n FROM counts WHERE k = 'a';") == [[2]]
    assert server.rows("SELECT page FROM clicks WHERE k = 'b';") == [["home"]]
    body = {"ksql": f"PRINT '{app.topic('clicks')}' FROM BEGINNING LIMIT 3;"}
    assert server.fetch("POST", "/query", body).count(b'value: {"PAGE":"home"}') == 3

    server.ksql(f"PAUSE {counting};")
    click(server, "c")
    server.stop()
    shutil.rmtree(server.data_dir)
    server.start()
    assert states(server) == {counting: "PAUSED"}
    assert sorted(server.rows("SELECT * FROM counts;")) == [["a", 2], ["b", 1]]
    server.ksql(f"RESUME {counting};")
    click(server, "a")
    await_counts(server, "abaca")

    assert service.own_topics() == {"commands", "COUNTS-1-changelog"}
    server.ksql(f"TERMINATE {counting}; DROP TABLE counts DELETE TOPIC;")
    assert app.topic("COUNTS") not in app.broker.topics()
    eventually(lambda: service.own_topics() == {"commands"} and not service.own_groups())


def test_two_servers_share_the_work_and_one_takes_over(service):
    app, first, second = service.app, service.start(), service.start()
    by_page = "CREATE TABLE pages AS SELECT page, COUNT(*) AS n FROM clicks GROUP BY page;"
    first.ksql(service.clicks_sql + COUNTS)
    second.ksql(by_page)
    eventually(lambda: states(first) == states(second) and len(states(first)) == 2)
    eventually(lambda: app.shares(app.group("COUNTS-1"), "clicks") == [2, 2])
    eventually(lambda: pull_shares(first) == pull_shares(second) == [4, 4])

    keys = KEYS + KEYS[::3]
    click(first, keys)
    for server in (first, second):
        await_counts(server, keys)
        assert len(server.rows("SELECT * FROM counts LIMIT 15;")) == 15
        for key in KEYS:
            assert server.rows(f"SELECT n FROM counts WHERE k = '{key}';") == [[keys.count(key)]]

    click(first, KEYS)
    first.kill()
    click(second, KEYS, page="cart")
    await_counts(second, keys + 2 * KEYS)
    await_counts(second, ["home"] * len(keys + KEYS) + ["cart"] * len(KEYS), table="pages")

    first.start()
    await_counts(first, keys + 2 * KEYS)
    first.ksql("DROP TABLE counts DELETE TOPIC; DROP TABLE pages DELETE TOPIC;")
    eventually(lambda: service.own_topics() == {"commands"} and not states(second))


def test_a_stream_can_be_made_anew_with_more_partitions(service):
    server = service.start()
    server.ksql(service.clicks_sql.replace(f"PARTITIONS={PARTITIONS}", "PARTITIONS=1"))
    click(server, "a")
    assert server.rows("SELECT k FROM clicks;") == [["a"]]
    server.ksql("DROP STREAM clicks DELETE TOPIC;" + service.clicks_sql)
    click(server, KEYS)
    assert sorted(server.rows("SELECT k FROM clicks;")) == sorted([key] for key in KEYS)

    service.app.create("placed", partitions=PARTITIONS)
    for key in KEYS:
        service.app.producer.produce(service.app.topic("placed"), b"{}", key)
    service.app.producer.flush()
    ours, javas = ({r.key: r.partition for r in service.app.read(n)} for n in ("clicks", "placed"))
    assert ours == javas


def test_push_queries_share_their_clients_and_a_stalled_one_holds_nobody_up(service):
    app, server = service.app, service.start()
    server.ksql(service.clicks_sql)
    latest = {"auto.offset.reset": "latest"}
    stalled = server.push("SELECT k, page FROM clicks EMIT CHANGES;", latest)
    thread_count = len(list(Path(f"/proc/{server.process.pid}/task").iterdir()))
    marks = "SELECT k FROM clicks WHERE page = 'mark' EMIT CHANGES;"
    pushes = [server.push(marks, latest) for _ in range(80)]

    filler = json.dumps({"page": "x" * 10_000})
    for number in range(3000):
        app.producer.produce(app.topic("clicks"), filler, str(number), partition=0)
    app.producer.produce(app.topic("clicks"), '{"page":"mark"}', "last", partition=0)
    app.producer.flush()
    pushes += [server.push(marks) for _ in range(12)]
    assert [push.take(1) for push in pushes] == [[["last"]]] * len(pushes)
    assert len(list(Path(f"/proc/{server.process.pid}/task").iterdir())) < thread_count + 60
    assert [k for k, _ in stalled.take(3001)] == [*map(str, range(3000)), "last"]
    for push in [stalled, *pushes]:
        push.close()


def test_the_client_that_has_looked_up_many_missing_topics_is_replaced(service):
    def clients():
        threads = Path(f"/proc/{server.process.pid}/task").iterdir()
        with contextlib.suppress(OSError):  # A thread has just ended.
            return {each for each in threads if (each / "comm").read_text() == "rdk:main\n"}
        return clients()

    server = service.start()
    before = clients()
    server.ksql("".join(f"ASSERT NOT EXISTS TOPIC missing{n};" for n in range(70)))
    eventually(lambda: (now := clients()) != before and len(now) == len(before))
    server.ksql(f"{service.clicks_sql} INSERT INTO clicks VALUES ('a', '/');")
    assert server.rows("SELECT * FROM clicks;") == [["a", "/"]]


def test_a_failure_is_told_and_harms_nothing_else(service):
    app, server = service.app, service.start()
    app.create("small", settings={"max.message.bytes": "500"})
    small = f"KAFKA_TOPIC='{app.topic('small')}'"
    server.ksql(service.clicks_sql + COUNTS)
    copying = query_id(server.ksql(f"CREATE STREAM small WITH ({small}) AS SELECT * FROM clicks;"))
    assert "too large" in refusal_of(server, f"INSERT INTO small VALUES ('a', '{'x' * 999}');")
    click(server, "ab", page="x" * 999)
    eventually(lambda: states(server)[copying] == "ERROR")
    click(server, "a")
    await_counts(server, "aba")

    commands = f"KAFKA_TOPIC='{app.group('commands')}', VALUE_FORMAT='JSON'"
    server.ksql(f"CREATE STREAM commands (k STRING KEY, page STRING) WITH ({commands});")
    for sql in (
        "INSERT INTO commands VALUES ('a', 'b');",
        "INSERT INTO commands SELECT * FROM clicks;",
        "DROP STREAM commands DELETE TOPIC;",
    ):
        assert "internal topic" in refusal_of(server, sql)


def test_queries_follow_the_time_of_one_that_was_made_before_them(service):
    server = service.start()
    window = "WINDOW TUMBLING (SIZE 1 SECOND, GRACE PERIOD 0 SECONDS) GROUP BY k EMIT FINAL;"
    server.ksql(
        service.clicks_sql.replace("PARTITIONS", "IDLE_TIMEOUT='200 milliseconds', PARTITIONS")
    )
    copying = query_id(server.ksql("CREATE STREAM copy AS SELECT * FROM clicks;"))
    server.ksql(f"PAUSE {copying};")
    server.ksql(f"CREATE TABLE windows AS SELECT k, COUNT(*) AS n FROM copy {window}")
    server.stop()
    server.start()
    push = server.push(f"SELECT k, COUNT(*) FROM copy {window}")
    server.ksql(f"RESUME {copying};")
    insert = "INSERT INTO clicks (ROWTIME, k) VALUES (900, '{}');"
    server.ksql("".join(insert.format(key) for key in KEYS))

    expected = sorted([key, 1] for key in KEYS)
    assert sorted(push.take(len(KEYS))) == expected
    push.close()
    eventually(lambda: sorted(server.rows("SELECT k, n FROM windows;")) == expected)


def test_the_server_answers_through_an_outage_and_recovers(lone_app):
    with Service(lone_app) as service:
        server = service.start()
        server.ksql(service.clicks_sql + COUNTS)
        push = server.push("SELECT k FROM clicks EMIT CHANGES;")
        click(server, "a")
        await_counts(server, "a")

        lone_app.broker.stop(signal.SIGTERM)
        eventually(lambda: not is_healthy(server))
        assert server.rows("SELECT * FROM counts;") == [["a", 1]]
        assert "cannot reach broker" in refusal_of(server, "DROP TABLE counts;")

        lone_app.broker.start()
        eventually(lambda: is_healthy(server))
        server.ksql("CREATE TYPE name AS STRING;")
        click(server, "b")
        assert push.take(2) == [["a"], ["b"]]
        push.close()
        await_counts(server, "ab")
