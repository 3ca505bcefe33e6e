"""ksqlDB's clients, unmodified. Each creates a windowed table, inserts, streams and pulls."""

import asyncio
import json
import os
import subprocess
from pathlib import Path

import pytest
from ksqldb import KSQLdbClient

HERE = Path(__file__).parent
NODE_MODULES = HERE.parents[1] / "build/javascript/node_modules"

STATEMENTS = [
    """CREATE STREAM views (page STRING KEY, ts BIGINT)
       WITH (kafka_topic='views', value_format='JSON', timestamp='ts');""",
    """CREATE TABLE counts AS SELECT page, COUNT(*) AS n FROM views
       WINDOW TUMBLING (SIZE 1 MINUTE) GROUP BY page;""",
]
VIEWS = [{"page": "/", "ts": 1000}, {"page": "/shop", "ts": 2000}, {"page": "/", "ts": 3000}]
WATCH = "SELECT page, n FROM counts EMIT CHANGES;"
PUSHED = [["/", 1], ["/shop", 1], ["/", 2]]
PULL = "SELECT * FROM counts WHERE page = '/';"
PULLED = [["/", 0, 60000, 2]]


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def test_npm_ksqldb_client(server):
    command = ["node", HERE / "npm_client.js", str(server.port), *STATEMENTS]
    env = {**os.environ, "NODE_PATH": str(NODE_MODULES)}
    seen = json.loads(subprocess.check_output(command, env=env, timeout=60))
    assert seen["statuses"] == [200] * 5
    assert seen["pushed"] == [{"PAGE": page, "N": n} for page, n in PUSHED]
    assert seen["pulled"] == [{"PAGE": "/", "WINDOWSTART": 0, "WINDOWEND": 60000, "N": 2}]
    assert [(t["name"], t["isWindowed"]) for t in seen["tables"]] == [("COUNTS", True)]


def test_pypi_ksqldb(server):
    client = KSQLdbClient(server.url)
    for statement in STATEMENTS:
        assert client.ksql(statement)[0]["commandStatus"]["status"] == "SUCCESS"

    async def watch():
        lines = client.query_async(WATCH, timeout=60)
        header = await anext(lines)
        assert [ack["status"] for ack in client.inserts_stream("views", VIEWS)] == ["ok"] * 3
        rows = [await anext(lines) for _ in PUSHED]
        assert client.close_query(header["queryId"])
        return rows + [row async for row in lines]

    assert asyncio.run(watch()) == PUSHED
    assert client.query_sync(PULL, timeout=60)[1:] == PULLED
    assert any(p["name"] == "ksql.service.id" for p in client.get_properties())


@pytest.mark.parametrize("version", ["--http1.1", "--http2", "--http2-prior-knowledge"])
def test_curl(server, version):
    def curl(path, body, version=version):
        options = ["--silent", "--fail", "--no-buffer", "--max-time", "60", version]
        command = ["curl", *options, "--data-binary", body, server.url + path]
        return subprocess.Popen(command, stdout=subprocess.PIPE)

    def lines(process):
        with process:
            result = [json.loads(line) for line in process.stdout]
        assert process.returncode == 0
        return result

    assert len(lines(curl("/ksql", json.dumps({"ksql": "".join(STATEMENTS)})))[0]) == 2
    watching = curl("/query-stream", json.dumps({"sql": WATCH.replace(";", " LIMIT 3;")}))
    assert json.loads(watching.stdout.readline())["columnNames"] == ["PAGE", "N"]
    rows = "\n".join(json.dumps(row) for row in [{"target": "views"}, *VIEWS])
    assert len(lines(curl("/inserts-stream", rows, "--http2-prior-knowledge"))) == 3
    assert lines(watching) == PUSHED
    assert lines(curl("/query", json.dumps({"ksql": PULL})))[1:] == PULLED
