"""Data and names stay text: in a spreadsheet, on a terminal and in a picture."""

import csv
import io
import json
from xml.etree import ElementTree

import pytest
from harness import TAPS, on_terminal, rows, takings, tap, write

GATES = TAPS + "SELECT gate FROM taps EMIT CHANGES;"
STEERING = "\x1b]0;x\x07\x7f\x9b2J\u202e\u2066\u200f\u061c\u2028"
ODD_STREAM = f"""CREATE STREAM s (`a{STEERING}` STRING, n INT, ts BIGINT)
  WITH (kafka_topic='t{STEERING}', value_format='JSON', timestamp='ts');"""
ODD_QUERY = f"""SELECT `a{STEERING}`, COUNT(*) FROM s WINDOW TUMBLING (SIZE 1 SECOND)
  GROUP BY `a{STEERING}` EMIT FINAL;"""


def run_gates(oriel, gates, *arguments):
    text = "".join(tap(1, gate=gate) for gate in gates)
    return oriel("run", "-e", GATES, "-i", "-", *arguments, input=text).stdout


def cells(text):
    return list(csv.reader(io.StringIO(text)))


def test_whatever_may_be_a_formula_gets_an_apostrophe(oriel):
    formulas = ["=1", "+1", "-1", "@a", "\ta", "  =1", "\n=1", '=1,"2"', "=" + "1" * 99]
    formulas += ["\u00a0=1", "\u3000+1", "\ufeff=1", "\u200b@a", "\uff1d1", "\uff20a"]
    harmless = ["a=1", " a", "  ", "서울", "1-2"]
    found = cells(run_gates(oriel, formulas + harmless, "--format", "csv"))
    assert [cell for (cell,) in found[1:]] == [f"'{text}" for text in formulas] + harmless


def test_so_it_does_between_tabs_where_no_string_can_start_a_cell_or_a_row(oriel):
    run_gates(oriel, ["=1", "\r=1", "a\t=1", "a\r=1"], "-o", "out.tsv")
    with open("out.tsv", newline="", encoding="utf-8") as file:
        found = list(csv.reader(file, delimiter="\t"))
    assert found == [["GATE"], ["'=1"], ["'\r=1"], ["a\t=1"], ["a\r=1"]]


def test_headers_bytes_and_nested_values_are_no_formulas(oriel):
    sql = f"""{TAPS} SELECT ARRAY[gate] AS ` =a`, STRUCT(g := gate) AS `@b`, MAP(gate := 1) AS c,
      TO_BYTES('+A1+', 'base64') AS d, -fare AS e FROM taps EMIT CHANGES;"""
    out = oriel("run", "-e", sql, "-i", "-", "--format", "csv", input=tap(1, gate="=1")).stdout
    assert cells(out) == [
        ["' =a", "'@b", "C", "D", "E"],
        ['["=1"]', '{"G":"=1"}', '{"=1":1}', "'+A1+", "-1"],
    ]


def screen_of(program, *arguments):
    with on_terminal([program, *arguments], columns=200) as (_, screen):
        return screen.rest()


@pytest.mark.parametrize(
    "arguments",
    [
        *(["run", "--format", name] for name in ("table", "csv", "json", "records")),
        ["run", "--format", "csv", "-o", "/dev/stdout"],
        ["run", "-o", f"out{STEERING}.csv", "--summary", "-"],
        ["run", "-e", "DESCRIBE s EXTENDED; SHOW TOPICS; SHOW QUERIES EXTENDED;"],
        ["run", "-e", "EXPLAIN " + ODD_QUERY],
        ["run", "-e", f"SELECT `b{STEERING}` FROM s;"],
        ["trace"],
        ["lateness"],
        ["lateness", "--format", "json"],
    ],
    ids=lambda arguments: ascii(" ".join(arguments))[:30],
)
def test_nothing_steers_the_terminal(program, monkeypatch, arguments):
    monkeypatch.setenv("TERM", "dumb")
    records = [{f"a{STEERING}": STEERING, "n": n, "ts": 1} for n in (1, STEERING)]
    path = f"in{STEERING}.jsonl"
    write(path, "".join(json.dumps(record) + "\n" for record in records))
    command, *rest = arguments
    shown = screen_of(program, command, "-e", ODD_STREAM + ODD_QUERY, "-i", path, *rest)
    assert r"\u009b2J\u202e\u2066\u200f\u061c\u2028" in shown
    assert not set(shown) & {c for c in STEERING if not c.isprintable()}


def test_json_means_the_same_on_a_terminal_and_files_keep_every_character(oriel, program):
    write("in.jsonl", tap(1, gate=STEERING))
    shown = screen_of(program, "run", "-e", GATES, "-i", "in.jsonl", "--format", "json")
    assert rows(shown.split("\n")[0]) == [{"GATE": STEERING}]
    assert run_gates(oriel, [STEERING], "--format", "csv") == f"GATE\n{STEERING}\n"


def test_markup_in_names_paths_and_data_is_text_in_the_picture(oriel):
    markup = "<a href='x'>&"
    write(f"{markup}.jsonl", tap(1, gate=markup))
    sql = takings().replace("total", f"`{markup}`")
    oriel("trace", "-e", sql, "-i", f"{markup}.jsonl", "--svg", "out.svg")
    picture = ElementTree.parse("out.svg").getroot()
    assert not [element for element in picture.iter() if element.tag.endswith("}a")]
    assert markup in "".join(picture.itertext())


COLUMNS = {
    "서울역": 6,
    "\u1109\u1165\u110b\u116e\u11af": 4,  # Two syllables in five letters, as macOS names files.
    "e\u0301te\u0301": 3,
    "\U0001f600": 2,
    "\u2764\ufe0f": 2,
    "\U0001f44d\U0001f3fd": 2,
    "\U0001f468\u200d\U0001f469\u200d\U0001f467": 2,
    "\U0001f1f0\U0001f1f7\U0001f1ef\U0001f1f5": 4,
    "\uff71\uff21": 3,
}


def test_a_table_lines_up_with_wide_and_joined_characters(oriel):
    lines = run_gates(oriel, COLUMNS, "--format", "table").splitlines()
    assert lines[3:-1] == [f"│ {text}{' ' * (6 - width)} │" for text, width in COLUMNS.items()]


def test_a_description_lines_up_with_wide_names(oriel):
    sql = "CREATE STREAM s (`역` STRING, fare INT) WITH (kafka_topic='s', format='JSON');"
    described = oriel("run", "-e", sql + "DESCRIBE s EXTENDED").stdout
    assert "  역    STRING\n  FARE  INTEGER\n" in described
