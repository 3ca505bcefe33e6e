"""ksql.schema.registry.url, from `oriel run` and from a server, to another server's registry."""

import base64
import json
import signal
import socket
import ssl
import subprocess

import pytest
from schemas import NESTED, ORDERS, call, columns, error_code, framed, record, refusal, register

from local_kafka import TIED_TO_PARENT
from local_registry import Gate
from local_server import ORIEL, PATIENCE_S, Server, eventually

PREFIX = "ksql.schema.registry."
SELECT = f"{ORDERS} SELECT * FROM orders EMIT CHANGES;"
SECRET = "s3cr/et"


@pytest.fixture(scope="module")
def registry(tmp_path_factory):
    """Ids 1 and 2 are the versions of orders-value."""
    server = Server(tmp_path_factory.mktemp("registry"))
    register(server, "orders-value", record("tax", "qty"))
    register(server, "orders-value", record("qty"))
    register(server, "a%2Fb%20c", record("qty"))
    register(server, "sales-value", NESTED)
    yield server
    server.stop()


@pytest.fixture
def gate(registry):
    with Gate(registry) as made:
        yield made


class Run:
    """`oriel run` on the records that it is sent."""

    def __init__(self, folder, settings, sql=SELECT, *options):
        self.log_path = folder / "run.log"
        command = [ORIEL, "run", "-e", sql, "--format", "json", *options]
        command += [f"-X{PREFIX}{name}={text}" for name, text in settings.items()]
        self.input_path = folder / "orders.records"
        self.command = [*command, "-i", f"orders={self.input_path}"]

    def start(self, *records):
        self.input_path.write_text("".join(json.dumps(each) + "\n" for each in records))
        command = [*TIED_TO_PARENT, *self.command]
        with self.log_path.open("w") as log:
            self.process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log)
        return self

    def log(self):
        return self.log_path.read_text()

    def finish(self):
        try:
            return self.process.communicate(timeout=PATIENCE_S)[0]
        finally:
            self.process.kill()

    def quantities(self):
        rows = self.finish().splitlines()
        assert self.process.returncode == 0, self.log()
        return [json.loads(row)["QTY"] for row in rows]

    def error(self):
        self.finish()
        assert self.process.returncode in (1, 2), self.log()
        assert "s3cr" not in self.log()
        return self.log()


def test_an_id_is_asked_for_once_and_the_next_url_stands_in(gate, tmp_path):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        urls = f"http://127.0.0.1:{unheard.getsockname()[1]}, {gate.url}/"
        run = Run(tmp_path, {"url": urls})
        run.start(framed(1, 9, 3), framed(2, 4), framed(77, 1), framed(1, 9, 5), framed(-1, 1))
        assert run.quantities() == [3, 4, 5]
    assert "the registry has no schema 77" in run.log()
    assert gate.requests.count("GET /schemas/ids/1") == 1


def test_references_are_followed(gate, tmp_path):
    sql = """CREATE STREAM orders WITH (kafka_topic='sales', value_format='AVRO');
             SELECT sold->qty AS qty FROM orders EMIT CHANGES;"""
    assert Run(tmp_path, {"url": gate.url}, sql).start(framed(3, 4)).quantities() == [4]


def test_a_trace_registers_nothing(registry, gate, tmp_path):
    sql = f"""{ORDERS} CREATE STREAM traced AS SELECT * FROM orders;
              SELECT qty, COUNT(*) FROM traced WINDOW TUMBLING (SIZE 1 DAY) GROUP BY qty;"""
    run = Run(tmp_path, {"url": gate.url}, sql)
    run.command = [ORIEL, "trace", "-e", sql, f"-X{PREFIX}url={gate.url}", *run.command[-2:]]
    run.start(framed(2, 4) | {"timestamp": 1}).finish()
    assert run.process.returncode == 0, run.log()
    assert "TRACED-value" not in call(registry, "GET", "/subjects")


def test_a_server_gets_through_many_unknown_ids(gate, start_server):
    server = start_server(f"-X{PREFIX}url={gate.url}")
    server.ksql(ORDERS)
    server.produce("orders", [framed(1000 + n, 1) for n in range(200)] + [framed(1, 9, 3)])
    assert server.rows("SELECT * FROM orders;") == [[3]]


def test_the_url_cannot_change_in_mid_script(gate, tmp_path):
    again = ORDERS.replace("STREAM orders", "STREAM again")
    sql = f"SET '{PREFIX}url'='{gate.url}'; {ORDERS} UNSET '{PREFIX}url'; {again}"
    assert "cannot change once a schema has been used" in Run(tmp_path, {}, sql).start().error()


def test_credentials(gate, tmp_path):
    gate.authorization = "Basic " + base64.b64encode(f"me:{SECRET}".encode()).decode()
    given = {"basic.auth.credentials.source": "USER_INFO", "basic.auth.user.info": f"me:{SECRET}"}
    in_url = gate.url.replace("//", "//me:s3cr%2Fet@")
    for settings in ({"url": gate.url} | given, {"url": in_url}):
        assert Run(tmp_path, settings).start(framed(2, 4)).quantities() == [4]
    refused = {
        "denies access (HTTP 401)": {"url": in_url.replace("me:", "you:")},
        "percent-encoded": {"url": gate.url.replace("//", f"//me:{SECRET}@")},
        "takes URLs such as": {"url": f"file://{tmp_path}"},
        "must be USER:PASSWORD": {"url": gate.url, "basic.auth.user.info": SECRET},
        "must be one line": {"url": gate.url, "bearer.auth.token": f"{SECRET}\r\nX: y"},
    }
    for message, settings in refused.items():
        assert message in Run(tmp_path, settings).start().error()
    gate.authorization = f"Bearer {SECRET}"
    run = Run(tmp_path, {"url": gate.url, "bearer.auth.token": SECRET})
    assert run.start(framed(2, 4)).quantities() == [4]


def test_tls(registry, tmp_path):
    pem, key, store = (tmp_path / name for name in ("cert.pem", "key.pem", "store.p12"))
    commands = [
        f"req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
        f" -addext subjectAltName=IP:127.0.0.1 -keyout {key} -out {pem}",
        f"pkcs12 -export -in {pem} -inkey {key} -out {store} -passout pass:{SECRET}",
    ]
    for command in commands:
        subprocess.run(["openssl", *command.split()], check=True, capture_output=True)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=pem)
    tls.load_cert_chain(pem, key)
    tls.verify_mode = ssl.CERT_REQUIRED
    as_text = {
        "ssl.keystore.certificate.chain": pem.read_text().replace("\n", " "),
        "ssl.keystore.key": key.read_text(),
    }
    as_store = {"ssl.keystore.location": store, "ssl.keystore.password": SECRET}
    with Gate(registry, tls) as gate:
        trusting = {"url": gate.url, "ssl.truststore.location": pem}
        for identity in (as_text, as_store):
            assert Run(tmp_path, trusting | identity).start(framed(1, 9, 3)).quantities() == [3]
        by_name = trusting | as_text | {"url": gate.url.replace("127.0.0.1", "localhost")}
        wrong_password = trusting | as_store | {"ssl.keystore.password": "other"}
        for settings in ({"url": gate.url} | as_text, by_name, wrong_password):
            assert "TLS with the schema registry" in Run(tmp_path, settings).start().error()


def test_what_is_no_registry_is_not_believed(gate, tmp_path):
    circle = {"name": "x", "subject": "x", "version": 1}
    replies = {
        "does not answer as a schema registry does (HTTP 404)": (404, b"Not Found"),
        "over 16 MiB": (200, b" " * (17 << 20)),
        "in a circle": (200, json.dumps({"id": 5, "schema": "", "references": [circle]}).encode()),
    }
    for message, gate.reply in replies.items():
        assert message in Run(tmp_path, {"url": gate.url}).start().error()


def test_a_request_has_a_deadline(gate, tmp_path):
    gate.is_open.clear()
    run = Run(tmp_path, {"url": gate.url, "http.read.timeout.ms": 20}).start()
    try:
        eventually(lambda: "timed out" in run.log())
    finally:
        run.process.terminate()
        run.finish()


def test_a_run_waits_and_can_be_interrupted(gate, tmp_path):
    gate.reply = (503, b"")
    run = Run(tmp_path, {"url": gate.url}).start(framed(1, 9, 3))
    eventually(lambda: "HTTP 503; waiting, and trying again" in run.log())
    gate.reply = None
    assert run.quantities() == [3]

    gate.reply = (200, json.dumps(record("qty") | {"id": 2}).encode())
    run.command.append("--follow")
    run.start(framed(2, 4))
    assert b"4" in run.process.stdout.readline()
    gate.is_down = True
    with run.input_path.open("a") as records:
        print(json.dumps(framed(1, 9, 3)), file=records)
    eventually(lambda: "waiting, and trying again" in run.log())
    run.process.send_signal(signal.SIGINT)
    assert "error: interrupted: the schema registry" in run.error()
    assert " 0 unreadable" in run.log()


def test_a_run_with_no_url_keeps_schemas_in_its_data_directory(tmp_path):
    declared = SELECT.replace("orders WITH", "orders (qty INT) WITH")
    first = Run(tmp_path, {}, declared, "--data-dir", tmp_path / "data", "--keep-open")
    assert first.start({"value": {"qty": 3}}).quantities() == [3]
    second = Run(tmp_path, {}, SELECT, "--data-dir", tmp_path / "data")
    assert second.start({"value": {"qty": 3}}, {"value": {"qty": 4}}).quantities() == [4]

    foreign = tmp_path / "foreign"
    (foreign / "mine").mkdir(parents=True)
    assert "is not empty" in Run(tmp_path, {}, declared, "--data-dir", foreign).start().error()
    assert [path.name for path in foreign.iterdir()] == ["mine"]


def test_a_server_goes_on_while_its_registry_is_silent(registry, gate, start_server):
    server = start_server(f"-X{PREFIX}url={gate.url}")
    server.ksql(f"{ORDERS} CREATE STREAM copy AS SELECT * FROM orders;")
    server.ksql("ASSERT SCHEMA SUBJECT 'COPY-value'; ASSERT NOT EXISTS SCHEMA SUBJECT x ID 1;")
    clash = "CREATE STREAM c WITH (kafka_topic='COPY') AS SELECT 'a' AS qty FROM orders;"
    assert "incompatible with subject COPY-value" in refusal(server, clash)["message"]
    assert error_code(server, "GET", "/subjects") == 404

    gate.is_open.clear()
    server.stop()
    server.start()
    assert columns(server, "copy") == ["QTY"]
    lines = "".join(json.dumps(each) + "\n" for each in (framed(1, 9, 3), framed(2, 4)))
    appending = server.send("POST", "/topics/orders", lines.encode())
    push = server.push("SELECT * FROM orders EMIT CHANGES;")
    eventually(lambda: "schema 1 cannot be fetched" in server.log())
    assert server.rows("SELECT * FROM copy;") == []
    gate.is_down = True
    gate.is_open.set()
    assert refusal(server, "DROP STREAM copy DELETE TOPIC;")["error_code"] == 50300

    gate.is_down = False
    assert push.take(2) == [[3], [4]]
    assert appending.getresponse().status == 200
    assert server.rows("SELECT * FROM copy;") == [[3], [4]]
    assert "has failed" not in server.log()
    push.close()
    appending.close()
    server.ksql("DROP STREAM copy DELETE TOPIC;")
    assert "COPY-value" not in call(registry, "GET", "/subjects")
