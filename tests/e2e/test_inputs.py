"""What -i binds, and the kinds of file that it reads."""

import gzip
import os
from pathlib import Path

import pytest
from harness import DOORS, FARES, TAPS, column, rows, takings, tap, taps, write


def fares(oriel, *arguments, sql=FARES, **options):
    return column(oriel("run", "-e", sql, *arguments, **options).stdout, "FARE")


@pytest.mark.parametrize("name", ["tap_events", "TAPS", "taps", "Taps"])
def test_a_name_is_a_topic_or_a_stream_in_any_case(oriel, name):
    assert fares(oriel, "-i", f"{name}=-", sql=DOORS + FARES, input=taps(1)) == [1]


def test_a_topic_wins_over_a_stream_of_its_name(oriel):
    sql = TAPS + "CREATE STREAM other (fare INT) WITH (kafka_topic='taps', value_format='JSON');"
    sql += "SELECT fare FROM other EMIT CHANGES;"
    assert fares(oriel, "-i", "taps=-", sql=sql, input=taps(1)) == [1]


@pytest.mark.parametrize("option", ["-i", "-o"])
def test_an_unknown_name_lists_the_known_ones(oriel, option):
    message = oriel("run", "-e", DOORS + FARES, option, "tasp=x.jsonl", code=2).stderr
    assert (
        "named tasp (did you mean TAPS?); the names are DOORS, TAPS (topic tap_events)" in message
    )


def test_a_nameless_file_feeds_the_only_topic_that_no_query_writes(oriel):
    assert column(oriel("run", "-e", takings(), "-i", "-", input=taps(1, 2)).stdout, "TOTAL") == [3]


def test_or_else_the_topic_that_its_stem_names(oriel):
    os.mkdir("logs")
    write("logs/taps.monday.jsonl", taps(4))
    write("monday.jsonl", taps(4))
    assert fares(oriel, "-i", "logs/taps.monday.jsonl", sql=DOORS + FARES) == [4]
    message = oriel("run", "-e", DOORS + FARES, "-i", "monday.jsonl", code=2).stderr
    assert "-i NAME=monday.jsonl; the names are DOORS, TAPS" in message


@pytest.mark.parametrize("path", ["day=1.jsonl", "day=1/in.jsonl", "./taps=1.jsonl"])
def test_a_path_may_hold_an_equals_sign(oriel, path):
    os.mkdir("day=1")
    write(path, taps(5))
    assert fares(oriel, "-i", path, "-i", f"taps={path}") == [5, 5]


def test_files_are_read_in_the_order_given(oriel):
    write("a.jsonl", tap(1, ts=9))
    write("b.csv", "fare,ts\n2,1\n")
    assert fares(oriel, "-i", "a.jsonl", "-i", "-", "-i", "b.csv", input=taps(3)) == [1, 3, 2]


def test_two_topics_are_merged_by_time(oriel):
    write("taps.jsonl", tap(1, ts=10) + tap(3, ts=30))
    write("doors.jsonl", '{"door":"d","ts":20}\n{"door":"d","ts":40}\n')
    sql = TAPS + DOORS + "CREATE STREAM merged AS SELECT ts FROM taps;"
    sql += "INSERT INTO merged SELECT ts FROM doors;"
    result = oriel("run", "-e", sql, "-i", "doors.jsonl", "-i", "taps.jsonl", "-o", "merged=-")
    assert column(result.stdout, "TS") == [10, 20, 30, 40]


def test_standard_input_serves_once(oriel):
    assert "used twice" in oriel("run", "-e", FARES, "-i", "-", "-i", "-", code=2).stderr
    assert "used twice" in oriel("run", "-", "-i", "-", input=FARES, code=2).stderr


def test_no_input_at_all_is_an_error(oriel):
    message = oriel("run", "-e", FARES, code=2).stderr
    assert "-e:3:18: error: stream TAPS has no input; give it a file with -i" in message


def test_one_stream_without_input_is_a_warning(oriel):
    sql = DOORS + "SELECT * FROM doors EMIT CHANGES;" + FARES
    result = oriel("run", "-e", sql, "-i", "taps=-", input=taps(1))
    assert "warning: stream DOORS has no input" in result.stderr
    assert "TAPS" not in result.stderr


def test_insert_values_is_input(oriel):
    assert fares(oriel, sql=FARES + "INSERT INTO taps VALUES ('north', 8, 0);") == [8]


def test_with_no_query_the_input_is_the_output(oriel):
    result = oriel("run", "-e", TAPS + DOORS, "-i", "taps=-", "--format", "csv", input=taps(1))
    assert result.stdout == "GATE,FARE,TS\nnorth,1,0\n"


def test_line_endings_and_blank_lines(oriel):
    Path("in.jsonl").write_bytes(b'\xef\xbb\xbf{"fare":1,"ts":0}\r\n\r\n\n{"fare":2,"ts":0}')
    assert fares(oriel, "-i", "in.jsonl", "--strict") == [1, 2]


def test_an_empty_input_is_no_error(oriel):
    result = oriel("run", "-e", FARES, "-i", "-", "--format", "csv", input="")
    assert result.stdout == "FARE\n"


def test_a_line_longer_than_any_block(oriel):
    text = taps(1) + tap(2, gate="g" * 5_000_000) + taps(3)
    assert fares(oriel, "-i", "-", input=text) == [1, 2, 3]


def test_key_columns_and_iso_timestamps_come_from_the_line(oriel):
    sql = """CREATE STREAM s (id STRING KEY, seen TIMESTAMP)
               WITH (kafka_topic='s', value_format='JSON', timestamp='seen');
             SELECT id, seen, ROWTIME AS ms FROM s EMIT CHANGES;"""
    result = oriel(
        "run", "-e", sql, "-i", "-", input='{"id":"a","seen":"1970-01-01T01:00:02+01:00"}'
    )
    assert rows(result.stdout) == [{"ID": "a", "SEEN": "1970-01-01T00:00:02.000Z", "MS": 2000}]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("bare.csv", "north,3,7\n"),
        ("header.csv", "gate,fare,ts\nnorth,3,7\n"),
        ("shuffled.csv", 'TS,extra,"Fare",gate\r\n7,"a,b",3,north\r\n'),
        ("semicolons.csv", "fare;gate;ts;note\n3;north;7;a,b\n"),
        ("tabs.csv", "north\t3\t7\n"),
        ("tabs.tsv", "fare\tgate\tts\n3\tnorth\t7\n"),
    ],
)
def test_csv(oriel, name, text):
    write(name, text)
    result = oriel("run", "-e", TAPS, "-i", name, "-i", name, "--strict")
    assert rows(result.stdout) == [{"GATE": "north", "FARE": 3, "TS": 7}] * 2
    assert "2 records read" in result.stderr


def test_a_column_that_the_header_lacks_is_warned_of(oriel):
    write("in.csv", "fare,ts\n3,7\n")
    result = oriel("run", "-e", TAPS, "-i", "in.csv")
    assert column(result.stdout, "GATE") == [None]
    assert "in.csv" in result.stderr
    assert "GATE" in result.stderr


def test_gzip_of_several_members_by_name_and_on_standard_input(oriel):
    Path("in.jsonl.gz").write_bytes(b"".join(gzip.compress(taps(n).encode()) for n in (1, 2)))
    with open("in.jsonl.gz", "rb") as archive:
        assert fares(oriel, "-i", "in.jsonl.gz", "-i", "-", stdin=archive) == [1, 2, 1, 2]


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("name", ["cut.jsonl.gz", "cut.csv.zst"])
def test_a_cut_archive_fails_after_its_good_lines(oriel, name, threads):
    oriel("run", "-e", TAPS, "-i", "-", "-o", name, input=taps(*range(50_000)))
    assert fares(oriel, "-i", name) == list(range(50_000))
    os.truncate(name, os.path.getsize(name) - 1)
    result = oriel("run", "-e", FARES, "-i", name, "--threads", threads, code=3)
    assert column(result.stdout, "FARE") == list(range(50_000))
    assert f"cannot read {name}" in result.stderr
    assert "cut short" in result.stderr


@pytest.mark.parametrize(("path", "cause"), [("absent", "No such file"), (".", "Is a directory")])
def test_an_input_that_cannot_be_opened_is_found_before_any_is_read(oriel, path, cause):
    result = oriel("run", "-e", FARES, "-i", "-", "-i", path, input=taps(1), code=1)
    assert f"cannot read {path}: {cause}" in result.stderr
    assert result.stdout == ""


def test_threads_change_nothing(oriel):
    lines = [tap(n, ts=n * 7 - n % 5000, gate=f"g{n % 13}") for n in range(60_000)]
    lines[41_234] = "{broken\n"
    write("in.jsonl", "".join(lines))
    one, many = (
        oriel("run", "-e", takings("CHANGES"), "-i", "in.jsonl", "--threads", n) for n in (1, 4)
    )
    assert one.stdout == many.stdout
    assert "in.jsonl:41235" in one.stderr
    assert "in.jsonl:41235" in many.stderr


def test_a_script_that_only_reports_needs_no_input(oriel):
    assert oriel("run", "-e", takings() + "SHOW QUERIES").stderr == ""


@pytest.mark.parametrize(("topics", "warnings"), [("aaa", 0), ("abb", 1)])
def test_records_of_several_topics_get_a_warning(oriel, topics, warnings):
    lines = [f'{{"topic":"{t}","value":{tap(1).strip()},"timestamp":0}}\n' for t in topics]
    result = oriel("run", "-e", FARES, "-i", "-", input="".join(lines))
    assert result.stderr.count("several topics, such as b, and all of them go to TAPS") == warnings


def test_json_with_none_of_the_columns_gets_a_warning(oriel):
    sql = FARES.replace(", timestamp='ts'", "")
    assert "no record so far has GATE" in oriel("run", "-e", sql, "-i", "-", input="{}").stderr
    assert "warning" not in oriel("run", "-e", sql, "-i", "-", input=tap(1)).stderr


def test_words_of_other_statements_are_names(oriel):
    sql = """CREATE STREAM list (properties STRUCT<time INT>, topic STRING, query STRING)
               WITH (kafka_topic='list', value_format='JSON');
             SELECT properties->time, topic, query sample FROM list;"""
    line = '{"properties":{"time":5},"topic":"t","query":"q"}'
    shown = oriel("run", "-e", sql, "-i", "-", input=line).stdout
    assert rows(shown) == [{"TIME": 5, "TOPIC": "t", "SAMPLE": "q"}]
