"""HTTP/1.1, HTTP/2, WebSocket and TLS on one port."""

import json
import socket
import ssl
import subprocess
from urllib.parse import quote

import pytest
from h2.settings import SettingCodes
from raw_clients import (
    WEBSOCKET,
    Http1,
    Http2,
    as_bytes,
    ask,
    connect,
    curl,
    failure_to_start,
    head,
    message,
)
from websockets.sync.client import connect as open_websocket

from local_server import EARLIEST, Server, eventually

ROWS = [[n, "x" * (n % 97)] for n in range(3000)]
SIZES = [10, 200, 40_000, 70_000]
SHOW = as_bytes({"ksql": "SHOW VARIABLES;"})
ALL_ROWS = {"sql": "SELECT n, text FROM lines;"}
NEW_ROWS = {"sql": "SELECT n FROM lines EMIT CHANGES;"}


def create(server, name, rows=()):
    server.ksql(
        f"CREATE STREAM {name} (n INT, text STRING) WITH (kafka_topic='{name}', format='JSON');"
    )
    server.produce(name, [{"value": {"n": n, "text": text}} for n, text in rows])


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("transport"))
    create(server, "lines", ROWS)
    create(server, "sizes", [(size, "x" * size) for size in SIZES])
    yield server
    server.stop()


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    for name in ("own", "other"):
        command = ["openssl", "req", "-x509", "-newkey", "ec", "-nodes", "-subj", "/CN=oriel"]
        command += ["-pkeyopt", "ec_paramgen_curve:P-256", "-addext", "subjectAltName=IP:127.0.0.1"]
        command += ["-keyout", f"{name}.key", "-out", f"{name}.pem"]
        subprocess.run(command, cwd=folder, capture_output=True, check=True)
    return folder


def rows_of(pieces):
    return [json.loads(piece) for piece in pieces[1:]]


def push_count(server):
    return len(server.ksql("SHOW QUERIES;")[0]["queries"])


def websocket_path(sql):
    return "/ws/query?request=" + quote(json.dumps({"ksql": sql, "streamsProperties": EARLIEST}))


@pytest.mark.parametrize(
    ("flag", "version"),
    [
        ("--http1.0", "1.1"),
        ("--http1.1", "1.1"),
        ("--http2", "2"),
        ("--http2-prior-knowledge", "2"),
    ],
)
def test_curl_in_each_version(server, tmp_path, flag, version):
    body = tmp_path / "body"
    body.write_bytes(b" " * 200_000 + as_bytes(ALL_ROWS))
    url = f"{server.url}/query-stream"
    *lines, used = curl(flag, "-d", f"@{body}", "-w", "%{http_version}", url).splitlines()
    assert (rows_of(lines), used.decode()) == (ROWS, version)
    assert b"content-type: application/json" in curl(flag, "--head", f"{server.url}/info")


def test_an_upgrade_that_cannot_be_made_is_served_as_http1(server):
    upgrade = {"Connection": "Upgrade, HTTP2-Settings", "Upgrade": "h2c", "HTTP2-Settings": ""}
    assert ask(server, "POST", "/ksql", SHOW + b" " * (1 << 20), upgrade).status == 200
    assert ask(server, "POST", "/ksql", SHOW, {**upgrade, "HTTP2-Settings": "AA"}).status == 200
    with Http1(server) as client:
        client.send(message("POST", f"{server.url}/ksql", SHOW, upgrade))
        assert client.read_head().status == 101


def test_pipelined_requests_are_answered_in_order(server):
    slow = {"ksql": "ASSERT TOPIC absent TIMEOUT 20 MILLISECONDS;"}
    with Http1(server) as client:
        client.send(
            message("POST", "/ksql", slow)
            + message("POST", "/query-stream", ALL_ROWS)
            + message("POST", "/nope", SHOW)
            + message("GET", "/info", {})
            + head("HEAD", "/info")
            + head("GET", "/nope", {"Connection": "close"})
        )
        assert client.read_reply().refusal == 41700
        assert rows_of(client.read_reply().pieces) == ROWS
        assert client.read_reply().status == 404
        info = client.read_reply()
        assert client.read_head().headers["content-length"] == str(len(info.body))
        assert client.read_reply().body == b"Not Found"
        assert client.is_closed()


def test_a_chunked_request_that_comes_a_byte_at_a_time(server):
    request = head("POST", "http://localhost/ksql?a=b", {"Transfer-Encoding": "chunked", "A": ""})
    request += b"3;x=y\r\n%s\r\n%x\r\n%s\r\n" % (SHOW[:3], len(SHOW) - 3, SHOW[3:])
    request += b"0\r\nOrigin: http://in-a-trailer.example\r\n\r\n"
    with Http1(server) as client:
        for byte in request:
            client.send(bytes([byte]))
        assert client.read_reply().json()[0]["@type"] == "variables"
        assert client.ask("GET", "/info").status == 200


def test_http10_keeps_a_connection_only_if_asked(server):
    with Http1(server) as client:
        reply = client.ask("GET", "/info", headers={"Connection": "keep-alive"}, version="1.0")
        assert reply.headers["connection"] == "keep-alive"
        assert client.ask("GET", "/info", version="1.0").status == 200
        assert client.is_closed()


def test_a_body_is_asked_for_only_if_it_is_wanted(server):
    expects = {"Expect": "100-continue", "Content-Length": len(SHOW)}
    with Http1(server) as client:
        client.send(head("POST", "/ksql", expects))
        assert client.read_head().status == 100
        client.send(SHOW)
        assert client.read_reply().status == 200
        client.send(head("POST", "/nope", expects))
        assert client.read_reply().status == 404
        assert client.is_closed()


def test_an_early_reply_reaches_a_client_that_sends_everything_first(server):
    body = b"x" * (8 << 20)
    assert ask(server, "POST", "/nope", body).body == b"Not Found"
    with Http2(server) as client:
        assert client.ask("POST", "/nope", body[:300_000]).body == b"Not Found"


@pytest.mark.parametrize(
    "request_bytes",
    [
        b"HELLO\r\n\r\n",
        b"GET /info\r\n\r\n",
        b"GET /info HTTP/1.1\r\nno colon\r\n\r\n",
        b"GET /in\0fo HTTP/1.1\r\n\r\n",
        head("POST", "/ksql", {"Content-Length": -1}),
        head("POST", "/ksql", {"Content-Length": 1, "content-length": 2}),
        head("POST", "/ksql", {"Content-Length": 5, "Transfer-Encoding": "chunked"}),
        head("POST", "/ksql", {"Transfer-Encoding": "chunked"}) + b"zz\r\n",
    ],
)
def test_a_malformed_request_ends_its_connection(server, request_bytes):
    with Http1(server) as client:
        client.send(request_bytes + head("GET", "/info"))
        assert client.read_reply().refusal == 40000
        assert client.is_closed()


@pytest.mark.parametrize("window", [65_535, 300])
def test_each_row_is_one_frame_whatever_the_window(server, window):
    with Http2(server, {SettingCodes.INITIAL_WINDOW_SIZE: window}) as client:
        assert rows_of(client.ask("POST", "/query-stream", ALL_ROWS).pieces) == ROWS


def test_a_row_is_split_only_if_no_frame_could_hold_it(server):
    query = {"sql": "SELECT LEN(text), text FROM sizes;"}
    roomy = {SettingCodes.INITIAL_WINDOW_SIZE: 1 << 20, SettingCodes.MAX_FRAME_SIZE: 1 << 20}
    with Http2(server, roomy) as client:
        assert [n for n, _ in rows_of(client.ask("POST", "/query-stream", query).pieces)] == SIZES
    with Http2(server, {SettingCodes.INITIAL_WINDOW_SIZE: 190}) as client:
        lines = client.ask("POST", "/query-stream", query).body.splitlines()
        assert [len(text) for _, text in rows_of(lines)] == SIZES


def test_streams_of_one_connection_are_full_duplex_and_independent(server):
    create(server, "talk")
    with Http2(server) as client:
        stalled = client.start("POST", "/query-stream", ALL_ROWS)
        client.unread.add(stalled)
        push = client.start("POST", "/query-stream", {"sql": "SELECT n FROM talk EMIT CHANGES;"})
        client.read_pieces(push, 1)
        inserts = client.open("POST", "/inserts-stream")
        client.send(inserts, b'{"target":"talk"}\n')
        for n in range(3):
            client.send(inserts, b'{"n":%d}\n' % n)
            assert json.loads(client.read_pieces(inserts, n + 1)[n]) == {"status": "ok", "seq": n}
            assert json.loads(client.read_pieces(push, n + 2)[n + 1]) == [n]

        assert not client.replies[stalled].has_ended
        client.h2.increment_flow_control_window(1 << 20, stalled)
        assert rows_of(client.read_reply(stalled).pieces) == ROWS


def test_a_client_that_leaves_ends_its_query(server):
    eventually(lambda: push_count(server) == 0)
    with Http2(server) as client:
        with Http1(server) as other:
            other.send(message("POST", "/query-stream", NEW_ROWS))
            other.read_head()
            streams = [client.start("POST", "/query-stream", NEW_ROWS) for _ in range(2)]
            client.read_pieces(streams[1], 1)
            assert push_count(server) == 3
        eventually(lambda: push_count(server) == 2)
        client.h2.reset_stream(streams[0])
        client.sync()
        assert push_count(server) == 1
    eventually(lambda: push_count(server) == 0)


def test_websocket_messages_of_every_size(server):
    url = server.url.replace("http", "ws") + websocket_path("SELECT text FROM sizes;")
    with open_websocket(url, sock=connect(server)) as websocket:
        _, *rows, last = map(json.loads, websocket)
    assert [len(row["row"]["columns"][0]) for row in rows] == SIZES
    assert (last, websocket.close_code, websocket.close_reason) == ({"error": "done"}, 1000, "done")


def test_a_websocket_answers_ping_and_close(server):
    url = server.url.replace("http", "ws") + websocket_path("SELECT n FROM sizes EMIT CHANGES;")
    with open_websocket(url, sock=connect(server), max_queue=None) as websocket:
        websocket.send(["ignored", "x" * 70_000])
        assert websocket.ping(b"there?").wait(60)
        websocket.close(4321)
    assert websocket.close_code == 4321
    eventually(lambda: push_count(server) == 0)


def test_a_long_reason_for_closing_is_cut_between_characters(server):
    url = server.url.replace("http", "ws") + websocket_path(f"SELECT * FROM `{'€' * 60}`;")
    with open_websocket(url, sock=connect(server)) as websocket:
        error = json.loads(websocket.recv())["error"]
    assert websocket.close_code == 1003
    assert websocket.close_reason == error.encode()[:123].decode(errors="ignore")


def test_a_websocket_frame_with_no_mask_is_a_fault(server):
    with Http1(server) as client:
        client.send(head("GET", websocket_path("SELECT n FROM sizes EMIT CHANGES;"), WEBSOCKET))
        assert client.read_head().headers["sec-websocket-accept"] == "s3pPLMBiTxaQ9kYGzzhZRbK+xOo="
        client.send(b"\x81\x01a")
        assert client.file.read().endswith(b"\x03\xeaA frame is not valid")


def test_stopping_says_goodbye(start_server):
    server = start_server()
    with Http2(server) as client, Http1(server) as silent:
        assert silent.ask("GET", "/info").status == 200
        server.stop()
        client.wait(lambda: client.goodbye_code == 0)
        assert silent.is_closed()


def test_tls(start_server, keys, tmp_path):
    server = start_server("--tls-cert", str(keys / "own.pem"), "--tls-key", str(keys / "own.key"))
    assert server.url.startswith("https://")
    body = tmp_path / "body"
    body.write_text(json.dumps({"value": "x" * 500_000}))
    trusting = ["--cacert", keys / "own.pem"]
    curl(*trusting, "--fail", "-d", f"@{body}", f"{server.url}/topics/t")
    for flags, version in [(["--http2"], b"2"), (["--http1.1", "--tls-max", "1.2"], b"1.1")]:
        reply = curl(*trusting, *flags, "-w", "%{http_version}", f"{server.url}/topics/t")
        record, used = reply.splitlines()
        assert (len(json.loads(record)["value"]), used) == (500_000, version)

    assert "https://" in ask(server, "GET", "/info").json()["message"]
    old = ["openssl", "s_client", "-tls1_1", "-cipher", "DEFAULT@SECLEVEL=0"]
    old += ["-connect", f"127.0.0.1:{server.port}"]
    done = subprocess.run(old, input=b"", capture_output=True, check=False)
    assert b"alert protocol version" in done.stderr

    context = ssl.create_default_context(cafile=keys / "own.pem")
    options = {"server_hostname": "127.0.0.1", "suppress_ragged_eofs": False}
    with context.wrap_socket(connect(server), **options) as secure, secure.makefile("rb") as file:
        secure.sendall(head("GET", "/topics/t", version="1.0"))
        assert len(file.read()) > 500_000


@pytest.mark.parametrize(
    ("certificate", "key", "cause"),
    [
        ("absent.pem", "own.key", "cannot read the TLS certificate absent.pem: No such file"),
        ("own.key", "own.key", "cannot use the TLS certificate own.key"),
        ("own.pem", "other.key", "cannot use the TLS key other.key (key values mismatch)"),
    ],
)
def test_unfit_tls_files_are_named(keys, certificate, key, cause):
    options = ["--tls-cert", certificate, "--tls-key", key]
    assert cause in failure_to_start(keys, *options)


def test_an_address_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        cause = f"cannot listen on {address}: address already in use"
        assert cause in failure_to_start(tmp_path, "--listen", address)
