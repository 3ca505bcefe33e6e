"""TLS, SASL PLAIN and permissions, on a broker that has them."""

import re
import subprocess
from typing import NamedTuple

import pytest
from application import Application
from confluent_kafka.admin import (
    AclBinding,
    AclBindingFilter,
    AclOperation,
    AclPermissionType,
    ResourcePatternType,
    ResourceType,
)
from events import EVENTS, Event, totals

from local_kafka import Broker, free_ports

SECRET = "correct-horse-battery"
PLAIN_LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule required"
JAAS = f'{PLAIN_LOGIN} username="alice" password="{SECRET}";'
TOTALS = EVENTS + totals(by="zone")
ANSWER = [("north", 0, 1, 1)]


class Site(NamedTuple):
    broker: Broker
    tls_address: str
    sasl_address: str
    certificate: str


def make_certificate(directory):
    """A self-signed one for 127.0.0.1. Gives it, and a key store that has its key too."""
    key, certificate, store = (directory / f"{name}.pem" for name in ("key", "ca", "store"))
    request = "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=127.0.0.1"
    command = [*request.split(), "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*command, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    store.write_text(key.read_text() + certificate.read_text())
    return certificate, store


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The tests come in by the plain port, as a super user. Oriel uses the other two."""
    directory = tmp_path_factory.mktemp("secure")
    certificate, store = make_certificate(directory)
    port = free_ports(4)
    plain, controller, tls, sasl = (f"127.0.0.1:{port + step}" for step in range(4))
    settings = [
        f"listeners=PLAINTEXT://{plain},CONTROLLER://{controller},SSL://{tls},SASL_SSL://{sasl}",
        "ssl.keystore.type=PEM",
        f"ssl.keystore.location={store}",
        "sasl.enabled.mechanisms=PLAIN",
        f'listener.name.sasl_ssl.plain.sasl.jaas.config={PLAIN_LOGIN} user_alice="{SECRET}";',
        "authorizer.class.name=org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "allow.everyone.if.no.acl.found=true",
        "super.users=User:ANONYMOUS",
    ]
    with Broker(directory, port, settings) as broker:
        yield Site(broker, tls, sasl, str(certificate))


@pytest.fixture
def app(program, site, tmp_path):
    """Whatever a test does, Oriel must not show the password, nor store it."""
    with Application(program, site.broker, tmp_path) as application:
        application.address = site.sasl_address
        application.create("events", partitions=1)
        application.send([Event("a", 1, zone="north"), Event("a", 10_000, zone="north")])
        yield application
    for path in tmp_path.rglob("*"):
        if path.is_file() and path.suffix != ".properties":
            assert SECRET.encode() not in path.read_bytes(), path


@pytest.fixture
def login(site):
    return {
        "security.protocol": "SASL_SSL",
        "ssl.ca.location": site.certificate,
        "sasl.mechanism": "PLAIN",
        "sasl.username": "alice",
        "sasl.password": SECRET,
    }


def deny(app, kind, prefix, operation):
    """Lets alice do everything but this to the resources whose names start with `prefix`."""
    admin = app.broker.admin
    subject = (kind, prefix, ResourcePatternType.PREFIXED, "User:alice", "*")
    rules = [(AclOperation.ALL, AclPermissionType.ALLOW), (operation, AclPermissionType.DENY)]
    bindings = [AclBinding(*subject, *rule) for rule in rules]
    if operation == AclOperation.CREATE:  # Or the right on the whole cluster would do instead.
        cluster = (ResourceType.BROKER, "kafka-cluster", ResourcePatternType.LITERAL)
        bindings.append(AclBinding(*cluster, "User:*", "*", *rules[0]))
        bindings.append(AclBinding(*cluster, "User:alice", "*", *rules[1]))
    for created in admin.create_acls(bindings).values():
        created.result()
    denial = AclBindingFilter(*subject, operation, AclPermissionType.DENY)
    app.wait_until(lambda: admin.describe_acls(denial).result(), "the rule to apply")


def test_tls(app, site):
    app.address = site.tls_address
    app.run(TOTALS, settings={"security.protocol": "SSL", "ssl.ca.location": site.certificate})
    assert app.totals() == ANSWER


def test_a_certificate_that_is_not_trusted(app, site):
    app.address = site.tls_address
    stranger, _ = make_certificate(app.directory)
    error = app.error_of(TOTALS, settings={"security.protocol": "SSL", "ssl.ca.location": stranger})
    assert "certificate" in error


def test_sasl_plain(app, login):
    run = app.run(TOTALS + "SHOW PROPERTIES;", "--data-dir", "data", settings=login)
    assert app.totals() == ANSWER
    assert "sasl.password" in run.stdout


def test_sasl_plain_from_the_properties_file_of_ksqldb(app, site):
    (app.directory / "ksql.properties").write_text(
        "security.protocol=SASL_SSL\n"
        "sasl.mechanism=PLAIN\n"
        f"sasl.jaas.config=\\\n    {JAAS}\n"
        "ssl.truststore.type=PEM\n"
        f"ssl.truststore.location={site.certificate}\n"
    )
    app.run(TOTALS + "SHOW PROPERTIES;", "--config", "ksql.properties")
    assert app.totals() == ANSWER


def test_a_wrong_password(app, login):
    error = app.error_of(TOTALS, settings=login | {"sasl.password": f"not-{SECRET}"})
    assert re.search("authenticat", error, re.IGNORECASE)


def test_a_login_that_cannot_be_read(app, login):
    settings = login | {"sasl.username": None, "sasl.password": None}
    error = app.error_of(TOTALS, settings=settings | {"sasl.jaas.config": JAAS.rstrip('";')})
    assert "sasl.jaas.config" in error


@pytest.mark.parametrize(
    ("kind", "name", "operation", "word"),
    [
        (ResourceType.TOPIC, "{app}-events", AclOperation.READ, "{app}-events"),
        (ResourceType.TOPIC, "{app}-events", AclOperation.ALL, "{app}-events"),
        (ResourceType.TOPIC, "{app}-TOTALS", AclOperation.WRITE, "{app}-TOTALS"),
        (ResourceType.TOPIC, "_oriel-{app}-", AclOperation.CREATE, "_oriel-{app}-TOTALS-"),
        (ResourceType.GROUP, "_oriel-{app}-", AclOperation.READ, "group"),
        (ResourceType.TRANSACTIONAL_ID, "_oriel-{app}-", AclOperation.WRITE, "transaction"),
    ],
    ids=["read", "see", "write", "create", "group", "transactional id"],
)
def test_a_denied_permission(app, login, kind, name, operation, word):
    deny(app, kind, name.format(app=app.name), operation)
    error = app.error_of(TOTALS, settings=login)
    assert re.search("authoriz|permission|denied", error, re.IGNORECASE)
    assert word.format(app=app.name).lower() in error.lower()
