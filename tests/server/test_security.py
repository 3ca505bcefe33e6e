"""Passwords, pages of other origins, and what no request can do."""

import base64
import json
import os
import pty
import signal
import stat
import subprocess
import termios
from contextlib import contextmanager
from urllib.parse import quote

import pytest
from raw_clients import WEBSOCKET, Http1, Http2, as_bytes, ask, failure_to_start, head

from local_server import ORIEL, RefusedError, Server

BCRYPT_OF_BEE = "$2b$05$fuZKr1oHi1kH6IsfSYRjYuYTwhSnxb2uObbZ3pzAJu96m2Hhnp8hG"
SHA512CRYPT_OF_SEA = (
    "$6$salt$/SgsNw2QXkZPyr/9I7ZA54xoue2shDXguWqkPJhecLhlwvVXxaHdq4zfQ2I3T0/O7sWueM/VSqf5sPIhDyrOa1"
)
FRIEND = "https://app.example:8443"
SHOW = {"ksql": "SHOW VARIABLES;"}
SECRET = "hunter2"


def set_password(path, user, line):
    command = [ORIEL, "password", path, user]
    return subprocess.run(command, input=line, capture_output=True, text=True, check=False)


def basic(credentials):
    return {"authorization": "Basic " + base64.b64encode(credentials.encode()).decode()}


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locked")
    users = folder / "users"
    users.write_text(f"# People\n\nbob:{BCRYPT_OF_BEE}\r\ncy:{SHA512CRYPT_OF_SEA}")
    for user, line in [("ann", "old\n"), ("ann", "pä ss:word\n"), ("dee", "d"), ("eve", "e\r\n")]:
        assert set_password(users, user, line).returncode == 0
    origins = f"access.control.allow.origin={FRIEND}"
    server = Server(folder, "--password-file", str(users), "-X", origins)
    yield server
    server.stop()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("open")
    (folder / "settings").write_text(
        f"""access.control.allow.origin=http://other.example, {FRIEND}
        access.control.allow.hosts=oriel.example
        ssl.keystore.password={SECRET}
        sasl.jaas.config=PlainLoginModule required username="u" password="{SECRET}";
        ksql.schema.registry.basic.auth.user.info=u:{SECRET}"""
    )
    server = Server(folder, "--config", str(folder / "settings"))
    yield server
    server.stop()


def refusal(server, sql, properties=None):
    with pytest.raises(RefusedError) as caught:
        server.ksql(sql, properties or {})
    assert caught.value.status == 400
    return caught.value.error["message"]


def test_passwords_of_each_kind(locked):
    for credentials in ["ann:pä ss:word", "bob:bee", "cy:sea"] * 2:
        assert ask(locked, "POST", "/ksql", SHOW, basic(credentials)).status == 200


def test_wrong_credentials_all_get_the_same_answer(locked):
    assert ask(locked, "GET", "/info", headers=basic("bob:bee")).status == 200
    wrong = ["ann:old", "bob:", "bob:bee ", "bob:sea", "Bob:bee", "bob:bee\0", "bob", "x" * 5000]
    wrong += [f"nobody{n}:bee" for n in range(8)]
    headers = [{}, {"authorization": "Bearer x"}, {"authorization": "Basic !"}, *map(basic, wrong)]
    replies = [ask(locked, "POST", "/ksql", SHOW, h) for h in headers]
    assert all(reply == replies[0] for reply in replies)
    assert replies[0].refusal == 40100
    assert replies[0].headers["www-authenticate"].startswith('Basic realm="oriel"')


def test_only_three_paths_need_no_password(locked):
    for path in ["/healthcheck", "/v1/metadata", "/v1/metadata/id"]:
        assert ask(locked, "GET", path).status == 200
    for path in ["/", "/info", "/metrics", "/console", "/topics/t", "/healthcheck/../info", "/no"]:
        assert ask(locked, "GET", path).status == 401
    assert ask(locked, "GET", "/ws/query", headers=WEBSOCKET).status == 401


def test_a_body_waits_whole_while_its_password_is_checked(locked):
    record = as_bytes({"value": "x" * 400_000})
    assert ask(locked, "POST", "/topics/held", record, basic("dee:d")).json() == {"records": 1}
    with Http2(locked) as client:
        gone = client.open("POST", "/topics/held", basic("eve:wrong"))
        same = [client.open("GET", "/info", basic("eve:e")) for _ in range(200)]
        client.sync()
        client.h2.reset_stream(gone)
        for stream in same:
            client.h2.end_stream(stream)
        assert client.ask("POST", "/topics/held", record, basic("eve:e")).status == 200
        assert {client.read_reply(stream).status for stream in same} == {200}
    lines = ask(locked, "GET", "/topics/held", headers=basic("dee:d")).body.splitlines()
    assert [len(json.loads(line)["value"]) for line in lines] == [400_000] * 2


def test_a_queue_of_wrong_passwords_is_bounded_and_holds_up_no_known_user(locked):
    assert ask(locked, "GET", "/info", headers=basic("bob:bee")).status == 200
    with Http2(locked) as first, Http2(locked) as second, Http2(locked) as third:
        for name, client in enumerate([first, second, third]):
            streams = [client.open("GET", "/info", basic(f"ann:{name}-{n}")) for n in range(250)]
            client.sync()
        refused = third.read_reply(streams[-1])
        assert (refused.refusal, refused.headers["retry-after"]) == (42900, "1")
        assert third.ask("GET", "/info", headers=basic("bob:bee")).status == 200


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (f"ann:{SECRET}", "users:2: the password of ann is not a yescrypt"),
        ("ann:$1$salt$qJH7.N4xYta3aEG/dfqo/0", "users:2: the password of ann is not"),
        (f"ann:{BCRYPT_OF_BEE[:-1]}", "users:2: the password of ann is not"),
        (SECRET, "users:2: expected user:hash"),
        (f"bob:{BCRYPT_OF_BEE}\nbob:{BCRYPT_OF_BEE}", "users:3: bob is listed twice"),
        ("", "users has no users"),
    ],
)
def test_an_unfit_file_of_passwords_stops_the_start(tmp_path, line, cause):
    (tmp_path / "users").write_text(f"# People\n{line}\n")
    said = failure_to_start(tmp_path, "--password-file", "users")
    assert cause in said
    assert SECRET not in said


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        # The absent certificate would stop the start too, before anything listened.
        (["--listen", "0.0.0.0:0", "--tls-cert", "no", "--tls-key", "no"], "needs passwords"),
        (["--listen", "[::]:0", "--tls-cert", "no", "--tls-key", "no"], "needs passwords"),
        (["-X", "authentication.method=BASIC"], "needs --password-file"),
        (["--password-file", "absent"], "cannot open absent"),
        (["-X", "access.control.allow.origin=*"], "must name each origin in full"),
        (["-X", "access.control.allow.hosts=a:80"], "no scheme, port or *"),
    ],
)
def test_an_unsafe_server_does_not_start(tmp_path, options, cause):
    assert cause in failure_to_start(tmp_path, *options)


def test_the_password_command_changes_only_its_line(tmp_path):
    users, link = tmp_path / "users", tmp_path / "link"
    users.write_text(f"# People\nann:plain\nanna:{BCRYPT_OF_BEE}\n")
    link.symlink_to(users)
    assert "Changed the password of ann" in set_password(link, "ann", SECRET).stderr
    text = users.read_text()
    comment, ann, anna = text.splitlines()
    assert (comment, ann[:7], anna) == ("# People", "ann:$y$", f"anna:{BCRYPT_OF_BEE}")
    assert stat.S_IMODE(users.stat().st_mode) == 0o600
    assert sorted(tmp_path.iterdir()) == [link, users]

    for user, line, cause in [
        ("ann", "\n", "is empty"),
        ("ann", "x" * 512, "over 511 bytes"),
        ("a:b", "x", "a colon"),
        ("a\nb", "x", "a user's name"),
    ]:
        done = set_password(users, user, line)
        assert (done.returncode, cause in done.stderr, users.read_text()) == (2, True, text)


@contextmanager
def password_at_terminal(path):
    keyboard, terminal = pty.openpty()
    command = [ORIEL, "password", path, "ann"]
    with (
        subprocess.Popen(command, stdin=terminal, stderr=terminal) as process,
        open(keyboard, "r+b", buffering=0) as screen,
    ):
        yield process, screen
        process.wait(60)
        assert termios.tcgetattr(terminal)[3] & termios.ECHO
    os.close(terminal)


def read_until(screen, ending):
    shown = b""
    while not shown.endswith(ending):
        shown += screen.read(1)
    return shown


@pytest.mark.parametrize(("again", "code"), [(SECRET, 0), ("other", 2)])
def test_a_terminal_asks_twice_and_shows_nothing(tmp_path, again, code):
    with password_at_terminal(tmp_path / "users") as (process, screen):
        assert read_until(screen, b": ") == b"Password for ann: "
        screen.write(f"{SECRET}\n".encode())
        assert read_until(screen, b": ") == b"\r\nThe same again: "
        screen.write(f"{again}\n".encode())
    assert (process.returncode, (tmp_path / "users").exists()) == (code, code == 0)


def test_an_interrupt_gives_the_terminal_its_echo_back(tmp_path):
    with password_at_terminal(tmp_path / "users") as (process, screen):
        read_until(screen, b": ")
        process.send_signal(signal.SIGINT)
    assert process.returncode == -signal.SIGINT


@pytest.mark.parametrize(
    "headers",
    [
        {"origin": "http://evil.example"},
        {"origin": "null"},
        {"origin": "http://localhost:1"},
        {"origin": "https://localhost"},
        {"origin": "http://localhost.evil.example"},
        {"origin": FRIEND + "0"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
    ],
)
def test_a_page_of_another_origin_can_run_nothing(server, locked, headers):
    create = {"ksql": "CREATE TYPE planted AS INT;"}
    reply = ask(server, "POST", "/ksql", create, {"content-type": "text/plain", **headers})
    assert (reply.refusal, "access-control-allow-origin" in reply.headers) == (40300, False)
    assert ask(server, "GET", "/ws/query", headers=WEBSOCKET | headers).refusal == 40300
    with Http2(server) as client:
        assert client.ask("POST", "/ksql", create, headers).refusal == 40300
    assert server.ksql("SHOW TYPES;")[0]["types"] == {}
    assert ask(locked, "POST", "/ksql", create, basic("bob:bee") | headers).refusal == 40300


def test_the_servers_own_pages_and_links_to_them_pass(server):
    behind_proxy = {"origin": "https://proxy.example", "sec-fetch-site": "same-origin"}
    for headers in [{"origin": "http://localhost"}, {"sec-fetch-site": "none"}, behind_proxy]:
        assert ask(server, "POST", "/ksql", SHOW, headers).status == 200
    link = {"sec-fetch-site": "cross-site", "sec-fetch-mode": "navigate"}
    in_tab, in_frame = link | {"sec-fetch-dest": "document"}, link | {"sec-fetch-dest": "iframe"}
    assert ask(server, "GET", "/console", headers=in_tab).status == 200
    assert ask(server, "GET", "/console", headers=in_frame).status == 403
    assert ask(server, "GET", "/topics/t", headers=in_tab).status == 403
    assert ask(server, "POST", "/ksql", SHOW, in_tab).status == 403


def test_an_allowed_origin_may_read_replies_but_still_needs_a_password(locked):
    page = {"origin": FRIEND, "sec-fetch-site": "cross-site"}
    asking = {"access-control-request-method": "POST", "access-control-request-headers": "a,b"}
    preflight = ask(locked, "OPTIONS", "/ksql", headers=page | asking)
    assert (preflight.status, preflight.headers["access-control-allow-headers"]) == (204, "a,b")
    refused = ask(locked, "POST", "/ksql", SHOW, page)
    served = ask(locked, "POST", "/ksql", SHOW, page | basic("bob:bee"))
    assert (refused.status, served.status) == (401, 200)
    for reply in [preflight, refused, served]:
        assert reply.headers["access-control-allow-origin"] == FRIEND
    assert ask(locked, "OPTIONS", "/ksql", headers=asking | {"origin": "null"}).status == 403


def test_a_name_that_was_pointed_at_loopback_is_refused(server, locked):
    for host in ["LOCALHOST:1", "127.0.0.1:8088", "[::1]:8088", "oriel.example:80"]:
        assert ask(server, "GET", "/info", headers={"Host": host}).status == 200
    for host in ["evil.example", "localhost.evil.example", "127.0.0.1.evil.example", "[evil]"]:
        page = {"Host": host, "origin": f"http://{host}", "sec-fetch-site": "same-origin"}
        assert ask(server, "POST", "/ksql", SHOW, page).refusal == 40300
    with Http2(server) as client:
        assert client.ask("GET", "/info", headers={":authority": "evil.example"}).status == 403
    assert ask(locked, "GET", "/info", headers=basic("bob:bee") | {"Host": "any"}).status == 200


@pytest.mark.parametrize(
    "name",
    [
        "bootstrap.servers",
        "ksql.streams.producer.bootstrap.servers",
        "ksql.schema.registry.url",
        "ksql.advertised.listener",
        "ksql.queries.file",
        "ksql.extension.dir",
        "plugin.library.paths",
        "ssl.truststore.location",
        "state.dir",
        "authentication.password.file",
        "ksql.server.max.body.bytes",
    ],
)
def test_a_request_sets_only_listed_properties(server, name):
    assert name in refusal(server, "SHOW VARIABLES;", {name: "1"})
    assert name in refusal(server, f"SET '{name}' = '1';")
    query = {"sql": "SELECT * FROM ksql_processing_log;", "properties": {name: "1"}}
    assert name in ask(server, "POST", "/query-stream", query).json()["message"]
    with Http2(server) as client:
        arguments = {"target": "ksql_processing_log", "properties": {name: "1"}}
        assert name in client.ask("POST", "/inserts-stream", arguments).json()["message"]


def test_no_statement_reads_a_file(server, tmp_path):
    script = tmp_path / "script.sql"
    script.write_text("CREATE TYPE planted AS INT;")
    assert "reads no files" in refusal(server, f"RUN SCRIPT '{script}';")
    assert ask(server, "POST", "/query", {"ksql": f"RUN SCRIPT '{script}';"}).status == 400
    assert server.ksql("SHOW TYPES;")[0]["types"] == {}

    server.ksql("CREATE STREAM zones (zone STRING) WITH (kafka_topic='zones', format='JSON');")
    zones = ["Asia/Tokyo", "../zoneinfo/Asia/Tokyo", "/usr/share/zoneinfo/Asia/Tokyo"]
    server.produce("zones", [{"value": {"zone": zone}} for zone in zones])
    hours = server.rows("SELECT FORMAT_TIMESTAMP(FROM_UNIXTIME(0), 'H', zone) FROM zones;")
    assert hours == [["9"], [None], [None]]


def test_no_name_becomes_a_path(server):
    folder = server.data_dir.parent
    bait = folder / "bait.jsonl"
    bait.write_text('{"n": 1}\n')
    for number, name in enumerate([str(bait), "../bait.jsonl", "../planted", "..", "a/planted"]):
        path = "/topics/" + quote(name, safe="")
        assert ask(server, "GET", path).status == 404
        assert ask(server, "POST", path, {"value": 1}).status == 400
        create = f"CREATE STREAM s{number} (n INT) WITH (kafka_topic='{name}', format='JSON');"
        server.ksql(f"{create} INSERT INTO s{number} VALUES (2);")
        assert server.rows(f"SELECT n FROM s{number};") == [[2]]
    assert "cannot name" in refusal(server, "CREATE STREAM `../planted` AS SELECT * FROM s0;")
    assert list(folder.rglob("*planted*")) + list(folder.parent.glob("*planted*")) == []
    assert bait.read_text() == '{"n": 1}\n'
    assert ask(server, "GET", "/console/../settings").status == 404


def test_secrets_are_in_no_reply_and_no_log(server, locked):
    replies = [
        ask(server, "POST", "/ksql", body).body
        for body in [
            {"ksql": "SHOW PROPERTIES;"},
            {"ksql": f"SET 'ssl.key.password' = '{SECRET}';"},
            {"ksql": f"SET 'ssl.key.password' '{SECRET}';"},
            {"ksql": f"SET 'ksql.schema.registry.url' = 'http://u:{SECRET}@localhost';"},
            {"ksql": f"CREATE SOURCE CONNECTOR c WITH ('connection.password' = '{SECRET}');"},
            {"ksql": "SHOW PROPERTIES;", "streamsProperties": {"sasl.password": SECRET}},
        ]
    ]
    assert b"[hidden]" in replies[0]
    replies += [ask(server, "GET", path).body for path in ["/info", "/metrics", "/status"]]
    replies += [ask(locked, "GET", "/info", headers=basic(f"{SECRET}:{SECRET}")).body]
    for text in [*map(bytes.decode, replies), server.log(), locked.log()]:
        assert SECRET not in text


def test_bytes_of_a_path_come_back_as_text(server):
    with Http1(server) as client:
        client.send(head("GET", "/status/%22%0D%0A%FF<b>"))
        reply = client.read_reply()
    assert '"\r\n\ufffd<b>' in reply.json()["message"]
    assert reply.headers["x-content-type-options"] == "nosniff"


def test_a_server_stops_while_passwords_wait(start_server, tmp_path):
    set_password(tmp_path / "users", "ann", SECRET)
    server = start_server("--password-file", str(tmp_path / "users"))
    with Http2(server) as client:
        for n in range(100):
            client.open("POST", "/ksql", basic(f"ann:{n or SECRET}"))
        client.sync()
        server.stop()
        client.wait(lambda: client.goodbye_code == 0)
