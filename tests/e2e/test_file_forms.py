"""Files as they are saved: each form gives the rows of the clean file, or a message that names the
cause and the setting that resolves it."""

import codecs
import csv
import gzip
import io
import json
from dataclasses import dataclass
from pathlib import Path

import pytest
from harness import Running, column, rows, write

NAMES = ("city", "unit_price", "qty", "note")
SALES = [
    ("Zürich", 1234.5, 2000, 'a, "b"; c|d'),
    ("São Paulo", 0.25, None, "€5 [x] {y}"),
    ("Oslo", None, -7, None),
]


def expected_rows(sales):
    return [dict(zip(map(str.upper, NAMES), sale, strict=True)) for sale in sales]


def script(value_format="JSON", properties="", columns=None):
    columns = columns or "city STRING, unit_price DOUBLE, qty INT, note STRING"
    return (
        f"CREATE STREAM sales ({columns}) WITH (kafka_topic='sales', "
        f"value_format='{value_format}'{properties and ', '}{properties});"
    )


def as_csv(sales, header=NAMES, **dialect):
    out = io.StringIO()
    writer = csv.writer(out, **({"lineterminator": "\n"} | dialect))
    writer.writerows([header, *sales] if header else sales)
    return out.getvalue()


def as_objects(sales):
    return [dict(zip(NAMES, sale, strict=True)) for sale in sales]


def as_json(sales, end="\n", **layout):
    return "".join(json.dumps(o, ensure_ascii=False, **layout) + end for o in as_objects(sales))


def respelt(sales, spell, null=None):
    """With each number as `spell` writes it, and `null` for each that is missing."""
    return [
        (city, *(null if n is None else spell(n) for n in (price, qty)), note)
        for city, price, qty, note in sales
    ]


def grouped(separator, mark):
    return lambda number: f"{number:,}".translate({ord(","): separator, ord("."): mark})


@dataclass
class Form:
    extension: str
    text: object  # From the sales to the file's text.
    encoding: str = "utf-8"
    mark: bytes = b""
    properties: str = ""
    warning: str = ""

    def bytes(self, sales):
        return self.mark + self.text(sales).encode(self.encoding)

    def script(self):
        return script("DELIMITED" if self.extension == "csv" else "JSON", self.properties)


def forms_of_text(extension, clean):
    """What can happen to any file."""
    forms = {
        "clean": Form(extension, clean),
        "UTF-8 with a mark": Form(extension, clean, mark=codecs.BOM_UTF8),
        "UTF-16LE": Form(extension, clean, "utf-16-le", codecs.BOM_UTF16_LE),
        "UTF-16BE": Form(extension, clean, "utf-16-be", codecs.BOM_UTF16_BE),
        "UTF-16 with no mark": Form(extension, clean, "utf-16-le"),
        "UTF-32": Form(extension, clean, "utf-32-le", codecs.BOM_UTF32_LE),
        "Windows-1252": Form(extension, clean, "cp1252", warning="is read as Windows-1252"),
        "a stated encoding": Form(extension, clean, "gb18030", b"", "file_encoding='GB18030'"),
        "CRLF": Form(extension, lambda s: clean(s).replace("\n", "\r\n")),
        "CR": Form(extension, lambda s: clean(s).replace("\n", "\r")),
        "no final newline": Form(extension, lambda s: clean(s).rstrip("\n")),
        "blank lines": Form(extension, lambda s: "\n \n" + clean(s).replace("\n", "\n\r\n\n")),
    }
    return {f"{extension}, {name}": form for name, form in forms.items()}


TITLE = "Sales by city\nExported on 14 March, 2025\n\n"
FORMS = {
    **forms_of_text("csv", as_csv),
    **forms_of_text("jsonl", as_json),
    "semicolons": Form("csv", lambda s: as_csv(s, delimiter=";")),
    "tabs": Form("csv", lambda s: as_csv(s, delimiter="\t")),
    "pipes": Form("csv", lambda s: as_csv(s, delimiter="|")),
    "quotes on everything": Form("csv", lambda s: as_csv(s, quoting=csv.QUOTE_ALL)),
    "no header": Form("csv", lambda s: as_csv(s, None)),
    "semicolons and no header": Form("csv", lambda s: as_csv(s, None, delimiter=";")),
    "a sep= line": Form("csv", lambda s: "sep=:\n" + as_csv(s, delimiter=":")),
    "a title": Form("csv", lambda s: TITLE + as_csv(s), warning="the header is on line 4"),
    "a title in cells": Form(
        "csv", lambda s: "Sales,,,\n,,,\n" + as_csv(s), warning="the header is on line 3"
    ),
    "names in other words": Form(
        "csv", lambda s: as_csv(s, ("City", "Unit Price", " QTY ", "nOte"))
    ),
    "names in another order": Form("csv", lambda s: as_csv([r[::-1] for r in s], NAMES[::-1])),
    "another column": Form("csv", lambda s: as_csv([(1, *r) for r in s], ("", *NAMES))),
    "empty columns": Form("csv", lambda s: as_csv(s, lineterminator=",,\n")),
    "empty rows": Form("csv", lambda s: as_csv(s) + ",,,\n", warning="all empty, are skipped"),
    "decimal commas": Form("csv", lambda s: as_csv(respelt(s, grouped("", ",")), delimiter=";")),
    "1,234.5": Form("csv", lambda s: as_csv(respelt(s, grouped(",", ".")))),
    "1.234,5": Form("csv", lambda s: as_csv(respelt(s, grouped(".", ",")), delimiter=";")),
    "1 234,5": Form("csv", lambda s: as_csv(respelt(s, grouped("\u202f", ",")), delimiter="\t")),
    "1'234.5": Form("csv", lambda s: as_csv(respelt(s, grouped("'", ".")), delimiter=";")),
    **{
        f"{null} for a number": Form("csv", lambda s, null=null: as_csv(respelt(s, str, null)))
        for null in ("NA", "NULL", "n/a", "\\N")
    },
    "a stated NULL": Form(
        "csv",
        lambda s: as_csv([["-" if v is None else v for v in sale] for sale in s]),
        properties="file_null_text='-'",
    ),
    "an array on one line": Form("json", lambda s: json.dumps(as_objects(s))),
    "an array on many": Form("json", lambda s: json.dumps(as_objects(s), indent=2), "utf-16"),
    "pretty objects": Form("json", lambda s: as_json(s, indent="\t")),
    "objects on one line": Form("json", lambda s: as_json(s, end="")),
    "objects and commas": Form("json", lambda s: as_json(s, end=",\n")),
    "numbers as strings": Form("jsonl", lambda s: as_json(respelt(s, str, ""))),
}
LONG_FORMS = (
    "csv, UTF-16LE",
    "csv, Windows-1252",
    "csv, CR",
    "a title",
    "1.234,5",
    "an array on one line",
    "an array on many",
    "pretty objects",
)


def warnings_of(result):
    return [line for line in result.stderr.splitlines() if "warning:" in line]


@pytest.mark.parametrize("name", FORMS)
def test_a_form_gives_the_clean_rows_from_a_file_and_from_a_compressed_pipe(oriel, name):
    form = FORMS[name]
    path = Path(f"ventes d'été.{form.extension}")
    path.write_bytes(form.bytes(SALES))
    packed = gzip.compress(form.bytes(SALES)).decode(errors="surrogateescape")
    for result in (
        oriel("run", "-e", form.script(), "-i", path, "--strict"),
        oriel("run", "-e", form.script(), "-i", "-", input=packed, errors="surrogateescape"),
    ):
        assert rows(result.stdout) == expected_rows(SALES)
        assert [form.warning in line for line in warnings_of(result)] == [True] * bool(form.warning)


def many_sales(count):
    """Enough for several chunks, and with line breaks in some notes."""
    return [
        (f"Zürich {n}", n + 0.5, n, 'one,\n\n"two"\n}{' if n % 50 == 9 else "x" * (n % 70 + 1))
        for n in range(count)
    ]


@pytest.mark.parametrize("name", LONG_FORMS)
def test_a_long_file_on_two_threads(oriel, name):
    form, sales = FORMS[name], many_sales(6000)
    path = Path(f"sales.{form.extension}")
    path.write_bytes(form.bytes(sales))
    result = oriel("run", "-e", form.script(), "-i", path, "--strict", "--threads", 2)
    assert rows(result.stdout) == expected_rows(sales)


@pytest.mark.parametrize("name", LONG_FORMS)
def test_a_run_goes_on_in_a_file_that_was_cut_anywhere(oriel, name):
    form, sales = FORMS[name], many_sales(20)
    path, whole = Path(f"sales.{form.extension}"), form.bytes(sales)
    command = ("run", "-e", form.script() + "SELECT * FROM sales;", "-i", path, "-o", "out.jsonl")
    in_a_note = whole.index(b"}") // 4 * 4
    for size in sorted((in_a_note, len(whole) * 3 // 4 // 4 * 4)):
        path.write_bytes(whole[:size])
        oriel(*command, "--data-dir", "data", "--strict", "--keep-open")
    path.write_bytes(whole)
    oriel(*command, "--data-dir", "data", "--strict")
    assert rows(Path("out.jsonl").read_text(encoding="utf-8")) == expected_rows(sales)


@pytest.mark.parametrize("title", ["Sales 2030\n", "Sales 2030,\n"])
@pytest.mark.parametrize("size", [0, 3, 9, 11])
def test_a_title_waits_for_its_header_in_a_later_run(oriel, title, size):
    table = "note,qty\na,1\nb,2\n"
    sql = script(columns="note STRING, qty INT") + "SELECT * FROM sales;"
    command = ("run", "-e", sql, "-i", "a.csv", "-o", "out.jsonl", "--data-dir", "data", "--strict")
    write("a.csv", title + table[:size])
    assert "left for a later run" in oriel(*command, "--keep-open").stderr
    write("a.csv", title + table)
    assert "the header is on line 2" in oriel(*command).stderr
    assert column(Path("out.jsonl").read_text(encoding="utf-8"), "QTY") == [1, 2]


@pytest.mark.parametrize(
    ("value_format", "pieces"),
    [
        ("JSON", ('[{"note": "a"},{"no', 'te": "b\\nc"}', "]")),
        ("JSON", ('{\n"note": "a"\n}\n{\n', '"note": "b\\nc"\n}\n', "")),
        ("DELIMITED", ('qty;note\n1;a\n2;"b\n', 'c"\n', "")),
    ],
)
def test_a_pipe_gives_each_record_once_it_is_whole(program, value_format, pieces):
    with Running([program, "run", "-e", script(value_format), "-i", "-"]) as running:
        for piece, note in zip(pieces, ("a", "b\nc"), strict=False):
            running.send(piece)
            assert running.out.row()["NOTE"] == note
        running.send(pieces[-1])
        running.end_input()
        assert (running.out.rest(), running.wait()) == ("", 0)


def convert(oriel, name, text, properties="", columns=None, code=0):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return oriel("run", "-e", script("JSON", properties, columns), "-i", name, code=code)


@pytest.mark.parametrize(
    ("line", "text", "values"),
    [
        (0, "a,b\nx,y\n", [["a", "b"], ["x", "y"]]),
        (1, "first;second\nx;y\n", [["x", "y"]]),
        (2, "a,b\nb,a\ny,x\n", [["x", "y"]]),
        (3, "sep=|\r\nTitle\r\nb|c|a\r\ny|1|x\r\n", [["x", "y"]]),
        (20_002, '5" disks\n"' + "note\n" * 20_000 + "b,a\ny,x", [["x", "y"]]),
        (1, "a,b\n", []),
    ],
    ids=["none", "other names", "a title like it", "sep", "a long title", "alone"],
)
def test_a_stated_header_is_taken_at_its_word(oriel, line, text, values):
    sql = script("DELIMITED", f"file_header_line={line}", "a STRING, b STRING")
    Path("a.csv").write_bytes(text.encode())
    for path in ("a.csv", "-"):
        result = oriel("run", "-e", sql, "-i", path, input=text)
        assert [list(row.values()) for row in rows(result.stdout)] == values
        assert warnings_of(result) == []


@pytest.mark.parametrize(
    ("line", "text", "columns", "doubt"),
    [
        (1, "1,2\n3,4\n", "a INT, b INT", "could be a record"),
        (2, "b,a\nx,y\nz,z\n", "a STRING, b STRING", "could be a record"),
        (1, "one;two;three\nx;2,5;y\n", "a STRING, b STRING", "has another number of fields"),
    ],
)
def test_a_stated_header_that_may_be_none_gets_a_warning(oriel, line, text, columns, doubt):
    (warning,) = warnings_of(convert(oriel, "a.csv", text, f"file_header_line={line}", columns))
    assert warning.endswith(f"it names no column and {doubt}")


@pytest.mark.parametrize(("line", "text"), [(3, "qty\n1\n"), (2, "a\n\n1\n"), (1, "sep=;\n1\n")])
def test_a_stated_header_must_be_there(oriel, line, text):
    result = convert(oriel, "a.csv", text, f"file_header_line={line}", code=3)
    assert f"a.csv: the header is said to be on line {line}, but there is none" in result.stderr


def test_a_header_line_that_is_misplaced_is_refused(oriel):
    result = oriel("run", "-e", script(), "-i", "-", "--header-line=1", input="", code=2)
    assert "one that is declared takes WITH (file_header_line=1)" in result.stderr
    result = convert(oriel, "a.csv", "qty\n1\n", "file_header_line=-1", code=2)
    assert "FILE_HEADER_LINE must be a line's number" in result.stderr


def test_a_header_of_other_names_above_text_gets_a_warning_on_a_pipe(oriel):
    sql = script("DELIMITED", columns="a STRING, b STRING")
    (warning,) = warnings_of(oriel("run", "-e", sql, "-i", "-", input="who,town\nbo,Rome\n"))
    assert "FILE_HEADER_LINE=1" in warning


def test_one_column_of_decimal_commas_names_the_setting_that_reads_it(oriel):
    text, columns = "x\n1,5\n2,25\n", "x DOUBLE"
    assert "VALUE_DELIMITER=';'" in convert(oriel, "a.csv", text, columns=columns, code=3).stderr
    sql = script("DELIMITED", "value_delimiter=';'", columns)
    assert column(oriel("run", "-e", sql, "-i", "a.csv").stdout, "X") == [1.5, 2.25]


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.csv", 'Title\n\nqty,note\n1,"a\n\nb"\nx,c\n2,d\n', 7),
        ("a.csv", 'qty,note\n1,a\n3,"never closed\n2,"d"\n', 3),
        ("a.json", '[\n {\n  "qty": 1\n },\n {\n  "qty": "x"\n },\n {"qty": 2}\n]', 5),
        ("a.json", '{\n  "qty": 1\n}\n{\n  "qty": 3,\n{\n  "qty": 2\n}\n', 4),
    ],
)
def test_a_bad_record_costs_only_itself_and_is_placed_by_its_line(oriel, name, text, line):
    result = convert(oriel, name, text, columns="qty INT, note STRING")
    assert column(result.stdout, "QTY") == [1, 2]
    assert f"{name}:{line}: " in result.stderr
    assert "1 unreadable" in result.stderr


@pytest.mark.parametrize(
    ("text", "with_point", "with_comma"),
    [("1,234", 1234, 1.234), ("1.234", 1.234, 1234)],
)
def test_a_number_that_reads_two_ways_is_not_guessed(oriel, text, with_point, with_comma):
    text, columns = f"a;b\n{text};x\n5;y\n", "a DOUBLE, b STRING"
    result = convert(oriel, "a.csv", text, columns=columns)
    assert column(result.stdout, "A") == [5]
    assert "add FILE_DECIMAL_MARK='.' or ','" in result.stderr
    for mark, number in ((".", with_point), (",", with_comma)):
        result = convert(oriel, "a.csv", text, f"file_decimal_mark='{mark}'", columns)
        assert column(result.stdout, "A") == [number, 5]


@pytest.mark.parametrize("separator", ".,")
def test_millions_show_which_mark_sets_off_thousands(oriel, separator):
    text = "a\tb\n2_500\tx\n1_234_567\ty\n".replace("_", separator)
    result = convert(oriel, "a.tsv", text, columns="a DOUBLE, b STRING")
    assert column(result.stdout, "A") == [2500, 1234567]


@pytest.mark.parametrize(("properties", "count"), [("", 1), ("value_delimiter=';'", 0)])
def test_decimal_commas_are_no_delimiter_where_there_is_no_header(oriel, properties, count):
    write("a.csv", "x;1,5\ny;2,5\n")
    sql = script("DELIMITED", properties, "a STRING, b DOUBLE") + "SELECT * FROM sales;"
    result = oriel("run", "-e", sql, "-i", "a.csv")
    assert column(result.stdout, "B") == [1.5, 2.5]
    assert result.stderr.count("split at ';', but ',' fits too") == count


def test_na_in_a_column_of_text_stays_text_until_the_statement_says(oriel):
    text, columns = 'id,country\n1,NA\n2,"NA"\n', "id INT, country STRING"
    result = convert(oriel, "a.csv", text, columns=columns)
    assert column(result.stdout, "COUNTRY") == ["NA", "NA"]
    assert "a.csv:2: 'NA' in column COUNTRY is read as text" in result.stderr
    for null_text, first in (("NA", None), ("", "NA")):
        result = convert(oriel, "a.csv", text, f"file_null_text='{null_text}'", columns)
        assert (column(result.stdout, "COUNTRY"), warnings_of(result)) == ([first, "NA"], [])


@pytest.mark.parametrize(
    ("name", "text", "warning"),
    [
        ("a.csv", "city,quantity,notes\nOslo,1,a\n", "the header lacks NOTE (did you mean notes?)"),
        ("a.jsonl", '{"city":"Oslo"}\n{"notes":"a"}\n', "no record has NOTE (did you mean notes?)"),
        ("a.json", '[{"city":"Oslo","remark":1}]', "NULL in every row. No column takes remark"),
    ],
)
def test_a_column_that_no_record_has_is_named_with_the_nearest_field(oriel, name, text, warning):
    (found,) = warnings_of(convert(oriel, name, text, columns="city STRING, note STRING"))
    assert warning in found


def test_a_column_that_only_a_late_record_has_gets_no_warning(oriel):
    text = '{"city":"Oslo"}\n' * 30_000 + '{"note":null}\n'
    assert warnings_of(convert(oriel, "a.jsonl", text, columns="city STRING, note STRING")) == []


@pytest.mark.parametrize(
    ("data", "properties", "cause"),
    [
        (b"PK\3\4\x14\0\n", "", "save the sheet as CSV"),
        (b"PAR1\x15\4\n", "", "Parquet files are not supported"),
        ("city\nOslo\n".encode("utf-16") + b"\0\xdc\n\0", "", "line 3 is not valid UTF-16LE"),
        (b"city\nZ\xfcrich\n", "file_encoding='UTF-8'", "it is not UTF-8"),
    ],
)
def test_what_cannot_be_read_is_named(oriel, data, properties, cause):
    assert cause in convert(oriel, "a.csv", data, properties, "city STRING", code=3).stderr


@pytest.mark.parametrize(
    ("properties", "cause"),
    [
        ("file_encoding='KLINGON'", "no encoding 'KLINGON'"),
        ("file_encoding='ASCII//IGNORE'", "no encoding"),
        ("file_decimal_mark=';'", "must be '.' or ','"),
    ],
)
def test_a_wrong_setting_is_refused(oriel, properties, cause):
    assert cause in convert(oriel, "a.csv", "", properties, code=2).stderr


@pytest.mark.parametrize(
    ("properties", "notes"), [("", ["NA", None]), ("file_null_text='NA'", [None, None])]
)
def test_quotes_on_everything_do_not_make_text(oriel, properties, notes):
    text = '"qty","note"\n"1","NA"\n"2",""\n'
    result = convert(oriel, "a.csv", text, properties, "qty INT, note STRING")
    assert column(result.stdout, "NOTE") == notes
    assert ("is read as text" in result.stderr) == ("NA" in notes)


def test_a_double_may_be_infinite_but_has_no_suffix(oriel):
    result = convert(oriel, "a.csv", "x\n-inf\n5d\nnan\n3F\nInfinity\n", columns="x DOUBLE")
    assert column(result.stdout, "X") == ["-Infinity", "NaN", "Infinity"]
    assert "cannot read '5d' as DOUBLE" in result.stderr


@pytest.mark.parametrize(
    ("name", "text", "kind", "warning"),
    [
        ("a.jsonl", '{"x":2.0}\n{"x":12.99}', "BIGINT", ":2: 12.99 is read as the BIGINT 12."),
        ("a.json", '[{"x":1},\n{"x":[4294967297]}]', "STRING", None),
        ("a.json", '[{"x":[]},\n{"x":[4294967297]}]', "ARRAY<INT>", ":2: 4294967297 is read as"),
        ("a.jsonl", '{"x":1e3}\n{"x":9223372036854775807}', "BIGINT", None),
        ("a.csv", "x\n1741942800\n", "TIMESTAMP", "as milliseconds since 1970: 1970-01-21"),
        ("a.csv", "x\n1741942800000\n", "TIMESTAMP", None),
        ("a.csv", "x\n1970-01-21T00:00:00Z\n", "TIMESTAMP", None),
        ("a.csv", "x\nNA\n45730\n", "DATE", ":3: column X is 45730, which is read as days"),
        ("a.csv", "x\n9999-12-31\n", "DATE", None),
        ("a.csv", "x\n2025-03-14\n14.03.2025\n", "DATE", "use PARSE_DATE with 'd.M.yyyy'"),
        ("a.csv", "street\n1 Main St\n", "STRING", "the first line may be a header"),
        ("a.csv", "town\nOslo\n", "STRING", "the first line may be a header"),
        ("a.csv", "yes\nno\n", "BOOLEAN", None),
        ("a.jsonl", '{"x":{"notes":1}}', "STRUCT<note INT>", "lack X->NOTE (did you mean notes?)"),
        ("a.json", '[{"x":{"y":{"notes":1}}}]', "STRUCT<y STRUCT<note INT>>", "lack X->Y->NOTE"),
        ("a.jsonl", '{"x":{"notes":1}}\n{"x":{"note":1}}\n', "STRUCT<note INT>", None),
        ("a.jsonl", '{"x":{"other":1}}', "STRUCT<note INT>", None),
        ("a.csv", "2 Main St\n1 Main St\n", "STRING", None),
        ("a.json", '[{"x":1},{"x":2},', "INT", "a.json ends inside its array"),
        ("a.json", "[]", "INT", None),
    ],
)
def test_what_may_be_misread_gets_a_warning(oriel, name, text, kind, warning):
    found = warnings_of(convert(oriel, name, text, columns=f"x {kind}"))
    assert [warning in line for line in found] == ([True] if warning else [])


@pytest.mark.parametrize(
    ("name", "advice"), [("a.txt", "state its VALUE_FORMAT"), ("a.csv", "VALUE_DELIMITER say")]
)
def test_a_file_of_another_kind_is_told_how_to_say_so(oriel, name, advice):
    assert advice in convert(oriel, name, "Oslo 1 2 a\n", code=3).stderr


def test_the_records_of_a_topic_keep_ksqldbs_rules(oriel):
    values = ("1234", "NA", '"1,234"')
    lines = (json.dumps({"topic": "sales", "value": v, "timestamp": 0}) + "\n" for v in values)
    write("a.records", "".join(lines))
    result = oriel("run", "-e", script("DELIMITED", columns="qty INT"), "-i", "a.records")
    assert column(result.stdout, "QTY") == [1234]
    assert "2 unreadable" in result.stderr
