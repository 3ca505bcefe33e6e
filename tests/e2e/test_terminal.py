"""What only a terminal gets: a table, colour and a progress bar."""

import re

import pytest
from harness import FARES, on_terminal, taps, write

COLOUR = re.compile(r"\x1b\[[\d;]*m")
ERASE_LINE = "\r\x1b[K"


def screen_of(program, *arguments):
    with on_terminal([program, "run", *arguments]) as (_, screen):
        return screen.rest()


def test_rows_are_a_table_and_the_summary_follows_it(program):
    write("in.jsonl", taps(3, 40))
    lines = COLOUR.sub("", screen_of(program, "-e", FARES, "-i", "in.jsonl")).splitlines()
    assert [line.strip("│ ") for line in lines if "│" in line] == ["FARE", "3", "40"]
    assert lines[-1].startswith("Done in")


def test_format_overrides_the_table(program):
    write("in.jsonl", taps(3))
    shown = screen_of(program, "-e", FARES, "-i", "in.jsonl", "--format", "json")
    assert shown.startswith('{"FARE":3}\r\n')


def test_a_table_shows_rows_from_a_pipe_at_once(program):
    with on_terminal([program, "run", "-e", FARES, "-i", "-"]) as (run, screen):
        for fare in (777, 888):
            run.send(taps(fare))
            assert "│" in screen.until(str(fare))


@pytest.mark.parametrize("sql", [FARES, "SELEKT"], ids=["table", "error"])
@pytest.mark.parametrize(
    ("name", "setting", "is_coloured"),
    [("NO_COLOR", "", True), ("NO_COLOR", "1", False), ("TERM", "dumb", False)],
)
def test_colour(program, monkeypatch, sql, name, setting, is_coloured):
    write("in.jsonl", taps(3))
    monkeypatch.setenv(name, setting)
    assert bool(COLOUR.search(screen_of(program, "-e", sql, "-i", "in.jsonl"))) == is_coloured


def test_a_long_run_gets_a_bar_that_fits_and_then_goes(program):
    write("in.jsonl", taps(1) * 300_000)
    command = [program, "run", "-e", FARES, "-i", "in.jsonl"]
    with on_terminal(command, streams=["stderr"], columns=40) as (run, screen):
        # Reading the rows slowly is what makes the run long.
        while not screen.has_more(seconds=0.05):
            run.out.until('{"FARE":1}\n' * 5000)
        bar = screen.until("\x1b[K").removesuffix("\x1b[K")
        assert re.match(r"\r\[=*> *\] +\d+%  \d", bar)
        assert len(bar.lstrip("\r")) < 40
        run.out.rest()
        assert f"{ERASE_LINE}Done in" in screen.rest()


def test_a_waiting_run_says_so_and_makes_way_for_rows_and_warnings(program):
    with on_terminal([program, "run", "-e", FARES, "-i", "-", "--format", "csv"]) as (run, screen):
        screen.until("0 records, waiting for more")
        run.send(taps(7))
        assert screen.until("FARE").endswith(f"{ERASE_LINE}FARE")
        screen.until("1 record, waiting for more")
        run.send("junk\n")
        assert COLOUR.sub("", screen.until("warning")).endswith(f"{ERASE_LINE}warning")


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        (32, ["FARE │ TAPPED_AT", "3 │ 1970-01-01T", "│ 00:00:00.000Z"]),
        (80, ["FARE │ TAPPED_AT", "3 │ 1970-01-01T00:00:00.000Z"]),
        (10, ["FARE │ TAPPED_AT", "3 │ 1970-01-01T00:00:00.000Z"]),
    ],
)
def test_cells_fold_if_that_makes_the_table_fit(program, columns, expected):
    write("in.jsonl", taps(3))
    sql = FARES.replace("SELECT fare", "SELECT fare, FROM_UNIXTIME(ts) AS tapped_at")
    with on_terminal([program, "run", "-e", sql, "-i", "in.jsonl"], columns=columns) as (_, screen):
        lines = COLOUR.sub("", screen.rest()).splitlines()
    assert [line[1:-1].strip() for line in lines if "│" in line] == expected
