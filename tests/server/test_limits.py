"""What a client can cost, and the refusal past each limit."""

import json
import re
import resource
import select
from contextlib import ExitStack, closing
from pathlib import Path

import pytest
from h2.errors import ErrorCodes
from h2.settings import SettingCodes
from raw_clients import Http1, Http2, as_bytes, ask, head, message

from local_server import EARLIEST, RefusedError, Server, eventually

MIB = 1 << 20
SHOW = as_bytes({"ksql": "SHOW VARIABLES;"})
STREAM = "CREATE STREAM s (n INT) WITH (kafka_topic='s', format='JSON');"
PUSH = "SELECT n FROM s EMIT CHANGES;"
# Each record of the stream gives 2 KB.
WIDE = {"sql": "SELECT n, LPAD('', 2000, 'x') FROM s EMIT CHANGES;", "properties": EARLIEST}


def flags(settings):
    return [part for name, number in settings.items() for part in ("-X", f"{name}={number}")]


@pytest.fixture(scope="module")
def tight(tmp_path_factory):
    limits = {"ksql.server.max.body.bytes": 1000, "ksql.server.max.header.bytes": 2000}
    server = Server(tmp_path_factory.mktemp("tight"), *flags(limits | {"ksql.max.push.queries": 2}))
    server.ksql(STREAM)
    yield server
    server.stop()


def fill(server, count):
    server.ksql(STREAM)
    server.produce("s", [{"value": {"n": n}} for n in range(count)])


def resident_bytes(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(r"RssAnon:\s+(\d+) kB", status)[1]) * 1024


def assert_grew_less(server, before, most):
    is_sanitized = "libasan" in Path(f"/proc/{server.process.pid}/maps").read_text()
    assert is_sanitized or resident_bytes(server) - before < most


def test_the_size_of_a_body(tight):
    assert ask(tight, "POST", "/ksql", SHOW.ljust(1000)).status == 200
    assert ask(tight, "POST", "/ksql", SHOW.ljust(1001)).refusal == 41300
    assert ask(tight, "GET", "/healthcheck", b" " * 1001).refusal == 41300
    for headers, start in [
        ({"Content-Length": 1 << 63}, b""),
        ({"Content-Length": 1001, "Expect": "100-continue"}, b""),
        ({"Transfer-Encoding": "chunked"}, b"ffffff\r\n" + b" " * 1001),
    ]:
        with Http1(tight) as client:
            client.send(head("POST", "/ksql", headers) + start)
            assert client.read_reply().refusal == 41300
            assert client.is_closed()
    with Http2(tight) as client:
        assert client.ask("POST", "/ksql", SHOW.ljust(1001)).refusal == 41300
        assert client.ask("POST", "/ksql", SHOW).status == 200


def test_a_stream_of_inserts_is_limited_by_the_line(tight):
    with Http2(tight) as client:
        body = b'{"target":"s"}\n' + b'{"n":1}\n' * 200 + b" " * 1001
        stream = client.open("POST", "/inserts-stream")
        client.send(stream, body)
        *accepted, last = map(json.loads, client.read_reply(stream).pieces)
    assert (len(accepted), last["message"]) == (200, "a line can have at most 1000 bytes")


def test_the_bodies_that_are_held_at_once(start_server):
    server = start_server(*flags({"ksql.server.max.body.bytes": 4 * MIB}))
    nearly_whole = message("POST", "/ksql", SHOW.ljust(4 * MIB))[:-1]
    with ExitStack() as stack:
        clients = [stack.enter_context(Http1(server)) for _ in range(17)]
        for client in clients:
            client.send(nearly_whole)
        (ready, *_), _, _ = select.select([client.file for client in clients], [], [], 60)
        assert next(c for c in clients if c.file is ready).read_reply().refusal == 50300
        assert ask(server, "GET", "/healthcheck", b" " * (4 * MIB)).status == 200
    eventually(lambda: ask(server, "POST", "/ksql", SHOW.ljust(4 * MIB)).status == 200)


def test_the_size_of_a_head(tight):
    many = {f"h{n}": "" for n in range(129)}
    with Http2(tight) as client:
        for path, headers in [
            ("/info", {"a": "x" * 2000}),
            ("/" + "x" * 2000, {}),
            ("/info", many),
        ]:
            assert ask(tight, "GET", path, headers=headers).refusal == 43100
            assert client.ask("GET", path, headers=headers).refusal == 43100
        assert client.ask("GET", "/info", headers={"a": "x" * 1800}).status == 200
    with Http1(tight) as client:
        for _ in range(3):
            assert client.ask("GET", "/info", headers={"a": "x" * 1800}).status == 200


def test_the_number_of_push_queries(tight):
    first, second = tight.push(PUSH), tight.push(PUSH)
    with pytest.raises(RefusedError) as caught:
        tight.push(PUSH)
    assert caught.value.error["error_code"] == 40003
    first.close()
    eventually(lambda: tight.send("POST", "/query", {"ksql": PUSH}).getresponse().status == 200)
    second.close()


def test_the_number_of_connections(start_server):
    server = start_server(*flags({"ksql.server.max.connections": 2}))
    with Http1(server) as first:
        with Http2(server):
            assert ask(server, "GET", "/info").refusal == 50300
            with Http2(server) as surplus:
                assert surplus.ask("GET", "/info").refusal == 50300
            assert first.ask("GET", "/info").status == 200
        eventually(lambda: ask(server, "GET", "/info").status == 200)


def test_a_low_soft_limit_on_files_does_not_limit_connections(start_server):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (100, hard))
    try:
        server = start_server()
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, (soft, hard))
    with ExitStack() as stack:
        clients = [stack.enter_context(Http1(server)) for _ in range(150)]
        assert {client.ask("GET", "/info").status for client in clients} == {200}


def test_the_number_of_streams(tight):
    with Http2(tight) as client:
        assert client.h2.remote_settings.max_concurrent_streams == 256
        streams = [client.open("POST", "/ksql") for _ in range(256)]
        for stream in streams:
            client.h2.send_data(stream, SHOW, end_stream=True)
        assert {client.read_reply(stream).status for stream in streams} == {200}


def test_what_is_idle_is_ended_and_what_is_only_quiet_is_not(start_server):
    server = start_server(*flags({"ksql.idle.connection.timeout.seconds": 1}))
    fill(server, 5000)
    with ExitStack() as stack:

        def stop_after(data):
            client = stack.enter_context(Http1(server, receive_bytes=4096))
            client.send(data)
            return client

        quiet = stack.enter_context(closing(server.push(PUSH, {})))
        busy = stack.enter_context(Http2(server))
        inserts = busy.open("POST", "/inserts-stream")
        busy.send(inserts, b'{"target":"s"}\n')

        unfinished, unread = busy.open("POST", "/ksql"), busy.start("POST", "/query-stream", WIDE)
        busy.unread.add(unread)
        busy.flush()
        vacant = stack.enter_context(Http2(server))
        silent = stop_after(b"")
        in_head = stop_after(b"GET /info HTTP/1.1\r\nHo")
        in_body = stop_after(message("POST", "/ksql", SHOW)[:-1])
        not_reading = stop_after(message("POST", "/query-stream", WIDE))

        assert busy.read_reply(unfinished).refusal == 40800
        busy.wait(lambda: busy.replies[unread].reset_code == ErrorCodes.CANCEL)
        assert len(busy.replies[unread].body) == 65_535  # A row was split as a last resort.
        vacant.wait(lambda: vacant.goodbye_code == ErrorCodes.NO_ERROR)
        assert silent.is_closed()
        assert (in_head.read_reply().refusal, in_body.read_reply().refusal) == (40800, 40800)
        eventually(lambda: len(server.ksql("SHOW QUERIES;")[0]["queries"]) == 1)
        with pytest.raises(ConnectionResetError):
            not_reading.file.read()

        busy.send(inserts, b'{"n":-1}\n')
        assert quiet.take(1) == [[-1]]


def test_a_slow_reader_costs_little_stalls_nobody_and_misses_nothing(server):
    count = 50_000
    fill(server, count)
    before = resident_bytes(server)
    with Http1(server, receive_bytes=65536) as slow, Http2(server) as slow2:
        slow.send(message("POST", "/query-stream", WIDE))
        stream = slow2.start("POST", "/query-stream", WIDE)
        slow2.unread.add(stream)
        slow2.read_pieces(stream, 2)
        slow.read_head()
        slow.read_chunk()

        assert server.rows(f"SELECT n FROM s WHERE n = {count - 1};") == [[count - 1]]
        assert slow2.ask("GET", "/info").status == 200
        assert_grew_less(server, before, 40 * MIB)  # Each reader is owed 100 MB.
        assert [json.loads(slow.read_chunk())[0] for _ in range(5000)] == list(range(5000))


def test_a_client_that_pipelines_and_does_not_read_is_made_to_wait(server):
    request = message("POST", "/ksql", {"ksql": "SHOW PROPERTIES;"})
    before = resident_bytes(server)
    with Http1(server, receive_bytes=4096) as client:
        sent = 0
        while select.select([], [client.socket], [], 0.1)[1]:
            sent += client.socket.send(request * 100)
            assert sent < 32 * MIB
        assert ask(server, "GET", "/info").status == 200
        assert_grew_less(server, before, 16 * MIB)
        assert {client.read_reply().status for _ in range(300)} == {200}


def test_inserts_wait_while_their_acknowledgements_are_not_read(server):
    server.ksql(STREAM)
    rows = b'{"n":12}\n' * 1000
    with Http2(server) as client:
        stream = client.open("POST", "/inserts-stream")
        client.unread.add(stream)
        client.send(stream, b'{"target":"s"}\n' + rows * 7)
        client.sync()
        server.ksql("INSERT INTO s VALUES (0);")  # By its reply, those rows are durable too.
        for _ in range(20):
            if client.h2.local_flow_control_window(stream) >= len(rows):
                client.send(stream, rows)
            client.sync()
        assert client.h2.local_flow_control_window(stream) < len(rows)
        assert client.ask("GET", "/info").status == 200
        client.h2.increment_flow_control_window(1 << 24, stream)
        client.wait(lambda: client.h2.local_flow_control_window(stream) >= len(rows))


def test_a_connection_with_much_unread_is_refused_more(server):
    large = {"ksql": f"DEFINE a = '{'x' * 100_000}';" + "SHOW VARIABLES;" * 60}
    with Http2(server, {SettingCodes.INITIAL_WINDOW_SIZE: 0}) as client:
        statuses = []
        for _ in range(4):
            stream = client.start("POST", "/ksql", large)
            client.wait(lambda s=stream: client.replies[s].status)
            statuses.append(client.replies[stream].status)
    assert statuses == [200, 200, 200, 503]


def test_what_is_dropped_or_replaced_is_freed(server):
    """Each of these queries takes about 100 KB to plan."""
    columns = ", ".join(f"c{n} INT" for n in range(300))
    server.ksql(STREAM.replace("n INT", columns))
    script = """CREATE STREAM dropped AS SELECT * FROM s; DROP STREAM dropped;
                CREATE OR REPLACE STREAM replaced AS SELECT * FROM s;"""
    for name in ("one", "other"):
        script += f"DROP TYPE IF EXISTS {name}; CREATE TYPE {name} AS STRUCT<{columns}>;"
    for number in range(110):
        if number == 10:
            before = resident_bytes(server)
        server.ksql(script)
    assert_grew_less(server, before, 5 * MIB)
