"""Runs with --data-dir that are killed or stopped, and end as if they had not been."""

import gzip
import json
import os
import random
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from durable import FIXTURES, arguments, assert_same_files, events
from harness import TAPS, Running, append, read, takings, tap, write

SCRIPT = FIXTURES / "format-1/script.sql"
EVERY_ROUND = ("--data-dir", "data", "-X", "commit.interval.ms=0")


def summary():
    return json.loads(read("summary.json"))


def interrupt(command, line_count, number=signal.SIGKILL):
    """Sends a signal once a run has given so many lines on standard output.

    A run cannot get far ahead of that pipe's reader, so the caller knows that work remains.
    """
    with Running(command, stdin=subprocess.DEVNULL) as run:
        while line_count > 0:
            text = run.process.stdout.read(1 << 16)
            assert text, run.err.rest()
            line_count -= text.count(b"\n")
        time.sleep(random.random() * 0.005)
        run.signal(number)
        run.out.rest()
        assert run.wait() == (-number if number == signal.SIGKILL else 0), run.err.rest()


def interrupt_often(oriel, program, command, line_count, number=signal.SIGKILL):
    """Interrupts a run five times, and then lets it end. Its standard output is the yardstick."""
    for threads in (1, 3, 1, 2, 3):
        share = random.randrange(line_count // 30, line_count // 15)
        interrupt([program, *command, "--threads", str(threads)], share, number)
    oriel(*command, "--summary", "summary.json", stdout=subprocess.DEVNULL)
    assert 0 < summary()["records_resumed"] < summary()["records_read"]


@pytest.mark.parametrize(
    ("number", "options"),
    [
        (signal.SIGKILL, EVERY_ROUND),
        (signal.SIGKILL, (*EVERY_ROUND, "--memory-limit", "1M")),
        (signal.SIGTERM, ("--data-dir", "data")),
    ],
    ids=["killed", "killed with state on disk", "terminated"],
)
def test_every_operator_and_format(oriel, program, number, options):
    inputs = events(seed=7, count=30_000, gate_count=1000)
    for topic, text in inputs.items():
        write(f"{topic}.jsonl", text)
    oriel(*arguments(SCRIPT, "unbroken"), "--summary", "summary.json")
    expected = summary()
    command = [*arguments(SCRIPT, "out"), "-o", "taps=-", "--format", "records", *options]
    interrupt_often(oriel, program, command, inputs["taps"].count("\n"), number)
    assert_same_files("out", "unbroken")
    assert summary()["queries"] == expected["queries"]
    assert summary()["records_read"] == expected["records_read"]


def test_files_of_every_kind_with_bad_lines(oriel, program):
    """The rows show each line's offset, and its time, which is that of its file."""
    fares = [f"{fare},x\r\n" if fare % 997 else "junk\n\n" for fare in range(1, 40_000)]
    Path("a.csv.gz").write_bytes(gzip.compress(("\ufefffare,gate\n" + "".join(fares)).encode()))
    write("b.csv", "\n\ngate,fare\n" + "".join(f"y,{fare}\n" for fare in range(40_000)) + "y,-1")
    write("c.jsonl", "".join(tap(fare) for fare in range(80_000)))
    sql = """CREATE STREAM taps (gate STRING, fare INT) WITH (kafka_topic='t', value_format='JSON');
             SELECT gate, fare, ROWTIME AS t, ROWOFFSET AS n FROM taps;"""
    oriel("run", "-e", sql.partition(";")[0], "-i", "c.jsonl", "-o", "c.jsonl.zst")
    command = ["run", "-e", sql, "-i", "a.csv.gz", "-i", "b.csv", "-i", "c.jsonl.zst"]

    def outputs(folder):
        os.mkdir(folder)
        return [f"-o{folder}/rows.{kind}" for kind in ("jsonl.gz", "jsonl.zst", "csv", "txt")]

    oriel(*command, *outputs("unbroken"), "--summary", "summary.json")
    expected = summary()
    interrupt_often(oriel, program, [*command, *outputs("out"), "-o-", *EVERY_ROUND], 240_000)
    assert_same_files("out", "unbroken")
    assert summary()["records_unreadable"] == expected["records_unreadable"] == 40
    unpacked = gzip.decompress(Path("out/rows.jsonl.gz").read_bytes())
    assert unpacked.count(b"\n") == expected["queries"][0]["rows_written"]


def test_a_stop_at_an_unreadable_line_counts_it_once(oriel, program):
    write("in.jsonl", (tap(1) + "junk\n") * 20_000)
    command = ["run", "-e", TAPS, "-i", "in.jsonl", "--data-dir", "data"]
    interrupt_often(oriel, program, command, 20_000, signal.SIGINT)
    assert (summary()["records_read"], summary()["records_unreadable"]) == (40_000, 20_000)


def test_a_file_that_is_only_touched_keeps_its_time(oriel, program):
    write("in.jsonl", tap(1) * 50_000)
    os.utime("in.jsonl", (1000, 1000))
    sql = TAPS.replace(", timestamp='ts'", "") + "SELECT ROWTIME AS t FROM taps;"
    command = ["run", "-e", sql, "-i", "in.jsonl", "--data-dir", "data"]
    interrupt([program, *command], 1, signal.SIGTERM)
    os.utime("in.jsonl", (2000, 2000))
    assert set(oriel(*command).stdout.splitlines()) == {'{"T":1000000}'}
    append("in.jsonl", tap(2))
    os.utime("in.jsonl", (3000, 3000))
    assert oriel(*command).stdout == '{"T":3000000}\n'


@pytest.mark.parametrize("limit", [(), ("--memory-limit", "1M")], ids=["in memory", "on disk"])
def test_killed_while_closing_windows(oriel, program, limit):
    """There is one window, so every row comes from the end of the input."""
    write("in.jsonl", "".join(tap(1, gate=f"g{number}") for number in range(50_000)))
    command = ["run", "-e", takings(), "-i", "in.jsonl"]
    oriel(*command, "-o", "unbroken.csv")
    command += ["-o", "out.csv", "-o", "-", *EVERY_ROUND, *limit]
    interrupt([program, *command], 30_000)
    assert 0 < os.path.getsize("out.csv") < os.path.getsize("unbroken.csv")
    assert oriel(*command).stdout.count("\n") == 50_000
    assert read("out.csv") == read("unbroken.csv")
    assert oriel(*command).stdout == ""
    assert read("out.csv") == read("unbroken.csv")


@pytest.mark.parametrize(
    ("emit", "victim"), [("CHANGES", "out.jsonl"), ("FINAL", "to the data directory data")]
)
def test_a_full_disk(oriel, emit, victim):
    def leave_little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    gate_count = 10 if emit == "CHANGES" else 50_000
    write("in.jsonl", "".join(tap(1, gate=f"g{number % gate_count}") for number in range(50_000)))
    command = ["run", "-e", takings(emit), "-i", "in.jsonl"]
    oriel(*command, "-o", "unbroken.jsonl")
    command += ["-o", "out.jsonl", *EVERY_ROUND]
    failed = oriel(*command, code=1, preexec_fn=leave_little_room)
    assert f"cannot write {victim}: File too large" in failed.stderr
    oriel(*command, "--summary", "summary.json")
    assert 0 < summary()["records_resumed"] < 50_000
    assert read("out.jsonl") == read("unbroken.jsonl")


@pytest.mark.parametrize("limit", [(), ("--memory-limit", "1M")], ids=["in memory", "on disk"])
@pytest.mark.parametrize("fixture", ["format-1"])
def test_a_directory_of_each_format_goes_on(oriel, fixture, limit):
    shutil.copytree(FIXTURES / fixture, ".", dirs_exist_ok=True)
    for later in Path().glob("*.later"):
        append(later.with_suffix(".jsonl"), read(later))
    oriel(*arguments("script.sql", "unbroken"))
    oriel(*arguments("script.sql", "out"), "--data-dir", "data", "--summary=summary.json", *limit)
    assert (summary()["records_resumed"], summary()["records_read"]) == (81, 161)
    assert_same_files("out", "unbroken")
