"""Servers that stop when their test ends."""

import pytest

from local_server import Server


@pytest.fixture
def start_server(tmp_path):
    """Starts a server with these options, and a data directory of its own."""
    servers = []

    def start(*options):
        servers.append(Server(tmp_path / f"server-{len(servers)}", *options))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture
def server(start_server):
    return start_server()
