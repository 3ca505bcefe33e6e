"""A program in a pseudo-terminal, and the screen that a person would see."""

import fcntl
import os
import select
import struct
import subprocess
import termios
import time

import pyte

from local_server import PATIENCE_S, die_with_parent


def take_terminal():
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    die_with_parent()


class Terminal:
    def __init__(self, command, env, columns=80, lines=24):
        self.screen = pyte.HistoryScreen(columns, lines, history=10_000)
        self.stream = pyte.ByteStream(self.screen)
        self.output = b""
        self.master, self.slave = os.openpty()
        self.resize(columns, lines)
        self.process = subprocess.Popen(
            command,
            stdin=self.slave,
            stdout=self.slave,
            stderr=self.slave,
            env=env,
            start_new_session=True,
            preexec_fn=take_terminal,  # noqa: PLW1509
        )

    def resize(self, columns, lines):
        self.screen.resize(lines, columns)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", lines, columns, 0, 0))

    def text_of(self, line):
        return "".join(line[x].data for x in range(self.screen.columns)).rstrip()

    def lines(self):
        """Those on the screen, down to the last that is not empty."""
        shown = (self.text_of(self.screen.buffer[y]) for y in range(self.screen.lines))
        return "\n".join(shown).rstrip().split("\n")

    def all_lines(self):
        """With those that have scrolled away."""
        return [self.text_of(line) for line in self.screen.history.top] + self.lines()

    def text(self):
        return "\n".join(self.lines())

    def read(self, timeout_s):
        if not select.select([self.master], [], [], timeout_s)[0]:
            return False
        data = os.read(self.master, 1 << 16)
        self.output += data
        self.stream.feed(data)
        return True

    def until(self, check):
        deadline = time.monotonic() + PATIENCE_S
        while not check():
            has_ended = self.process.poll() is not None
            is_stuck = not self.read(0.02) and has_ended and not check()
            assert not is_stuck and time.monotonic() < deadline, self.text()

    def expect(self, text):
        self.until(lambda: text in self.text())

    def expect_last(self, *lines):
        self.until(lambda: self.lines()[-len(lines) :] == list(lines))

    def type(self, keys):
        os.write(self.master, keys if isinstance(keys, bytes) else keys.encode())

    def echoes(self):
        return bool(termios.tcgetattr(self.slave)[3] & termios.ECHO)

    def wait(self):
        self.until(lambda: self.process.poll() is not None)
        while self.read(0):
            pass
        return self.process.returncode

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.master)
        os.close(self.slave)
