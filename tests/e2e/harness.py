"""Data and tools for the tests of `oriel run`: small scripts, and processes that keep running."""

import contextlib
import fcntl
import json
import os
import pty
import select
import struct
import subprocess
import termios
import time
from pathlib import Path

DEADLINE_SECONDS = 30

TAPS = """CREATE STREAM taps (gate STRING, fare INT, ts BIGINT)
  WITH (kafka_topic='tap_events', value_format='JSON', timestamp='ts');
"""
DOORS = """CREATE STREAM doors (door STRING, ts BIGINT)
  WITH (kafka_topic='doors', value_format='JSON', timestamp='ts');
"""
FARES = TAPS + "SELECT fare FROM taps EMIT CHANGES;"


def takings(emit="FINAL", grace=", GRACE PERIOD 0 SECONDS"):
    """TAPS, and a table of the fares at each gate in each 10 seconds."""
    return (
        f"{TAPS}CREATE TABLE takings AS SELECT gate, SUM(fare) AS total FROM taps\n"
        f"  WINDOW TUMBLING (SIZE 10 SECONDS{grace}) GROUP BY gate EMIT {emit};\n"
    )


def tap(fare, ts=0, gate="north"):
    return json.dumps({"gate": gate, "fare": fare, "ts": ts}) + "\n"


def taps(*fares):
    return "".join(tap(fare) for fare in fares)


def write(path, text):
    Path(path).write_text(text, encoding="utf-8")


def append(path, text):
    with open(path, "a", encoding="utf-8") as file:
        file.write(text)


def read(path):
    return Path(path).read_text(encoding="utf-8")


def rows(text):
    return [json.loads(line) for line in text.splitlines()]


def column(text, name):
    return [row[name] for row in rows(text)]


def wait_until(condition, seconds=DEADLINE_SECONDS):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)


class Reader:
    """Reads a pipe or a terminal, and fails instead of waiting for ever."""

    def __init__(self, descriptor):
        self.descriptor = descriptor
        self.unread = b""

    def has_more(self, seconds):
        return bool(select.select([self.descriptor], [], [], seconds)[0])

    def _read_more(self, seconds):
        assert self.has_more(seconds), f"stuck at {self.unread!r}"
        try:
            chunk = os.read(self.descriptor, 1 << 16)
        except OSError:  # How a terminal ends on Linux.
            chunk = b""
        self.unread += chunk
        return bool(chunk)

    def until(self, text, seconds=DEADLINE_SECONDS):
        """Everything up to and including `text`."""
        deadline = time.monotonic() + seconds
        while text.encode() not in self.unread:
            assert time.monotonic() < deadline, f"no {text!r} in {self.unread!r}"
            assert self._read_more(seconds), f"ended before {text!r}: {self.unread!r}"
        before, _, self.unread = self.unread.partition(text.encode())
        return before.decode() + text

    def row(self):
        return json.loads(self.until("\n"))

    def rest(self):
        while self._read_more(DEADLINE_SECONDS):
            pass
        text, self.unread = self.unread.decode(), b""
        return text


class Running:
    """A process with a pipe at each standard stream, unless Popen's keywords say otherwise."""

    def __init__(self, command, **options):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self.process = subprocess.Popen(command, bufsize=0, **(pipes | options))
        self.out = self.process.stdout and Reader(self.process.stdout.fileno())
        self.err = self.process.stderr and Reader(self.process.stderr.fileno())

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.__exit__(*exception)

    def send(self, text):
        self.process.stdin.write(text.encode())

    def end_input(self):
        self.process.stdin.close()

    def signal(self, number):
        self.process.send_signal(number)

    def wait(self):
        return self.process.wait(DEADLINE_SECONDS)


@contextlib.contextmanager
def on_terminal(command, streams=("stdout", "stderr"), columns=80):
    """Gives a Running whose named streams are a terminal, and a Reader of that terminal."""
    screen, device = pty.openpty()
    fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("HHHH", 24, columns, 0, 0))
    try:
        with Running(command, **dict.fromkeys(streams, device)) as running:
            os.close(device)
            yield running, Reader(screen)
    finally:
        os.close(screen)
