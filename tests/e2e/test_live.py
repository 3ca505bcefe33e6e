"""Runs that do not end by themselves: pipes, --follow, signals and readers that leave."""

import json
import os
import signal
import zlib
from pathlib import Path

import pytest
from harness import (
    DOORS,
    FARES,
    TAPS,
    Running,
    append,
    column,
    read,
    takings,
    tap,
    taps,
    wait_until,
    write,
)


@pytest.fixture(params=[1, 3], ids=["one thread", "three threads"])
def start(program, request):
    def start_run(sql, *arguments):
        return Running([program, "run", "--threads", str(request.param), "-e", sql, *arguments])

    return start_run


def expect_fares(run, *fares):
    assert [run.out.row()["FARE"] for _ in fares] == list(fares)


def test_rows_from_a_pipe_appear_at_once(start):
    with start(FARES, "-i", "-") as run:
        run.send(taps(1) + taps(2)[:9])
        expect_fares(run, 1)
        run.send(taps(2)[9:])
        expect_fares(run, 2)
        run.end_input()
        assert run.wait() == 0
        assert "2 records read" in run.err.rest()


def test_they_appear_in_files_too_even_compressed(start):
    def unpacked():
        return zlib.decompressobj(wbits=31).decompress(Path("out.csv.gz").read_bytes())

    with start(FARES, "-i", "-", "-o", "out.csv.gz") as run:
        run.send(taps(1))
        wait_until(lambda: os.path.exists("out.csv.gz") and unpacked() == b"FARE\n1\n")


def test_a_named_pipe_waits_for_its_writer(start):
    os.mkfifo("fifo")
    write("first.jsonl", taps(1))
    with start(FARES, "-i", "first.jsonl", "-i", "fifo") as run:
        expect_fares(run, 1)
        write("fifo", taps(2))
        expect_fares(run, 2)
        assert run.wait() == 0


def test_limit_ends_the_run(start):
    with start(TAPS + "SELECT fare FROM taps EMIT CHANGES LIMIT 2;", "-i", "-") as run:
        run.send(taps(1, 2, 3))
        assert run.wait() == 0
        assert column(run.out.rest(), "FARE") == [1, 2]


def test_follow_waits_for_whole_lines(start):
    write("old.log", taps(1))
    write("app.log", taps(2) + taps(3)[:-1])
    with start(FARES, "-i", "old.log", "-i", "app.log", "--follow") as run:
        expect_fares(run, 1, 2)
        append("app.log", "\n" + taps(4) + taps(5)[:-1])
        expect_fares(run, 3, 4)
        run.signal(signal.SIGTERM)
        assert run.wait() == 0
        assert run.out.rest() == ""
        assert "4 records read" in run.err.rest()


def test_follow_survives_rename_and_create(start):
    write("app.log", taps(1))
    with start(FARES, "-i", "app.log", "--follow") as run:
        expect_fares(run, 1)
        os.rename("app.log", "app.log.1")
        write("app.log", "")
        append("app.log.1", taps(2))
        expect_fares(run, 2)
        append("app.log.1", taps(3))
        append("app.log", taps(4))
        expect_fares(run, 3, 4)


def test_follow_survives_copy_and_truncate_that_it_did_not_see_happen(start):
    write("app.log", taps(1))
    with start(FARES, "-i", "app.log", "--follow") as run:
        expect_fares(run, 1)
        run.signal(signal.SIGSTOP)
        os.waitpid(run.process.pid, os.WUNTRACED)
        write("app.log", taps(2, 3, 4))
        run.signal(signal.SIGCONT)
        expect_fares(run, 2, 3, 4)
        write("app.log", taps(5))
        expect_fares(run, 5)


def test_a_rotated_file_has_its_own_header_and_line_numbers(start):
    write("app.csv", "gate,fare,ts\nnorth,1,0\n")
    with start(FARES, "-i", "app.csv", "--follow") as run:
        expect_fares(run, 1)
        write("next.csv", "fare,ts,gate\n2,0,north\nfree,0,north\n")
        os.rename("next.csv", "app.csv")
        expect_fares(run, 2)
        assert "app.csv:3" in run.err.until("\n")


def test_a_rotated_file_has_its_own_encoding_and_delimiter(start):
    write("app.csv", "gate;fare;ts\rnorth;1;0\r")
    with start(FARES, "-i", "app.csv", "--follow") as run:
        expect_fares(run, 1)
        Path("next.csv").write_text('gate,fare,ts\n"a\nb",2,0\n', encoding="utf-16")
        os.rename("next.csv", "app.csv")
        expect_fares(run, 2)


def test_a_rotation_after_nothing_but_a_bad_line_does_not_end_the_run(start):
    write("app.log", "junk\n")
    with start(FARES, "-i", "app.log", "--follow") as run:
        assert "app.log:1" in run.err.until("\n")
        write("app.log", taps(1))
        expect_fares(run, 1)


def test_a_quiet_topic_does_not_hold_up_a_busy_one(start):
    write("taps.log", "")
    write("doors.log", "")
    sql = DOORS + "SELECT * FROM doors EMIT CHANGES;" + FARES
    with start(sql, "-i", "doors.log", "-i", "taps.log", "--follow") as run:
        append("taps.log", taps(1))
        expect_fares(run, 1)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_closes_no_window_even_if_the_input_ends_with_it(start, number):
    with start(takings(), "-i", "-", "-o", "-", "-o", "out.csv", "--summary", "s.json") as run:
        run.send(tap(1, ts=0) + tap(2, ts=10_000))
        assert run.out.row()["TOTAL"] == 1
        run.signal(number)
        run.signal(number)
        run.end_input()
        assert run.wait() == 0
        assert run.out.rest() == ""
        assert "Windows were left open" in run.err.rest()
    assert read("out.csv") == "GATE,WINDOWSTART,WINDOWEND,TOTAL\nnorth,0,10000,1\n"
    summary = json.loads(read("s.json"))
    assert (summary["state"], summary["records_read"]) == ("interrupted", 2)


def test_a_signal_stops_a_plain_file_part_way(start):
    write("in.jsonl", taps(1) * 300_000)
    with start(FARES, "-i", "in.jsonl", "--summary", "s.json") as run:
        run.out.until("\n")
        run.signal(signal.SIGINT)
        written = 1 + run.out.rest().count("\n")
        assert run.wait() == 0
    summary = json.loads(read("s.json"))
    assert summary["records_read"] == summary["rows_written"] == written < 300_000


def test_insisting_ends_a_run_whose_reader_is_stuck(start):
    write("in.jsonl", taps(1) * 100_000)
    with start(FARES, "-i", "in.jsonl") as run:
        run.out.until("\n")
        wait_until(lambda: run.signal(signal.SIGTERM) or run.process.poll() is not None)
        assert run.wait() == -signal.SIGTERM


def test_a_reader_that_leaves_ends_the_run_quietly(start):
    with start(FARES, "-i", "-") as run:
        run.process.stdout.close()
        run.send(taps(1))
        assert run.wait() == 0
        assert run.err.rest() == ""


def test_but_does_not_cut_other_outputs_short(start):
    write("in.jsonl", taps(1) * 100_000)
    with start(FARES, "-i", "in.jsonl", "-o", "-", "-o", "all.jsonl") as run:
        run.process.stdout.close()
        assert run.wait() == 0
    assert read("all.jsonl").count("\n") == 100_000


@pytest.mark.skipif("ORIEL_SLOW_TESTS" not in os.environ, reason="set ORIEL_SLOW_TESTS: 1 minute")
def test_a_run_that_never_ends_reports_every_minute(program):
    with Running([program, "run", "-e", FARES, "-i", "-", "--summary", "s.json"]) as run:
        run.send(taps(1, 2))
        assert "2 records read, 2 rows written" in run.err.until("\n", seconds=90)
        wait_until(lambda: os.path.exists("s.json") and read("s.json"))
        assert json.loads(read("s.json"))["state"] == "running"
