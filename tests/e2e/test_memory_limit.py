"""State that is many times --memory-limit gives the right answer in little memory."""

import os
import re
import subprocess
import threading
import time
from pathlib import Path

import pytest

MEGABYTE = 1 << 20
NOTE_BYTES = 4000  # Each key holds one, which is a lower bound on its state.
SQL = """
CREATE STREAM notes (id BIGINT, note STRING, ts BIGINT)
  WITH (kafka_topic='notes', value_format='DELIMITED', timestamp='ts');
SELECT id, COUNT(*) AS n, SUBSTRING(EARLIEST_BY_OFFSET(note), 1, 12) AS head
  FROM notes WINDOW TUMBLING (SIZE 1 HOUR) GROUP BY id EMIT FINAL;
"""
RETURNING = 10  # One key in so many comes again, once it has long left memory.


def scattered(number):
    return number * 2654435761 % (1 << 32)


def send_notes(file, key_count):
    with file:
        for start in range(0, key_count, 1000):
            keys = map(scattered, range(start, min(start + 1000, key_count)))
            file.write(b"".join(b"%d,%-*d,0\n" % (key, NOTE_BYTES, key) for key in keys))
        file.writelines(b"%d,again,0\n" % scattered(n) for n in range(0, key_count, RETURNING))


def assert_right_answer(key_count):
    inverse, seen = pow(scattered(1), -1, 1 << 32), bytearray(key_count)
    with open("out.csv", encoding="utf-8") as rows:
        assert next(rows) == "ID,N,HEAD\n"
        for row in rows:
            key, count, head = row.split(",")
            number = int(key) * inverse % (1 << 32)
            assert (int(count), int(head)) == (1 + (number % RETURNING == 0), int(key))
            seen[number] += 1
    assert seen.count(1) == key_count


def peak_bytes(program, key_count, *options):
    """The peak is polled, since the one that wait4 gives includes that of the forking Python."""
    command = [program, "run", "-e", SQL, "-o", "out.csv", "--threads", "2", *options]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        feeder = threading.Thread(target=send_notes, args=(process.stdin, key_count))
        feeder.start()
        peak = 0
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text(encoding="utf-8")
            peak = max([peak, *(int(kb) << 10 for kb in re.findall(r"VmHWM:\s*(\d+)", status))])
            time.sleep(0.005)
        feeder.join()
    assert process.returncode == 0
    assert_right_answer(key_count)
    return peak


def is_sanitized(program):
    return b"__asan_init" in Path(program).read_bytes()


@pytest.fixture(autouse=True)
def own_temporary_directory(tmp_path, monkeypatch):
    os.mkdir("tmp")
    monkeypatch.setenv("TMPDIR", str(tmp_path / "tmp"))


def test_a_temporary_directory_takes_what_does_not_fit(program):
    limit, key_count = 16 * MEGABYTE, 160 * MEGABYTE // NOTE_BYTES
    idle = peak_bytes(program, 2000, "-i-", "--memory-limit=1M")
    peak = peak_bytes(program, key_count, "-i-", f"--memory-limit={limit}")
    assert peak - idle < 3 * limit or is_sanitized(program)
    assert os.listdir("tmp") == []


@pytest.mark.skipif("ORIEL_SLOW_TESTS" not in os.environ, reason="set ORIEL_SLOW_TESTS: 1 minute")
def test_ten_times_256_megabytes(program):
    limit = 256 * MEGABYTE
    peak = peak_bytes(program, 10 * limit // NOTE_BYTES, "-i-", "--memory-limit=256M")
    assert peak < 2 * limit
