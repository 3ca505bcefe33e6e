"""What -o binds, the formats that it writes, and the files that it must leave alone."""

import gzip
import os
import resource
from pathlib import Path

import pytest
from harness import FARES, TAPS, column, read, rows, takings, tap, taps, write

SMALL_TOTALS = TAPS + (
    "CREATE TABLE small AS SELECT gate, SUM(fare) AS total FROM taps"
    " GROUP BY gate HAVING SUM(fare) < 5;"
)


def run(oriel, sql, *arguments, text=None, **options):
    return oriel("run", "-e", sql, "-i", "-", *arguments, input=text or taps(3), **options)


def test_the_last_query_is_the_default(oriel):
    assert run(oriel, takings() + "SELECT fare FROM taps EMIT CHANGES;").stdout == '{"FARE":3}\n'


def test_a_table_gives_keys_then_bounds_then_values_for_every_update(oriel):
    assert run(oriel, takings("CHANGES"), text=taps(3, 4)).stdout == (
        '{"GATE":"north","WINDOWSTART":0,"WINDOWEND":10000,"TOTAL":3}\n'
        '{"GATE":"north","WINDOWSTART":0,"WINDOWEND":10000,"TOTAL":7}\n'
    )


def test_a_bare_select_gives_exactly_its_columns(oriel):
    sql = TAPS + "SELECT COUNT(*) AS n, gate FROM taps WINDOW SESSION (1 HOUR) GROUP BY gate"
    assert run(oriel, sql + " EMIT FINAL;").stdout == '{"N":1,"GATE":"north"}\n'


def test_a_deleted_row(oriel):
    run(oriel, SMALL_TOTALS, "-o", "out.jsonl", "-o", "out.csv", text=taps(3, 4))
    deleted = rows(read("out.jsonl"))[1]
    assert (deleted["GATE"], deleted["_deleted"], deleted.get("TOTAL")) == ("north", True, None)
    assert read("out.csv") == "GATE,TOTAL,_deleted\nnorth,3,false\nnorth,,true\n"


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("a.json", '{"GATE":"north"'),
        ("a.jsonl", '{"GATE":"north"'),
        ("a.ndjson", '{"GATE":"north"'),
        ("a.unknown", '{"GATE":"north"'),
        ("a.CSV", "GATE,FARE,TS\n"),
        ("a.tsv", "GATE\tFARE\tTS\n"),
        ("a.records", '{"topic":"tap_events"'),
    ],
)
def test_the_extension_decides(oriel, name, start):
    assert run(oriel, TAPS, "-o", name, "-o", name + ".gz").stdout == ""
    assert read(name).startswith(start)
    assert gzip.decompress(Path(name + ".gz").read_bytes()).decode() == read(name)


def test_format_decides_the_rest(oriel):
    result = run(oriel, FARES, "--format", "table", "-o", "-", "-o", "a.out", "-o", "a.csv")
    run(oriel, FARES, "-o", "a.txt")
    assert result.stdout == read("a.out") == read("a.txt")
    assert "│" in result.stdout
    assert "\x1b" not in result.stdout
    assert read("a.csv") == "FARE\n3\n"


def test_a_format_that_decides_nothing_is_warned_of(oriel):
    assert "--format has no effect" in run(oriel, FARES, "--format", "csv", "-o", "a.json").stderr


def test_outputs_by_name(oriel):
    run(
        oriel, takings(), "-o", "tap_events=raw.jsonl", "-o", "takings=a.csv", "-o", "Takings=b.csv"
    )
    assert column(read("raw.jsonl"), "FARE") == [3]
    assert read("a.csv") == read("b.csv") == "GATE,WINDOWSTART,WINDOWEND,TOTAL\nnorth,0,10000,3\n"


def test_an_output_with_no_rows_is_still_replaced(oriel):
    write("out.csv", "old")
    run(oriel, TAPS + "SELECT fare FROM taps WHERE fare < 0 EMIT CHANGES;", "-o", "out.csv")
    assert read("out.csv") == "FARE\n"


def test_formulas_are_disarmed_unless_exact_bytes_are_asked_for(oriel):
    arguments = (TAPS, "--format", "csv")
    text = tap(-1, gate="=1+1")
    assert run(oriel, *arguments, text=text).stdout.endswith("\n'=1+1,-1,0\n")
    assert run(oriel, *arguments, "--exact-csv", text=text).stdout.endswith("\n=1+1,-1,0\n")


@pytest.mark.parametrize("name", ["saved.records", "saved.records.zst", "saved.jsonl", "saved.csv"])
def test_a_windowed_table_reads_back(oriel, name):
    sql = takings("CHANGES").replace("EMIT", "HAVING SUM(fare) < 5 EMIT")
    text = tap(3, ts=12_000) + tap(4, ts=13_000) + tap(1, ts=25_000, gate="süd")
    first = run(oriel, sql, "-o", name, "-o", "-", text=text)
    again = """CREATE TABLE again (gate STRING PRIMARY KEY, total INT) WITH (kafka_topic='TAKINGS',
                 value_format='JSON', window_type='TUMBLING', window_size='10 SECONDS');"""
    assert len(rows(first.stdout)) == 3
    assert oriel("run", "-e", again, "-i", name, "--strict").stdout == first.stdout


def test_records_keep_their_times_through_a_pipe(oriel):
    sql = "CREATE STREAM s (k INT KEY, v STRING) WITH (kafka_topic='s', value_format='DELIMITED');"
    insert = "INSERT INTO s (ROWTIME, k, v) VALUES (123, 7, 'a,b');"
    saved = oriel("run", "-e", sql + insert, "--format", "records").stdout
    assert rows(saved) == [{"topic": "s", "key": 7, "value": '"a,b"', "timestamp": 123}]
    assert run(oriel, sql, "--format", "records", text=saved).stdout == saved


@pytest.mark.parametrize("option", ["-o", "--summary"])
@pytest.mark.parametrize("path", ["in.jsonl", "./in.jsonl", "hard", "soft", "a.sql", "inner.sql"])
def test_nothing_that_is_read_is_overwritten(oriel, option, path):
    originals = {"in.jsonl": taps(3), "a.sql": "RUN SCRIPT 'inner.sql';", "inner.sql": FARES}
    for name, text in originals.items():
        write(name, text)
    os.link("in.jsonl", "hard")
    os.symlink("in.jsonl", "soft")
    result = oriel("run", "a.sql", "-i", "in.jsonl", "-o", "first.csv", option, path, code=2)
    assert "would overwrite" in result.stderr
    assert {name: read(name) for name in originals} == originals
    assert not os.path.exists("first.csv")


def test_nor_through_the_standard_streams(oriel):
    write("in.jsonl", taps(3))
    with open("in.jsonl") as source:
        oriel("run", "-e", FARES, "-i", "-", "-o", "in.jsonl", stdin=source, code=2)
    with open("in.jsonl", "a") as sink:
        oriel("run", "-e", FARES, "-i", "in.jsonl", stdout=sink, code=2)
    assert read("in.jsonl") == taps(3)


@pytest.mark.parametrize(
    "arguments", ["-o a.csv -o taps=./a.csv", "-o a.csv --summary a.csv", "-o - -o taps=-"]
)
def test_two_outputs_cannot_share_a_file(oriel, arguments):
    assert run(oriel, FARES, *arguments.split(), code=2).stdout == ""
    assert os.listdir() == []


def test_but_they_can_share_a_device(oriel):
    assert "2 rows written" in run(oriel, FARES, "-o", "/dev/null", "-o", "taps=/dev/null").stderr


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        (("-e", "SELEKT"), 2),
        (("-i", "absent.jsonl"), 1),
        (("-o", "absent/out.csv"), 1),
        (("-o", "nobody=out2.csv"), 2),
        ((), 3),
    ],
)
def test_a_run_that_fails_at_once_keeps_the_last_result(oriel, arguments, code):
    write("out.csv", "precious")
    write("junk.jsonl", "junk\n")
    oriel("run", "-e", FARES, "-i", "junk.jsonl", "-o", "out.csv", *arguments, code=code)
    assert read("out.csv") == "precious"


@pytest.mark.parametrize("count", [1, 30_000])
@pytest.mark.parametrize("option", ["-o", "--summary"])
def test_a_full_disk(oriel, option, count):
    write("in.jsonl", taps(1) * count)
    result = oriel("run", "-e", FARES, "-i", "in.jsonl", option, "/dev/full", code=1)
    assert result.stderr.endswith("error: cannot write /dev/full: No space left on device\n")


@pytest.mark.parametrize("arguments", [("run", "-e", "SHOW FUNCTIONS"), ("--help",)])
def test_a_full_standard_output(oriel, arguments):
    with open("/dev/full", "w") as full:
        assert "standard output: No space" in oriel(*arguments, stdout=full, code=1).stderr


def test_a_file_size_limit(oriel):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    result = run(oriel, FARES, "-o", "out.jsonl", text=taps(1) * 50, preexec_fn=limit, code=1)
    assert "cannot write out.jsonl: File too large" in result.stderr


def test_messages_never_land_in_an_output_when_standard_error_is_closed(oriel):
    text = taps(1) + "junk\n"
    run(oriel, FARES, "-o", "out.csv", text=text, preexec_fn=lambda: os.close(2))
    assert read("out.csv") == "FARE\n1\n"
