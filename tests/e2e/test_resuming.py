"""Runs that follow one another on a data directory, while inputs, outputs and SQL change."""

import gzip
import os
import shutil
import signal
from pathlib import Path

import pytest
from durable import contents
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

TOTALS = TAPS + "CREATE TABLE totals AS SELECT gate, SUM(fare) AS total FROM taps GROUP BY gate;"
COUNTS = "CREATE TABLE counts AS SELECT gate, COUNT(*) AS n FROM taps GROUP BY gate;"


def command(sql, *options, inputs=("in.jsonl",), output="out.jsonl"):
    files = [f"-itaps={path}" for path in inputs]
    return ["run", "-e", sql, *files, "-o", output, "--data-dir", "data", *options]


@pytest.fixture
def run(oriel):
    """Runs `command`, and gives its standard error."""

    def run_once(*arguments, code=0, **files):
        return oriel(*command(*arguments, **files), code=code).stderr

    return run_once


@pytest.fixture
def begun(run):
    """TOTALS has read two lines."""
    write("in.jsonl", taps(1, 2))
    run(TOTALS)


def totals(path="out.jsonl"):
    return column(read(path), "TOTAL")


def test_keep_open_picks_up_appended_lines(run):
    write("in.jsonl", tap(1, ts=0) + tap(2, ts=10_000))
    assert "left open by --keep-open, for the next run" in run(takings(), "--keep-open")
    assert totals() == [1]
    append("in.jsonl", tap(50, ts=0) + "junk\n" + tap(3, ts=11_000))
    said = run(takings())
    assert totals() == [1, 5]
    assert "in.jsonl:4: " in said
    assert "5 records read, 2 rows written, 1 late, 1 unreadable" in said
    assert "include earlier runs, which read 2 records" in said


def test_lines_after_closed_windows_are_refused(run):
    write("in.jsonl", taps(1, 2))
    run(takings())
    append("in.jsonl", tap(4))
    said = run(takings(), code=2)
    assert "in.jsonl has new records" in said
    assert "--keep-open" in said
    assert totals() == [3]
    run(takings(), "--reset", "takings")
    assert totals() == [7]


def test_so_are_they_further_down_a_chain(run):
    middle = "CREATE STREAM paid AS SELECT * FROM taps; CREATE TABLE"
    sql = takings().replace("FROM taps", "FROM paid").replace("CREATE TABLE", middle)
    write("in.jsonl", taps(1))
    run(sql)
    assert "--keep-open" in run(sql + "INSERT INTO taps VALUES ('north', 1, 0);", code=2)


def test_a_last_line_waits_for_its_newline_under_keep_open(run):
    write("in.jsonl", taps(1) + taps(20)[:-12])
    assert "no newline yet" in run(TOTALS, "--keep-open")
    append("in.jsonl", taps(20)[-12:-1])
    run(TOTALS)
    assert totals() == [1, 21]
    append("in.jsonl", "\r\njunk\n" + taps(300))
    assert "in.jsonl:3: " in run(TOTALS)
    assert totals() == [1, 21, 321]


def test_a_last_line_that_was_taken_cannot_grow(run):
    write("in.csv", "ts,gate,fare\n0,north,1")
    run(TOTALS, inputs=["in.csv"])
    append("in.csv", "00\n")
    assert "in.csv:2 has grown" in run(TOTALS, inputs=["in.csv"], code=3)


def test_a_compressed_input_can_grow(run):
    for fare in (1, 2, 4):
        with gzip.open("in.gz", "at") as file:
            file.write(tap(fare))
        run(TOTALS, inputs=["in.gz"])
    assert totals() == [1, 3, 7]


@pytest.mark.parametrize(
    ("text", "words"),
    [(taps(1), "truncated"), ("", "truncated"), (taps(1, 3, 4), "replaced or changed")],
)
def test_a_changed_input_is_refused(run, begun, text, words):
    write("in.jsonl", text)
    assert f"in.jsonl has been {words}" in run(TOTALS, code=3)
    assert totals() == [1, 3]
    write("in.jsonl", taps(1, 2, 4))
    run(TOTALS)
    assert totals() == [1, 3, 7]


@pytest.mark.parametrize("changed", [0, -1], ids=["first line", "last line"])
def test_so_is_a_long_one(run, changed):
    fares = [1] * 20_000
    write("in.jsonl", taps(*fares))
    run(TOTALS)
    fares[changed] = 2
    write("in.jsonl", taps(*fares))
    assert "replaced or changed" in run(TOTALS, code=3)


def test_new_input_keeps_the_state_and_can_be_repeated(run, begun):
    write("in.jsonl", taps(10))
    for _ in range(2):
        run(TOTALS, "--new-input")
    assert totals() == [1, 3, 13]


def test_files_may_be_moved(run, begun):
    Path("moved.gz").write_bytes(gzip.compress(taps(1, 2, 4).encode()))
    os.rename("out.jsonl", "moved.jsonl")
    run(TOTALS, inputs=["moved.gz"], output="moved.jsonl")
    assert totals("moved.jsonl") == [1, 3, 7]


def test_files_come_at_the_back_and_go_at_the_front(run):
    for name, fare in zip("abc", (1, 2, 4), strict=True):
        write(name, tap(fare))
    run(TOTALS, inputs="a")
    run(TOTALS, inputs="ab")
    assert "went on from a to b" in run(TOTALS, inputs="a", code=2)
    append("a", tap(8))
    assert "a has grown" in run(TOTALS, inputs="abc", code=3)
    run(TOTALS, inputs="bc")
    assert totals() == [1, 3, 7]


def follow_until(program, expected, during=None):
    arguments = command(TOTALS, "--follow", "-X", "commit.interval.ms=0", inputs=["in.csv"])
    with Running([program, *arguments]) as run:
        wait_until(lambda: os.path.exists("out.jsonl") and totals() == expected)
        if during:
            during()
        run.signal(signal.SIGTERM)
        assert run.wait() == 0


def rotate_by_renaming(number):
    os.rename("in.csv", f"in.csv.{number}")


def rotate_by_compressing(number):
    Path(f"in.csv.{number}.gz").write_bytes(gzip.compress(Path("in.csv").read_bytes()))


@pytest.mark.parametrize("rotate", [rotate_by_renaming, rotate_by_compressing])
def test_follow_catches_up_with_rotations(program, rotate):
    write("in.csv", "gate,fare,ts\nnorth,1,0\nnor")
    follow_until(program, [1])
    append("in.csv", "th,2,0\n")
    rotate(2)
    write("in.csv", "fare,gate,ts\n4,north,0\n")
    rotate(1)
    write("in.csv", "ts,gate,fare\n0,north,8\n")
    follow_until(program, [1, 3, 7, 15])
    append("in.csv", "0,north,16\n")
    follow_until(program, [1, 3, 7, 15, 31])


def test_follow_goes_on_in_a_log_that_was_truncated_under_its_writer(program):
    def truncate_and_write():
        write("in.csv", "\0" * 5000 + "gate,fare,ts\nnorth,2,0\n")
        wait_until(lambda: totals() == [1, 3])

    write("in.csv", "gate,fare,ts\nnorth,1,0\n")
    follow_until(program, [1], during=truncate_and_write)
    append("in.csv", "north,4,0\n")
    follow_until(program, [1, 3, 7])


def test_follow_does_not_pass_over_a_log_that_is_gone(run, begun):
    write("in.jsonl", taps(5, 6))
    assert "--new-input" in run(TOTALS, "--follow", code=3)


def test_a_pipe_is_refused(run):
    os.mkfifo("fifo")
    assert "fifo is a pipe" in run(TOTALS, inputs=["fifo"], code=2)
    assert "standard input is" in run(TOTALS, inputs="-", code=2)
    assert not os.path.exists("data")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (os.unlink, "it is missing"),
        (lambda path: write(path, read(path)[:-1]), "it has been changed"),
        (lambda path: write(path, read(path).replace("3", "4")), "it has been changed"),
        (lambda path: append(path, "a note\n"), "it has been changed"),
    ],
)
def test_a_changed_output_is_refused(run, begun, change, words):
    change("out.jsonl")
    append("in.jsonl", tap(4))
    before = contents(".").get("out.jsonl")
    assert words in run(TOTALS, code=2)
    assert contents(".").get("out.jsonl") == before


def test_a_new_output_gets_the_new_rows_and_overwrites_nothing(run, begun):
    append("in.jsonl", tap(4))
    write("letter.jsonl", "Dear Sir")
    assert "it holds something else" in run(TOTALS, output="letter.jsonl", code=2)
    run(TOTALS, output="next.jsonl")
    assert (totals(), totals("next.jsonl"), read("letter.jsonl")) == ([1, 3], [7], "Dear Sir")


def test_an_output_keeps_its_format_and_its_header(run):
    write("in.jsonl", taps(1))
    run(TOTALS, "--format=csv", output="out")
    assert "another format" in run(TOTALS, "--format=json", output="out", code=2)
    renamed = TOTALS.replace("AS total", "AS fares")
    assert "other columns" in run(renamed, "--format=csv", output="out", code=2)


def test_standard_output_gets_the_rows_since_the_last_commit(oriel):
    for fare, total in ((1, 1), (2, 3)):
        append("in.jsonl", tap(fare))
        assert column(oriel(*command(TOTALS, output="-")).stdout, "TOTAL") == [total]


def test_rows_that_found_no_reader_are_not_committed(oriel):
    write("in.jsonl", taps(1))
    reading, writing = os.pipe()
    os.close(reading)
    oriel(*command(TOTALS, output="-"), stdout=writing)
    os.close(writing)
    assert column(oriel(*command(TOTALS, output="-")).stdout, "TOTAL") == [1]


def test_limit_counts_across_runs(run):
    for fare in (1, 2, 3):
        append("in.jsonl", tap(fare))
        run(TAPS + "SELECT fare FROM taps LIMIT 2;")
    assert column(read("out.jsonl"), "FARE") == [1, 2]


def test_each_insert_is_taken_once(run):
    def inserts(*fares):
        return "".join(f"INSERT INTO taps VALUES ('north', {fare}, 0);" for fare in fares)

    run(TOTALS + inserts(1, 10), inputs=[])
    run(TOTALS + inserts(100, 10, 1, 1).lower(), inputs=[])
    run(TOTALS + inserts(100, 10, 1, 1), inputs=[])
    assert totals() == [1, 11, 111, 112]


def test_a_new_filter_keeps_the_state(run, begun):
    append("in.jsonl", taps(100, 4))
    run(TOTALS.replace("GROUP BY", "WHERE fare < 10 GROUP BY"))
    assert totals() == [1, 3, 7]


def test_so_does_create_or_replace(run, begun):
    heir = TOTALS.removeprefix(TAPS).replace("CREATE", "CREATE OR REPLACE")
    append("in.jsonl", taps(100, 4))
    run(TOTALS + heir.replace("GROUP BY", "WHERE fare < 10 GROUP BY"))
    assert totals() == [1, 3, 7]


def test_another_change_needs_a_reset(run):
    write("in.jsonl", tap(1, ts=0) + tap(2, ts=10_000))
    run(takings(), "--keep-open")
    longer = takings().replace("10 SECONDS", "20 SECONDS")
    said = run(longer, code=2)
    for words in ("query TAKINGS", "10 SECONDS", "20 SECONDS", "--reset TAKINGS"):
        assert words in said
    assert totals() == [1]
    assert "2 records read" in run(longer, "--reset", "Takings")
    assert totals() == [3]


def test_so_does_another_topic(run):
    write("in.jsonl", taps(1))
    run(FARES)
    assert "it read topic tap_events" in run(FARES.replace("tap_events", "other"), code=2)


def test_a_reset_beside_a_query_that_goes_on(run):
    sql = TOTALS.replace(TAPS, TAPS + COUNTS)
    write("in.jsonl", taps(1, 2))
    run(sql, "-ocounts=counts.jsonl")
    append("in.jsonl", tap(4))
    said = run(sql, "-ocounts=counts.jsonl", "--reset=totals")
    assert "query TOTALS starts with the next line of its input, because COUNTS" in said
    assert (totals(), column(read("counts.jsonl"), "N")) == ([1, 3, 4], [1, 2, 3])
    run(sql, "-ocounts=counts.jsonl", "--reset=totals", "--reset=counts")
    assert (totals(), column(read("counts.jsonl"), "N")) == ([1, 3, 7], [1, 2, 3])


def test_a_reset_leaves_other_inputs_alone(run):
    sql = DOORS + "CREATE STREAM opened AS SELECT door, ROWOFFSET AS n FROM doors;" + TOTALS
    options = ["-idoors=doors.jsonl", "-oopened=opened.jsonl"]
    write("in.jsonl", taps(1, 2))
    for resets in ([], ["--reset=totals"]):
        append("doors.jsonl", '{"door": "a", "ts": 0}\n')
        assert "warning" not in run(
            sql.replace("SUM", "MAX" if resets else "SUM"), *options, *resets
        )
    assert (totals(), column(read("opened.jsonl"), "N")) == ([1, 2], [0, 1])


def test_a_query_cannot_leave_unnoticed(run, begun):
    assert "--reset TOTALS" in run(TAPS + COUNTS, code=2)
    assert "no query total to reset; the names are TOTALS" in run(TOTALS, "--reset=total", code=2)
    assert totals() == [1, 3]
    run(TAPS + COUNTS, "--reset=totals")
    run(TAPS + COUNTS)
    assert column(read("out.jsonl"), "N") == [1, 2]


def test_the_names_of_queries(run):
    write("in.jsonl", "")
    into = "INSERT INTO copies {} SELECT * FROM taps;"
    sql = TAPS + "CREATE STREAM copies AS SELECT * FROM taps;" + into.format("")
    sql += into.format("WITH (QUERY_ID='mine')") + "SELECT * FROM taps;" * 2
    names = "COPIES, COPIES-from-TAPS, MINE, select-from-TAPS, select-from-TAPS-2"
    assert names.lower() in run(sql, "--reset=x", code=2).lower()


def test_sql_that_only_reports_closes_no_window(run, oriel):
    write("in.jsonl", taps(1))
    run(takings(), "--keep-open")
    oriel("run", "-e", takings() + "SHOW QUERIES;", "--data-dir", "data")
    append("in.jsonl", tap(2))
    run(takings())
    assert totals() == [3]


def test_a_second_process_is_refused(program, run):
    write("in.jsonl", taps(1))
    with Running([program, *command(TOTALS, "--follow")]):
        wait_until(lambda: os.path.exists("out.jsonl") and totals() == [1])
        assert "in use by another process" in run(TOTALS, code=2)
        assert totals() == [1]


def spoil_log():
    [log] = Path("data/state").glob("*.log")
    log.write_bytes(log.read_bytes().replace(b"north", b"south"))


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (spoil_log, "data is damaged"),
        (lambda: shutil.rmtree("data/state"), "data is damaged"),
        (lambda: write("data/FORMAT", "Oriel data directory, format 99\n"), "format 99"),
    ],
)
def test_a_directory_that_cannot_be_used_is_left_as_it_is(run, begun, damage, words):
    damage()
    before = contents(".")
    assert words in run(TOTALS, code=3)
    assert contents(".") == before


def test_a_directory_of_other_things_is_refused(run):
    write("in.jsonl", taps(1))
    assert "not a data directory of Oriel's" in run(TOTALS, "--data-dir=.", code=2)
    assert os.listdir() == ["in.jsonl"]


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("--reset=totals", "needs --data-dir"),
        ("--new-input", "needs --data-dir"),
        ("--until-end", "needs --broker"),
        ("--memory-limit=lots", "a size such as 256M"),
        ("--memory-limit=256", "at least 1M"),
        ("--memory-limit=99999999999999G", "a size such as 256M"),
    ],
)
def test_wrong_options(oriel, option, words):
    assert words in oriel("run", "-e", TOTALS, "-i-", option, code=2).stderr
