"""A gate in front of a server's /registry, which tests can close, hold or guard."""

import contextlib
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from local_server import PATIENCE_S, Server


class Gate(ThreadingHTTPServer):
    """It listens on a free port of this machine, and passes each request on, unless told not to."""

    def __init__(self, behind: Server, tls: ssl.SSLContext | None = None) -> None:
        super().__init__(("127.0.0.1", 0), Relay)
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.behind = behind
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.requests: list[str] = []
        self.is_down = False  # It hangs up.
        self.reply: tuple[int, bytes] | None = None  # To everything.
        self.authorization: str | None = None  # The header that it demands.
        self.is_open = threading.Event()  # While it is clear, requests get no answer.
        self.is_open.set()
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *exception: object) -> None:
        self.is_open.set()
        self.shutdown()
        self.server_close()


class Relay(BaseHTTPRequestHandler):
    server: Gate

    def answer(self, body: bytes) -> tuple[int, bytes]:
        gate = self.server
        if gate.authorization and gate.authorization != self.headers["Authorization"]:
            return 401, b'{"error_code":401,"message":"Unauthorized"}'
        return gate.reply or gate.behind.request(self.command, f"/registry{self.path}", body)

    def relay(self) -> None:
        self.server.requests.append(f"{self.command} {self.path}")
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        self.server.is_open.wait(PATIENCE_S)
        if self.server.is_down:
            return
        status, reply = self.answer(body)
        with contextlib.suppress(OSError):  # The client may have given up.
            self.send_response(status)
            self.send_header("Content-Length", str(len(reply)))
            self.end_headers()
            self.wfile.write(reply)

    do_GET = do_POST = do_PUT = do_DELETE = relay

    def log_message(self, *arguments: object) -> None:
        pass
