"""Clients that show what is on the wire, and send only what a test tells them to."""

import http.client
import json
import socket
import subprocess
from collections import defaultdict
from dataclasses import dataclass, field

import h2.config
import h2.connection
import h2.events

from local_server import ORIEL, PATIENCE_S

WEBSOCKET = {
    "Connection": "keep-alive, Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
    "Sec-WebSocket-Version": 13,
}


def failure_to_start(folder, *options):
    """What a server says when it refuses these options."""
    anywhere = [] if "--listen" in options else ["--listen", "127.0.0.1:0"]
    command = [ORIEL, "server", *anywhere, *options]
    done = subprocess.run(command, cwd=folder, capture_output=True, check=False, timeout=PATIENCE_S)
    assert done.returncode in (1, 2)
    return done.stderr.decode()


def curl(*arguments):
    command = ["curl", "--silent", "--show-error", "--noproxy", "*", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, check=True, timeout=PATIENCE_S).stdout


def connect(server, receive_bytes=None):
    sock = socket.socket()
    sock.settimeout(PATIENCE_S)
    sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    if receive_bytes:
        sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, receive_bytes)
    sock.connect(("127.0.0.1", server.port))
    return sock


def as_bytes(body):
    return body if isinstance(body, bytes) else json.dumps(body).encode()


def head(method, target, headers=None, version="1.1"):
    lines = [f"{method} {target} HTTP/{version}"]
    lines += [f"{name}: {text}" for name, text in {"Host": "localhost", **(headers or {})}.items()]
    return "\r\n".join([*lines, "", ""]).encode()


def message(method, target, body=b"", headers=None, version="1.1"):
    data = as_bytes(body)
    return head(method, target, {"Content-Length": len(data), **(headers or {})}, version) + data


@dataclass
class Reply:
    status: int = 0
    headers: dict = field(default_factory=dict)
    pieces: list = field(default_factory=list)  # Chunks or DATA frames.
    has_ended: bool = False
    reset_code: int | None = None

    @property
    def body(self):
        return b"".join(self.pieces)

    def json(self):
        return json.loads(self.body)

    @property
    def refusal(self):
        assert self.headers["content-type"] == "application/json"
        assert self.json()["error_code"] // 100 == self.status
        return self.json()["error_code"]


class Http1:
    def __init__(self, server, **options):
        self.socket = connect(server, **options)
        self.file = self.socket.makefile("rb")
        self.send = self.socket.sendall

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.file.close()
        self.socket.close()

    def read_head(self):
        status = int(self.file.readline().split()[1])
        headers = http.client.parse_headers(self.file)
        return Reply(status, {name.lower(): text for name, text in headers.items()})

    def read_chunk(self):
        chunk = self.file.read(int(self.file.readline(), 16))
        assert self.file.readline() == b"\r\n"
        return chunk

    def read_reply(self):
        reply = self.read_head()
        if reply.headers.get("transfer-encoding") == "chunked":
            reply.pieces = list(iter(self.read_chunk, b""))
        elif reply.status != 204:
            reply.pieces = [self.file.read(int(reply.headers.get("content-length", -1)))]
        return reply

    def ask(self, *parts, **options):
        self.send(message(*parts, **options))
        return self.read_reply()

    def is_closed(self):
        return self.file.read() == b""


def ask(server, *parts, **options):
    with Http1(server) as client:
        return client.ask(*parts, **options)


class Http2:
    """By prior knowledge. It gives no window back to the streams in `unread`."""

    def __init__(self, server, settings=None):
        self.socket = connect(server)
        self.h2 = h2.connection.H2Connection(h2.config.H2Configuration(header_encoding="utf-8"))
        self.replies = defaultdict(Reply)
        self.unread = set()
        self.goodbye_code = None
        self.pongs = 0
        self.h2.initiate_connection()
        if settings:
            self.h2.update_settings(settings)
        self.h2.increment_flow_control_window(1 << 30)
        self.sync()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()

    def flush(self):
        self.socket.sendall(self.h2.data_to_send())

    def note(self, event):
        match event:
            case h2.events.ResponseReceived(stream_id=stream):
                self.replies[stream].headers = dict(event.headers)
                self.replies[stream].status = int(dict(event.headers)[":status"])
            case h2.events.DataReceived(stream_id=stream) if event.data:
                self.replies[stream].pieces.append(event.data)
                if stream not in self.unread:
                    self.h2.acknowledge_received_data(len(event.data), stream)
            case h2.events.StreamEnded(stream_id=stream):
                self.replies[stream].has_ended = True
            case h2.events.StreamReset(stream_id=stream):
                self.replies[stream].reset_code = event.error_code
            case h2.events.PingAckReceived():
                self.pongs += 1
            case h2.events.ConnectionTerminated():
                self.goodbye_code = event.error_code

    def wait(self, is_done):
        self.flush()
        while not is_done():
            data = self.socket.recv(1 << 16)
            assert data, "the server closed the connection"
            for event in self.h2.receive_data(data):
                self.note(event)
            self.flush()

    def sync(self):
        """Returns once the server has seen all that was sent."""
        pongs = self.pongs
        self.h2.ping(b"12345678")
        self.wait(lambda: self.pongs > pongs)

    def open(self, method, path, headers=None):
        stream = self.h2.get_next_available_stream_id()
        fields = {":method": method, ":scheme": "http", ":authority": "localhost", ":path": path}
        self.h2.send_headers(stream, list({**fields, **(headers or {})}.items()))
        return stream

    def send(self, stream, body):
        data = memoryview(as_bytes(body))
        while data:
            self.wait(lambda: self.h2.local_flow_control_window(stream) > 0)
            size = min(self.h2.local_flow_control_window(stream), self.h2.max_outbound_frame_size)
            self.h2.send_data(stream, bytes(data[:size]))
            data = data[size:]
        self.flush()

    def start(self, method, path, body=b"", headers=None):
        stream = self.open(method, path, headers)
        self.send(stream, body)
        self.h2.end_stream(stream)
        return stream

    def read_reply(self, stream):
        self.wait(lambda: self.replies[stream].has_ended)
        return self.replies[stream]

    def read_pieces(self, stream, count):
        self.wait(lambda: len(self.replies[stream].pieces) >= count)
        return self.replies[stream].pieces

    def ask(self, *parts, **options):
        return self.read_reply(self.start(*parts, **options))
