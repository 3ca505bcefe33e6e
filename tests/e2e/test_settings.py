"""Where settings come from, which source wins, and what is said of a wrong one."""

from pathlib import Path

import pytest
from harness import TAPS, rows, write

SERVER_PROPERTIES = r"""
#------ Endpoint config -------
listeners=http://0.0.0.0:8088
ksql.advertised.listener=http://ksql.invalid:8088
ksql.logging.processing.topic.auto.create=true
ksql.schema.registry.url=http://registry.invalid:8081
ksql.streams.state.dir=/var/lib/kafka-streams
ksql.streams.producer.delivery.timeout.ms=2147483647
ksql.streams.producer.max.block.ms=9223372036854775807
ksql.streams.producer.confluent.batch.expiry.ms=9223372036854775807
ksql.streams.topic.min.insync.replicas=2
ksql.internal.topic.replicas=3
confluent.support.metrics.enable=false
compression.type=snappy
security.protocol=SASL_SSL
sasl.mechanism=PLAIN
sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required \
    username="ksql" \
    password="hunter2";
"""


@pytest.fixture
def shown(oriel):
    """Each setting's value and status, after some SQL in a run that warns of nothing."""

    def show(*arguments, sql=""):
        result = oriel("run", *arguments, "-e", sql + "SHOW PROPERTIES")
        assert result.stderr == ""
        assert "hunter2" not in result.stdout
        return {row["NAME"]: (row["VALUE"], row["STATUS"]) for row in rows(result.stdout)}

    return show


def test_set_beats_flags_then_variables_then_the_file(shown, monkeypatch):
    name = "ksql.service.id"
    assert shown()[name] == ("default_", "default")
    write("a.properties", f"{name}=file")
    options = ["--config", "a.properties"]
    assert shown(*options)[name] == ("file", "configured")
    monkeypatch.setenv("ORIEL_KSQL_SERVICE_ID", "variable")
    assert shown(*options)[name] == ("variable", "configured")
    options = ["-X", f"{name}=flag", *options]
    assert shown(*options)[name] == ("flag", "configured")
    sql = f"SET '{name}' = 'sql';"
    assert shown(*options, sql=sql)[name] == ("sql", "set")
    assert shown(*options, sql=f"{sql} UNSET '{name}';")[name] == ("flag", "configured")


def test_a_configured_setting_shapes_statements(oriel, monkeypatch):
    monkeypatch.setenv("ORIEL_KSQL_OUTPUT_TOPIC_NAME_PREFIX", "test_")
    sql = TAPS + "CREATE STREAM copy AS SELECT * FROM taps; SHOW TOPICS; TERMINATE ALL"
    assert "test_COPY" in oriel("run", "-e", sql, "-i", "/dev/null").stdout


def test_a_servers_file_loads(shown):
    write("ksql-server.properties", SERVER_PROPERTIES)
    settings = shown("--config", "ksql-server.properties")
    assert settings["replication.factor"] == ("3", "configured")
    assert settings["compression.type"] == ("snappy", "configured")
    assert settings["sasl.jaas.config"] == ("[hidden]", "configured")
    assert settings["state.dir"] == ("/var/lib/kafka-streams", "no effect")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        (b"client.id : a=b:c # d  ", "a=b:c # d"),
        (b"\t client.id   a b", "a b"),
        (b"client.id", ""),
        (b"! client.id=x\n# a comment \\\nclient.id=y\n\n", "y"),
        (b"client.id=x\rclient.id=y\r", "y"),
        (b"\xef\xbb\xbfclient.\\\r\n  id=a\\\r\n   #b\\\\\r\n", "a#b\\"),
        (b"client.id=a\\", "a"),
        (rb"client\.id=a\tb\=\u00e9\ud83d\ude00", "a\tb=\u00e9\U0001f600"),
        (b"client.id=caf\xc3\xa9", "caf\u00e9"),
        (b"client.id=caf\xe9", "caf\u00e9"),
    ],
)
def test_the_syntax_of_properties(shown, text, value):
    Path("a.properties").write_bytes(text)
    assert shown("--config", "a.properties")["client.id"][0] == value


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"\r\nssl.key.password=hunter2\\user", "a.properties:2: \\u must begin"),
        (rb"client.id=\ud83d", "a.properties:1: \\u must begin"),
        ("linger.ms=5".encode("utf-16"), "a.properties:1: this is not text"),
        (b"client.id=a\\\nb\ncommit.interval.ms=2s", "a.properties:3: commit.interval.ms must be"),
    ],
)
def test_a_bad_line_is_an_error(oriel, text, message):
    Path("a.properties").write_bytes(text)
    stderr = oriel("run", "--config", "a.properties", "-e", "SHOW TYPES", code=2).stderr
    assert message in stderr
    assert "hunter2" not in stderr


@pytest.mark.parametrize(
    ("given", "name", "value"),
    [
        ("ksql.streams.commit.interval.ms=5", "commit.interval.ms", "5"),
        ("ksql.streams.consumer.auto.offset.reset=EARLIEST", "auto.offset.reset", "earliest"),
        ("statestore.cache.max.bytes=0", "cache.max.bytes.buffering", "0"),
        ("processing.guarantee=exactly_once_beta", "processing.guarantee", "exactly_once_v2"),
        ("processing.guarantee=at_least_once", "processing.guarantee", "at_least_once"),
        ("max.task.idle.ms=-1", "max.task.idle.ms", "-1"),
        ("queued.min.messages=9", "queued.min.messages", "9"),
    ],
)
def test_other_spellings(shown, given, name, value):
    assert shown("-X", given)[name] == (value, "configured")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("ksql.service.id=my service", "goes into the names of topics"),
        ("auto.offset.reset=none", "must be 'earliest' or 'latest'"),
        ("processing.guarantee=twice", "must be 'exactly_once_v2' or 'at_least_once'"),
        ("max.task.idle.ms=-2", "must be at least -1"),
        ("num.stream.threads=99999", "must be at most 1024"),
        ("replication.factor=0", "must be positive, or -1"),
        ("ksql.streams.comit.interval.ms=5", "did you mean commit.interval.ms?"),
        ("producer.sasl.pasword=hunter2", "did you mean producer.sasl.password?"),
        ("client.id=\udcff", "must be UTF-8"),
        ("hunter2", "NAME=VALUE"),
    ],
)
def test_a_wrong_flag_is_an_error(oriel, given, message):
    stderr = oriel("run", "-X", given, "-e", "SHOW TYPES", code=2).stderr
    assert message in stderr
    assert "hunter2" not in stderr


def test_unknown_names_in_a_file_get_warnings(oriel):
    write("a.properties", 'lingr.ms=5\nacme.widget=1\nsasl.jaas.config=x\n  "hunter2";\n')
    stderr = oriel("run", "--config", "a.properties", "-e", "SHOW TYPES").stderr
    assert stderr.splitlines() == [
        "warning: a.properties:1: there is no setting 'lingr.ms'; did you mean linger.ms?",
        "warning: a.properties:2: there is no setting 'acme.widget'",
        "warning: a.properties:4: this line is no setting; does the one before lack a final \\?",
    ]


def test_only_variables_that_resemble_settings_count(oriel, shown, monkeypatch):
    for name in ["SLOW_TESTS", "WERROR", "PORT", "SERVICE_HOST", "BROKER", "SEED", ""]:
        monkeypatch.setenv(f"ORIEL_{name}", "1")
    monkeypatch.setenv("ORIEL_KSQL_FUNCTIONS_COLLECT_LIST_LIMIT", "7")
    assert shown()["ksql.functions.collect_list.limit"] == ("7", "configured")
    monkeypatch.setenv("ORIEL_BOOTSTRAP_SERVER", "x")
    stderr = oriel("run", "-e", "SHOW TYPES").stderr
    assert stderr.startswith("warning: ORIEL_BOOTSTRAP_SERVER: ")
    assert "did you mean bootstrap.servers?" in stderr
