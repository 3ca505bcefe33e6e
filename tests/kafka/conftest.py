"""What the tests on Kafka share: a real broker, and a name of their own on it.

The ORIEL environment variable names the program; the default is build/release/oriel. The broker's
jars and the Kafka Streams peer must be in build/java, where scripts/test puts them.
"""

import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("application")

from application import Application  # noqa: E402

from local_kafka import ROOT, Broker  # noqa: E402


@pytest.fixture(scope="session")
def program():
    path = Path(os.environ.get("ORIEL", ROOT / "build/release/oriel")).resolve()
    if not path.is_file():
        pytest.exit(f"{path} does not exist: build it, or set ORIEL", returncode=2)
    return str(path)


@pytest.fixture(scope="session")
def broker(tmp_path_factory):
    with Broker(tmp_path_factory.mktemp("broker")) as shared:
        yield shared


@pytest.fixture
def app(program, broker, tmp_path):
    with Application(program, broker, tmp_path) as application:
        yield application


@pytest.fixture
def lone_app(program, tmp_path):
    """On a broker of its own, which the test may stop."""
    with Broker(tmp_path / "broker") as own, Application(program, own, tmp_path) as application:
        yield application
