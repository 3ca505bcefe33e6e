"""Streams that nobody has declared: their names, types and times, and `oriel infer`."""

import gzip
import json
import os
import re
from pathlib import Path

import pytest
from harness import FARES, TAPS, Running, append, column, read, rows, tap, taps, write

MS = 1_896_080_400_000  # 2030-01-31T09:00:00Z
NO_HEADER = "no row looks like a header"
COUNT = """SELECT gate, WINDOWSTART AS opens, COUNT(*) AS n FROM taps
  WINDOW TUMBLING (SIZE 1 DAY, GRACE PERIOD 0 SECONDS) GROUP BY gate EMIT FINAL"""


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def select(oriel, path, text, sql="SELECT * FROM t", *arguments, code=0):
    write(path, text)
    return oriel("run", "-i", path, "-e", sql, *arguments, code=code)


def columns_of(oriel, path, text):
    """The inferred list of columns, on one line."""
    write(path, text)
    listed = re.search(r"\((.*)\) WITH", oriel("infer", path).stdout, re.DOTALL)[1]
    return " ".join(listed.split())


def test_a_window_over_a_file_with_no_declaration(oriel):
    text = f"gate,ts\na,{MS}\na,{MS + 1}\nb,{MS + 86_400_000}\n"
    Path("taps.jan.csv.gz").write_bytes(gzip.compress(text.encode()))
    arguments = ("-i", "taps.jan.csv.gz", "--time", "ts", "-e", COUNT)
    midnight = MS - 9 * 3_600_000
    assert rows(oriel("run", *arguments).stdout) == [
        {"GATE": "a", "OPENS": midnight, "N": 2},
        {"GATE": "b", "OPENS": midnight + 86_400_000, "N": 1},
    ]
    assert "3 records, 0 late" in oriel("trace", *arguments).stdout
    report = json.loads(oriel("lateness", *arguments, "--format", "json").stdout)
    assert report["records_measured"] == 3


def test_infer_prints_a_tidy_statement_that_runs(oriel):
    write("City Rides.jsonl", lines({"zipCode": "02134", "at": {"sent": MS // 1000, "x": [1]}}))
    printed = oriel("infer", "City Rides.jsonl", "--time", "at.sent").stdout
    assert printed == (
        "CREATE STREAM city_rides (\n"
        "  zipCode STRING,\n"
        "  `at`    STRUCT<\n"
        "    sent BIGINT,\n"
        "    x    ARRAY<BIGINT>\n"
        "  >\n"
        ") WITH (kafka_topic='city_rides', value_format='JSON',\n"
        "  strict_types=true, timestamp='`at`->sent', timestamp_unit='SECONDS');\n"
    )
    sql = printed + "SELECT zipcode, ROWTIME AS t FROM city_rides"
    found = oriel("run", "-i", "City Rides.jsonl", "-e", sql).stdout
    assert rows(found) == [{"ZIPCODE": "02134", "T": MS}]


def test_types_of_json(oriel):
    wide = {f"k{n}": n for n in range(201)}
    fields = {
        "a": (1, -2, "BIGINT"),
        "b": (1, 2.0, "DOUBLE"),
        "c": (True, None, "BOOLEAN"),
        "d": ("12", "13", "STRING"),
        "e": (1, 2**64, "STRING"),
        "f": (0.5, 2**53 + 1, "STRING"),
        "g": (None, None, "STRING"),
        "h": (1, [1, "x"], "STRING"),
        "i": ("2030-01-31", "2030-02-01", "DATE"),
        "j": ("2030-01-31", "2030-01-31 09:00:00", "TIMESTAMP"),
        "k": ([], [[1], [0.5]], "ARRAY<ARRAY<DOUBLE>>"),
        "l": ({"x": 1}, {"y": []}, "STRUCT< x BIGINT, y ARRAY<STRING> >"),
        "m": ({}, {}, "MAP<STRING, STRING>"),
        "n": (wide, {}, "MAP<STRING, BIGINT>"),
    }
    text = lines(*({name: forms[n] for name, forms in fields.items()} for n in (0, 1)))
    expected = ", ".join(f"{name} {forms[2]}" for name, forms in fields.items())
    assert columns_of(oriel, "t.jsonl", text) == expected
    _, last = rows(select(oriel, "t.jsonl", text, "SELECT e, f, h FROM t", "--strict").stdout)
    assert last == {"E": str(2**64), "F": str(2**53 + 1), "H": '[1,"x"]'}


def test_types_of_csv(oriel):
    text = (
        "zip,phone,big,n,x,ok,none,seat,land\n"
        "10027,+4930123456,1,0,1,true,,12F,NA\n"
        f"02134,+4930123457,{2**63},NA,-0.5,FALSE,,3D,DE\n"
    )
    assert columns_of(oriel, "t.csv", text) == (
        "zip STRING, phone STRING, big STRING, n BIGINT, x DOUBLE, ok BOOLEAN, none STRING, "
        "seat STRING, land STRING"
    )
    found = rows(select(oriel, "t.csv", text, "SELECT * FROM t", "--strict").stdout)
    assert [list(row.values()) for row in found] == [
        ["10027", "+4930123456", "1", 0, 1.0, True, None, "12F", "NA"],
        ["02134", "+4930123457", str(2**63), None, -0.5, False, None, "3D", "DE"],
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a;b\nx;1.234,5\ny;0,5\n", [{"A": "x", "B": 1234.5}, {"A": "y", "B": 0.5}]),
        ("a\tb\nx\t1\n", [{"A": "x", "B": 1}]),
        ('a,b\nx,"1,234"\n', [{"A": "x", "B": "1,234"}]),
        ("x,1\ny,2\n", [{"COLUMN1": "x", "COLUMN2": 1}, {"COLUMN1": "y", "COLUMN2": 2}]),
        ("x,2030-01-31 09:00\n", [{"COLUMN1": "x", "COLUMN2": "2030-01-31T09:00:00.000Z"}]),
        ('[\n {"a": 1},\n {"a": 2}\n]', [{"A": 1}, {"A": 2}]),
    ],
    ids=["decimal commas", "tabs", "doubtful", "no header", "no header or number", "array"],
)
def test_the_format_comes_from_the_text_even_on_a_pipe(oriel, text, expected):
    assert rows(oriel("run", "-i", "-", "-e", "SELECT * FROM t", input=text).stdout) == expected


@pytest.mark.parametrize(
    ("text", "values", "warning"),
    [
        ("x;1,5\ny;2,5\n", [["x", 1.5], ["y", 2.5]], "',' fits too"),
        ("a;b, net\nx;1,5\n", [["x", 1.5]], "',' fits too"),
        ("2030-01-30,x\n2030-01-31,y\n", [["2030-01-30", "x"], ["2030-01-31", "y"]], NO_HEADER),
        (
            "30/1/2030 9:00,x\n1/2/2030 9:00,y\n",
            [["30/1/2030 9:00", "x"], ["1/2/2030 9:00", "y"]],
            NO_HEADER,
        ),
        ("a,2030-01-31\nx,1\n", [["x", 1]], None),
        ("a,b,\nx,1,see me\ny,2,\n", [["x", 1], ["y", 2]], "its name is empty"),
        ("a,b\nx,1\n\ufeffa,b\ny,2\n", [["x", 1], ["y", 2]], "t.csv:3: column B"),
        ("a,b\nx, 1\ny, NA\nz, \n", [["x", 1], ["y", None], ["z", None]], None),
        ("a,b\nNan,nan\nInf,1\n", [["Nan", "NaN"], ["Inf", 1.0]], None),
        ('a,b\n1.234,"8,9"\n', [[1234, 8.9]], "taken to have a decimal comma"),
        (
            "a;b;c\n192.168.100.200;1.999.000.000;1,5\n",
            [["192.168.100.200", 1999000000, 1.5]],
            None,
        ),
    ],
    ids=[
        "decimal commas and no header",
        "a comma in a heading",
        "dates and no header",
        "local times and no header",
        "a date as a heading",
        "a remark beside the table",
        "two files joined",
        "spaces around numbers",
        "not a number",
        "commas that may be lists",
        "an address",
    ],
)
def test_untidy_csv_keeps_its_records_and_types(oriel, text, values, warning):
    Path("t.csv").write_bytes(text.encode())
    result = oriel("run", "-i", "t.csv", "-e", "SELECT * FROM t")
    assert [list(row.values()) for row in rows(result.stdout)] == values
    assert warning in result.stderr if warning else "warning" not in result.stderr


@pytest.mark.parametrize(
    ("text", "warning", "line", "expected"),
    [
        (
            "ann,Oslo\nbo,Rome\n",
            "line 1 is taken for the header",
            0,
            [{"COLUMN1": "ann", "COLUMN2": "Oslo"}, {"COLUMN1": "bo", "COLUMN2": "Rome"}],
        ),
        ("\nwho,town\nbo,Rome\n", "line 2 is taken", 2, [{"WHO": "bo", "TOWN": "Rome"}]),
        ("land,2029,2030\nfr,1,2\n", NO_HEADER, 1, [{"LAND": "fr", "2029": 1, "2030": 2}]),
        (
            "land;2030-01-30\nfr;2030-01-31\n",
            NO_HEADER,
            1,
            [{"LAND": "fr", "2030-01-30": "2030-01-31"}],
        ),
        ("[a]\nn\n1\n2\n", "line 1 is taken", 2, [{"N": 1}, {"N": 2}]),
        ("true\nfalse\n", "line 1 is taken", 0, [{"COLUMN1": True}, {"COLUMN1": False}]),
        ("NA\n1\n", "line 1 is taken", 0, [{"COLUMN1": None}, {"COLUMN1": 1}]),
        ("Sales,March\nland,n\nfr,1\n", "line 1 is taken", 2, [{"LAND": "fr", "N": 1}]),
    ],
    ids=[
        "only text",
        "a header above text",
        "years",
        "days",
        "a title like JSON",
        "a flag",
        "a null",
        "a title as wide as the table",
    ],
)
def test_a_header_that_is_a_guess_gets_a_warning_until_it_is_stated(
    oriel, text, warning, line, expected
):
    guessed = select(oriel, "t.csv", text)
    assert warning in guessed.stderr
    assert "--header-line" in guessed.stderr
    stated = oriel("run", "-i", "-", "-e", "SELECT * FROM t", f"--header-line={line}", input=text)
    assert (rows(stated.stdout), "warning" in stated.stderr) == (expected, False)
    assert f"file_header_line={line}" in oriel("infer", "t.csv", f"--header-line={line}").stdout


def test_a_heading_may_be_wrapped(oriel):
    Path("t.csv").write_bytes('"Unit\r\nPrice",Order\u00a0ID\n1,2\n'.encode())
    result = oriel("run", "-i", "t.csv", "-e", "SELECT unit_price, order_id FROM t")
    assert rows(result.stdout) == [{"UNIT_PRICE": 1, "ORDER_ID": 2}]


def test_names_are_quoted_only_where_they_must_be_and_keep_their_values(oriel):
    names = ["plain", "id", "ID", "a b", "역", "x`); --", "${v}", "size", "WINDOWSTART"]
    text = lines({name: n for n, name in enumerate(names)}, {"id": 9})
    assert columns_of(oriel, "t.jsonl", text).removesuffix(" BIGINT").split(" BIGINT, ") == [
        *("plain", "`id`", "ID", "`a b`", "`역`", "`x``); --`", "`${v}`", "`size`", "`windowstart`")
    ]
    first, second = rows(select(oriel, "t.jsonl", text, "DEFINE v='w'; SELECT * FROM t").stdout)
    assert list(first.values()) == list(range(len(names)))
    assert (second["id"], second["ID"]) == (9, None)


def test_a_heading_of_several_words_needs_no_quotes_unless_another_is_like_it(oriel):
    text = "Order ID,unit-price,a b,a.b,Price ($),row time,,\n1,2,3,4,5,6,,\n"
    assert columns_of(oriel, "t.csv", text).removesuffix(" BIGINT").split(" BIGINT, ") == [
        *("Order_ID", "unit_price", "`a b`", "`a.b`", "`Price ($)`", "row_time")
    ]
    result = select(oriel, "t.csv", text)
    assert list(rows(result.stdout)[0].values()) == [1, 2, 3, 4, 5, 6]
    assert "warning" not in result.stderr


def test_the_decimal_mark_of_the_sample_holds_for_later_files(oriel):
    write("mon.csv", f"Sold at;x\n{MS // 1000};0,25\n")
    write("tue.csv", f"Sold at;x\n{MS // 1000 + 1};1.234\n")
    inputs = ("-i", "t=mon.csv", "-i", "t=tue.csv", "--time", "Sold at")
    found = oriel("run", *inputs, "-e", "SELECT ROWTIME AS t, x FROM t").stdout
    assert rows(found) == [{"T": MS, "X": 0.25}, {"T": MS + 1000, "X": 1234}]


def test_an_access_log_brings_its_own_columns_and_time(oriel):
    text = '192.0.2.1 - - [31/Jan/2030:09:00:00 +0000] "GET /a,b HTTP/1.1" 503 9 "-" "x (a, b)"\n'
    sql = """SELECT WINDOWSTART AS opens, status, COUNT(*) AS n FROM hits
      WINDOW TUMBLING (SIZE 1 MINUTE) GROUP BY status EMIT FINAL"""
    found = oriel("run", "-i", "-", "-e", sql, input=text * 2).stdout
    assert rows(found) == [{"OPENS": MS, "STATUS": 503, "N": 2}]
    assert "leave out --time" in select(oriel, "hits.log", text, sql, "--time", "t", code=2).stderr


@pytest.mark.parametrize(
    ("path", "line"), [("t.log.1", "2030-01-31 09:00:00,123 up\n"), ("t.txt", "it is up\n")]
)
def test_another_log_does_not_pass_for_csv(oriel, path, line):
    assert "value_format='REGEX'" in select(oriel, path, line * 3, code=3).stderr


def test_a_field_that_sql_cannot_name_is_left_out_with_a_warning(oriel):
    result = oriel("infer", "-", input=lines({"": 1, "a\x1b[2J": 2, "b": 3}))
    assert result.stdout.startswith("CREATE STREAM input (\n  b BIGINT\n)")
    assert "'' is left out" in result.stderr
    assert "'a\\x1b[2J' is left out" in result.stderr


def test_later_values_of_json_that_do_not_fit_are_reported(oriel):
    good = {"n": 1, "x": 0.5, "b": True, "d": "2030-01-31", "s": {"n": 1}, "pad": "p" * 999}
    misfits = [("n", 1.5), ("n", 2**64), ("n", "007"), ("x", 2**53 + 1), ("b", "no"), ("d", 5)]
    misfits += [("s", {"n": 1.5})]
    text = lines(*[good] * 1500, *(good | {name: v} for name, v in misfits), good | {"n": 2.0})
    for sql in ("SELECT n FROM t WHERE n > 1", "SELECT n, x, b, d, s FROM t WHERE n > 1"):
        result = select(oriel, "t.jsonl", text, sql)
        assert column(result.stdout, "N") == [2]
        assert f"{len(misfits)} unreadable" in result.stderr
    assert "t.jsonl:1501: column N: cannot read 1.5 as BIGINT" in result.stderr
    assert result.stderr.count("that type was inferred from") == 1


def test_later_values_of_csv_that_do_not_fit_are_reported_until_the_sample_has_them(oriel):
    text = "n,x,b,pad\n" + f"1,0.5,true,{'p' * 999}\n" * 1500
    text += "007,1,true,q\n1.5,1,true,q\n1,01.5,true,q\n1,12F,true,q\n1,1,maybe,q\n"
    result = select(oriel, "t.csv", text, "SELECT pad FROM t WHERE pad = 'q'")
    assert (result.stdout, "5 unreadable" in result.stderr) == ("", True)
    assert "cannot read '007' as BIGINT: its leading zero would be lost" in result.stderr
    result = select(oriel, "t.csv", text, "SELECT n FROM t WHERE pad = 'q'", "--sample", 2)
    assert column(result.stdout, "N") == ["007", "1.5", "1", "1", "1"]


def test_a_field_after_the_sample_is_explained(oriel):
    text = lines(*[{"pad": "p" * 999}] * 1500, {"late": 1})
    sql = "SELECT late FROM t WHERE late > 0"
    error = select(oriel, "t.jsonl", text, sql, code=2).stderr
    assert re.search("no column LATE in T. The fields of T were inferred from .* --sample", error)
    assert rows(select(oriel, "t.jsonl", text, sql, "--sample", 2).stdout) == [{"LATE": 1}]


def row_times(oriel, times, *arguments, code=0):
    text = lines(*({"meta": {"sent": time}} for time in times))
    sql = "SELECT ROWTIME AS t FROM t"
    return select(oriel, "t.jsonl", text, sql, "--time", "meta.sent", *arguments, code=code)


@pytest.mark.parametrize(
    ("time", "ms"),
    [
        (MS, MS),
        (MS // 1000, MS),
        (MS / 1000 + 0.123, MS + 123),
        (str(MS // 1000), MS),
        (str(MS), MS),
        (MS * 1000 + 999, MS),
        (MS * 1_000_000, MS),
        ("2030-01-31 10:00:00+01:00", MS),
        ("2030-01-31", MS - 9 * 3_600_000),
        ("31/01/2030 09:00", MS),
        ("1/31/2030 9:00 AM", MS),
        (20300131090000, MS),
    ],
)
def test_forms_of_time(oriel, monkeypatch, time, ms):
    monkeypatch.setenv("TZ", "UTC")
    assert column(row_times(oriel, [time]).stdout, "T") == [ms]


def test_seconds_may_have_a_decimal_comma(oriel):
    text, sql = f"ts;a\n{MS // 1000},5;x\n", "SELECT ROWTIME AS t FROM t"
    assert column(select(oriel, "t.csv", text, sql, "--time", "ts").stdout, "T") == [MS + 500]


@pytest.mark.parametrize(
    ("time", "pattern"), [(2030013109, "yyyyMMddHH"), (203001310900, "yyyyMMddHHmm")]
)
def test_a_number_that_may_be_a_date_gets_a_warning(oriel, monkeypatch, time, pattern):
    monkeypatch.setenv("TZ", "UTC")
    assert f"add --time-format {pattern}\n" in row_times(oriel, [time]).stderr
    assert column(row_times(oriel, [time], "--time-format", pattern).stdout, "T") == [MS]
    assert "warning" not in row_times(oriel, [time, time + 70]).stderr


def test_a_stray_value_does_not_hide_the_unit(oriel):
    result = row_times(oriel, [MS // 1000, "soon", MS // 1000 + 1])
    assert column(result.stdout, "T") == [MS, MS + 1000]
    assert "1 unreadable" in result.stderr


def test_times_that_are_in_doubt(oriel, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    error = row_times(oriel, ["01/02/2030"], code=2).stderr
    assert '--time-format "d/M/yyyy" or --time-format "M/d/yyyy"' in error
    chosen = row_times(oriel, ["01/02/2030"], "--time-format", "d/M/yyyy").stdout
    assert column(chosen, "T") == [MS + 15 * 3_600_000]
    assert "not all in one unit" in row_times(oriel, [MS, MS // 1000], code=2).stderr
    assert "are not times" in row_times(oriel, ["soon"], code=2).stderr
    assert "taken as milliseconds" in row_times(oriel, [5]).stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-e", COUNT], "add --time FIELD. These look like a time: ts, meta.sent"),
        (
            ["-e", "CREATE STREAM s AS SELECT * FROM taps;" + COUNT.replace("taps", "s")],
            "the time of each record of TAPS",
        ),
        (["-e", COUNT, "--time", "meta.snet"], "did you mean meta.sent?"),
        (["-e", COUNT, "--time", "sent"], "did you mean meta.sent?"),
        (["-e", COUNT, "--time", "tops=ts"], "is for no stream that was inferred"),
        (["-e", FARES, "--time", "ts"], "is for no stream that was inferred"),
        (["-e", "SELECT * FROM rides"], "call it taps, or name it with -i NAME=FILE"),
        (["-e", COUNT, "--sample", "0"], "--sample takes"),
    ],
)
def test_wrong_usage(oriel, arguments, message):
    write("taps.jsonl", lines({"gate": "a", "n": 7, "ts": MS, "meta": {"sent": "2030-01-31"}}))
    assert message in oriel("run", "-i", "taps.jsonl", *arguments, code=2).stderr


@pytest.mark.parametrize("name", ["2030", "select"])
def test_a_file_whose_name_needs_quotes(oriel, name):
    assert f"call it `{name}`," in select(oriel, f"{name}.csv", "a\n1\n", code=2).stderr
    found = select(oriel, f"{name}.csv", "a\n1\n", f"SELECT * FROM `{name}`").stdout
    assert rows(found) == [{"A": 1}]


@pytest.mark.parametrize(
    ("path", "text", "cause"),
    [("t.json", "[[1,2]]", "no valid JSON object"), ("t.csv", "a,b,c\n1,2\n3,4\n", "of 3 fields")],
)
def test_a_sample_with_nothing_readable_is_refused(oriel, path, text, cause):
    assert cause in select(oriel, path, text, code=3).stderr


def test_an_empty_file_is_refused(oriel):
    assert "has no records" in select(oriel, "t.jsonl", "", code=3).stderr


def test_a_declaration_is_never_replaced(oriel):
    result = select(oriel, "taps.jsonl", taps(1.5), FARES)
    assert column(result.stdout, "FARE") == [1]
    misspelt = TAPS + "SELECT * FROM tapz"
    assert "did you mean TAPS?" in oriel("run", "-i", "-", "-e", misspelt, code=2).stderr


def test_each_stream_of_a_join_has_its_own_files_and_time(oriel):
    write("mon.csv", f"id,sold\n1,{MS}\n")
    write("tue.csv", f"sold,id\n{MS + 500},2\n")
    write("paid.jsonl", lines(*({"id": n, "ts": MS // 1000 + 1} for n in (1, 2))))
    sql = """SELECT sales.id AS id FROM sales JOIN paid WITHIN 2 SECONDS GRACE PERIOD 0 SECONDS
      ON sales.id = paid.id"""
    inputs = ("-i", "sales=mon.csv", "-i", "sales=tue.csv", "-i", "paid.jsonl")
    result = oriel("run", *inputs, "--time", "sales=sold", "--time", "ts", "-e", sql)
    assert column(result.stdout, "ID") == [1, 2]


def test_a_pipe_loses_nothing_and_a_slow_one_is_not_waited_for(oriel, program):
    command = ["run", "-i", "-", "-e", "SELECT fare FROM anything"]
    fares = list(range(30_000))
    assert column(oriel(*command, input=taps(*fares)).stdout, "FARE") == fares
    with Running([program, *command]) as run:
        for fare in (1, 2):
            run.send(tap(fare))
            assert run.out.row() == {"FARE": fare}


def test_a_resumed_run_keeps_its_declaration(oriel):
    command = ["run", "-i", "t.jsonl", "-e", "SELECT * FROM t", "--data-dir", "state"]
    write("t.jsonl", lines({"n": 1}))
    oriel("run", "-i", "t.jsonl", "-e", "SELECT m FROM t", "--data-dir", "state", code=2)
    assert not os.path.exists("state")
    oriel(*command, "-o", "out.jsonl")
    append("t.jsonl", lines({"n": 1.5}, {"n": 2, "new": 0}))
    assert "1 unreadable" in oriel(*command, "-o", "out.jsonl").stderr
    assert read("out.jsonl") == '{"N":1}\n{"N":2}\n'
    afresh = oriel(*command, "--reset", "select-from-T").stdout
    assert column(afresh, "N") == [1, 1.5, 2]


def test_a_declared_timestamp_can_be_a_nested_field(oriel):
    sql = """CREATE STREAM t (a STRUCT<b STRUCT<ts BIGINT>>)
      WITH (kafka_topic='t', value_format='JSON', timestamp='a->b->ts');
      SELECT ROWTIME AS t FROM t"""
    text = lines({"a": {"b": {"ts": MS}}}, {"a": {}})
    result = select(oriel, "t.jsonl", text, sql)
    assert column(result.stdout, "T") == [MS]
    assert "the time column A->B->TS is missing or null" in result.stderr
    error = select(oriel, "t.jsonl", text, sql.replace("->ts", "->tss"), code=2).stderr
    assert "not a field of A->B; did you mean TS?" in error
