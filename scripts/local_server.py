"""Runs `oriel server` on a free port of this machine, for tests and benchmarks."""

import ctypes
import http.client
import json
import os
import re
import signal
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, TypeVar

ORIEL = os.environ.get("ORIEL", str(Path(__file__).parent.parent / "build/release/oriel"))
PATIENCE_S = 60
EARLIEST = {"auto.offset.reset": "earliest"}
PR_SET_PDEATHSIG = 1

T = TypeVar("T")


class RefusedError(Exception):
    """A reply that is no success, with ksqlDB's error object."""

    def __init__(self, status: int, body: bytes) -> None:
        super().__init__(f"{status}: {body.decode(errors='replace')}")
        self.status = status
        self.error: dict[str, Any] = json.loads(body)


def eventually(check: Callable[[], T], patience_s: float = PATIENCE_S) -> T:
    """The first result of `check` that is true."""
    deadline = time.monotonic() + patience_s
    while not (result := check()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"still {result!r} after {patience_s} s")
        time.sleep(0.02)
    return result


def die_with_parent() -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


class Push:
    """A push query on /query-stream, whose header has arrived."""

    def __init__(self, connection: http.client.HTTPConnection) -> None:
        self.connection = connection
        self.reply = connection.getresponse()
        if self.reply.status != 200:
            raise RefusedError(self.reply.status, self.reply.read())
        self.header: dict[str, Any] = json.loads(self.reply.readline())

    def __iter__(self) -> Iterator[Any]:
        return (json.loads(line) for line in self.reply)

    def take(self, count: int) -> list[Any]:
        return [json.loads(self.reply.readline()) for _ in range(count)]

    def close(self) -> None:
        self.reply.close()
        self.connection.close()


class Server:
    """It keeps its data and its log in `folder`, and its port when it is started again."""

    def __init__(self, folder: Path, *options: str) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.data_dir = folder / "data"
        self.log_path = folder / "server.log"
        self.options = list(options)
        self.port = 0
        self.start()

    def launch(self, variables: dict[str, str] | None = None) -> None:
        command = [ORIEL, "server", "--listen", f"127.0.0.1:{self.port}"]
        command += ["--data-dir", str(self.data_dir), *self.options]
        with self.log_path.open("w") as log:
            self.process = subprocess.Popen(
                command,
                stderr=log,
                env=os.environ | (variables or {}),
                preexec_fn=die_with_parent,  # noqa: PLW1509
            )

    def start(self) -> None:
        self.launch()
        self.url = eventually(self.find_url)
        self.port = int(self.url.rsplit(":", 1)[1])

    def find_url(self) -> str:
        has_ended = self.process.poll() is not None
        if found := re.search(r"listening on (https?://\S+:\d+)\s", self.log()):
            return found[1]
        if has_ended:
            raise RuntimeError(f"the server did not start: {self.log()}")
        return ""

    def log(self) -> str:
        return self.log_path.read_text(errors="replace")

    def stop(self) -> None:
        """Fails unless it ends cleanly, which a sanitizer's finding prevents."""
        if self.process.returncode is not None:
            return
        self.process.terminate()
        if self.process.wait(PATIENCE_S) != 0:
            raise RuntimeError(f"the server ended with {self.process.returncode}: {self.log()}")

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def send(
        self, method: str, path: str, body: Any = None, headers: dict[str, str] | None = None
    ) -> http.client.HTTPConnection:
        """A body that is not bytes is sent as JSON."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_S)
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        connection.request(method, path, data, headers or {})
        return connection

    def request(
        self, method: str, path: str, body: Any = None, headers: dict[str, str] | None = None
    ) -> tuple[int, bytes]:
        connection = self.send(method, path, body, headers)
        try:
            reply = connection.getresponse()
            return reply.status, reply.read()
        finally:
            connection.close()

    def fetch(self, method: str, path: str, body: Any = None) -> bytes:
        status, reply = self.request(method, path, body)
        if status != 200:
            raise RefusedError(status, reply)
        return reply

    def ksql(self, sql: str, properties: dict[str, Any] = EARLIEST) -> Any:
        body = {"ksql": sql, "streamsProperties": properties}
        return json.loads(self.fetch("POST", "/ksql", body))

    def push(self, sql: str, properties: dict[str, Any] = EARLIEST) -> Push:
        return Push(self.send("POST", "/query-stream", {"sql": sql, "properties": properties}))

    def rows(self, sql: str) -> list[Any]:
        """All the rows of a query that ends."""
        query = self.push(sql)
        try:
            return list(query)
        finally:
            query.close()

    def produce(self, topic: str, records: Iterable[dict[str, Any]]) -> None:
        lines = "".join(json.dumps(record) + "\n" for record in records)
        self.fetch("POST", f"/topics/{topic}", lines.encode())

    def consume(self, topic: str) -> list[Any]:
        return [json.loads(line) for line in self.fetch("GET", f"/topics/{topic}").splitlines()]
